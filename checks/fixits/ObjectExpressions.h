//===--- ObjectExpressions.h - Expressions that name objects ----*- C++ -*-===//
//
// These functions take apart an expression that designates or points to an
// object, such as `request.options->name`.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_OBJECTEXPRESSIONS_H
#define SPANNER_TIDY_CHECKS_FIXITS_OBJECTEXPRESSIONS_H

#include "checks/frontend/RuleMatcher.h"
#include "clang/AST/Expr.h"
#include <optional>
#include <string>

namespace spanner_tidy {

class SourceEditor;

/// Returns the type of the object that \p Object designates or, if it is a
/// pointer prvalue, points to.
clang::QualType getAccessedType(const clang::Expr &Object);

/// Returns the expression that \p Object is a part or the pointee of, through
/// one field, dereference or accessor. Returns null if there is none.
const clang::Expr *getBaseObject(RuleMatcher &Rules, const clang::Expr &Object);

/// Returns the operand of \p Call if that only wraps, unwraps or moves an
/// object of class type, as `std::make_unique` and `operator*` do. Otherwise
/// returns null.
const clang::Expr *getResourceOperand(RuleMatcher &Rules,
                                      const clang::Expr &Call);

/// Returns the variable that \p Object is a part of, if that is a local
/// variable and no pointer or reference leads from it to \p Object.
const clang::VarDecl *getEnclosingLocal(RuleMatcher &Rules,
                                        const clang::Expr &Object);

/// Returns \p Pointer without an outer `&`, overloaded `->` or smart pointer's
/// getter, each of which only yields the address of an object.
const clang::Expr &ignoreAddressOf(RuleMatcher &Rules,
                                   const clang::Expr &Pointer);

/// Returns the DeclRefExpr or the `this` that the chain of member accesses
/// \p Object starts with. Returns null if \p Object has any other form.
const clang::Expr *getMemberChainRoot(RuleMatcher &Rules,
                                      const clang::Expr &Object);

/// Returns the text of \p Object and the `.` or `->` that a member needs after
/// it, if \p Object is a chain of member accesses, which has no side effects.
std::optional<std::string> spellMemberAccess(RuleMatcher &Rules,
                                             SourceEditor &Editor,
                                             const clang::Expr &Object);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_OBJECTEXPRESSIONS_H
