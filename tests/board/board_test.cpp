#include "starling/board.hpp"

#include <gmock/gmock.h>

#include "starling/error.hpp"
#include "tests/support/files.hpp"

namespace starling {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view kBoard =
    "name = \"mine\"\npart = \"xc7a35t\"\n[stream]\nbits = 128\nclock_mhz = 125\n[link]\ngeneration = 1\nlanes = 2\n";

void expect_refusal(std::string_view from, std::string_view to, const char* message) {
  std::string text(kBoard);
  text.replace(text.find(from), from.size(), to);
  const test::TempDir folder;
  EXPECT_THAT([&] { (void)load_board(folder.write("b.toml", text).string()); },
              ThrowsMessage<InputError>(HasSubstr(message)));
}

TEST(Board, BuiltInOnesLoadInAnyCase) {
  EXPECT_THAT(built_in_boards(), testing::IsSupersetOf({"kc705", "nitefury", "u200", "vc709"}));
  const Board board = load_board("VC709");
  EXPECT_EQ(board.stream_bits, 256);
  EXPECT_EQ(board.link.generation, 3);
  EXPECT_EQ(board.link.max_payload, 256);
}

TEST(Board, LoadsFromAFileOrItsFolder) {
  const test::TempDir folder;
  const auto file = folder.write("board.toml", "\xEF\xBB\xBF" + std::string(kBoard) + "[cards]\r\nbloom = \"mine\"");
  EXPECT_EQ(load_board(file.string()).link.lanes, 2);
  EXPECT_EQ(load_board(folder.path().string()).cards.at("bloom"), "mine");
}

TEST(Board, AnUnknownNameListsTheKnownOnes) {
  EXPECT_THAT([] { (void)load_board("vc708"); }, ThrowsMessage<InputError>(HasSubstr("vc709")));
}

TEST(Board, AFaultNamesItsPlace) {
  expect_refusal("lanes", "lane", "b.toml:8:1: unknown key 'lane'");
  expect_refusal("lanes = 2", "", "needs 'lanes'");
  expect_refusal("= 2", "= \"two\"", "b.toml:8:9: 'lanes' must be a whole number");
  expect_refusal("= 2", "= 2.5", "must be a whole number");
  expect_refusal("= 2", "= -2", "must be a whole number");
  expect_refusal("= 2", "= 3", "lanes is 3");
  expect_refusal("= 125", "= nan", "clock_mhz is nan");
  expect_refusal("[link]", "[link", "b.toml:6:");
}

}  // namespace
}  // namespace starling
