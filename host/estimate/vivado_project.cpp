// The files, macros, top and part of a Vivado project (.xpr).
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <numeric>
#include <pugixml.hpp>

#include "host/estimate/files.hpp"
#include "host/estimate/letter_case.hpp"
#include "starling/error.hpp"

namespace starling::estimate {

namespace fs = std::filesystem;

namespace {

/// Where `path` is now, if the project has moved together with the folders around it.
fs::path moved_with(const fs::path& root, const fs::path& path) {
  // A name alone says little, so it is not followed as far.
  constexpr int kLevelsForAName = 2, kLevelsForAPath = 4;
  std::error_code ignored;
  for (auto first = path.begin(); first != path.end(); ++first) {
    const fs::path tail = std::accumulate(first, path.end(), fs::path(), std::divides{});
    fs::path folder = fs::absolute(root).lexically_normal() / "";
    const int levels = tail.has_parent_path() ? kLevelsForAPath : kLevelsForAName;
    for (int level = 0; level <= levels && tail.is_relative(); ++level, folder /= "..") {
      if (fs::is_regular_file(folder / tail, ignored)) return (folder / tail).lexically_normal();
    }
  }
  return {};
}

}  // namespace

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
  if (best.empty()) best = moved_with(root, path);
  if (!best.empty()) add_file(sources, best, kind);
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

}  // namespace starling::estimate
