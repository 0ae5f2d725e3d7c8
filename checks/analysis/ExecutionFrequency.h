//===--- ExecutionFrequency.h - How often code runs -------------*- C++ -*-===//
//
// Determines whether an instruction of a relevant function runs repeatedly,
// runs once, or has an unknown frequency, and finds the chain of calls that
// proves a repetition.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_EXECUTIONFREQUENCY_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_EXECUTIONFREQUENCY_H

#include "checks/analysis/BranchConditions.h"
#include "checks/analysis/CallGraph.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <optional>
#include <vector>

namespace spanner_tidy {

/// The reason why an instruction runs repeatedly.
struct Repetition {
  enum class Kind : uint8_t {
    RequestHandler,
    Loop,
    Algorithm,
    Recursion,
    /// A task or an asynchronous operation that starts itself again.
    Rescheduling,
  };

  Kind Reason;
  /// The request handler, or the function with the loop or the recursive call.
  const LinkedFunction *Root;
  /// The repeated instruction in Root. For a request handler, this is the
  /// instruction that registers it, if there is one.
  ProgramPoint Cause;
  /// Set if Reason is Loop.
  const Loop *EnclosingLoop = nullptr;
  /// The calls from Root to the function of the instruction.
  std::vector<const CallEdge *> CallChain;
};

/// Returns true if \p Function itself acquires a lock.
bool acquiresLock(const LinkedFunction &Function);

class ExecutionFrequency {
public:
  ExecutionFrequency(const Program &Prog, const CallGraph &Calls,
                     BranchConditions &Conditions);

  /// Returns true if the repetition of a program point must be ignored. The
  /// loop is null for an algorithm or a recursion.
  using LoopFilter = llvm::function_ref<bool(ProgramPoint, const Loop *)>;

  /// Returns why \p Point runs repeatedly, if it does. A request handler takes
  /// precedence over the other reasons. \p OnceMask has the conditions in the
  /// function of \p Point that prevent a repetition.
  std::optional<Repetition>
  findRepetition(ProgramPoint Point, LoopFilter IsIgnored,
                 BranchCondition OnceMask = RunsAtMostOnceMask);
  std::optional<Repetition> findRepetition(ProgramPoint Point);
  /// Returns true if code that is not analyzed decides how often \p Point runs.
  bool hasUnknownFrequency(ProgramPoint Point,
                           BranchCondition OnceMask = RunsAtMostOnceMask);
  /// Returns true if a framework calls \p Function for each request, or if it
  /// replies to one request.
  bool isRequestHandler(const LinkedFunction &Function) const;
  /// Returns true if several requests may run \p Function on one object: it is
  /// a handler, or a callable from start-up that a handler looks up and calls.
  bool runsConcurrently(const LinkedFunction &Function) const {
    return isRequestHandler(Function) || Routes.contains(&Function);
  }

private:
  /// Maps each function that a propagation reaches to the edge by which it was
  /// first reached, or to null if it is a seed.
  using ReachedFunctions =
      llvm::DenseMap<const LinkedFunction *, const CallEdge *>;

  /// The calls of a function that lead back to it.
  struct CallCycle {
    llvm::SmallVector<ProgramPoint, 1> Calls;
    /// Some call of the cycle starts a task, and does not wait for it.
    bool IsAsynchronous = false;
    /// The same for all functions of the cycle.
    const LinkedFunction *Representative = nullptr;
  };

  bool runsAtMostOnce(ProgramPoint Point);
  bool propagatesFrequency(const CallEdge &Edge);
  ReachedFunctions
  propagateToCallees(llvm::function_ref<bool(const LinkedFunction &)> IsSeed);
  void findRecursiveCalls();
  void findRoutes();
  const Loop *findRepeatingLoop(ProgramPoint Point, LoopFilter IsIgnored,
                                BranchCondition OnceMask = RunsAtMostOnceMask);
  std::optional<Repetition>
  findCycle(ProgramPoint Point, LoopFilter IsIgnored,
            llvm::DenseSet<const LinkedFunction *> &ExitedCycles) const;
  Repetition traceToRequestHandler(const LinkedFunction &Function) const;
  std::optional<Repetition> findRepetitionInCallers(ProgramPoint Point,
                                                    LoopFilter IsIgnored);

  const Program &Prog;
  const CallGraph &Calls;
  BranchConditions &Conditions;
  ReachedFunctions ReachedFromHandler;
  ReachedFunctions ReachedFromUnknownCaller;
  /// An over-approximation, since it is computed without a LoopFilter.
  ReachedFunctions ReachedFromLoop;
  llvm::DenseMap<const LinkedFunction *, CallCycle> Cycles;
  /// The functions that reply to one request in each call.
  llvm::DenseSet<const LinkedFunction *> ReplyingFunctions;
  /// The stored callables that handlers share, and call without a lock.
  llvm::DenseSet<const LinkedFunction *> Routes;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_EXECUTIONFREQUENCY_H
