#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "host/regress/outputs.hpp"

namespace starling::regress {

using nlohmann::json;
// The first of each is what an unknown word means.
NLOHMANN_JSON_SERIALIZE_ENUM(Verdict, {{Verdict::lost, "lost"},
                                       {Verdict::skipped, "skipped"},
                                       {Verdict::passed, "passed"},
                                       {Verdict::failed, "failed"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Site::Kind,
                             {{Site::Kind::line, "line"}, {Site::Kind::toggle, "toggle"}, {Site::Kind::cover, "cover"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Trial, engine, card, board, seed, size, steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outcome, trial, verdict, cause, smallest, cases, jobs, cycles, digest, seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Site, file, line, column, kind, name, lines)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Coverage, sites, points)

namespace {

constexpr const char* kFormat = "starling regress 1";

Results read_results(const std::filesystem::path& file) try {
  std::ifstream stream(file);
  if (!stream) throw InputError(fmt::format("{}: {}", file.string(), std::strerror(errno)));
  const json all = json::parse(stream);
  if (all.at("format").get<std::string>() != kFormat) {
    throw InputError(fmt::format("{}: its format is not \"{}\"", file.string(), kFormat));
  }
  return {all.at("outcomes").get<std::vector<Outcome>>(), all.at("coverage").get<Coverage>()};
} catch (const InputError&) {
  throw;
} catch (const std::exception& error) {
  throw InputError(fmt::format("{}: not the results of a regression: {}", file.string(), error.what()));
}

}  // namespace

std::string to_results_file(const Results& results) {
  const json all = {{"format", kFormat}, {"outcomes", results.outcomes}, {"coverage", results.coverage}};
  return all.dump(-1, ' ', false, json::error_handler_t::replace);
}

void merge_results(const std::filesystem::path& file, Results& plan) {
  const Results shard = read_results(file);
  std::map<Trial, Outcome*> awaited;
  for (Outcome& outcome : plan.outcomes) {
    if (outcome.verdict == Verdict::lost) awaited[outcome.trial] = &outcome;
  }
  std::vector<Outcome*> places;
  for (const Outcome& outcome : shard.outcomes) {
    const auto place = awaited.extract(outcome.trial);
    if (!place) {
      throw InputError(fmt::format("{}: trial {} has been merged already, or comes from a run with other flags",
                                   file.string(), name_of(outcome.trial)));
    }
    places.push_back(place.mapped());
  }
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = shard.outcomes[i];
  plan.coverage += shard.coverage;
}

}  // namespace starling::regress
