#include <fmt/format.h>

#include "host/board/projects/projects.hpp"
#include "host/cli/command.hpp"

namespace starling::cli {
namespace {

class New final : public Command {
 public:
  Flags flags() override {
    return {{"name", "NAME", &folder_, "The engine, and the folder to make; may be a path", true}};
  }

  Exit run(Console& console) override {
    if (!folder_.has_filename()) folder_ = folder_.parent_path();
    projects::write_folder(folder_, projects::engine_project(folder_.filename()));
    report::Report report;
    report.section("")
        .add("folder", "Wrote", folder_.string())
        .add("", "Configure it with", fmt::format("cmake -S {0} -B {0}/build", folder_.string()))
        .add("", "Co-simulate it with", fmt::format("cmake --build {}/build -j -t check", folder_.string()));
    console.print(report);
    return Exit::done;
  }

 private:
  std::filesystem::path folder_;
};

const Registration<New> registration("new", "Write a working project for an engine of your own: RTL, driver and test");

}  // namespace
}  // namespace starling::cli
