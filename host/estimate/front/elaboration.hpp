// slang, set up to read what Vivado reads.
#pragma once

#include <slang/ast/Compilation.h>
#include <slang/ast/symbols/InstanceSymbols.h>
#include <slang/diagnostics/DiagnosticEngine.h>
#include <slang/syntax/SyntaxTree.h>
#include <slang/text/SourceManager.h>

#include <map>
#include <memory>
#include <set>

#include "starling/estimate.hpp"

namespace starling::estimate {

/// slang's own $clog2 cannot be replaced, so the sources are made to call this one, whose name is as long.
inline constexpr std::string_view kLenientClog2 = "$cLog2";

class Elaboration {
 public:
  /// Throws InputError for what Vivado would refuse too.
  explicit Elaboration(const Sources& sources);

  [[nodiscard]] const slang::ast::InstanceSymbol& top() const { return *top_; }
  [[nodiscard]] slang::ast::Compilation& compilation() const { return *compilation_; }
  [[nodiscard]] std::vector<std::string> needed_files() const;
  /// Files that were passed over, and why.
  [[nodiscard]] const std::vector<Remark>& notes() const { return notes_; }

  [[nodiscard]] Remark remark(slang::SourceLocation location, std::string text = {}) const;
  [[nodiscard]] std::filesystem::path file_of(slang::SourceLocation location) const;
  /// slang's complaint about something in `range`, or else the first after its start.
  [[nodiscard]] std::optional<Remark> complaint_about(slang::SourceRange range) const;
  [[noreturn]] void fail(slang::SourceLocation location, const std::string& cause) const;

 private:
  struct File {
    std::string path;
    std::shared_ptr<slang::syntax::SyntaxTree> tree;
    const slang::Diagnostic* error = nullptr;  ///< The first that matters.
    bool needed = false;
  };
  struct Module {
    std::size_t file = 0;
    bool has_ports = false;
    std::set<std::string> children;
    slang::SourceLocation location;
    bool repeated = false;
  };

  void parse_all();
  [[nodiscard]] File parse(const std::string& path, bool as_verilog, slang::syntax::SyntaxTree::MacroList macros);
  void survey(const slang::syntax::SyntaxNode& node, std::size_t file, Module* inside);
  [[nodiscard]] std::string choose_top() const;
  void check_syntax(const std::string& top);
  void elaborate(const std::string& top);
  void check_parameters() const;

  const Sources& sources_;
  slang::SourceManager manager_;
  slang::DiagnosticEngine engine_{manager_};
  std::vector<File> files_;
  std::vector<File> superseded_;  ///< Other files may hold their macros.
  std::map<std::string, Module> modules_;
  std::set<std::size_t> files_with_modules_, files_with_packages_;
  std::string top_name_;
  std::unique_ptr<slang::ast::Compilation> compilation_;
  const slang::ast::InstanceSymbol* top_ = nullptr;
  std::vector<Remark> notes_;
};

}  // namespace starling::estimate
