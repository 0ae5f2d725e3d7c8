//===--- HeaderOwnership.h - One includer for each header -------*- C++ -*-===//
//
// The functions of a header, other than its templates, are the same in each
// unit that includes the same variant of it. The first such unit owns the
// header, and lowers them all. For the others it is a foreign header, of which
// they lower only the functions that their own code reaches.
//
// The analysis attributes a function to the first module that has it, so
// results are those of a run in which every includer lowers the header.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_HEADEROWNERSHIP_H
#define SPANNER_TIDY_DRIVER_PIPELINE_HEADEROWNERSHIP_H

#include "driver/pipeline/ParseTask.h"
#include "llvm/ADT/DenseSet.h"

namespace spanner_tidy::driver {

class HeaderOwnership {
public:
  /// Makes \p Candidate the owner of each of its headers that has none. Units
  /// must be added in the order of their files.
  /// \returns the value for ScannedUnit::ForeignHeaders.
  std::vector<uint64_t> addUnit(const ScannedUnit &Candidate);

private:
  llvm::DenseSet<uint64_t> OwnedVariants;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_HEADEROWNERSHIP_H
