#include "host/estimate/front/elaboration.hpp"

#include <slang/ast/SystemSubroutine.h>
#include <slang/ast/symbols/CompilationUnitSymbols.h>
#include <slang/ast/symbols/ParameterSymbols.h>
#include <slang/ast/types/Type.h>
#include <slang/diagnostics/AllDiags.h>
#include <slang/parsing/Lexer.h>
#include <slang/parsing/Preprocessor.h>
#include <slang/syntax/AllSyntax.h>

#include <fstream>
#include <sstream>

#include "starling/error.hpp"

namespace starling::estimate {
namespace {

namespace ast = slang::ast;
namespace diag = slang::diag;
namespace syntax = slang::syntax;

/// Errors by the standard that Vivado lets pass, and after which slang's tree is still what the author meant.
constexpr std::array kToleratedSyntax = {diag::LiteralSizeIsZero,
                                         diag::InstanceNameRequired,
                                         diag::MisplacedTrailingSeparator,
                                         diag::DeclarationsAtStart,
                                         diag::DirectiveInsideDesignElement,
                                         diag::ImplicitNotAllowed,
                                         diag::EndNameMismatch,
                                         diag::EndNameNotEmpty,
                                         diag::NonStandardGenBlock};

/// Errors of meaning that stop Vivado as well. Any other is reported only where it keeps logic from being costed.
constexpr std::array kFatal = {diag::UndeclaredIdentifier,
                               diag::TypoIdentifier,
                               diag::UnknownClassOrPackage,
                               diag::UnknownPackage,
                               diag::UnknownInterface,
                               diag::MaxInstanceDepthExceeded,
                               diag::InfinitelyRecursiveHierarchy,
                               diag::MaxGenerateStepsExceeded,
                               diag::ConstEvalExceededMaxSteps,
                               diag::ConstEvalExceededMaxCallDepth,
                               diag::FatalTask,
                               diag::ErrorTask,
                               diag::StaticAssert,
                               diag::InvalidTopModule,
                               diag::InvalidParamOverrideOpt,
                               diag::PortDoesNotExist,
                               diag::ParamHasNoValue,
                               diag::RecursiveDefinition,
                               diag::ConstEvalParamCycle,
                               diag::ObjectTooLarge,
                               diag::PackedTypeTooLarge};

bool is_among(slang::DiagCode code, std::span<const slang::DiagCode> codes) {
  return std::ranges::count(codes, code) != 0;
}

/// Vivado's $clog2 also takes a real.
class LenientClog2 final : public ast::SystemSubroutine {
 public:
  LenientClog2() : SystemSubroutine(std::string(kLenientClog2), ast::SubroutineKind::Function) {}

  const ast::Type& checkArguments(const ast::ASTContext& context, const Args& args, slang::SourceRange range,
                                  const ast::Expression* /*iterator*/) const override {
    const bool valid = checkArgCount(context, false, args, range, 1, 1) && args[0]->type->isNumeric();
    return valid ? context.getCompilation().getIntegerType() : context.getCompilation().getErrorType();
  }

