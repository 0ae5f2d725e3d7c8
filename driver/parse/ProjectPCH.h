//===--- ProjectPCH.h - Precompiling user headers ---------------*- C++ -*-===//
//
// A project PCH extends a base PCH with the user headers that several units
// include. It is a separate file, so that editing one of those headers does not
// invalidate the much larger base.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_PROJECTPCH_H
#define SPANNER_TIDY_DRIVER_PARSE_PROJECTPCH_H

#include "driver/compilation/FileSettings.h"
#include "driver/parse/SharedPCH.h"

namespace spanner_tidy::driver {

/// The input from which a project PCH is built.
struct ProjectPCHSource : PCHSource {
  const SharedPCH *Base = nullptr;
  const FileSettings *Settings = nullptr;
  /// The headers that Text includes, as the units include them.
  std::vector<HeaderVariant> Headers;

  /// Returns the value for SharedPCH::SourceDigest.
  uint64_t computeDigest() const;
};

/// Compiles \p Source and writes the PCH to \p Path atomically. It rejects a
/// header that has an error, or a meaning other than that in the units, and
/// then writes nothing. Only a worker process may call it.
SharedPCH buildProjectPCH(const ProjectPCHSource &Source, llvm::StringRef Path,
                          FileCache &Files, DependencyTable &Dependencies);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_PROJECTPCH_H
