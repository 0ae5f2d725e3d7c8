//===--- ScanCache.h - Scans and PCHs across runs ---------------*- C++ -*-===//
//
// Provides a current scan of each unit, and the shared PCHs that are still
// valid. No timestamp is trusted: every dependency from the previous run is
// queried again, and a scan or a PCH is reused only if none of its dependencies
// has changed.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_SCANCACHE_H
#define SPANNER_TIDY_DRIVER_PIPELINE_SCANCACHE_H

#include "driver/compilation/TranslationUnit.h"
#include "driver/parse/SharedPCH.h"
#include "driver/pipeline/DiskCache.h"
#include "driver/scan/FileCache.h"
#include "driver/scan/ScanResult.h"
#include "driver/support/ProgressBar.h"
#include "driver/support/WorkerPool.h"
#include <list>
#include <map>

namespace spanner_tidy::driver {

/// The persistent form of a ScanCache.
struct ScanManifest {
  /// A DependencyId in the other members is an index into this list.
  std::vector<Dependency> Dependencies;
  /// Each scan, with the digest of its unit.
  std::vector<std::pair<uint64_t, ScanResult>> Scans;
  std::vector<SharedPCH> PCHs;
  /// Each name that is a macro in some scan, sorted.
  std::vector<IdentifierHash> MacroNames;

  /// Returns std::nullopt if \p Bytes is not a well-formed manifest.
  static std::optional<ScanManifest> parse(llvm::StringRef Bytes);

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Dependencies, Self.Scans, Self.PCHs, Self.MacroNames);
  }
};

class ScanCache {
public:
  /// Loads what is still valid from \p Cache. \p BuildName identifies the
  /// compilation database, since several may share a cache directory.
  ScanCache(DiskCache &Cache, llvm::StringRef BuildName,
            FileOverrides Overrides = {});

  /// Returns a scan for each of \p Units, which stays valid until the next
  /// call. The units without a valid one are divided among \p JobCount jobs.
  std::vector<const ScanResult *>
  scanUnits(llvm::ArrayRef<TranslationUnit> Units, unsigned JobCount,
            WorkerPool &Workers, ProgressBar &Progress);

  /// Returns true if an earlier run has analyzed this build.
  bool hasPreviousRun() const { return HasPreviousRun; }

  /// Returns the shared PCHs, the newest first.
  const std::list<SharedPCH> &getPCHs() const { return PCHs; }
  const SharedPCH &addPCH(SharedPCH PCH);
  void removePCH(const SharedPCH &PCH);

  FileCache &getFileCache() { return Files; }
  auto &getDependencies(this auto &Self) { return Self.Dependencies; }

  /// Writes the manifest to the disk cache if it has changed.
  void save();

private:
  bool isCurrent(const Dependency &Entry);
  void restoreManifest(ScanManifest Manifest);
  bool tryUpdateOutdatedScan(const TranslationUnit &Unit, uint64_t UnitDigest);
  void addScanJob(llvm::ArrayRef<const TranslationUnit *> Units,
                  WorkerPool &Workers, ProgressBar &Progress);

  DiskCache &Cache;
  uint64_t ManifestKey;
  FileCache Files;
  DependencyTable Dependencies;
  std::map<uint64_t, ScanResult> ScansByUnit;
  /// The scans of which one dependency has changed, with that dependency.
  std::map<uint64_t, std::pair<ScanResult, DependencyId>> OutdatedScans;
  std::list<SharedPCH> PCHs;
  std::vector<IdentifierHash> MacroNames;
  bool HasPreviousRun = false;
  bool IsDirty = false;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_SCANCACHE_H
