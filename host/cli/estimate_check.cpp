#include "host/cli/command.hpp"
#include "host/estimate/check.hpp"

namespace starling::cli {
namespace {

class EstimateCheck final : public Command {
 public:
  Flags flags() override {
    return {
        {"folder", "FOLDER", &folder_, "Searched for Vivado's utilisation reports", true},
        {"--refit", "", &options_.refit, "Fit the constants here, and judge each first-level folder by the others"},
        {"--synth", "SECONDS", &options_.yosys_seconds, "Also run Yosys, for at most this long on each design"},
    };
  }

  Exit run(Console& console) override {
    options_.progress = console.progress();
    console.print(estimate::check_folder(folder_, options_));
    return Exit::done;
  }

 private:
  std::filesystem::path folder_;
  estimate::CheckOptions options_;
};

const Registration<EstimateCheck> check_registration("estimate-check",
                                                     "Measure the estimator's error on Vivado projects");

}  // namespace
}  // namespace starling::cli
