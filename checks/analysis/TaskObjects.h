//===--- TaskObjects.h - Polymorphic tasks in a queue -----------*- C++ -*-===//
//
// A worker that takes objects from a queue and calls a virtual method on each
// repeats that call, but runs the override of one class only as often as the
// program creates an object of that class.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_TASKOBJECTS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_TASKOBJECTS_H

#include "checks/analysis/ExecutionFrequency.h"
#include "checks/analysis/UseIndex.h"
#include <vector>

namespace spanner_tidy {

class TaskObjectAnalysis {
public:
  TaskObjectAnalysis(const Program &Prog, const CallGraph &Calls,
                     ExecutionFrequency &Frequency,
                     DependencyRecorder &Dependencies, UseIndex &Uses)
      : Prog(Prog), Calls(Calls), Frequency(Frequency),
        Dependencies(Dependencies), Uses(Uses) {}

  /// Returns true if \p Edge is a virtual call on an object from a queue, and
  /// only code that runs once creates the objects that its callee runs on.
  bool runsOneShotTask(const CallEdge &Edge);

private:
  void indexConstructions();
  bool runsOnce(ProgramPoint Point, unsigned CallDepth);

  const Program &Prog;
  const CallGraph &Calls;
  ExecutionFrequency &Frequency;
  DependencyRecorder &Dependencies;
  UseIndex &Uses;
  bool HasIndexedConstructions = false;
  llvm::DenseMap<ir::ClassId, std::vector<ProgramPoint>> Constructions;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_TASKOBJECTS_H
