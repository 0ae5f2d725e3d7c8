//===--- OverloadResolution.h - Constructor selection -----------*- C++ -*-===//
//
// Functions such as std::make_unique and emplace select a constructor in their
// bodies, which the parser may have skipped. This is an approximation of that
// overload resolution.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_OVERLOADRESOLUTION_H
#define SPANNER_TIDY_CHECKS_FRONTEND_OVERLOADRESOLUTION_H

#include "checks/frontend/ExprValue.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/ArrayRef.h"

namespace spanner_tidy {

/// Returns the constructor that \p Class declares or inherits and that best
/// accepts \p Arguments, or null. Implicit constructors are not considered.
const clang::CXXConstructorDecl *
selectConstructor(const clang::CXXRecordDecl &Class,
                  llvm::ArrayRef<TypedValue> Arguments);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_OVERLOADRESOLUTION_H
