#include "host/estimate/check.hpp"
#include "host/estimate/front/memory_files.hpp"
#include "host/estimate/summary.hpp"
#include "host/estimate/vivado_log.hpp"
#include "starling/error.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/files.hpp"

namespace starling::test {
namespace {

using Bytes = std::string_view;

/// These readers follow the paths that they read, and a fuzzer should open no file but its own. So a slash stays only
/// where it cannot start a path, a dot never follows a dot, and no variable or character code is left to expand.
std::string confined(Bytes bytes) {
  std::string text(bytes);
  for (std::size_t at = 0; at < text.size(); ++at) {
    const Bytes before = Bytes(text).substr(0, at);
    const Bytes after = Bytes(text).substr(at + 1);
    const bool slash = text[at] == '/' || text[at] == '\\';
    if ((slash && !before.ends_with("rtl") && !before.ends_with("$PPRDIR") && !before.ends_with('<') &&
         !after.starts_with('>')) ||
        (text[at] == '$' && !after.starts_with("PPRDIR")) || (text[at] == '.' && before.ends_with('.')) ||
        (text[at] == '#' && before.ends_with('&')) || (text[at] == '\0' && before.ends_with('.'))) {
      text[at] = '_';
    }
  }
  return text;
}

/// A folder for each target, with sources for its files to name.
class Project {
 public:
  Project() {
    folder_.write("rtl/top.v", "module top; endmodule\n");
    folder_.write("rtl/a b.svh", "\n");
    folder_.write("rtl/core.vhd", "\n");
  }
  std::filesystem::path write(std::string_view name, Bytes bytes) const { return folder_.write(name, confined(bytes)); }
  [[nodiscard]] const std::filesystem::path& path() const { return folder_.path(); }

 private:
  TempDir folder_;
};

void read_lists(Bytes bytes) {
  static const Project project;
  const auto outer = project.write("outer.f", next_part(bytes));
  project.write("inner.f", bytes);
  estimate::Sources().add(outer);
}

void read_project(Bytes bytes) {
  static const Project project;
  estimate::Sources().add(project.write("top.xpr", bytes));
}

void read_runs(Bytes bytes) {
  static const Project project;
  project.write("top.runs/impl_1/top_utilization_placed.rpt", next_part(bytes));
  project.write("top.runs/synth_1/top.tcl", bytes);
  std::vector<std::string> unread;
  const auto results = estimate::find_vivado_results(project.path(), unread);
  if (results.empty()) throw InputError("it is no report");
  (void)estimate::sources_behind(results.front(), project.path());
}

void read_log(Bytes bytes) {
  const estimate::Estimate design{.files = {file_of("top.v", "module top;\nendmodule\n")}, .modules = {{"top"}}};
  (void)estimate::difference_from_log(file_of("top.vds", bytes), design, 1);
}

void read_baseline(Bytes bytes) {
  report::Report report;
  (void)estimate::add_limits(report, {}, {.baseline = file_of("baseline.json", bytes)});
}

void read_memory(Bytes bytes) {
  const auto path = file_of("memory.mem", bytes);
  const auto fault_line = [&](int bits) {
    return estimate::MemoryFiles::read(path, bits, 0, [](auto, auto) {}).bad_line;
  };
  (void)fault_line(1);
  if (fault_line(4) != 0) throw InputError("it is not hexadecimal");
}

const bool estimator_readers_added = add_readers({
    {"file_list", read_lists},
    {"vivado_project", read_project},
    {"vivado_runs", read_runs},
    {"vivado_log", read_log},
    {"sheet", [](Bytes bytes) { (void)estimate::estimate_sheet(file_of("sheet.toml", bytes)); }},
    {"baseline", read_baseline},
    {"memory_file", read_memory},
});

}  // namespace
}  // namespace starling::test
