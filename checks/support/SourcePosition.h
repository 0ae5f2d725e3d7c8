//===--- SourcePosition.h - A file, line and column -------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_SUPPORT_SOURCEPOSITION_H
#define SPANNER_TIDY_CHECKS_SUPPORT_SOURCEPOSITION_H

#include <compare>
#include <cstdint>
#include <string>

namespace spanner_tidy {

/// A source location that is independent of any translation unit.
struct SourcePosition {
  std::string File;    ///< The canonical path.
  uint32_t Line = 0;   ///< Starts at 1.
  uint32_t Column = 0; ///< Starts at 1, and counts bytes.

  auto operator<=>(const SourcePosition &) const = default;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.File, Self.Line, Self.Column);
  }
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SUPPORT_SOURCEPOSITION_H
