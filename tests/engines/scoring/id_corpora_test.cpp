// Corpora of word ids: CSV, .npy and memory.
#include "host/formats/npy.hpp"
#include "tests/engines/scoring/helpers.hpp"

namespace starling::test {
namespace {

Workload csv_workload(const std::string& rows, const std::string& profile = "word_id,weight\n7,10\n") {
  const TempDir dir;
  return open_workload(dir.write("docs.csv", "doc,word_id,frequency\n" + rows), dir.write("profile.csv", profile));
}

template <typename T>
std::string npy_bytes(const std::vector<T>& values) {
  using enum formats::NpyHeader::Kind;
  const auto kind = std::is_floating_point_v<T> ? floating : std::is_signed_v<T> ? signed_integer : unsigned_integer;
  return formats::encode_npy_header({.kind = kind, .item_bytes = sizeof(T), .shape = {values.size()}}) +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

Workload npy_workload(const std::string& words, const std::string& lengths) {
  const TempDir dir;
  return open_workload(dir.write("words.npy", words), dir.write("profile.csv", ""),
                       {dir.write("lengths.npy", lengths)});
}

TEST(CsvCorpus, GivesTheTutorialsFlagsAndScores) {
  Scores expected;
  for (const auto& row : known_answers("bloom/small/expected_scores.csv", {"score"})) {
    expected.push_back(to_number(row[0]));
  }
  ASSERT_EQ(expected.size(), 12U);
  for (const std::size_t block_words : {1, 17, 18, 877, 100'000}) {
    const TempDir dir;
    const Workload workload = open_workload(data_path("bloom/small/docs.csv"), data_path("bloom/small/profile.csv"));
    FlagWriter flags(dir / "flags.csv", *workload.corpus);
    EXPECT_EQ(cpu_scores(workload, block_words, &flags), expected);
    flags.commit();
    EXPECT_EQ(read_file(dir / "flags.csv"), read_file(data_path("bloom/small/expected_flags.csv")));
  }
}

TEST(CsvCorpus, CountsAbove255AreNotClipped) {
  for (const std::size_t block_words : {1, 2, 100}) {
    const Workload workload = csv_workload("1,7,255\n1,8,999\n1,7,256\n3,7,10000000000\n");
    EXPECT_EQ(cpu_scores(workload, block_words), (Scores{0, 5110, 0, 100'000'000'000}));
  }
}

TEST(CsvCorpus, MayBeEmpty) {
  EXPECT_EQ(cpu_scores(csv_workload("")), Scores{});
  EXPECT_EQ(cpu_scores(csv_workload("1,7,1\n", "")), (Scores{0, 0}));
}

TEST(CsvCorpus, NamesWhatItRefuses) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"0,16777216,1", "docs.csv: line 2, column 2 (word_id): \"16777216\" is above the limit of 16777215"},
      {"1,7,1\n0,7,1", "line 3, column 1 (doc): document 0 comes after document 1"},
      {"100000000,7,1", "above the limit of 99999999"},
      {"0,7,18446744073709551615", "document 0 does not fit in 64 bits"}};
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { cpu_scores(csv_workload(entry.first)); }, refuses_with(entry.second));
  }
  EXPECT_THAT([] { csv_workload("", "term,weight\n"); }, refuses_with("needs the columns \"word_id,weight\""));
  EXPECT_THAT([] { csv_workload("", "word_id,weight\n7,1\n7,2\n"); }, refuses_with("2 here and 1 on line 2"));
}

TEST(IdCorpora, AllGiveTheSameDocumentsInBlocksOfAnySize) {
  EXPECT_TRUE(rc::check([] {
    auto expected = *rc::gen::resize(8, rc::gen::arbitrary<Documents>());
    expected.push_back({0xffffffff});
    std::vector<Word> words;
    std::vector<std::uint32_t> lengths;
    std::string rows;
    for (const auto& document : expected) {
      for (const Word word : document) {
        words.push_back(word);
        rows +=
            std::to_string(lengths.size()) + ',' + std::to_string(word >> 8) + ',' + std::to_string(word & 255) + '\n';
      }
      lengths.push_back(document.size());
    }
    const std::string wide_words = npy_bytes<std::int64_t>({words.begin(), words.end()});
    const std::size_t block_words = pick(1, 12);
    RC_ASSERT(documents_of(*memory_corpus(words, lengths), block_words) == expected);
    RC_ASSERT(documents_of(*csv_workload(rows).corpus, block_words) == expected);
    RC_ASSERT(documents_of(*npy_workload(npy_bytes(words), npy_bytes(lengths)).corpus, block_words) == expected);
    RC_ASSERT(documents_of(*npy_workload(wide_words, npy_bytes(lengths)).corpus, block_words) == expected);
  }));
}

TEST(NpyCorpus, MayBeEmpty) {
  EXPECT_EQ(cpu_scores(npy_workload(npy_bytes<double>({}), npy_bytes<double>({}))), Scores{});
  EXPECT_EQ(cpu_scores(npy_workload(npy_bytes<Word>({}), npy_bytes<int>({0, 0}))), (Scores{0, 0}));
}

TEST(NpyCorpus, RefusesBeforeTheFirstBlock) {
  const std::string words = npy_bytes(std::vector<Word>(5000));
  EXPECT_THAT([&] { npy_workload(words, npy_bytes(std::vector<int>(4999, 1))); },
              refuses_with("lengths.npy: the lengths add up to 4999 words, but the array of words has 5000"));
  EXPECT_THAT([&] { npy_workload(words, npy_bytes<int>({5001, -1})); }, refuses_with("element 1 is -1"));
  EXPECT_THAT([&] { npy_workload(words, npy_bytes<int>({})); }, refuses_with("add up to 0"));
  EXPECT_THAT([&] { npy_workload(words, npy_bytes<double>({5000})); }, refuses_with("lengths must be integers"));
  EXPECT_THAT([&] { npy_workload(formats::encode_npy_header({.shape = {0, 2}}), ""); }, refuses_with("one dimension"));
  EXPECT_THAT([&] { (void)open_workload(TempDir().write("w.npy", words), "-"); }, refuses_with("--lengths"));
}

TEST(MemoryCorpus, CopiesNothingAndChecksTheLengths) {
  const std::vector<Word> words(5);
  const std::vector<std::uint32_t> lengths = {2, 3};
  WordBlock block;
  ASSERT_TRUE(memory_corpus(words, lengths)->read(block, 4));
  EXPECT_EQ(block.words.data(), words.data());
  EXPECT_THAT([&] { (void)memory_corpus(words, std::span(lengths).first(1)); }, refuses_with("add up to 2 words"));
}

}  // namespace
}  // namespace starling::test
