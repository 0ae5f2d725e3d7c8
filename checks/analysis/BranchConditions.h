//===--- BranchConditions.h - Conditions that control a block ---*- C++ -*-===//
//
// Classifies the branches that control whether an instruction runs. The checks
// use this to recognize code that is reached often but runs rarely, such as
// lazy initialization and error recovery.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_BRANCHCONDITIONS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_BRANCHCONDITIONS_H

#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/MemoryRoots.h"
#include "checks/analysis/Program.h"
#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/DenseMap.h"
#include <array>
#include <vector>

namespace spanner_tidy {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// A set of kinds of branch.
enum class BranchCondition : uint8_t {
  None = 0,
  /// The controlled code initializes a static variable.
  StaticInit = 1U << 0,
  /// It tests a member or a global, which the controlled code sets.
  LazyInit = 1U << 1,
  /// It tests non-local memory of which the controlled code modifies a part,
  /// such as one element of a container.
  KeyedInit = 1U << 2,
  /// It reads a member or a global.
  CacheLookup = 1U << 3,
  /// It compares a counter or a size with a threshold.
  CountThreshold = 1U << 4,
  /// It has detected a failure.
  Failure = 1U << 5,
  /// It tests a local flag, which the controlled code sets.
  OneShotFlag = 1U << 6,
  /// It tests anything other than a status, and does not exit a loop.
  DataDependent = 1U << 7,
  LLVM_MARK_AS_BITMASK_ENUM(DataDependent)
};

/// Returns true if \p Conditions and \p Mask intersect.
inline bool hasAny(BranchCondition Conditions, BranchCondition Mask) {
  return (Conditions & Mask) != BranchCondition::None;
}

/// The conditions under which code is assumed to run at most once, however
/// often the branch is reached.
constexpr BranchCondition RunsAtMostOnceMask = BranchCondition::StaticInit |
                                               BranchCondition::LazyInit |
                                               BranchCondition::Failure;

/// The conditions under which code fills a cache.
constexpr BranchCondition CacheMissMask =
    BranchCondition::LazyInit | BranchCondition::KeyedInit;

/// A branch with a condition in CacheMissMask.
struct CacheGuard {
  /// The first instruction that runs on a miss.
  ProgramPoint Miss;
  /// The memory that the branch tests, and that a miss writes.
  llvm::SmallVector<MemoryRoot::Key, 2> Roots;
};

/// Returns true if the RunOnceInst at \p Point has a new flag each time.
bool hasLocalOnceFlag(const Program &Prog, ProgramPoint Point);

/// Returns the object through which \p Inst replies to a request, or null.
const ir::AccessPath *findResponder(const ir::Instruction &Inst);

class BranchConditions {
public:
  BranchConditions(const Program &Prog, DependencyRecorder &Dependencies)
      : Prog(Prog), Dependencies(Dependencies) {}

  /// Returns the conditions that control \p Point in its function, or only
  /// those inside \p EnclosingLoop if that is not null.
  BranchCondition getConditionsAt(ProgramPoint Point,
                                  const Loop *EnclosingLoop = nullptr);
  /// Returns the union of the conditions of every step of \p Trace.
  BranchCondition getConditionsAlong(const CallTrace *Trace);

  /// Returns true if a condition in \p Mask controls \p Point.
  bool isControlledBy(ProgramPoint Point, BranchCondition Mask,
                      const Loop *EnclosingLoop = nullptr) {
    return hasAny(getConditionsAt(Point, EnclosingLoop), Mask);
  }
  /// Returns true if a condition in \p Mask controls any step of \p Trace.
  bool isControlledBy(const CallTrace *Trace, BranchCondition Mask) {
    return hasAny(getConditionsAlong(Trace), Mask);
  }

  /// Returns the guards that control \p Point in its function.
  llvm::SmallVector<CacheGuard, 1> findCacheGuards(ProgramPoint Point);

private:
  /// For each bit of BranchCondition, the nearest dominator of a block that has
  /// such a branch, or NoIndex.
  using NearestBranches = std::array<uint32_t, 8>;

  std::vector<NearestBranches>
  computeNearestBranches(const LinkedFunction &Function);

  const Program &Prog;
  DependencyRecorder &Dependencies;
  llvm::DenseMap<const LinkedFunction *, std::vector<NearestBranches>>
      FunctionCache;
  llvm::DenseMap<const CallTrace *, BranchCondition> TraceCache;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_BRANCHCONDITIONS_H
