//===--- ContainerQueries.h - How containers are used -----------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_CONTAINERQUERIES_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_CONTAINERQUERIES_H

#include "checks/analysis/BranchConditions.h"
#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/Program.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>

namespace spanner_tidy {

/// Returns true if any function may read, erase or pass on the elements of the
/// field or global \p Container, as opposed to appending to it or asking for
/// its size. One append is lowered to several instructions, so every
/// instruction on the source line of one of \p Appends is ignored.
bool mayAccessElements(const Program &Prog, DependencyRecorder &Dependencies,
                       ir::PathElement Container,
                       llvm::ArrayRef<ProgramPoint> Appends);

/// Returns an instruction that appends to a container in every iteration of the
/// loop around \p Point, if nothing bounds the size of that container.
std::optional<ProgramPoint> findUnboundedAppend(const Program &Prog,
                                                BranchConditions &Conditions,
                                                ProgramPoint Point);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_CONTAINERQUERIES_H
