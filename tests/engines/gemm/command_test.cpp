#include <nlohmann/json.hpp>

#include "host/formats/npy.hpp"
#include "tests/engines/gemm/helpers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/run.hpp"

namespace starling::test {
namespace {

class GemmCommand : public testing::Test {
 protected:
  static std::string printed(std::vector<std::string> arguments, const std::string& input = "") {
    arguments.insert(arguments.begin(), "gemm");
    const process::Result result = run_starling(std::move(arguments), input);
    EXPECT_EQ(result.exit_code, 0) << result.errors;
    return result.output;
  }

  TempDir folder_;
  std::string a_ = folder_.write("a.csv", "1,2,3\n4,5,6\n");
  std::string b_ = folder_.write("b.mtx", "%%MatrixMarket matrix array integer general\n3 2\n7\n9\n11\n8\n10\n-12\n");
};

TEST_F(GemmCommand, PrintsTheProduct) {
  EXPECT_EQ(printed({a_, b_}), "58,-8\n139,10\n");
  EXPECT_EQ(printed({"-", b_}, "0.5 0 0\n"), "3.5,4.0\n");
  EXPECT_EQ(printed({b_, a_, "--transpose-a", "--transpose-b"}), "58,139\n-8,10\n");
  EXPECT_EQ(printed({a_, b_, "--bias", folder_.write("bias.csv", "1\n-2\n"), "--relu", "--scale", "0.5"}),
            "30,0\n70,4\n");
  EXPECT_EQ(printed({folder_.write("input.data", "%%\n1\n2\n3\n4\n%%\n0\n1\n1\n0\n")}), "2,1\n4,3\n");
  EXPECT_EQ(nlohmann::json::parse(printed({a_, b_, "--json"}))["c_csv"], "58,-8\n139,10\n");
}

TEST_F(GemmCommand, RunsOnABoardThatNamesNoCard) {
  const std::string board = folder_.write("board.toml",
                                          "name = 'mine'\npart = 'xc7a200t'\n[stream]\nbits = 128\nclock_mhz = 100\n"
                                          "[link]\ngeneration = 1\nlanes = 1\n");
  EXPECT_EQ(printed({a_, b_, "--board", board}), "58,-8\n139,10\n");
}

TEST_F(GemmCommand, GivesNpyTheShapeThatNumpyWould) {
  const auto write = [&](const char* name, std::vector<std::uint64_t> shape, const char* bytes) {
    const formats::NpyHeader header{.item_bytes = 1, .shape = std::move(shape)};
    return folder_.write(name, formats::encode_npy_header(header) + bytes).string();
  };
  printed({write("batch.npy", {2, 1, 3}, "\1\2\3\4\5\6"), write("vector.npy", {3}, "\1\1\2"), "-o", folder_ / "c.npy"});
  formats::NpyReader reader(folder_ / "c.npy");
  EXPECT_THAT(reader.header().shape, testing::ElementsAre(2, 1));
  std::vector<std::uint64_t> values(2);
  reader.read_whole_numbers(values, 100);
  EXPECT_THAT(values, testing::ElementsAre(9, 21));
}

TEST_F(GemmCommand, SummarisesASyntheticRun) {
  const auto summary = nlohmann::json::parse(printed({"--synthetic", "100x50x80", "--verify", "--json"}));
  EXPECT_EQ(summary["verified"], true);
  EXPECT_DOUBLE_EQ(summary["modelled_ms"], summary["cycles"].get<double>() / 125e3);
  EXPECT_DOUBLE_EQ(summary["gops"], 0.8 / summary["modelled_ms"].get<double>());
  EXPECT_DOUBLE_EQ(summary["utilisation"], summary["gops"].get<double>() / 320);
  EXPECT_GT(summary["wall_s"], 0);
}

TEST_F(GemmCommand, RefusesBadInputAndLeavesTheOutputAlone) {
  const std::string output = folder_.write("c.csv", "old");
  const std::string huge = folder_.write("huge.csv", "4294967296\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{a_, a_}, "a.csv) is 2x3: A must have as many columns"},
      {{folder_.write("ragged.csv", "1,2,3\n4,5\n"), b_}, "ragged.csv: line 2, column 3"},
      {{huge, huge}, "does not fit in 64 bits"},
      {{a_}, "needs B too"},
      {{}, "needs either"},
      {{a_, b_, "--bias", "0.5"}, "not a 64-bit integer"},
      {{"--synthetic", "4x4"}, "not a shape"},
      {{"--synthetic", "2x4x4x4"}, "only a .npy file"},
      {{"--synthetic", "99999x99999x1"}, "past the limit"},
  };
  for (auto [arguments, message] : cases) {
    arguments.insert(arguments.begin(), {"gemm", "-o", output});
    const process::Result result = run_starling(arguments);
    EXPECT_EQ(result.exit_code, 2) << message;
    EXPECT_THAT(result.errors, testing::HasSubstr(message));
    EXPECT_EQ(result.output + read_file(output), "old");
  }
}

}  // namespace
}  // namespace starling::test
