#include <gmock/gmock.h>

#include <regex>

#include "tests/support/files.hpp"
#include "tests/support/run.hpp"

namespace starling::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const fs::path kRoot = STARLING_SOURCE_DIR;

std::vector<fs::path> pages() {
  std::vector<fs::path> found = {kRoot / "README.md"};
  for (const auto& entry : fs::directory_iterator(kRoot / "docs")) {
    if (entry.path().extension() == ".md") found.push_back(entry.path());
  }
  return found;
}

struct Transcript {
  std::string command;
  std::string output;
};

/// In a `console` block, a line that starts with "$ " is a command, and the lines below it are its standard output.
std::vector<Transcript> transcripts_in(const fs::path& page) {
  std::vector<Transcript> found;
  std::istringstream lines(read_file(page));
  bool inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      inside = line == "```console";
    } else if (inside && line.starts_with("$ ")) {
      found.push_back({line.substr(2), ""});
    } else if (inside && !found.empty()) {
      found.back().output += line + '\n';
    }
  }
  return found;
}

TEST(Docs, TheLibraryPageShowsItsExamplesAndTheyRun) {
  for (const auto& [name, output] :
       {std::pair<std::string, std::string>{"hash", "d0e47bbe\n1c94221b\n"}, {"score", "20\n50\n"}}) {
    EXPECT_THAT(read_file(kRoot / "docs/library.md"),
                HasSubstr(read_file(kRoot / "docs/examples/library" / (name + ".cpp"))));
    EXPECT_EQ(process::run({.program = STARLING_BINARY_DIR "/tests/example_" + name}).output, output);
  }
}

TEST(Docs, TheCommandsPageShowsWhatItsCommandsPrint) {
  const TempDir folder;
  fs::create_directory_symlink(kRoot / "docs", folder / "docs");
  const std::string path = STARLING_BINARY_DIR ":" + std::string(std::getenv("PATH"));
  const std::vector<Transcript> transcripts = transcripts_in(kRoot / "docs/commands.md");
  EXPECT_GE(transcripts.size(), 3);
  for (const auto& [command, output] : transcripts) {
    const process::Result result = process::run({"sh", {"-c", command}, folder.path(), {{"PATH", path}}});
    EXPECT_EQ(result.exit_code, 0) << command << '\n' << result.errors;
    EXPECT_EQ(result.output, output) << command;
  }
}

TEST(Docs, EveryLinkLeadsSomewhere) {
  const std::regex link(R"(\]\(([^):#]+)(#[^)]*)?\))");
  for (const fs::path& page : pages()) {
    const std::string text = read_file(page);
    for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end; ++match) {
      EXPECT_TRUE(fs::exists(page.parent_path() / (*match)[1].str())) << page << ": " << (*match)[1];
    }
  }
}

}  // namespace
}  // namespace starling::test