  slang::ConstantValue eval(ast::EvalContext& context, const Args& args, slang::SourceRange /*range*/,
                            const ast::CallExpression::SystemCallInfo& /*call*/) const override {
    slang::ConstantValue value = args[0]->eval(context);
    if (!value) return nullptr;
    slang::SVInt number = (value.isInteger() ? value : value.convertToInt(64, false, false)).integer();
    number.flattenUnknowns();
    return slang::SVInt(32, slang::clog2(number), true);
  }
};

/// Vivado reads "int(x)" as the cast "int'(x)", and has its own $clog2. slang takes a comment's bytes for UTF-8, so in
/// another encoding the last of them would swallow the comment's end.
std::string mended(std::string text) {
  constexpr std::size_t kUtf8TailBytes = 3;
  for (std::size_t at = 0; (at = text.find("$clog2", at)) != std::string::npos;)
    text.replace(at, kLenientClog2.size(), kLenientClog2);
  for (std::size_t at = 1; (at = text.find("int(", at)) != std::string::npos; ++at) {
    if (std::string_view(" \t=(,+-*/").find(text[at - 1]) != std::string_view::npos) text.insert(at + 3, "'");
  }
  for (std::size_t at = kUtf8TailBytes; (at = text.find("*/", at)) != std::string::npos; ++at)
    std::replace_if(
        &text[at - kUtf8TailBytes], &text[at], [](unsigned char byte) { return byte >= 0x80; }, ' ');
  return text;
}

/// Gives slang the mended text in place of that of each source, and of each file that those include by name.
void mend_files(slang::SourceManager& manager, const Sources& sources) {
  namespace fs = std::filesystem;
  std::set<fs::path> seen;
  for (std::vector<fs::path> pending(sources.files.begin(), sources.files.end()); !pending.empty();) {
    std::error_code error;
    const fs::path path = fs::canonical(pending.back(), error);
    pending.pop_back();
    if (!fs::is_regular_file(path, error) || !seen.insert(path).second) continue;
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    std::string text = mended(bytes.str());
    for (std::size_t at = 0; (at = text.find("`include", at)) != std::string::npos; ++at) {
      const std::size_t start = text.find_first_of("\"\n", at) + 1;
      const std::string name = text.substr(start, text.find_first_of("\"\n", start) - start);
      const auto found = [&](const std::string& wanted) {
        const std::size_t before = pending.size();
        pending.push_back(path.parent_path() / wanted);
        for (const fs::path folder : sources.include_folders) pending.push_back(folder / wanted);
        return std::any_of(pending.begin() + before, pending.end(),
                           [&](const fs::path& place) { return fs::exists(place, error); });
      };
      // A path from its author's machine is looked for by the file's name alone.
      const std::size_t folders = name.find_last_of("/\\") + 1;
      if (!found(name) && start > 0 && text[start - 1] == '"' && found(name.substr(folders)))
        text.erase(start, folders);
    }
    if (text != bytes.view()) manager.assignText(path.string(), text);
  }
}

// Syntax trees take about forty times the memory of their text.
void check_total_size(const std::vector<std::string>& files) {
  constexpr std::uintmax_t kMaxMebibytes = 256;
  std::uintmax_t bytes = 0;
  for (const std::string& file : files) {
    std::error_code missing;
    if (const std::uintmax_t size = std::filesystem::file_size(file, missing); !missing) bytes += size;
    if (bytes > kMaxMebibytes << 20)
      throw InputError(file + ": with this file, the sources pass the limit of " + std::to_string(kMaxMebibytes) +
                       " MiB");
  }
}

std::string joined(const std::vector<std::string>& names) {
  std::string text;
  for (std::size_t i = 0; i < std::min<std::size_t>(names.size(), 12); ++i) text += (i > 0 ? ", " : "") + names[i];
  return names.size() > 12 ? text + ", ..." : text;
}

}  // namespace

Elaboration::Elaboration(const Sources& sources) : sources_(sources) {
  parse_all();
  for (std::size_t i = 0; i < files_.size(); ++i) survey(files_[i].tree->root(), i, nullptr);
  top_name_ = choose_top();
  check_syntax(top_name_);
  elaborate(top_name_);
  check_parameters();
}

Elaboration::File Elaboration::parse(const std::string& path, bool as_verilog, syntax::SyntaxTree::MacroList macros) {
  slang::parsing::PreprocessorOptions preprocessor;
  preprocessor.maxIncludeDepth = 64;
  preprocessor.predefines = sources_.defines;
  preprocessor.predefines.emplace_back("SYNTHESIS");
  preprocessor.additionalIncludePaths.assign(sources_.include_folders.begin(), sources_.include_folders.end());
  if (as_verilog) preprocessor.keywordMapping = {{"/.../*", slang::parsing::KeywordVersion::v1364_2005}};
  slang::parsing::LexerOptions lexer;
  lexer.allowMacroTrailingSpace = true;
  for (const std::string_view word : {"synthesis", "synopsys", "pragma", "xilinx"}) {
    lexer.commentHandlers[word]["translate_off"] = {slang::parsing::CommentHandler::TranslateOff, "translate_on"};
  }
  slang::Bag options;
  options.set(preprocessor);
  options.set(lexer);

  const auto buffer = manager_.readSource(path);
  if (!buffer) throw InputError(path + ": " + buffer.error().message());
  File file{path, syntax::SyntaxTree::fromBuffer(*buffer, manager_, options, macros)};
  for (const slang::Diagnostic& found : file.tree->diagnostics()) {
    const bool matters = found.isError() && !is_among(found.code, kToleratedSyntax);
    if (matters && file.error == nullptr) file.error = &found;
  }
  return file;
}

void Elaboration::parse_all() {
  std::map<std::string_view, const syntax::DefineDirectiveSyntax*> defined;
  const auto parse_either_way = [&](const std::string& path, bool with_macros) {
    std::vector<const syntax::DefineDirectiveSyntax*> macros;
    for (const auto& [name, macro] : defined) {
      if (with_macros) macros.push_back(macro);
    }
    // A .v file may use SystemVerilog, or SystemVerilog's keywords as names.
    File file = parse(path, false, macros);
    if (file.error != nullptr && !path.ends_with(".sv")) {
      File verilog = parse(path, true, macros);
      if (verilog.error == nullptr) std::swap(file, verilog);
    }
    for (const auto* macro : file.tree->getDefinedMacros()) {
      const std::string_view name = macro == nullptr ? "__" : macro->name.valueText();
      if (!name.starts_with("__") && !name.starts_with("SV_COV_")) defined[name] = macro;
    }
    return file;
  };
  check_total_size(sources_.files);
  mend_files(manager_, sources_);
  for (const std::string& path : sources_.files) files_.push_back(parse_either_way(path, true));
  // Vivado orders files itself, so a macro may be defined in a later one. An include guard may also have hidden a
  // header that each module needs for itself.
  for (const bool with_macros : {true, false}) {
    for (File& file : files_) {
      if (file.error == nullptr) continue;
      File again = parse_either_way(file.path, with_macros);
      if (again.error == nullptr) std::swap(file, again);
      superseded_.push_back(std::move(again));
    }
  }
}

void Elaboration::survey(const syntax::SyntaxNode& node, std::size_t file, Module* inside) {
  if (node.kind == syntax::SyntaxKind::ModuleDeclaration) {
    const auto& header = *node.as<syntax::ModuleDeclarationSyntax>().header;
    const bool has_ports = header.ports != nullptr && header.ports->getChildCount() > 2;  // More than "()".
    const auto [entry, is_new] = modules_.try_emplace(std::string(header.name.valueText()));
    inside = &entry->second;
    files_with_modules_.insert(file);
    *inside = {file,
               has_ports,
               {},
               header.name.location(),
               !is_new && file_of(inside->location) != file_of(header.name.location())};
  } else if (node.kind == syntax::SyntaxKind::PackageDeclaration ||
             node.kind == syntax::SyntaxKind::InterfaceDeclaration) {
    files_with_packages_.insert(file);
    return;
  } else if (const auto* instance = node.as_if<syntax::HierarchyInstantiationSyntax>()) {
    if (inside != nullptr) inside->children.emplace(instance->type.valueText());
    return;
  } else if (syntax::ProceduralBlockSyntax::isKind(node.kind) || syntax::ExpressionSyntax::isKind(node.kind)) {
    return;
  }
  for (std::size_t i = 0; i < node.getChildCount(); ++i) {
    if (const syntax::SyntaxNode* child = node.childNode(i)) survey(*child, file, inside);
  }
}

std::string Elaboration::choose_top() const {
  if (modules_.contains(sources_.top)) return sources_.top;
  // A module without ports is a test bench: it is no top, and what it instantiates may be one.
  std::set<std::string> instantiated;
  for (const auto& [name, module] : modules_) {
    for (const std::string& child : module.children) {
      if (module.has_ports && child != name) instantiated.insert(child);
    }
  }
  std::vector<std::string> tops;
  for (const auto& [name, module] : modules_) {
    if (module.has_ports && !instantiated.contains(name)) tops.push_back(name);
  }
  if (sources_.top.empty() && tops.size() == 1) return tops[0];
  for (const File& file : files_) {
    if (file.error != nullptr) fail(file.error->location, engine_.formatMessage(*file.error));
  }
  const std::string foreign =
      sources_.foreign_files.empty() ? "" : "; VHDL and IP are not read: " + joined(sources_.foreign_files);
  if (tops.empty()) throw InputError("the sources hold no module with ports that could be the top" + foreign);
  if (sources_.top.empty()) throw InputError("choose the top with --top; it could be " + joined(tops));
  throw InputError("there is no module '" + sources_.top + "'; the top could be " + joined(tops) + foreign);
}

void Elaboration::check_syntax(const std::string& top) {
  std::set<std::size_t> used_files;
  std::set<std::string> reached = {top};
  bool misses_modules = false;
  for (std::vector<std::string> pending = {top}; !pending.empty();) {
    const auto module = modules_.find(pending.back());
    pending.pop_back();
    misses_modules |= module == modules_.end();
    if (module == modules_.end()) continue;
    used_files.insert(module->second.file);
    if (module->second.repeated) {
      notes_.push_back(remark(module->second.location,
                              "'" + module->first + "' is defined more than once; this, the last, is used"));
    }
    for (const std::string& child : module->second.children) {
      if (reached.insert(child).second) pending.push_back(child);
    }
  }
  for (std::size_t i = 0; i < files_.size(); ++i) {
    const slang::Diagnostic* error = files_[i].error;
    const bool surely_needed = used_files.contains(i) || files_with_packages_.contains(i);
    files_[i].needed = error == nullptr && (surely_needed || !files_with_modules_.contains(i));
    if (error == nullptr) continue;
    const std::string message = engine_.formatMessage(*error);
    if (surely_needed || (misses_modules && !files_with_modules_.contains(i))) fail(error->location, message);
    notes_.push_back(remark(error->location, "this file was left out, as the top needs nothing in it: " + message));
  }
}

void Elaboration::elaborate(const std::string& top) {
  ast::CompilationOptions options;
  using enum ast::CompilationFlags;
  options.flags |= AllowHierarchicalConst | RelaxEnumConversions | AllowUseBeforeDeclare | RelaxStringConversions |
                   AllowRecursiveImplicitCall | AllowBareValParamAssignment | AllowSelfDeterminedStreamConcat |
                   AllowMergingAnsiPorts | AllowUnnamedGenerate | AllowArrayConcatAssignPattern | IgnoreUnknownModules |
                   IgnoreUninstantiatedModules;
  options.errorLimit = 0;
  options.typoCorrectionLimit = 2;
  options.topModules = {top};
  options.paramOverrides = sources_.parameters;
  options.defaultTimeScale = slang::TimeScale();
  slang::Bag bag;
  bag.set(options);
  compilation_ = std::make_unique<ast::Compilation>(bag);
  compilation_->addSystemSubroutine(std::make_shared<LenientClog2>());
  for (const File& file : files_) {
    if (file.needed) compilation_->addSyntaxTree(file.tree);
  }
  for (const slang::Diagnostic& found : compilation_->getSemanticDiagnostics()) {
    if (is_among(found.code, kFatal)) fail(found.location, engine_.formatMessage(found));
    for (const slang::Diagnostic& note : found.notes) {
      if (is_among(note.code, kFatal)) fail(note.location, engine_.formatMessage(note));
    }
  }
  const auto tops = compilation_->getRoot().topInstances;
  if (tops.empty()) throw InputError("'" + top + "' cannot be the top");
  top_ = tops[0];
}

void Elaboration::check_parameters() const {
  std::vector<std::string> names;
  for (const auto* parameter : top_->body.getParameters()) {
    if (!parameter->isLocalParam()) names.emplace_back(parameter->symbol.name);
  }
  for (const std::string& setting : sources_.parameters) {
    const std::string name = setting.substr(0, setting.find('='));
    if (std::ranges::count(names, name) != 0) continue;
    throw InputError("'" + top_name_ + "' has no parameter '" + name + "'" +
                     (names.empty() ? "" : "; it has " + joined(names)));
  }
}

std::vector<std::string> Elaboration::needed_files() const {
  std::vector<std::string> paths;
  for (const File& file : files_) {
    if (file.needed) paths.push_back(file.path);
  }
  return paths;
}

Remark Elaboration::remark(slang::SourceLocation location, std::string text) const {
  location = manager_.getFullyExpandedLoc(location);
  return {std::string(manager_.getFileName(location)), static_cast<std::uint32_t>(manager_.getLineNumber(location)),
          std::move(text)};
}

std::filesystem::path Elaboration::file_of(slang::SourceLocation location) const {
  return manager_.getFullPath(manager_.getFullyExpandedLoc(location).buffer());
}

std::optional<Remark> Elaboration::complaint_about(slang::SourceRange range) const {
  const slang::SourceLocation start = manager_.getFullyExpandedLoc(range.start());
  const slang::Diagnostic* best = nullptr;
  for (const slang::Diagnostic& found : compilation_->getSemanticDiagnostics()) {
    if (!found.isError() || found.location == slang::SourceLocation::NoLocation) continue;
    const slang::SourceLocation location = manager_.getFullyExpandedLoc(found.location);
    if (location.buffer() != start.buffer()) continue;
    best = &found;
    if (location.offset() >= start.offset()) break;
  }
  return best == nullptr ? std::nullopt : std::optional(remark(best->location, engine_.formatMessage(*best)));
}

void Elaboration::fail(slang::SourceLocation location, const std::string& cause) const {
  if (!location || location == slang::SourceLocation::NoLocation) throw InputError(cause);
  const Remark place = remark(location);
  const std::size_t column = manager_.getColumnNumber(manager_.getFullyExpandedLoc(location));
  throw InputError(place.file + ":" + std::to_string(place.line) + ":" + std::to_string(column) + ": " + cause);
}

}  // namespace starling::estimate
