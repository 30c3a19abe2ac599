// The tidy CSV files of tests/data, read without the product's own reader.
#pragma once

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/files.hpp"

namespace starling::test {

using CsvRow = std::map<std::string, std::string>;

inline std::vector<CsvRow> read_data_csv(std::string_view relative) {
  const auto split = [](const std::string& line) {
    std::vector<std::string> cells;
    std::istringstream stream(line + ',');
    for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
    return cells;
  };
  std::istringstream lines(read_file(data_path(relative)));
  std::string line;
  std::getline(lines, line);
  const std::vector<std::string> header = split(line);
  std::vector<CsvRow> rows;
  while (std::getline(lines, line)) {
    CsvRow& row = rows.emplace_back();
    for (const std::string& cell : split(line)) row.emplace(header.at(row.size()), cell);
  }
  return rows;
}

/// Decimal, or hexadecimal after 0x.
inline std::uint32_t number(const std::string& text) { return std::stoul(text, nullptr, 0); }

}  // namespace starling::test
