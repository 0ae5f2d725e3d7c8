//===--- CommandAdjuster.h - Commands for clang-tidy and clangd -*- C++ -*-===//
//
// clang-tidy and clangd pass a compile command to Clang unchanged. These
// functions make them use the same toolchain as the driver, and keep the flags
// that they need for their other diagnostics.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_COMMANDADJUSTER_H
#define SPANNER_TIDY_DRIVER_COMPILATION_COMMANDADJUSTER_H

#include "driver/compilation/ToolchainResolver.h"
#include "clang/Tooling/CompilationDatabase.h"

namespace spanner_tidy::driver {

/// Returns true if \p Flag is one of GCC's flags for C++20 modules, which Clang
/// rejects. CMake adds them to every C++20 file that Ninja builds.
bool isGccModuleFlag(llvm::StringRef Flag);

/// Removes from \p Entry launchers, GCC's module flags, and module maps that
/// the build has not written yet.
void removeUnsupportedArguments(clang::tooling::CompileCommand &Entry);

/// Inserts the flags from ToolchainResolver::getFlags if \p Entry compiles C++.
/// \returns ToolchainFlags::Failure.
std::string addToolchainFlags(clang::tooling::CompileCommand &Entry,
                              ToolchainResolver &Toolchains);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_COMMANDADJUSTER_H
