// From what the user names (files, folders, lists, Vivado projects) to the files that are read.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <iomanip>
#include <pugixml.hpp>
#include <sstream>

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
constexpr std::uintmax_t kMaxSourceBytes = 1 << 30;
constexpr int kMaxListDepth = 16;

void add_once(std::vector<std::string>& list, const fs::path& path) {
  const std::string text = path.empty() ? "." : path.lexically_normal().string();
  if (std::ranges::find(list, text) == list.end()) list.push_back(text);
}

void add_file(Sources& sources, const fs::path& path, FileKind kind) {
  if (kind == FileKind::foreign) return add_once(sources.foreign_files, path);
  if (kind == FileKind::other) return;
  if (fs::file_size(path) > kMaxSourceBytes) throw InputError(path.string() + ": a source file has at most 1 GiB");
  add_once(sources.include_folders, path.parent_path());
  if (kind == FileKind::verilog) add_once(sources.files, path);
}

/// A file that the user named is read as Verilog, unless its name says otherwise.
void add_named_file(Sources& sources, const fs::path& path) {
  add_file(sources, path, kind_of(path) == FileKind::foreign ? FileKind::foreign : FileKind::verilog);
  add_once(sources.data_folders, fs::absolute(path).parent_path());
  add_once(sources.data_folders, fs::absolute(path).parent_path().parent_path());
}

void add_vivado_project(Sources& sources, const fs::path& path) {
  pugi::xml_document document;
  if (const auto parsed = document.load_file(path.c_str()); !parsed) {
    throw InputError(fmt::format("{}: byte {}: {}", path.string(), parsed.offset, parsed.description()));
  }
  const pugi::xml_node project = document.child("Project");
  const auto option = [](pugi::xml_node parent, const char* name) -> std::string {
    return parent.find_child_by_attribute("Option", "Name", name).attribute("Val").value();
  };
  const pugi::xml_node design = project.child("FileSets").find_child_by_attribute("FileSet", "Type", "DesignSrcs");
  if (!design) throw InputError(path.string() + ": this is not a Vivado project with design sources");
  const fs::path root = path.has_parent_path() ? path.parent_path() : ".";
  const auto expanded = [&](std::string text) {
    boost::replace_all(text, "$PSRCDIR", (root / path.stem()).string() + ".srcs");
    boost::replace_all(text, "$PGENDIR", (root / path.stem()).string() + ".gen");
    return boost::replace_all_copy(text, "$PPRDIR", root.string());
  };
  for (const pugi::xml_node set : project.child("FileSets").children("FileSet")) {
    if (set != design && std::string_view(set.attribute("Type").value()) != "BlockSrcs") continue;
    for (const pugi::xml_node file : set.children("File")) {
      const pugi::xml_node info = file.child("FileInfo");
      const auto has = [&](const char* key, const char* value) {
        return !info.find_child_by_attribute("Attr", key, value).empty();
      };
      if (has("Name", "UserDisabled") || (has("Name", "UsedIn") && !has("Val", "synthesis"))) continue;
      const std::string name = expanded(file.attribute("Path").value());
      add_project_file(sources, root, name);
      if (has("Name", "IsGlobalInclude") && fs::is_regular_file(name))
        sources.files.insert(sources.files.begin(), name);
    }
  }
  const pugi::xml_node configuration = design.child("Config");
  for (const pugi::xml_node setting : configuration.children()) {
    const std::string_view kind = setting.name();
    const std::string name = setting.attribute("Name").value(), value = setting.attribute("Val").value();
    if (kind == "Define") sources.defines.push_back(value.empty() ? name : fmt::format("{}={}", name, value));
    if (kind == "Generic") sources.parameters.push_back(fmt::format("{}={}", name, value));
    if (kind == "Option" && name == "VerilogDir") add_once(sources.include_folders, expanded(value));
  }
  add_once(sources.data_folders, root);
  if (sources.top.empty()) sources.top = option(configuration, "TopModule");
  if (sources.part.empty()) sources.part = option(project.child("Configuration"), "Part");
}

class ListReader {
 public:
  ListReader(Sources& sources, const fs::path& path, int depth)
      : sources_(sources),
        folder_(path.parent_path()),
        lines_(path, formats::LineReader::LoneCr::ends_line),
        depth_(depth) {}

