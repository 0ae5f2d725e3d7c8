//===--- OptionsModel.h - The options of a connection -----------*- C++ -*-===//
//
// An options object has a field for each option that is set. The field has a
// marker that records the assignment, so that the marker follows the value
// through copies and calls.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_OPTIONSMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_OPTIONSMODEL_H

#include "checks/models/SymbolicResults.h"
#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace spanner_tidy {

class OptionsModel {
public:
  /// The distinct snapshots are appended to \p Snapshots.
  explicit OptionsModel(std::vector<OptionsSnapshot> &Snapshots)
      : Snapshots(Snapshots) {}

  void evalConfigure(const ExecutionContext &Context,
                     const ir::ConfigureInst &Inst, ProgramState &State);

  /// Records the options that \p Objects have at the current instruction.
  void recordSnapshot(const ExecutionContext &Context, ProgramState &State,
                      llvm::ArrayRef<ir::AccessPath> Objects);

private:
  std::vector<OptionsSnapshot> &Snapshots;
  llvm::DenseSet<uint64_t> SnapshotHashes;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_OPTIONSMODEL_H
