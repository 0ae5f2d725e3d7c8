//===--- InventoryReport.h - The output of `inventory` ----------*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_OUTPUT_INVENTORYREPORT_H
#define SPANNER_TIDY_DRIVER_OUTPUT_INVENTORYREPORT_H

#include "checks/diagnostics/AnalysisResult.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace spanner_tidy::driver {

/// Prints one table for each program that reaches some of \p Entries.
void printInventoryTable(llvm::ArrayRef<InventoryEntry> Entries,
                         llvm::raw_ostream &OS);

void printInventoryJSON(llvm::ArrayRef<InventoryEntry> Entries,
                        llvm::raw_ostream &OS);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_OUTPUT_INVENTORYREPORT_H
