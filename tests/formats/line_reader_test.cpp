#include "host/formats/line_reader.hpp"

#include <sys/stat.h>

#include <thread>

#include "tests/formats/checks.hpp"
#include "tests/support/files.hpp"

namespace starling::test {
namespace {

using formats::LineReader;
using Lines = std::vector<std::string>;

Lines lines_in(const std::filesystem::path& path, LineReader::LoneCr lone_cr = LineReader::LoneCr::is_data) {
  LineReader reader(path, lone_cr);
  Lines lines;
  for (std::string_view line; reader.next(line);) {
    lines.emplace_back(line);
    EXPECT_EQ(reader.line_number(), lines.size());
  }
  return lines;
}

Lines lines_of(std::string_view bytes, LineReader::LoneCr lone_cr = LineReader::LoneCr::is_data) {
  return lines_in(TempDir().write("lines.txt", bytes), lone_cr);
}

TEST(LineReader, TakesEveryLineEndingAndAMark) {
  for (const char* bytes : {"a\n\nb\n", "a\r\n\r\nb\r\n", "a\n\nb", "\xEF\xBB\xBF\x61\n\r\nb"}) {
    EXPECT_EQ(lines_of(bytes), (Lines{"a", "", "b"}));
  }
  EXPECT_EQ(lines_of(""), Lines{});
  EXPECT_EQ(lines_of("\n"), Lines{""});
}

TEST(LineReader, LeavesOtherBytesAlone) {
  const std::string key(" \t\0\xff\r\" ", 7);
  EXPECT_EQ(lines_of(key + "\n" + key), (Lines{key, key}));
}

TEST(LineReader, EndsLinesAtALoneCrOnRequest) {
  EXPECT_EQ(lines_of("a\rb\r\n\rc\r", LineReader::LoneCr::ends_line), (Lines{"a", "b", "", "c"}));
}

TEST(LineReader, FindsLineEndsAtTheBuffersEdge) {
  for (std::size_t length = 65533; length <= 65538; ++length) {
    const std::string line(length, 'x');
    EXPECT_EQ(lines_of(line), Lines{line});
    EXPECT_EQ(lines_of(line + "\r\ny"), (Lines{line, "y"}));
    EXPECT_EQ(lines_of(line + "\r\ny", LineReader::LoneCr::ends_line), (Lines{line, "y"}));
    EXPECT_EQ(lines_of(line + "\ry", LineReader::LoneCr::ends_line), (Lines{line, "y"}));
  }
}

TEST(LineReader, ReadsBackAnyLines) {
  EXPECT_TRUE(rc::check([] {
    Lines lines(pick(0, 6));
    std::string bytes;
    for (std::string& line : lines) {
      line.assign(pick(0, 1) == 0 ? pick(0, 3) : pick(0, 150'000), static_cast<char>(pick('a', 'z')));
      bytes += line + (pick(0, 1) == 0 ? "\n" : "\r\n");
    }
    RC_ASSERT(lines_of(bytes) == lines);
  }));
}

TEST(LineReader, GivesALongLineInBoundedPieces) {
  const TempDir dir;
  LineReader reader(dir.write("long.txt", std::string(1'000'000, 'x')));
  std::size_t total = 0;
  for (LineReader::Piece piece; !piece.ends_line; total += piece.text.size()) {
    ASSERT_TRUE(reader.next_piece(piece));
    EXPECT_LE(piece.text.size(), 65536U);
  }
  EXPECT_EQ(total, 1'000'000U);
  EXPECT_EQ(reader.line_number(), 1U);
}

TEST(LineReader, ReadsAPipe) {
  const TempDir dir;
  ASSERT_EQ(::mkfifo((dir / "pipe").c_str(), 0600), 0);
  const std::string line(200'000, 'x');
  const std::jthread writer([&] { dir.write("pipe", line + "\r\nend"); });
  EXPECT_EQ(lines_in(dir / "pipe"), (Lines{line, "end"}));
}

TEST(LineReader, NamesWhatItRefuses) {
  const TempDir dir;
  EXPECT_THAT([&] { lines_in(dir / "absent"); }, refuses_with("absent: cannot open: No such file"));
  EXPECT_THAT([&] { lines_in(dir.path()); }, refuses_with("is a folder"));
  EXPECT_THAT([] { lines_of("\xFF\xFEx"); }, refuses_with("UTF-16"));
  const auto read_short_lines = [&] {
    LineReader reader(dir.write("long.txt", "abc\nabcd\n"));
    for (std::string_view line; reader.next(line, 3);) continue;
  };
  EXPECT_THAT(read_short_lines, refuses_with("long.txt: line 2: the line is longer than the limit of 3"));
}

}  // namespace
}  // namespace starling::test
