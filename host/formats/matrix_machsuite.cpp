// MachSuite's data files: "%%" opens each section, which is a square matrix, row by row, a number on each line.
#include <fmt/format.h>

#include <cmath>

#include "host/formats/line_reader.hpp"
#include "host/formats/matrix_file.hpp"
#include "host/formats/matrix_numbers.hpp"

namespace starling::formats {

std::vector<StoredMatrix> read_machsuite(const std::filesystem::path& path) {
  LineReader lines(path, LineReader::LoneCr::ends_line);
  std::vector<NumberList> sections;
  std::vector<std::string_view> words;
  for (std::string_view line; lines.next(line);) {
    split_words(line, words);
    for (const std::string_view word : words) {
      if (word == "%%") {
        sections.emplace_back();
        continue;
      }
      if (sections.empty()) lines.fail("a MachSuite file starts with %%");
      if (const std::string fault = sections.back().add(word); !fault.empty()) lines.fail(fault);
    }
  }

  if (sections.empty()) throw InputError(lines.name() + ": the file is empty");
  std::vector<StoredMatrix> matrices;
  for (const NumberList& numbers : sections) {
    const auto side = static_cast<std::size_t>(std::sqrt(numbers.size()));
    const std::string fault =
        side > 0 && side * side == numbers.size()
            ? numbers.find_fault()
            : fmt::format("its {} numbers make no square matrix; is it truncated?", numbers.size());
    if (!fault.empty()) throw InputError(fmt::format("{}: section {}: {}", lines.name(), matrices.size() + 1, fault));
    matrices.push_back({numbers.to_matrix(side, side, Matrix::Order::row_major)});
  }
  return matrices;
}

}  // namespace starling::formats
