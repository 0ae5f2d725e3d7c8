//===--- SymbolicResults.h - What the models have observed ------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_SYMBOLICRESULTS_H
#define SPANNER_TIDY_CHECKS_MODELS_SYMBOLICRESULTS_H

#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/FunctionDigests.h"
#include "checks/models/Events.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace spanner_tidy {

/// The instruction that sets one option, and the value if it is a constant.
struct OptionAssignment {
  ProgramPoint Point;
  std::optional<int64_t> Value;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Point, Self.Value);
  }
};

/// The options of one path, at a point that sets one of them or consumes all.
struct OptionsSnapshot {
  ProgramPoint Point;
  std::vector<OptionAssignment> Assignments;
  /// No opaque code has set an option, so the others have their defaults.
  bool IsComplete = false;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Point, Self.Assignments, Self.IsComplete);
  }
};

/// For each instruction that opens a connection, the databases that string
/// literals name, as "project/instance/database".
using DatabaseNameMap = llvm::DenseMap<ProgramPoint, std::set<std::string>>;

struct SymbolicResults {
  /// The distinct events, in an order that depends only on the program.
  std::vector<Event> Events;
  std::vector<OptionsSnapshot> OptionsSnapshots;
  DatabaseNameMap Databases;
  /// The functions that have no IR, or whose analysis did not finish.
  std::vector<const LinkedFunction *> IncompleteFunctions;
  /// The functions whose events may lack a release, because it appears to be
  /// unreachable or because a state was widened. A fix cannot rely on them.
  llvm::SetVector<const LinkedFunction *> InexactFunctions;
  /// The instructions that use Spanner and that the control-flow graph reaches,
  /// each with whether it was executed.
  std::vector<std::pair<ProgramPoint, bool>> CallSites;
  /// See GlobalWrites::takeResolvedGlobals.
  std::vector<ir::PathElement> ResolvedGlobals;
};

/// Serializes \p Results and the \p Requests that computing them has made.
std::string serializeResults(const SymbolicResults &Results,
                             const RequestLog &Requests,
                             const FunctionDigests &Digests);

/// Reverses serializeResults, for a program in which the functions that it
/// refers to have the same digests.
/// \returns false if \p Bytes is malformed.
[[nodiscard]] bool deserializeResults(llvm::StringRef Bytes,
                                      const Program &Prog,
                                      const FunctionDigests &Digests,
                                      SymbolicResults &Results,
                                      RequestLog &Requests);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_SYMBOLICRESULTS_H
