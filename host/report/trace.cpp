// A Report's timelines in Chrome's trace event format.
#include <nlohmann/json.hpp>
#include <ostream>

#include "host/report/report.hpp"

namespace starling::report {
namespace {

class TraceWriter {
 public:
  explicit TraceWriter(std::ostream& out) : out_(out) {}

  void write(const Group& group, const std::string& outer_title) {
    const std::string& title = group.label.empty() ? outer_title : group.label;
    for (const Group::Entry& entry : group.entries) {
      if (const auto* inner = std::get_if<Group>(&entry)) write(*inner, title);
      const auto* timeline = std::get_if<TimelineChart>(std::get_if<Chart>(&entry));
      if (timeline != nullptr) write(*timeline, title.empty() ? timeline->title : title);
    }
  }

 private:
  void write(const TimelineChart& timeline, const std::string& title) {
    constexpr double kMicrosecondsInMs = 1000;
    const int process = ++processes_;
    event({{"ph", "M"}, {"name", "process_name"}, {"pid", process}, {"args", {{"name", title}}}});
    for (const TimelineChart::Track& track : timeline.tracks) {
      const int thread = ++threads_;
      event(
          {{"ph", "M"}, {"name", "thread_name"}, {"pid", process}, {"tid", thread}, {"args", {{"name", track.name}}}});
      for (const auto& [label, begin, end] : track.spans) {
        event({{"ph", "X"},
               {"name", label},
               {"pid", process},
               {"tid", thread},
               {"ts", begin * kMicrosecondsInMs},
               {"dur", (end - begin) * kMicrosecondsInMs}});
      }
    }
  }

  void event(const nlohmann::json& fields) {
    out_ << std::exchange(separator_, ",\n") << fields.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

  std::ostream& out_;
  const char* separator_ = "\n";
  int processes_ = 0;
  int threads_ = 0;
};

}  // namespace

void write_trace(const Report& report, std::ostream& out) {
  out << R"({"displayTimeUnit":"ns","traceEvents":[)";
  TraceWriter writer(out);
  for (const Group& section : report.sections()) writer.write(section, "");
  out << "\n]}\n";
}

}  // namespace starling::report
