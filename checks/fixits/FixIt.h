//===--- FixIt.h - The edits that fix one finding ---------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_FIXIT_H
#define SPANNER_TIDY_CHECKS_FIXITS_FIXIT_H

#include "clang/Basic/Diagnostic.h"
#include <string>
#include <vector>

namespace spanner_tidy {

/// The edits that fix one finding.
struct FixIt {
  /// The edits, which are empty if the finding has no fix.
  std::vector<clang::FixItHint> Hints;
  /// A short imperative phrase that names the edit, for an editor's menu.
  std::string Title;
  /// The text of the note that offers the edits. It is set if they change the
  /// program's behavior on purpose or depend on an unproven assumption, and
  /// empty if they are safe to apply automatically.
  std::string Suggestion;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_FIXIT_H
