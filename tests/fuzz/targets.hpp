// What libFuzzer and the replay test feed: the wire protocol and each file reader of ours.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace starling::test {

/// Each takes any bytes, and gives true if they were accepted. Only a refusal by name is caught, so whatever else
/// happens is a fault. Inputs that have found one are kept in corpus/NAME.
[[nodiscard]] const std::map<std::string, std::function<bool(std::string_view)>>& fuzz_targets();

}  // namespace starling::test
