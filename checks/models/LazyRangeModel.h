//===--- LazyRangeModel.h - Generators and views ----------------*- C++ -*-===//
//
// The engine executes a generator, or the function of a view, where the range
// is created, whereas the program runs it when the range is read. A synthetic
// field of the range refers to the transaction and the session that it has
// used, and they must not have ended by then.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_LAZYRANGEMODEL_H
#define SPANNER_TIDY_CHECKS_MODELS_LAZYRANGEMODEL_H

#include "checks/models/EventRecorder.h"
#include "checks/symbolic/ExecutionContext.h"

namespace spanner_tidy {

/// The methods that are named after a hook of Model implement that hook.
class LazyRangeModel {
public:
  explicit LazyRangeModel(EventRecorder &Recorder) : Recorder(Recorder) {}

  static void evalSuspend(const ir::SuspendInst &Inst, ProgramState &State);
  /// Reports the resources that \p Range is about to use after their release.
  /// \p Range may be any object.
  void resumeRange(const ExecutionContext &Context, const ir::AccessPath &Range,
                   ProgramState &State);

  /// Lets each range keep the released resources alive that it has yet to use.
  static void retainReleasedResources(ProgramState &State);

  static void abstractCalleeInput(const ExecutionContext &Context,
                                  ProgramState &Input);
  static void applyOutcome(const ExecutionContext &Context,
                           const ProgramState &CallerState,
                           const Footprint &Call, ProgramState &Result);

private:
  EventRecorder &Recorder;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_LAZYRANGEMODEL_H
