//===--- PCHLoading.h - Parsing with a shared PCH ---------------*- C++ -*-===//
//
// Configures a compiler instance to use a shared precompiled header, and to
// read as little of it as possible.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_PCHLOADING_H
#define SPANNER_TIDY_DRIVER_PARSE_PCHLOADING_H

#include "driver/parse/SharedPCH.h"
#include "clang/Frontend/CompilerInstance.h"

namespace spanner_tidy::driver {

/// Like createCompiler, but the instance includes \p PCH before the main file.
std::unique_ptr<clang::CompilerInstance> createCompilerWithPCH(
    const Command &CompileCommand, const SharedPCH &PCH,
    clang::DiagnosticConsumer &Consumer,
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> FileSystem);

/// Like replaceMainFile, for a \p Compiler that has loaded \p PCH. It replaces
/// the predefines too.
bool replaceMainFileWithPCH(clang::CompilerInstance &Compiler,
                            const Command &CompileCommand,
                            const SharedPCH &PCH);

/// Returns the declaration with the PrecompiledDefinition::DeclId \p DeclId in
/// the project PCH of \p Compiler.
clang::NamedDecl &loadDefinition(clang::CompilerInstance &Compiler,
                                 uint64_t DeclId);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_PCHLOADING_H
