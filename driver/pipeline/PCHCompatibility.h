//===--- PCHCompatibility.h - Which units may use a shared PCH --*- C++ -*-===//
//
// A shared PCH contains the includes of a whole group of units, and
// therefore more than any one of them includes. This file compares macros
// before the parse. parse/IncludeVisibility.h checks declarations after it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_PCHCOMPATIBILITY_H
#define SPANNER_TIDY_DRIVER_PIPELINE_PCHCOMPATIBILITY_H

#include "driver/parse/SharedPCH.h"
#include "driver/pipeline/ParseTask.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace spanner_tidy::driver {

/// A set of third-party files, and the file that each include name resolves to.
/// Files are identified by Dependency::StateDigest.
class ThirdPartyFileSet {
public:
  /// Adds \p File, and returns true if it was not in the set.
  bool insert(const Dependency &File) {
    FilesByIncludeName.try_emplace(File.IncludeName, File.StateDigest);
    return Files.insert(File.StateDigest).second;
  }

  bool contains(uint64_t StateDigest) const {
    return Files.contains(StateDigest);
  }

  /// Returns true if an include name resolves to one file in \p Scan and to
  /// another in this set.
  bool conflictsWith(const ScanResult &Scan,
                     const DependencyTable &Dependencies) const;

  /// Returns the size in bytes of the third-party files of \p Scan that are not
  /// in this set.
  uint64_t computeMissingBytes(const ScanResult &Scan,
                               const DependencyTable &Dependencies) const;

private:
  llvm::DenseSet<uint64_t> Files;
  llvm::StringMap<uint64_t> FilesByIncludeName;
};

/// Indexes a shared PCH for comparisons with units.
class PCHCompatibility {
public:
  PCHCompatibility(const SharedPCH &PCH, const DependencyTable &Dependencies);

  const SharedPCH &getPCH() const { return PCH; }

  /// Returns true if each macro and include has the same meaning in
  /// \p Candidate with the PCH as without it. For a project PCH, \p Candidate
  /// must be compatible with its base.
  bool isCompatible(const ScannedUnit &Candidate) const;

  /// Returns true if the PCH has the user header with \p StateDigest.
  bool containsHeader(uint64_t StateDigest) const {
    return HeaderDigests.contains(StateDigest);
  }

  /// Returns the bytes of third-party code that the unit of \p Scan would still
  /// have to parse with the PCH.
  uint64_t computeRemainingBytes(const ScanResult &Scan) const {
    return Files.computeMissingBytes(Scan, Dependencies);
  }

private:
  bool hasEquivalentFlags(const Command &CompileCommand) const;
  bool hasEquivalentHeaders(const ScanResult &Scan) const;
  bool hasEquivalentMacros(const ScanResult &Scan) const;

  const SharedPCH &PCH;
  const DependencyTable &Dependencies;
  ThirdPartyFileSet Files;
  llvm::DenseMap<IdentifierHash, uint64_t> MacroDigests;
  /// The HeaderVariant::Digest of each user header, by its file.
  llvm::DenseMap<uint64_t, uint64_t> HeaderDigests;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_PCHCOMPATIBILITY_H
