//===--- Liveness.h - Live ranges of variables ------------------*- C++ -*-===//
//
// Each variable has a single interval of instructions. That suffices because
// the blocks of a function are ordered so that only loops have backward edges.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_LIVENESS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_LIVENESS_H

#include "checks/analysis/LoopInfo.h"
#include "checks/ir/Function.h"
#include <cstdint>
#include <vector>

namespace spanner_tidy {

class Liveness {
public:
  Liveness(const ir::Function &Body, const LoopInfo &Loops);

  /// Returns true if the value that \p Variable has before \p InstIndex may be
  /// read at or after it. The end of a variable's scope is not a read.
  bool isLive(ir::VariableId Variable, uint32_t InstIndex) const {
    return isUsedBefore(Variable, InstIndex) &&
           InstIndex <= Ranges[Variable.getValue()].LastUse;
  }
  /// Returns true if an instruction before \p InstIndex refers to \p Variable.
  bool isUsedBefore(ir::VariableId Variable, uint32_t InstIndex) const {
    return Ranges[Variable.getValue()].FirstUse < InstIndex;
  }

private:
  struct LiveRange {
    int64_t FirstUse = INT64_MAX;
    int64_t LastUse = -1;
  };
  std::vector<LiveRange> Ranges;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_LIVENESS_H
