#include "starling/workload.hpp"

#include <fmt/core.h>
#include <strings.h>

#include "host/engines/scoring/file_corpora.hpp"
#include "host/engines/scoring/profile_reader.hpp"
#include "starling/error.hpp"

namespace starling {
namespace {

namespace fs = std::filesystem;
using namespace scoring;

/// What the documents show of themselves. A pipe shows nothing, since it can be read only once.
enum class Look { folder, npy, csv, plain };

Look look_at(const fs::path& docs, const WorkloadOptions& options) {
  const auto has_extension = [&](const char* wanted) { return ::strcasecmp(docs.extension().c_str(), wanted) == 0; };
  std::error_code unreadable;
  const fs::file_status status = docs == "-" ? fs::file_status() : fs::status(docs, unreadable);
  if (unreadable) throw InputError(fmt::format("{}: cannot open: {}", docs.string(), unreadable.message()));
  if (!options.lengths.empty()) return Look::npy;
  if (fs::is_directory(status)) return Look::folder;
  if (has_extension(".npy")) {
    throw InputError(docs.string() + ": an array of words needs a second one with the documents' lengths (--lengths)");
  }
  const bool is_named_as_table = has_extension(".csv") || has_extension(".tsv");
  return is_named_as_table && fs::is_regular_file(status) && is_csv_corpus(docs) ? Look::csv : Look::plain;
}

}  // namespace

Workload open_workload(const fs::path& docs, const fs::path& profile, const WorkloadOptions& options) {
  if ((docs == "-") + (profile == "-") + (options.lengths == "-") > 1) {
    throw InputError("only one file can come from standard input");
  }
  const Look look = look_at(docs, options);
  const bool has_ids = look == Look::npy || look == Look::csv;
  ProfileFile file = read_profile(profile, has_ids);
  if (has_ids ? file.tokenizer.has_value() : look == Look::folder && file.has_ids) {
    throw InputError(fmt::format("{}: the documents in {} are {}, so the profile needs the columns \"{},weight\"",
                                 profile.string(), docs.string(), has_ids ? "word ids" : "text",
                                 has_ids ? "word_id" : "term"));
  }
  if (look == Look::npy) return {open_npy_corpus(docs, options.lengths), std::move(file.profile)};
  if (has_ids || file.has_ids) return {open_csv_corpus(docs), std::move(file.profile)};
  return {open_text_corpus(docs, file.tokenizer ? std::move(*file.tokenizer) : Tokenizer()), std::move(file.profile)};
}

}  // namespace starling
