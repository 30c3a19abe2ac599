// An executable that starling-cc has linked.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Object/ObjectFile.h>

#include <memory>
#include <string>

#include "host/advise/facts.hpp"

namespace starling::advise::instrument {

using Executable = llvm::object::OwningBinary<llvm::object::ObjectFile>;

[[nodiscard]] Executable open_executable(const std::string& path);

/// The IR of all its source files, as one module.
[[nodiscard]] std::unique_ptr<llvm::Module> load_module(const Executable& program, llvm::LLVMContext& context);

/// Fills in the link command from the file beside the executable.
void read_link_command(const std::string& path, Facts& facts);

}  // namespace starling::advise::instrument
