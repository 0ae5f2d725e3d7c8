//===--- ContainerAccess.h - How a stored value is retrieved ----*- C++ -*-===//
//
// A callable in a route table runs for each lookup, one in a list of observers
// runs for each pass over the list, and one in a task queue runs once for each
// insertion. This analysis tells the three apart at the use of the callable.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_CONTAINERACCESS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_CONTAINERACCESS_H

#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/UseIndex.h"
#include "llvm/ADT/SmallVector.h"

namespace spanner_tidy {

struct ContainerAccess {
  enum class Kind : uint8_t {
    None,      ///< The value does not come from a container.
    Lookup,    ///< The value is any element, and stays in the container.
    Iteration, ///< A loop visits each element once.
    Removal,   ///< The value is taken out of its container or member.
  };

  Kind AccessKind = Kind::None;
  /// An instruction that runs as often as one element may be used. For an
  /// iteration, it precedes the loop.
  ProgramPoint Point;
  /// The value is stored in the object on which the function of Point runs.
  bool IsInThisObject = false;
};

class ContainerAccessAnalysis {
public:
  ContainerAccessAnalysis(UseIndex &Uses, const Program &Prog,
                          DependencyRecorder &Dependencies)
      : Prog(Prog), Uses(Uses), Dependencies(Dependencies) {}

  /// Returns how the function of \p Use obtains the value of its operand.
  ContainerAccess classifyUse(UseIndex::OperandUse Use);
  /// Like classifyUse, but if the value is part of an argument that some caller
  /// takes from a container, returns the access of each caller.
  llvm::SmallVector<ContainerAccess, 1>
  classifyUseInCallers(UseIndex::OperandUse Use, unsigned CallDepth = 0);

private:
  struct ValueOrigins;

  ValueOrigins findOrigins(UseIndex::OperandUse Use);
  ContainerAccess classifyOrigins(ProgramPoint Point,
                                  const ValueOrigins &Origins);
  bool isRemoved(const ValueOrigins &Origins);
  bool iteratesOver(const LinkedFunction &Function, const Loop &TheLoop,
                    const ValueOrigins &Origins);

  const Program &Prog;
  UseIndex &Uses;
  DependencyRecorder &Dependencies;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_CONTAINERACCESS_H
