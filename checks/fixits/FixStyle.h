//===--- FixStyle.h - The form that fix-its take ----------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_FIXSTYLE_H
#define SPANNER_TIDY_CHECKS_FIXITS_FIXSTYLE_H

#include <cstdint>

namespace spanner_tidy {

/// Selects how the edits of a fix-it are laid out.
enum class FixStyle : uint8_t {
  /// The fix-it may edit several ranges and add an `#include`. Of the fix-its
  /// of one file that need a header, only the first includes it.
  Best,
  /// Like \c Best, but no fix-it depends on another, such as for an `#include`.
  Separate,
  /// The fix-it is one contiguous edit, which compiles if it is accepted alone
  /// in a code review.
  Contiguous,
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_FIXSTYLE_H
