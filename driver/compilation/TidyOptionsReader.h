//===--- TidyOptionsReader.h - Reading .clang-tidy strictly -----*- C++ -*-===//
//
// Reads .clang-tidy files as clang-tidy does, but reports the errors that
// clang-tidy ignores.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_TIDYOPTIONSREADER_H
#define SPANNER_TIDY_DRIVER_COMPILATION_TIDYOPTIONSREADER_H

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/Error.h"

namespace spanner_tidy::driver {

/// Returns the options for \p SourceFile. It is an error if a .clang-tidy file
/// that applies to it is malformed or names an unknown Spanner check.
llvm::Expected<clang::tidy::ClangTidyOptions>
readTidyOptions(llvm::StringRef SourceFile);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_TIDYOPTIONSREADER_H
