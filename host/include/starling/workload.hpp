// Where documents and profiles come from. docs/formats.md describes the files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

#include "starling/corpus.hpp"

namespace starling {

/// Bounds document numbers and synthetic corpora, since every document costs memory for its score.
inline constexpr std::uint64_t kMaxDocuments = 100'000'000;

struct Workload {
  std::unique_ptr<Corpus> corpus;
  Profile profile;
};

struct WorkloadOptions {
  /// A .npy array of the words in each document. It goes with a .npy array of words, and only with that.
  std::filesystem::path lengths;
};

/// Reads the profile and opens the documents: text if the profile has terms, and CSV or .npy if it has word ids.
/// One path may be "-", for standard input. Documents are streamed, so Corpus::read too can throw InputError.
[[nodiscard]] Workload open_workload(const std::filesystem::path& docs, const std::filesystem::path& profile,
                                     const WorkloadOptions& options = {});

/// Data shaped like that of the Vitis Bloom-filter tutorial: lengths near normal(3500, 500), uniform ids, frequencies
/// from 1 to 254, and 16,384 profile ids of weight 10. It depends on the arguments alone, on every platform.
[[nodiscard]] Workload synthetic_workload(std::uint64_t documents, std::uint64_t seed);

/// Blocks point into the caller's arrays, which must outlive the corpus. `lengths` must add up to `words.size()`.
[[nodiscard]] std::unique_ptr<Corpus> memory_corpus(std::span<const Word> words,
                                                    std::span<const std::uint32_t> lengths);

}  // namespace starling
