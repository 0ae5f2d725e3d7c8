//===--- DependencyTable.h - File system dependencies -----------*- C++ -*-===//
//
// A dependency is one query that Clang made of the file system, together with
// a digest of the response. The table interns dependencies, so that a list of
// small IDs describes everything that a cached result depends on.
//
// A failed header lookup is a dependency too, because creating that header
// would shadow the one that was found.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_DEPENDENCYTABLE_H
#define SPANNER_TIDY_DRIVER_SCAN_DEPENDENCYTABLE_H

#include "driver/scan/IdentifierIndex.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <string>
#include <vector>

namespace spanner_tidy::driver {

/// If one path is used in several ways, the last of these kinds applies.
enum class DependencyKind : uint8_t {
  /// The existence, file type and real path of a path.
  Status,
  /// The names in a directory.
  DirectoryListing,
  /// The content of a file that is not user code.
  ThirdPartyFile,
  /// The content of a file that is user code.
  UserFile,
  Last = UserFile
};

constexpr bool isFileContent(DependencyKind Kind) {
  return Kind == DependencyKind::ThirdPartyFile ||
         Kind == DependencyKind::UserFile;
}

struct Dependency {
  DependencyKind Kind = DependencyKind::Status;
  /// The absolute path, as Clang spelled it.
  std::string Path;
  /// A digest of the response. It covers the real path, so it also identifies
  /// a file. The top bit is clear, so that it is a valid key of DenseMap.
  uint64_t StateDigest = 0;
  /// For a third-party file that was found on the search path, the name in its
  /// #include.
  std::string IncludeName;

  // The remaining members are set only for file content, and are determined by
  // those above.

  std::string RealPath;
  uint64_t Size = 0;
  /// The xxh3 hash of the content.
  uint64_t ContentDigest = 0;
  /// For a user file, a hash of its text up to the end of its last directive,
  /// or 0 if that end is unknown.
  uint64_t DirectiveDigest = 0;
  /// This is empty except for a user file.
  IdentifierIndex Identifiers;

  /// Returns a digest that is equal for equal dependencies.
  uint64_t computeKey() const;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Kind, Self.Path, Self.StateDigest, Self.IncludeName,
            Self.RealPath, Self.Size, Self.ContentDigest, Self.DirectiveDigest,
            Self.Identifiers);
  }
};

using DependencyId = uint32_t;

class DependencyTable {
  // This precedes its callers, because its return type is deduced.
  auto filterByKind(llvm::ArrayRef<DependencyId> Ids,
                    DependencyKind Kind) const {
    return llvm::make_filter_range(
        llvm::map_range(Ids,
                        [this](DependencyId Id) -> const Dependency & {
                          return Entries[Id];
                        }),
        [Kind](const Dependency &Entry) { return Entry.Kind == Kind; });
  }

public:
  DependencyTable() = default;
  /// The ID of each of \p Entries is its index.
  explicit DependencyTable(std::vector<Dependency> Entries)
      : Entries(std::move(Entries)) {}

  const Dependency &operator[](DependencyId Id) const { return Entries[Id]; }
  DependencyId size() const { return Entries.size(); }
  llvm::ArrayRef<Dependency> getEntries() const { return Entries; }

  /// Returns the ID of \p Entry. If the table has no equal entry, it calls
  /// \p Initialize to fill in the derived members, and adds \p Entry.
  DependencyId
  intern(Dependency Entry,
         llvm::function_ref<void(Dependency &)> Initialize = nullptr);

  /// Returns a view of the user files among \p Ids, which must outlive it.
  auto getUserFiles(llvm::ArrayRef<DependencyId> Ids) const {
    return filterByKind(Ids, DependencyKind::UserFile);
  }
  /// Returns a view of the third-party files among \p Ids, which must outlive
  /// it.
  auto getThirdPartyFiles(llvm::ArrayRef<DependencyId> Ids) const {
    return filterByKind(Ids, DependencyKind::ThirdPartyFile);
  }

private:
  std::vector<Dependency> Entries;
  /// The entries below IndexedCount. A run that interns nothing needs none.
  llvm::DenseMap<uint64_t, DependencyId> IdsByKey;
  DependencyId IndexedCount = 0;
};

/// The dependencies that a worker process has added to its copy of the table.
struct DependencyUpdate {
  /// The ID of the first element of Entries in the worker's table.
  DependencyId FirstId = 0;
  std::vector<Dependency> Entries;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.FirstId, Self.Entries);
  }
};

/// Collects the additions to a worker's copy of the table.
class DependencyExporter {
public:
  /// Construct it in the worker, before anything is added to \p Table.
  explicit DependencyExporter(const DependencyTable &Table)
      : Table(Table), ExportedCount(Table.size()) {}

  /// Returns the dependencies that were added since the previous call.
  DependencyUpdate takeUpdate();

private:
  const DependencyTable &Table;
  DependencyId ExportedCount;
};

/// Merges the updates of one worker into the parent's table.
class DependencyImporter {
public:
  explicit DependencyImporter(DependencyTable &Table) : Table(Table) {}

  /// Adds \p Update to the table, and translates \p Ids from the worker's
  /// numbering to the parent's.
  void applyUpdate(DependencyUpdate Update, std::vector<DependencyId> &Ids);

private:
  DependencyTable &Table;
  /// The size of the table at the fork. Lower IDs need no translation.
  DependencyId InheritedCount = ~DependencyId(0);
  /// The parent's ID for each of the worker's, starting at InheritedCount.
  std::vector<DependencyId> ParentIds;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_DEPENDENCYTABLE_H
