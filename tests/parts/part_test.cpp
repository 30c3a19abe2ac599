#include "starling/part.hpp"

#include <gmock/gmock.h>

#include "starling/error.hpp"

namespace starling {
namespace {

TEST(Parts, Spartan50) {
  const Part& part = find_part("XC7S50");
  EXPECT_EQ(part.clbs(), 4075);
  EXPECT_EQ(part.bram_kb(), 2700);
  EXPECT_EQ(part.dsps, 120);
  EXPECT_EQ(part.flash_mbit(), 32);
}

TEST(Parts, EachIsFoundByItsOrderingNames) {
  ASSERT_EQ(all_parts().size(), 42);
  for (const Part& part : all_parts()) {
    for (const char* suffix : {"", "csga324-1", "sbg484-2", "icsg325-1L", "-fbg676", "-2FFG900C"}) {
      EXPECT_EQ(try_find_part(std::string(part.name) + suffix), &part) << part.name << suffix;
      EXPECT_EQ(try_find_part(std::string(part.name.substr(2)) + suffix), &part) << part.name << suffix;
    }
  }
}

TEST(Parts, AnUnknownNameSuggestsTheNearest) {
  for (const char* name : {"", "xc", "xc7s500", "xcu200", "xc7a35"}) EXPECT_EQ(try_find_part(name), nullptr) << name;
  EXPECT_THAT([] { (void)find_part("xc7a35"); }, testing::ThrowsMessage<InputError>(testing::HasSubstr("are xc7a35t")));
}

}  // namespace
}  // namespace starling
