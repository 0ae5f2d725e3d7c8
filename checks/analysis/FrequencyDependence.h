//===--- FrequencyDependence.h - Whose frequency matters --------*- C++ -*-===//
//
// A callable that is stored in an executor or in a callback field can connect a
// query to nearly every function of a program, and each of those costs a parse.
// Such edges only tell how often and on which thread a function runs. This file
// finds the functions for which a check asks that.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_FREQUENCYDEPENDENCE_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_FREQUENCYDEPENDENCE_H

#include "checks/analysis/UseIndex.h"
#include <vector>

namespace spanner_tidy {

/// How much of the ways to run a function the findings depend on.
enum class FrequencyDependence : uint8_t {
  /// The function does not use Spanner, and forks no worker.
  None,
  /// Its direct calls, and the invocations of a callable that is not stored.
  DirectCalls,
  /// The invocations of a stored callable too.
  StoredCallables,
  /// Those of each of its direct and indirect callers too.
  AllCallers,
};

/// Returns the dependence that the instructions of each function give rise to,
/// by LinkedFunction::Index. The call graph propagates it to the callers.
std::vector<FrequencyDependence>
computeFrequencyDependences(const Program &Prog, UseIndex &Uses,
                            DependencyRecorder &Dependencies);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_FREQUENCYDEPENDENCE_H
