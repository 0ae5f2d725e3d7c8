//===--- ElementKeys.h - The keys of container elements ---------*- C++ -*-===//
//
// The IR has one location for all elements of a container. These queries
// recover the key that selects an element, from the instructions of its lookup.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_ELEMENTKEYS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_ELEMENTKEYS_H

#include "checks/analysis/UseIndex.h"

namespace spanner_tidy {

/// Returns the ApplyInst of the lookup that selects the element which \p Path
/// accesses at \p Point. Its arguments are the container, and the key if there
/// is one. Returns null if there is no such lookup, or if it is ambiguous.
const ir::ApplyInst *findElementLookup(ProgramPoint Point,
                                       const ir::AccessPath &Path);

/// Returns the operands that assign \p Variable or one of its fields, or
/// through which other code may do so. Moving from the variable does not count.
llvm::SmallVector<UseIndex::OperandUse, 2>
findVariableWrites(UseIndex &Uses, const LinkedFunction &Function,
                   ir::VariableId Variable);

/// What is known about a key. At most one of the members is set.
struct KeyValue {
  const ir::SetInst *Constant = nullptr;
  /// The key is the unmodified value of this parameter.
  ir::VariableId Parameter = ir::NoVariable;
};

/// Follows \p Key back through the variables that are assigned once.
KeyValue evaluateKey(UseIndex &Uses, const LinkedFunction &Function,
                     const ir::AccessPath &Key);

/// Returns true if both constants are present, and select the same element.
/// Their case is ignored, as the comparator of a container may ignore it.
bool isSameKey(const ir::SetInst *LHS, const ir::SetInst *RHS);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_ELEMENTKEYS_H
