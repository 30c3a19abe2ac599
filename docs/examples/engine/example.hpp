// The engine's driver.
#pragma once
#include <starling/jobs.hpp>

using Words = std::vector<std::uint32_t>;

inline starling::Timing add_on_card(starling::Device& device, const Words& words, std::uint32_t addend, Words& sums) {
  return starling::run_job(device, {.args = {addend}, .payload = std::as_bytes(std::span(words))}, sums);
}
