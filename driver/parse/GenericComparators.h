//===--- GenericComparators.h - Lambdas that only compare -------*- C++ -*-===//
//
// A generic lambda such as `[](auto &a, auto &b) { return a.x < b.x; }` calls
// nothing but the operators, conversions and copy constructors of the types
// that it receives. If none of those is user code, no instantiation of the
// lambda can affect a finding.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_GENERICCOMPARATORS_H
#define SPANNER_TIDY_DRIVER_PARSE_GENERICCOMPARATORS_H

#include "driver/parse/CodeClassifier.h"
#include "clang/AST/DeclCXX.h"

namespace spanner_tidy::driver {

/// Returns true if \p Closure is a generic lambda that captures nothing, and
/// only selects and compares the fields of its parameters.
bool isGenericComparator(const clang::CXXRecordDecl &Closure,
                         CodeClassifier &Code);

/// Returns true if user code or Spanner may run when a value is copied or
/// compared whose type derives from the template arguments of \p Function.
bool mayCompareWithUserCode(const clang::FunctionDecl &Function,
                            CodeClassifier &Code);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_GENERICCOMPARATORS_H
