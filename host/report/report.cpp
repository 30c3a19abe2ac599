#include "host/report/report.hpp"

#include <stdexcept>

namespace starling::report {

Table& Table::row(std::vector<Value> values) {
  if (values.size() != columns.size()) throw std::logic_error("a row needs one value for each column of " + key);
  rows.push_back(std::move(values));
  return *this;
}

Group& Group::add(std::string field_key, std::string field_label, Value value, std::string unit) {
  entries.emplace_back(Field{std::move(field_key), std::move(field_label), std::move(value), std::move(unit)});
  return *this;
}

Group& Group::array(std::string array_key, std::vector<std::uint64_t> values) {
  entries.emplace_back(Array{std::move(array_key), std::move(values)});
  return *this;
}

Group& Group::note(std::string text) {
  entries.emplace_back(Note{std::move(text)});
  return *this;
}

Group& Group::chart(Chart picture) {
  entries.emplace_back(std::move(picture));
  return *this;
}

Table& Group::table(std::string table_key, std::string caption, std::vector<Column> columns) {
  return std::get<Table>(entries.emplace_back(Table{std::move(table_key), std::move(caption), std::move(columns)}));
}

Group& Group::group(std::string group_key, std::string title) {
  return std::get<Group>(entries.emplace_back(Group{std::move(group_key), std::move(title)}));
}

Group& Group::list(std::string list_key, std::string title) {
  Group& items = group(std::move(list_key), std::move(title));
  items.is_list = true;
  return items;
}

Group& Report::section(std::string title) { return sections_.emplace_back(Group{{}, std::move(title)}); }

}  // namespace starling::report
