//===--- LeakReport.h - Findings for leaked resources -----------*- C++ -*-===//
//
// Sessions, transactions, readers and iterators leak in the same ways and are
// fixed in the same way, so their checkers share this code.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_LEAKREPORT_H
#define SPANNER_TIDY_CHECKS_CHECKERS_LEAKREPORT_H

#include "checks/checkers/AnalysisManager.h"
#include "checks/checkers/FindingCollector.h"
#include "llvm/ADT/StringRef.h"

namespace spanner_tidy {

/// The parts of the message "this <Noun> is never <Participle>".
struct LeakWording {
  llvm::StringRef Noun;
  llvm::StringRef Participle;
  /// The last note, which states the cost of the leak and the remedy.
  llvm::StringRef Advice;
};

/// Reports a finding if some path drops the resource of \p History while it
/// requires a release.
void reportIfLeaked(const AnalysisManager &Analyses,
                    const ResourceHistory &History, const LeakWording &Wording,
                    FindingCollector &Findings);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_LEAKREPORT_H
