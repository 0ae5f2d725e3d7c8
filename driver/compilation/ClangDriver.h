//===--- ClangDriver.h - The linked Clang's driver --------------*- C++ -*-===//
//
// Gives access to the option table and the resource directory of the Clang that
// is linked in, whatever its version.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_CLANGDRIVER_H
#define SPANNER_TIDY_DRIVER_COMPILATION_CLANGDRIVER_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Option/ArgList.h"
#include <string>

#if LLVM_VERSION_MAJOR >= 22
#include "clang/Options/Options.h"
#else
#include "clang/Driver/Options.h"
#endif

namespace spanner_tidy::driver {

#if LLVM_VERSION_MAJOR >= 22
namespace clang_options = clang::options;
#else
namespace clang_options = clang::driver::options;
#endif

/// Returns the directory whose `include` subdirectory has Clang's builtin
/// headers.
std::string getResourceDirectory();

/// Parses \p Flags, which must outlive the result, as Clang's driver does. If
/// the last option lacks its value, stores its spelling in \p IncompleteOption.
llvm::opt::InputArgList
parseDriverFlags(llvm::ArrayRef<const char *> Flags,
                 llvm::StringRef *IncompleteOption = nullptr);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_CLANGDRIVER_H
