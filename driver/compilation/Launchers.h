//===--- Launchers.h - Programs that wrap a compiler ------------*- C++ -*-===//
//
// A compile command may start with launchers such as ccache, `env` or
// `cmake -E`. This file finds the compiler that follows them.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_LAUNCHERS_H
#define SPANNER_TIDY_DRIVER_COMPILATION_LAUNCHERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace spanner_tidy::driver {

/// Returns the number of elements of \p CommandLine that precede the compiler:
/// launchers, and the options and assignments of `env`.
size_t countLauncherArguments(llvm::ArrayRef<llvm::StringRef> CommandLine);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_LAUNCHERS_H
