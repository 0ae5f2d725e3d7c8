//===--- Inventory.h - The list of connections and sessions -----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_INVENTORY_H
#define SPANNER_TIDY_CHECKS_CHECKERS_INVENTORY_H

#include "checks/checkers/AnalysisManager.h"
#include "checks/diagnostics/AnalysisResult.h"
#include <vector>

namespace spanner_tidy {

/// Returns one entry for each position that creates a connection or a session,
/// sorted by position. \p Findings must be sorted by position too.
std::vector<InventoryEntry> buildInventory(AnalysisManager &Analyses,
                                           llvm::ArrayRef<Finding> Findings);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_INVENTORY_H
