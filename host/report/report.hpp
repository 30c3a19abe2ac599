// What a command has to say, apart from how it is shown.
//
// Every entry has a `key` for programs (JSON) and a `label` for people (text, HTML). One that has no key is left out
// of JSON, and one that has no label is left out of text and HTML.
#pragma once

#include <concepts>
#include <cstdint>
#include <iosfwd>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "host/report/chart.hpp"

namespace starling::report {

/// A number, a truth value, a text, or null for "unknown".
struct Value {
  Value() = default;
  Value(std::nullopt_t) {}
  Value(bool truth) : data(truth) {}
  Value(std::signed_integral auto number) : data(std::int64_t{number}) {}
  Value(std::unsigned_integral auto number) : data(std::uint64_t{number}) {}
  Value(double number) : data(number) {}
  Value(std::string text) : data(std::move(text)) {}
  Value(std::string_view text) : data(std::string(text)) {}
  Value(const char* text) : data(std::string(text)) {}
  template <typename T>
  Value(const std::optional<T>& maybe) : Value(maybe ? Value(*maybe) : Value()) {}

  std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string> data;
};

struct Field {
  std::string key;
  std::string label;
  Value value;
  std::string unit;
};

/// A result for each item of the input. It may hold millions, and only JSON shows it.
struct Array {
  std::string key;
  std::vector<std::uint64_t> values;
};

struct Note {
  std::string text;
};

struct Column {
  std::string key;
  std::string label;
  std::string unit;
};

struct Table {
  /// One value for each column.
  Table& row(std::vector<Value> values);

  std::string key;
  std::string label;  ///< A caption. A table needs none to be shown, only a column with a label.
  std::vector<Column> columns;
  std::vector<std::vector<Value>> rows;
};

/// Entries in the order in which they were added. References to tables and groups stay valid.
struct Group {
  using Entry = std::variant<Field, Array, Note, Table, Chart, Group>;

  Group& add(std::string field_key, std::string field_label, Value value, std::string unit = {});
  Group& array(std::string array_key, std::vector<std::uint64_t> values);
  /// A sentence for the reader. JSON gathers all of a report's notes under "notes".
  Group& note(std::string text);
  Group& chart(Chart picture);
  Table& table(std::string table_key, std::string caption, std::vector<Column> columns);
  /// An object in JSON, and an indented block in text. Without a key, its entries go into this group's object.
  Group& group(std::string group_key, std::string title);
  /// A group that holds only groups. In JSON they are the objects of an array, and their own keys mean nothing.
  Group& list(std::string list_key, std::string title);

  std::string key;
  std::string label;
  std::list<Entry> entries;
  bool is_list = false;
};

class Report {
 public:
  /// A block of text under `title`, which may be empty. In JSON, all sections share the one top-level object.
  Group& section(std::string title);
  [[nodiscard]] const std::list<Group>& sections() const { return sections_; }

 private:
  std::list<Group> sections_;
};

/// Aligned text. Floats show four significant digits, and integers a comma between thousands.
void write_text(const Report& report, std::ostream& out);

/// One object on one line. Integers are exact; NaN and infinity become null, and bad UTF-8 becomes U+FFFD.
void write_json(const Report& report, std::ostream& out);

/// One page that needs no script, no network and no other file, in the reader's light or dark colours. It shows what
/// the text shows, and the charts.
void write_html(const Report& report, std::string_view title, std::ostream& out);

/// The timeline charts, whose unit must be ms, in Chrome's trace event format. Perfetto opens it.
void write_trace(const Report& report, std::ostream& out);

}  // namespace starling::report
