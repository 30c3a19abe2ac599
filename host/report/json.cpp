// A Report as JSON. It is streamed, because a tree of millions of scores would triple their memory.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ostream>
#include <set>
#include <stdexcept>

#include "host/report/report.hpp"

namespace starling::report {
namespace {

std::string encode(const nlohmann::json& value) {
  return value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string encode_value(const Value& value) {
  return std::visit(
      []<typename T>(const T& held) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return encode(nullptr);
        } else {
          return encode(held);
        }
      },
      value.data);
}

/// Writes one object, from its opening brace to close().
class ObjectWriter {
 public:
  ObjectWriter(std::ostream& out, std::vector<std::string>& notes) : out_(out), notes_(notes) { out_ << '{'; }
  void close() { out_ << '}'; }

  std::ostream& member(const std::string& key) {
    if (!keys_.insert(key).second) throw std::logic_error("a report has the key " + key + " twice");
    return out_ << (keys_.size() > 1 ? "," : "") << encode(key) << ':';
  }

  void operator()(const Field& field) {
    if (!field.key.empty()) member(field.key) << encode_value(field.value);
  }

  void operator()(const Chart&) {}
  void operator()(const Note& note) { notes_.push_back(note.text); }

  void operator()(const Array& array) {
    constexpr std::size_t kChunkBytes = 1 << 16;
    member(array.key) << '[';
    std::string chunk;
    for (std::size_t i = 0; i < array.values.size(); ++i) {
      const fmt::format_int digits(array.values[i]);
      if (i > 0) chunk += ',';
      chunk.append(digits.data(), digits.size());
      if (chunk.size() >= kChunkBytes) out_ << std::exchange(chunk, {});
    }
    out_ << chunk << ']';
  }

  void operator()(const Table& table) {
    if (table.key.empty()) return;
    member(table.key) << '[';
    for (const auto& row : table.rows) {
      if (&row != table.rows.data()) out_ << ',';
      ObjectWriter object(out_, notes_);
      for (std::size_t i = 0; i < row.size(); ++i) object(Field{table.columns[i].key, {}, row[i]});
      object.close();
    }
    out_ << ']';
  }

  void operator()(const Group& group) {
    if (group.key.empty()) return write_entries(group);
    member(group.key);
    if (!group.is_list) return write_object(group);
    out_ << '[';
    for (const auto& item : group.entries) {
      if (&item != &group.entries.front()) out_ << ',';
      write_object(std::get<Group>(item));
    }
    out_ << ']';
  }

 private:
  void write_object(const Group& group) {
    ObjectWriter object(out_, notes_);
    object.write_entries(group);
    object.close();
  }

  void write_entries(const Group& group) {
    for (const auto& entry : group.entries) std::visit(*this, entry);
  }

  std::ostream& out_;
  std::vector<std::string>& notes_;
  std::set<std::string> keys_;
};

}  // namespace

void write_json(const Report& report, std::ostream& out) {
  std::vector<std::string> notes;
  ObjectWriter object(out, notes);
  for (const Group& section : report.sections()) object(section);
  if (!notes.empty()) object.member("notes") << encode(notes);
  object.close();
  out << '\n';
}

}  // namespace starling::report
