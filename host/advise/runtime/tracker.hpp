// Follows one thread's calls of regions: which of them to measure, and what they add up to.
#pragma once

#include <cstdint>

#include "host/advise/runtime/footprints.hpp"

namespace starling::advise::runtime {

class Tracker {
 public:
  /// Names an open call. Never 0.
  using Token = std::uint64_t;

  Tracker(std::uint64_t regions, bool exhaustive);

  [[nodiscard]] Footprints& footprints() { return footprints_; }
  [[nodiscard]] std::int64_t* countdowns() { return countdowns_; }
  [[nodiscard]] bool exhaustive() const { return exhaustive_; }

  /// For a region whose countdown has run out. The stack below `stack_top` dies with the call.
  Token enter(std::uint32_t region, bool is_loop, std::uint64_t stack_top);
  /// Between two iterations. Returns how many to run before the next check, or 0 if none is needed.
  std::uint64_t iterate(Token token);
  /// What the loop touches from here on counts towards its bytes, but not its dependences.
  void stop_checking(Token token);
  /// Also ends the calls inside it that an exception or a longjmp left open.
  void leave(Token token);
  /// Ends the calls whose frames lie below `stack_pointer`.
  void unwind(std::uint64_t stack_pointer);

  [[nodiscard]] abi::RegionRecord record(std::uint32_t region) const;

 private:
  struct Call {
    std::uint32_t region;
    bool is_loop;
    std::uint64_t stack_top;
    std::uint64_t iterations;
  };
  struct Tally {
    abi::RegionRecord record;
    std::uint64_t skipped;  ///< Calls to pass over between the last followed one and the next.
  };

  void close_iteration(const Call& call);
  void close_call();
  std::uint64_t calls_to_skip(const abi::RegionRecord& record, const abi::Bytes& latest);

  Footprints footprints_;
  bool exhaustive_;
  std::int64_t* countdowns_;  ///< Of calls to skip; a call is followed when it falls below 0.
  Tally* tallies_;
  Call* calls_ = reserve<Call>(kMaxScopes);
  std::uint64_t open_calls_ = 0;
  std::uint64_t noise_ = 1;
};

}  // namespace starling::advise::runtime
