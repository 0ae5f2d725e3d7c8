//===--- LineHashes.h - GitHub's fingerprint of a line ----------*- C++ -*-===//
//
// GitHub code scanning identifies an alert by SARIF's primaryLocationLineHash.
// Its upload action computes that value too, and warns if a report has another.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_OUTPUT_LINEHASHES_H
#define SPANNER_TIDY_DRIVER_OUTPUT_LINEHASHES_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace spanner_tidy::driver {

/// Returns the primaryLocationLineHash of each line of \p Text, of which there
/// is at least one.
std::vector<std::string> computeLineHashes(llvm::StringRef Text);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_OUTPUT_LINEHASHES_H
