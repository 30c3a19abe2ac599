// Reads what the sampler wrote.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <vector>

#include "host/advise/runtime/abi.hpp"

namespace starling::advise {

template <typename Plain>
bool read_plain(std::istream& in, Plain* first, std::size_t count = 1) {
  return static_cast<bool>(in.read(reinterpret_cast<char*>(first), count * sizeof(Plain)));
}

struct RawSample {
  abi::SampleRecord record;
  std::vector<std::uint64_t> addresses;
};

inline std::vector<RawSample> read_samples(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  abi::SampleHeader header{};
  read_plain(file, &header);
  std::vector<RawSample> samples;
  for (RawSample sample{}; read_plain(file, &sample.record) && sample.record.thread != 0;) {
    sample.addresses.resize(sample.record.addresses);
    if (read_plain(file, sample.addresses.data(), sample.addresses.size())) samples.push_back(sample);
  }
  return samples;
}

}  // namespace starling::advise
