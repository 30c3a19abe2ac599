#include <fmt/format.h>

#include <pugixml.hpp>
#include <sstream>

#include "host/regress/outputs.hpp"

namespace starling::regress {
namespace {

/// XML 1.0 has no way to write control characters or broken UTF-8, and RTL can print either.
std::string printable(const std::string& text) {
  const std::string escaped = fmt::format("{:?}", text);
  return escaped.substr(1, escaped.size() - 2);
}

void count(pugi::xml_node suite, const char* name) {
  for (const pugi::xml_node node : {suite, suite.parent()}) node.attribute(name) = node.attribute(name).as_ullong() + 1;
}

pugi::xml_node add_suite(pugi::xml_node parent, const char* element, const std::string& name) {
  pugi::xml_node suite = parent.append_child(element);
  suite.append_attribute("name") = name.c_str();
  for (const char* counter : {"tests", "failures", "errors", "skipped"}) suite.append_attribute(counter) = 0;
  return suite;
}

}  // namespace

std::string to_junit(const std::filesystem::path& program, const Options& options, const Results& results) {
  pugi::xml_document document;
  const pugi::xml_node root = add_suite(document, "testsuites", "starling regress");
  std::map<std::string, pugi::xml_node> suites;
  for (const Outcome& outcome : results.outcomes) {
    const std::string name = printable(fmt::format("{}.{}", outcome.trial.card, outcome.trial.board));
    pugi::xml_node& suite = suites[name];
    if (!suite) suite = add_suite(root, "testsuite", name);

    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = name.c_str();
    test.append_attribute("name") = fmt::format("seed {}", outcome.trial.seed).c_str();
    test.append_attribute("time") = fmt::format("{:.4f}", outcome.seconds).c_str();
    count(suite, "tests");
    const auto mark = [&](const char* element, const char* counter, const std::string& message) {
      count(suite, counter);
      pugi::xml_node node = test.append_child(element);
      node.append_attribute("message") = printable(message).c_str();
      return node;
    };
    if (outcome.verdict == Verdict::failed) {
      mark("failure", "failures", outcome.cause).text() = replay_command(program, options, outcome).c_str();
    }
    if (outcome.verdict == Verdict::lost) mark("error", "errors", "lost: nothing came back from its shard");
    if (outcome.verdict == Verdict::skipped) mark("skipped", "skipped", "the run stopped before this trial");
  }
  std::ostringstream text;
  document.save(text, "  ");
  return text.str();
}

}  // namespace starling::regress
