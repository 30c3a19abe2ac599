// From what the user names (files, folders, lists, Vivado projects) to the files that are read.
#include <fmt/format.h>

#include <algorithm>

#include "host/estimate/files.hpp"
#include "host/estimate/letter_case.hpp"
#include "host/formats/library_folder.hpp"
#include "host/formats/line_reader.hpp"
#include "host/formats/quote.hpp"
#include "starling/error.hpp"

namespace starling::estimate {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFolderEntries = 1'000'000;

/// A file that the user named is read as Verilog, unless its name says otherwise.
void add_named_file(Sources& sources, const fs::path& path) {
  add_file(sources, path, kind_of(path) == FileKind::foreign ? FileKind::foreign : FileKind::verilog);
  add_once(sources.data_folders, fs::absolute(path).parent_path());
  add_once(sources.data_folders, fs::absolute(path).parent_path().parent_path());
}

}  // namespace

void add_once(std::vector<std::string>& list, const fs::path& path) {
  const std::string text = path.empty() ? "." : path.lexically_normal().string();
  if (std::ranges::find(list, text) == list.end()) list.push_back(text);
}

void add_file(Sources& sources, const fs::path& path, FileKind kind) {
  if (kind == FileKind::foreign) return add_once(sources.foreign_files, path);
  if (kind == FileKind::other) return;
  add_once(sources.include_folders, path.parent_path());
  if (kind == FileKind::verilog) add_once(sources.files, path);
}

FileKind kind_of(const fs::path& path) {
  const std::string ending = lowered_case(path.extension().string());
  const auto among = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::count(endings, ending) != 0;
  };
  if (among({".v", ".sv", ".vlog"})) return FileKind::verilog;
  if (among({".vh", ".svh", ".h", ".inc"})) return FileKind::header;
  return among({".vhd", ".vhdl", ".xci", ".xcix", ".bd", ".edf", ".edn", ".ngc"}) ? FileKind::foreign : FileKind::other;
}

bool is_generated(const std::string& folder_name) {
  static constexpr std::array kEndings = {".runs", ".cache", ".sim", ".gen", ".hw", ".ip_user_files"};
  static constexpr std::array kNames = {"obj", "obj_dir", "sim_build", "output_files"};
  return std::ranges::count(kNames, folder_name) != 0 ||
         std::ranges::any_of(kEndings, [&](const char* ending) { return folder_name.ends_with(ending); });
}

std::vector<std::string> lines_of(const fs::path& path) {
  formats::LineReader reader(path, formats::LineReader::LoneCr::ends_line);
  std::vector<std::string> lines;
  for (std::string_view line; reader.next(line);) lines.emplace_back(line);
  return lines;
}

std::vector<fs::path> files_below(const fs::path& folder, const std::function<bool(const std::string&)>& skip) {
  std::vector<fs::path> files;
  std::size_t seen = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied);
       entry != fs::end(entry); ++entry) {
    if (++seen > kMaxFolderEntries)
      throw InputError(fmt::format("{}: more than {} entries", folder.string(), kMaxFolderEntries));
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || skip(name)) entry.disable_recursion_pending();
    if (!name.starts_with('.') && entry->is_regular_file(error)) files.push_back(entry->path());
  }
  std::ranges::sort(files);
  return files;
}

void Sources::add(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw InputError(fmt::format("{}: {}", path.string(), error.message()));
  const std::string ending = lowered_case(path.extension().string());
  if (fs::is_directory(status)) {
    for (const fs::path& file : files_below(path, is_generated)) add_file(*this, file, kind_of(file));
    add_once(data_folders, path);
    add_once(data_folders, fs::weakly_canonical(fs::absolute(path)).parent_path());
  } else if (ending == ".f") {
    add_list(path);
  } else if (!fs::is_regular_file(status)) {
    throw InputError(path.string() + ": a source must be a file or a folder");
  } else if (ending == ".xpr") {
    add_vivado_project(*this, path);
  } else {
    add_named_file(*this, path);
  }
}

Sources known_block(std::string_view name) {
  static constexpr std::array kBlocks = {"fifo", "i2c", "spi", "uart"};
  const std::string lower = lowered_case(name);
  if (std::ranges::count(kBlocks, lower) == 0) {
    throw InputError(
        fmt::format("{} is not a known block; those are {}", formats::quote(name), fmt::join(kBlocks, ", ")));
  }
  Sources sources;
  sources.top = "block_" + lower;
  sources.add(formats::library_folder() / "blocks" / (sources.top + ".sv"));
  return sources;
}

}  // namespace starling::estimate
