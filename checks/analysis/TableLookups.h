//===--- TableLookups.h - The lookups that find one entry -------*- C++ -*-===//
//
// A callable that is stored under a constant key runs only for the lookups that
// may have that key. A table is a map, or a sequence of structs in which a
// branch compares one member with the key.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_TABLELOOKUPS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_TABLELOOKUPS_H

#include "checks/analysis/ElementKeys.h"
#include <optional>

namespace spanner_tidy {

/// The instruction that stores a callable in an entry of a table.
struct TableStore {
  ProgramPoint Point;
  /// The outermost call that has passed the callable to Point, if any.
  ProgramPoint Caller;
};

/// An instruction that runs as often as a lookup may find an entry.
struct MatchingLookup {
  ProgramPoint Point;
  /// If Point is in a caller, its call of the function that has the lookup.
  ProgramPoint InnermostCall;
};

/// Returns true if \p Path leads through the mapped value of a map.
bool isInMappedValue(const ir::AccessPath &Path);

class TableLookupAnalysis {
public:
  TableLookupAnalysis(UseIndex &Uses, const Program &Prog,
                      DependencyRecorder &Dependencies)
      : Prog(Prog), Uses(Uses), Dependencies(Dependencies) {}

  /// Returns the instructions for which \p Use, which runs as often as
  /// \p Access, may have the entry of \p Store as its operand. Returns nothing
  /// if the keys exclude no lookup.
  std::optional<llvm::SmallVector<MatchingLookup>>
  findMatchingLookups(const TableStore &Store, UseIndex::OperandUse Use,
                      ProgramPoint Access);

private:
  const ir::SetInst *findStoredKey(const TableStore &Store,
                                   ir::PathElement Field);
  const ir::SetInst *findConstant(const LinkedFunction &Function, KeyValue Key,
                                  ProgramPoint Caller, unsigned Depth = 0);
  KeyValue findMapKey(ProgramPoint Point, const ir::AccessPath &Value,
                      unsigned Depth = 0);
  KeyValue findMapKeyOfResult(ProgramPoint Call, unsigned Depth);
  llvm::SmallVector<std::pair<ir::PathElement, KeyValue>, 2>
  findComparedKeys(UseIndex::OperandUse Use);
  bool collectLookups(const ir::SetInst &StoredKey, KeyValue Key,
                      MatchingLookup Lookup, unsigned Depth,
                      llvm::SmallVectorImpl<MatchingLookup> &Lookups);

  const Program &Prog;
  UseIndex &Uses;
  DependencyRecorder &Dependencies;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_TABLELOOKUPS_H
