//===--- Git.h - Running git ------------------------------------*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_GIT_H
#define SPANNER_TIDY_DRIVER_REVIEW_GIT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>

namespace spanner_tidy::driver {

/// Runs git with \p Arguments in the repository at \p Root, and returns its
/// standard output. If \p IndexFile is not empty, git uses it in place of the
/// repository's index. An error contains git's standard error.
llvm::Expected<std::string> runGit(llvm::StringRef Root,
                                   llvm::ArrayRef<llvm::StringRef> Arguments,
                                   llvm::StringRef IndexFile = "");

/// Splits the \p Output of a git command that was given `-z`.
llvm::SmallVector<llvm::StringRef> splitGitFields(llvm::StringRef Output);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_GIT_H
