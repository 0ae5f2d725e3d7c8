//===--- StepBudget.h - Limits on the work for one function -----*- C++ -*-===//
//
// A step is one node of one state that an instruction is applied to. Each entry
// function has its own budget, which also pays for the summaries that it needs.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_STEPBUDGET_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_STEPBUDGET_H

#include "checks/analysis/ProgramPoint.h"
#include "llvm/ADT/DenseMap.h"
#include <algorithm>
#include <cstddef>

namespace spanner_tidy {

/// Whether a verdict may depend on following a call.
enum class CallImportance : bool { Optional, Essential };

class StepBudget {
public:
  /// The steps of one entry function. They take about half a minute.
  static constexpr size_t MaxSteps = size_t(1) << 29;
  /// The number of summaries that one call site may request for exact inputs.
  static constexpr unsigned MaxExactSummaries = 16;

  // These limit the steps in the callees of one call of the entry function.
  /// Beyond this, optional calls are opaque and all inputs are generalized.
  static constexpr size_t MaxOptionalSteps = size_t(1) << 15;
  /// Beyond this, essential calls are opaque too.
  static constexpr size_t MaxEssentialSteps = size_t(1) << 22;

  /// Subtracts \p StepCount from the budget.
  /// \returns false if the budget is exhausted, in which case the caller must
  /// stop exploring paths.
  [[nodiscard]] bool consumeSteps(size_t StepCount, bool IsInCallee) {
    RemainingSteps -= std::min(RemainingSteps, StepCount);
    if (IsInCallee)
      CalleeSteps += StepCount;
    return hasSteps();
  }
  bool hasSteps() const { return RemainingSteps != 0; }

  /// Starts the count of callee steps for \p Call, which is in the entry
  /// function. All states that reach one call share its steps.
  void beginOutermostCall(ProgramPoint Call) {
    StepsByCall[OutermostCall] = CalleeSteps;
    OutermostCall = Call;
    CalleeSteps = StepsByCall.lookup(Call);
  }
  ProgramPoint getOutermostCall() const { return OutermostCall; }

  /// Returns true if a call of \p Importance may still execute its callee.
  bool allowsExecution(CallImportance Importance) const {
    return CalleeSteps < (Importance == CallImportance::Essential
                              ? MaxEssentialSteps
                              : MaxOptionalSteps);
  }

  /// Counts a request for a new summary at \p Call.
  /// \returns true if the summary may be for the exact input.
  bool consumeExactRequest(ProgramPoint Call) {
    return RequestCounts[Call]++ < MaxExactSummaries &&
           CalleeSteps < MaxOptionalSteps;
  }

private:
  size_t RemainingSteps = MaxSteps;
  ProgramPoint OutermostCall;
  size_t CalleeSteps = 0;
  llvm::DenseMap<ProgramPoint, size_t> StepsByCall;
  llvm::DenseMap<ProgramPoint, unsigned> RequestCounts;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_STEPBUDGET_H
