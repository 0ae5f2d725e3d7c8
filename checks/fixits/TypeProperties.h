//===--- TypeProperties.h - Properties of types for proofs ------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_TYPEPROPERTIES_H
#define SPANNER_TIDY_CHECKS_FIXITS_TYPEPROPERTIES_H

#include "checks/frontend/RuleMatcher.h"

namespace spanner_tidy {

/// Returns true if an object of \p Type owns all of its state, and copying or
/// destroying it has no other effect. A const object of such a type never
/// changes. Pointers, references and views are not value types.
bool isValueType(RuleMatcher &Rules, clang::QualType Type);

/// Returns true if an object of \p Type is a library's client or stream, which
/// holds no value that user code can name.
bool isLibraryHandle(RuleMatcher &Rules, clang::QualType Type);

/// Returns true if an object of \p Type can store a pointer or a reference to
/// an object of user code.
bool canRetainReference(RuleMatcher &Rules, clang::QualType Type);

/// Returns true if \p Type is a pointer, a smart pointer or an optional.
bool isNullable(RuleMatcher &Rules, clang::QualType Type);

/// Returns the class that \p Type is, or holds in a wrapper or a pointer.
const clang::CXXRecordDecl *getUnwrappedClass(RuleMatcher &Rules,
                                              clang::QualType Type);

/// Returns true if \p Predicate holds for a class that \p Type is, points to or
/// contains, through template arguments and the bases and fields of user code.
bool containsClass(
    RuleMatcher &Rules, clang::QualType Type,
    llvm::function_ref<bool(const clang::CXXRecordDecl &)> Predicate);

/// Returns true if \p Type is, points to or contains a class of user code.
bool containsUserClass(RuleMatcher &Rules, clang::QualType Type);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_TYPEPROPERTIES_H
