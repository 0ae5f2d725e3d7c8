//===--- CompilerFactory.h - Creating a compiler instance -------*- C++ -*-===//
//
// Creates a clang::CompilerInstance that reads a file as clang-tidy would.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_COMPILERFACTORY_H
#define SPANNER_TIDY_DRIVER_COMPILATION_COMPILERFACTORY_H

#include "driver/compilation/Command.h"
#include "driver/compilation/ImportingCompiler.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <memory>

namespace spanner_tidy::driver {

/// Returns an instance for \p CompileCommand, or null if Clang's driver cannot
/// build an invocation from it. Changes the working directory of \p FileSystem,
/// and thereby of the process, so only a worker process may call it.
std::unique_ptr<clang::CompilerInstance>
createCompiler(const Command &CompileCommand,
               clang::DiagnosticConsumer &Consumer,
               llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> FileSystem);

/// Gives \p Compiler the main file, the search path and the -D and -U flags of
/// \p CompileCommand, which must agree with its own command in all other flags.
/// The preprocessor must exist and must not have started, and its predefines
/// are left unchanged.
/// \returns false if the command or its file is invalid.
bool replaceMainFile(clang::CompilerInstance &Compiler,
                     const Command &CompileCommand);

/// Like createCompiler, for a module interface that \p Cache needs. The
/// instance passes the name of each module that it imports to \p OnImport.
std::unique_ptr<clang::CompilerInstance> createInterfaceCompiler(
    const Command &Interface, clang::DiagnosticConsumer &Consumer,
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> FileSystem,
    InterfaceCache &Cache, ImportingCompiler::ImportCallback OnImport);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_COMPILERFACTORY_H
