#include "example.hpp"

#include <gtest/gtest.h>

TEST(Engine, AddsToEachWordUnderRandomStalls) {
  starling::Device device("example", {.conditions = {.stall_seed = 1}, .simulation = {.card_folders = {CARDS}}});
  Words sums;
  add_on_card(device, {1, 2, 3, 4, 5}, 10, sums);
  EXPECT_EQ(sums, (Words{11, 12, 13, 14, 15}));
}
