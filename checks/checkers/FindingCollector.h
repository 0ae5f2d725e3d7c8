//===--- FindingCollector.h - The findings of one check ---------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_FINDINGCOLLECTOR_H
#define SPANNER_TIDY_CHECKS_CHECKERS_FINDINGCOLLECTOR_H

#include "checks/analysis/Program.h"
#include "checks/diagnostics/Finding.h"
#include <deque>
#include <string>
#include <vector>

namespace spanner_tidy {

/// Receives the findings of one checker, and merges those at one position.
class FindingCollector {
public:
  FindingCollector(const Program &Prog, CheckId Check)
      : Prog(Prog), Check(Check) {}

  /// Adds a finding at \p Point, and returns it so that the caller can add
  /// notes and a fix. The reference remains valid.
  Finding &report(ProgramPoint Point, std::string Message);

  /// Appends the first finding at each position to \p Findings. It keeps its
  /// fix only if every instantiation of the code requests the same one.
  void appendTo(std::vector<Finding> &Findings) const;

private:
  const Program &Prog;
  CheckId Check;
  std::deque<std::pair<const LinkedFunction *, Finding>> Reports;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_FINDINGCOLLECTOR_H