  void read() {
    for (std::string_view line; lines_.next(line, 1 << 20);) {
      line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
      line = line.substr(0, line.find_last_not_of(" \t") + 1);
      // A path with spaces needs no quotes if it has the line to itself.
      if (std::error_code ignored; option_.empty() && !line.empty() && fs::is_regular_file(resolved(line), ignored)) {
        take(std::string(line));
        continue;
      }
      std::istringstream words{std::string(line)};
      for (std::string word;
           words >> std::quoted(word, '"', '\0') && !word.starts_with('#') && !word.starts_with("//");)
        take(word);
    }
    if (!option_.empty()) lines_.fail(option_ + " needs a value");
  }

 private:
  [[nodiscard]] fs::path resolved(std::string_view word) const {
    std::string text(word);
    for (std::size_t at = 0; (at = text.find('$', at)) != std::string::npos; ++at) {
      const bool bracketed = text.find_first_of("({", at) == at + 1;
      const std::size_t start = at + (bracketed ? 2 : 1), end = std::min(text.find_first_of(")}/", start), text.size());
      if (const char* value = std::getenv(text.substr(start, end - start).c_str()))
        text.replace(at, end - at + (bracketed ? 1 : 0), value);
    }
    std::ranges::replace(text, '\\', '/');
    std::error_code ignored;
    return fs::exists(folder_ / text, ignored) || !fs::exists(text, ignored) ? folder_ / text : fs::path(text);
  }

  void take(const std::string& word) {
    static constexpr std::array kWithValue = {"-f", "-F", "-v", "-y", "-I", "-D", "-G", "--top", "--top-module"};
    if (!option_.empty()) return apply(std::exchange(option_, ""), word);
    if (std::ranges::count(kWithValue, word) != 0) {
      option_ = word;
    } else if (word.starts_with("-I") || word.starts_with("-D") || word.starts_with("-G")) {
      apply(word.substr(0, 2), word.substr(2));
    } else if (word.starts_with("+incdir+") || word.starts_with("+define+")) {
      std::istringstream values(word.substr(8));
      for (std::string value; std::getline(values, value, '+');) apply(word[1] == 'i' ? "-I" : "-D", value);
    } else if (word.starts_with('-') || word.starts_with('+')) {
      if (word != "-sv" && !word.starts_with("+libext+")) lines_.fail("unknown option " + formats::quote(word));
    } else {
      apply(word.ends_with(".f") ? "-f" : "-v", word);
    }
  }

  void apply(const std::string& option, const std::string& value) {
    if (option == "-D") return sources_.defines.push_back(value);
    if (option == "-G") return sources_.parameters.push_back(value);
    if (option.starts_with("--top")) return void(sources_.top = sources_.top.empty() ? value : sources_.top);
    const fs::path path = resolved(value);
    if (std::error_code ignored; !fs::exists(path, ignored)) lines_.fail(formats::quote(value) + " does not exist");
    if (option == "-I") return add_once(sources_.include_folders, path);
    if (option == "-v" || option == "-y") return sources_.add(path);
    if (depth_ == kMaxListDepth) lines_.fail(fmt::format("lists are nested more than {} deep", kMaxListDepth));
    ListReader(sources_, path, depth_ + 1).read();
  }

  Sources& sources_;
  fs::path folder_;
  formats::LineReader lines_;
  int depth_;
  std::string option_;  ///< One that still awaits its value.
};

}  // namespace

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

void add_project_file(Sources& sources, const fs::path& root, std::string path) {
  std::ranges::replace(path, '\\', '/');
  const FileKind kind = kind_of(path);
  std::error_code ignored;
  if (kind == FileKind::foreign || kind == FileKind::other || fs::is_regular_file(path, ignored))
    return add_file(sources, path, kind);
  const std::string wanted = lowered_case(path), name = lowered_case(fs::path(path).filename().string());
  fs::path best;
  std::ptrdiff_t longest = 0;
  for (const fs::path& file : files_below(root, is_generated)) {
    if (lowered_case(file.filename().string()) != name) continue;
    const std::string known = lowered_case(file.string());
    const auto common =
        std::mismatch(known.rbegin(), known.rend(), wanted.rbegin(), wanted.rend()).first - known.rbegin();
    if (common > longest) longest = common, best = file;
  }
  if (!best.empty()) add_file(sources, best, kind);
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

void Sources::add_list(const fs::path& path) { ListReader(*this, path, 0).read(); }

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
