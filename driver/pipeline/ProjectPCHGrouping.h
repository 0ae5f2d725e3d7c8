//===--- ProjectPCHGrouping.h - Units that share user headers ---*- C++ -*-===//
//
// Partitions the units of one base PCH into groups that include the same
// variants of user headers, and chooses the headers of a project PCH for each
// group.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PIPELINE_PROJECTPCHGROUPING_H
#define SPANNER_TIDY_DRIVER_PIPELINE_PROJECTPCHGROUPING_H

#include "driver/parse/ProjectPCH.h"
#include "driver/pipeline/ParseTask.h"
#include "llvm/ADT/DenseSet.h"

namespace spanner_tidy::driver {

struct ProjectPCHGroup {
  std::vector<ParseTask *> Tasks;
  ProjectPCHSource Source;
  /// The size in bytes of each of Source.Headers, by its file.
  llvm::DenseMap<uint64_t, uint64_t> HeaderSizes;

  /// Returns true if building the PCH is worthwhile, given that it reduces the
  /// code that the units parse by \p SavedBytes in total.
  bool isProfitable(uint64_t SavedBytes) const;
};

/// Groups \p Tasks, which are compatible with \p Base. No PCH has one of
/// \p RejectedHeaders, or a header that may include one.
std::vector<ProjectPCHGroup>
groupByProjectHeaders(llvm::ArrayRef<ParseTask *> Tasks, const SharedPCH &Base,
                      const llvm::DenseSet<uint64_t> &RejectedHeaders,
                      const DependencyTable &Dependencies);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PIPELINE_PROJECTPCHGROUPING_H
