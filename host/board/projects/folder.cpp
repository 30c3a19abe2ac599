#include <fmt/format.h>
#include <unistd.h>

#include "host/board/projects/projects.hpp"
#include "host/formats/atomic_file.hpp"
#include "host/formats/input_file.hpp"
#include "starling/error.hpp"

namespace starling::projects {

void write_folder(const std::filesystem::path& folder, const Files& files) {
  namespace fs = std::filesystem;
  fs::path draft;
  try {
    fs::path target = fs::weakly_canonical(fs::absolute(folder));
    if (!target.has_filename()) target = target.parent_path();
    if (fs::exists(target) && !(fs::is_directory(target) && fs::is_empty(target))) {
      throw InputError(fmt::format("{}: it exists already, and is left as it is", folder.string()));
    }
    draft = target.string() + fmt::format(".draft{}", ::getpid());
    for (const auto& [name, text] : files) {
      fs::create_directories((draft / name).parent_path());
      formats::AtomicFile file(draft / name);
      file.write(text);
      file.commit();
    }
    fs::rename(draft, target);
  } catch (const std::runtime_error& error) {
    if (std::error_code ignored; !draft.empty()) fs::remove_all(draft, ignored);
    const auto* failure = dynamic_cast<const fs::filesystem_error*>(&error);
    if (failure == nullptr) throw;
    throw InputError(fmt::format("{}: cannot write: {}", folder.string(), failure->code().message()));
  }
}

std::string read_text(const std::filesystem::path& path) {
  formats::InputFile file(path);
  std::string text(file.remaining().value_or(0), '\0');
  text.resize(file.read(text));
  return text;
}

}  // namespace starling::projects
