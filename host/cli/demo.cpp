#include <fmt/format.h>

#include "host/cli/device_flags.hpp"
#include "host/cli/estimate_summary.hpp"
#include "host/cli/gemm_summary.hpp"
#include "host/cli/summaries.hpp"
#include "host/formats/library_folder.hpp"
#include "starling/workload.hpp"

namespace starling::cli {
namespace {

constexpr std::size_t kRanked = 5;
constexpr std::size_t kKeys = 200'000;
constexpr std::uint32_t kKafkaSeed = 0x9747b28c;
constexpr std::uint64_t kSyntheticDocuments = 2'000;
constexpr std::size_t kMatrixSide = 640;

class Demo final : public Command {
 public:
  Flags flags() override {
    return device_.after({
        {"--docs", "PATH", &docs_, "The text to rank (default: the licences that Debian ships)"},
        {"--profile", "FILE", &profile_, "CSV of term,weight (default: terms about patents)"},
    });
  }

  [[nodiscard]] bool co_simulates() const override { return true; }

  Exit run(Console& console) override {
    if (!device_.card.empty()) throw InputError("the demo runs several cards, so it takes no --card");
    report::Report report;
    score(report);
    hash(report);
    gemm(report);
    add_card_estimate(report.section("").group("estimate", "Estimator: the Bloom card"), "bloom",
                      device_.options().board);
    console.print(report);
    return Exit::done;
  }

 private:
  void score(report::Report& report) const {
    const ScoreOptions checked{.verify = true, .beside_cpu = true};
    Device device = device_.open("bloom");

    const Workload text = open_workload(docs_, profile_);
    const ScoreResult ranked = score_documents(device, *text.corpus, text.profile, checked);
    report::Group& ranking = report.section("").group(
        "text", fmt::format("Bloom engine: {} against {}", docs_.string(), profile_.filename().string()));
    add_ranking(ranking, ranked, *text.corpus, kRanked, true);
    add_score_summary(ranking, ranked, device.board(), true);

    const Workload synthetic = synthetic_workload(kSyntheticDocuments, 1);
    add_score_summary(report.section("").group("synthetic", "Bloom engine: the Vitis tutorial's kind of data"),
                      score_documents(device, *synthetic.corpus, synthetic.profile, checked), device.board(), true);
  }

  void hash(report::Report& report) const {
    Keys keys;
    for (std::size_t i = 0; i < kKeys; ++i) keys.add(fmt::format("orders/region-{}/customer-{}", i % 17, i * i));
    Device device = device_.open("murmur");
    add_hash_summary(report.section("").group("hash", "Hash engine: message keys, with Kafka's seed"),
                     hash_keys(device, keys, {.seed = kKafkaSeed, .verify = true}), device.board(), true);
  }

  void gemm(report::Report& report) const {
    const Matrix a = random_matrix(Element::int8, kMatrixSide, kMatrixSide, 1, 1);
    const Matrix b = random_matrix(Element::int8, kMatrixSide, kMatrixSide, 1, 2);
    Device device = device_.open("gemm");
    add_gemm_summary(report.section("").group("gemm", "GEMM engine: random matrices"), a.view(), b.view(),
                     multiply(device, a.view(), b.view(), {.verify = true, .beside_cpu = true}), device.board(), true);
  }

  DeviceFlags device_;
  std::filesystem::path docs_ = "/usr/share/common-licenses";
  std::filesystem::path profile_ = formats::library_folder() / "examples" / "patents.csv";
};

const Registration<Demo> registration("demo", "Run each engine on a small example, and check it against the CPU");

}  // namespace
}  // namespace starling::cli
