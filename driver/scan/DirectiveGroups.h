//===--- DirectiveGroups.h - Independent parts of a header ------*- C++ -*-===//
//
// Partitions the preprocessor directives of a header into groups, so that no
// group defines a macro that another group mentions.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_SCAN_DIRECTIVEGROUPS_H
#define SPANNER_TIDY_DRIVER_SCAN_DIRECTIVEGROUPS_H

#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace spanner_tidy::driver {

using DirectiveList =
    llvm::ArrayRef<clang::dependency_directives_scan::Directive>;

struct DirectiveGroups {
  /// How the header uses one identifier.
  struct NameUse {
    bool IsDefined = false;
    bool IsUndefined = false;
    llvm::SmallVector<unsigned, 2> Groups;
  };

  /// The group of each #include, and of the markers at the end of the file.
  static constexpr unsigned IncludeGroup = 0;

  unsigned GroupCount = 0;
  std::vector<unsigned> GroupByDirective;
  llvm::MapVector<llvm::StringRef, NameUse> Names;
};

/// Partitions \p Directives, which were scanned from \p Text. Returns
/// std::nullopt if their effect depends on more than the macros that they
/// mention, as with a pragma, token pasting or a conditional #include.
std::optional<DirectiveGroups> groupDirectives(DirectiveList Directives,
                                               llvm::StringRef Text);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_SCAN_DIRECTIVEGROUPS_H
