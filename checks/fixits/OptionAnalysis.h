//===--- OptionAnalysis.h - Properties of connection options ----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_OPTIONANALYSIS_H
#define SPANNER_TIDY_CHECKS_FIXITS_OPTIONANALYSIS_H

#include "checks/fixits/SyntaxIndex.h"

namespace spanner_tidy {

/// Returns true if the arguments of \p Call may include a pool limit, a
/// completion queue or an expiring token, which callers must not share.
bool hasUnshareableOption(SyntaxIndex &Index, const clang::Expr &Call);

/// Returns true if \p Options provably holds only options that a connection
/// cache compares by value. With any other option, each lookup would miss.
bool hasOnlyComparableOptions(SyntaxIndex &Index, const clang::Expr &Options);

/// Returns true if user code of this translation unit may read the option that
/// the call \p Setter sets.
bool mayReadOption(SyntaxIndex &Index, const clang::Expr &Setter);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_OPTIONANALYSIS_H
