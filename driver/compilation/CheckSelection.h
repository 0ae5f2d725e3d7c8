//===--- CheckSelection.h - Selecting checks by globs -----------*- C++ -*-===//
//
// Determines the enabled checks from the `Checks` option of .clang-tidy and
// from --checks.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_CHECKSELECTION_H
#define SPANNER_TIDY_DRIVER_COMPILATION_CHECKSELECTION_H

#include "checks/diagnostics/CheckId.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace spanner_tidy::driver {

/// Returns the enabled checks, in the order of the registry, after applying
/// \p ConfiguredGlobs from .clang-tidy and then \p RequestedGlobs from
/// --checks.
///
/// A project that lists its clang-tidy checks after `-*` does not intend to
/// disable the Spanner checks. A negative glob in \p ConfiguredGlobs that does
/// not contain "spanner" therefore applies only if a positive glob that does
/// contain it follows.
std::vector<CheckId> selectChecks(llvm::StringRef ConfiguredGlobs,
                                  llvm::StringRef RequestedGlobs);

std::string joinCheckNames(llvm::ArrayRef<CheckId> Checks,
                           llvm::StringRef Separator);

/// Splits a list of globs at commas and newlines, and trims each.
std::vector<llvm::StringRef> splitGlobs(llvm::StringRef Globs);

/// Returns true if \p Glob is meant for the Spanner checks.
bool isSpannerGlob(llvm::StringRef Glob);

/// Returns true if \p Glob, without a leading '-', matches a Spanner check.
bool matchesAnyCheck(llvm::StringRef Glob);

/// Returns an error at \p Location that reports \p Name as an unknown check and
/// suggests the most similar one.
llvm::Error makeUnknownCheckError(const llvm::Twine &Location,
                                  llvm::StringRef Name);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_CHECKSELECTION_H
