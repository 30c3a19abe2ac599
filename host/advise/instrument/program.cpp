#include "host/advise/instrument/program.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/CommandLine.h>

#include <fstream>

#include "starling/error.hpp"

namespace starling::advise::instrument {
namespace {

using namespace llvm;

template <typename T>
T take(Expected<T> result, StringRef file) {
  if (!result) throw InputError(file.str() + ": " + toString(result.takeError()));
  return std::move(*result);
}

bool holds_ir(const object::SectionRef& section) {
  const StringRef name = take(section.getName(), section.getObject()->getFileName());
  return name == ".llvmbc" || name == ".starling_ir";
}

/// The linker has put the files end to end. Each is a magic word, then blocks of a header, a length and that many
/// words.
StringRef first_bitcode_file(StringRef files) {
  constexpr std::size_t kWord = 4;
  std::size_t end = kWord;
  while (end + 2 * kWord <= files.size() && !files.substr(end).starts_with(files.take_front(kWord))) {
    end += kWord * (std::size_t{2} + support::endian::read32le(files.data() + end + kWord));
  }
  return files.take_front(end);
}

bool is_compiled_by_us(const std::filesystem::path& input) {
  static constexpr std::array kSources{".c", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".C", ".CPP", ".i", ".ii"};
  if (is_contained(kSources, input.extension().string())) return true;
  if (input.extension() != ".o" && input.extension() != ".obj") return false;
  // Builds delete their objects. If this one was needed, the linker will name what is missing.
  return !exists(input) || any_of(open_executable(input).getBinary()->sections(), holds_ir);
}

}  // namespace

Executable open_executable(const std::string& path) { return take(object::ObjectFile::createObjectFile(path), path); }

std::unique_ptr<Module> load_module(const Executable& program, LLVMContext& context) {
  const StringRef path = program.getBinary()->getFileName();
  auto whole = std::make_unique<Module>("counted", context);
  Linker linker(*whole);
  for (const object::SectionRef& section : program.getBinary()->sections()) {
    if (!holds_ir(section)) continue;
    for (StringRef rest = take(section.getContents(), path); !rest.empty();) {
      const StringRef file = first_bitcode_file(rest);
      rest = rest.drop_front(file.size());
      if (linker.linkInModule(take(parseBitcodeFile({file, path}, context), path)))
        throw InputError(path.str() + ": its source files cannot be joined");
    }
  }
  if (whole->empty()) throw InputError(path.str() + ": none of it was compiled by starling-cc or starling-c++");
  return whole;
}

void read_link_command(const std::string& path, Facts& facts) {
  std::ifstream file(path + ".starling-link", std::ios::binary);
  std::getline(file, facts.link_folder, '\0');
  std::getline(file, facts.linker, '\0');
  BumpPtrAllocator allocator;
  SmallVector<const char*> arguments;
  for (std::string argument; std::getline(file, argument, '\0');)
    arguments.push_back(StringSaver(allocator).save(argument).data());
  if (auto error = cl::ExpansionContext(allocator, cl::TokenizeGNUCommandLine)
                       .setCurrentDir(facts.link_folder)
                       .expandResponseFiles(arguments)) {
    throw InputError(path + ": " + toString(std::move(error)));
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const StringRef argument = arguments[i];
    if (argument == "-o" || argument == "-x" || argument == "-include") {
      ++i;
    } else if (argument.starts_with("-")
                   ? !argument.starts_with("-o") && !argument.starts_with("-x") && !argument.ends_with("whole-archive")
                   : !is_compiled_by_us(std::filesystem::path(facts.link_folder) / argument.str())) {
      facts.link_arguments.push_back(argument.str());
    }
  }
}

}  // namespace starling::advise::instrument
