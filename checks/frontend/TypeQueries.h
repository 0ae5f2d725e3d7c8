//===--- TypeQueries.h - Queries on types and classes -----------*- C++ -*-===//
//
// These functions inspect types, class hierarchies and call operators. Each one
// that takes a type accepts a null type.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_TYPEQUERIES_H
#define SPANNER_TIDY_CHECKS_FRONTEND_TYPEQUERIES_H

#include "clang/AST/DeclCXX.h"
#include "clang/AST/TemplateBase.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace spanner_tidy {

/// Returns the class or enumeration that \p Type is, refers to or points to, or
/// null.
const clang::TagDecl *getTagDecl(clang::QualType Type);

/// Returns the definition of the class that \p Type is or refers to, or null.
const clang::CXXRecordDecl *getClassDefinition(clang::QualType Type);

/// Returns the template arguments of \p D if it is a specialization of a class
/// or a function template.
llvm::ArrayRef<clang::TemplateArgument>
getTemplateArguments(const clang::Decl &D);

/// Returns the template argument at \p Index of the class that \p Type is or
/// refers to. Returns a null type if that argument is missing or is not a type.
clang::QualType getTemplateArgumentType(clang::QualType Type, unsigned Index);

/// Returns the types among the template arguments of \p Class, which may be
/// null, with parameter packs expanded.
llvm::SmallVector<clang::QualType, 4>
getTemplateArgumentTypes(const clang::CXXRecordDecl *Class);

/// Returns \p Class followed by its direct and indirect bases, each once.
llvm::SmallVector<const clang::CXXRecordDecl *, 4>
getClassAndBases(const clang::CXXRecordDecl &Class);

/// Returns the methods that \p Method overrides, directly or indirectly.
llvm::SmallVector<const clang::CXXMethodDecl *, 4>
getOverriddenMethods(const clang::CXXMethodDecl &Method);

/// Returns true if \p Class itself declares an operator().
bool hasCallOperator(const clang::CXXRecordDecl &Class);

/// Returns each operator() of \p Class. A template contributes those of its
/// specializations that have a body.
llvm::SmallVector<const clang::CXXMethodDecl *, 2>
getCallOperators(const clang::CXXRecordDecl &Class);

/// Returns the operator() that a call of an object of \p Class runs, or null if
/// the operator is overloaded. For a template, returns the specialization whose
/// first parameter has one of \p LikelyArgumentTypes; failing that, the only
/// specialization, or the first one of a generic lambda.
const clang::CXXMethodDecl *
findCallOperator(const clang::CXXRecordDecl &Class,
                 llvm::ArrayRef<clang::QualType> LikelyArgumentTypes = {});

/// Returns the parameter types of a function, a pointer to one, or a class with
/// one operator(). Returns an empty list for any other \p Callable.
llvm::SmallVector<clang::QualType, 4>
getParameterTypes(clang::QualType Callable);

/// Returns true if \p Parameter has the type of its argument, as `auto &` does.
bool hasFullyDeducedType(const clang::ParmVarDecl *Parameter);

/// Returns the explicit object parameter of \p Function, as in
/// `void Run(this auto &Self)`, or null.
const clang::ParmVarDecl *
getExplicitObjectParameter(const clang::FunctionDecl &Function);

/// Returns true if \p Method receives its object as const, or as a copy.
bool hasConstObject(const clang::CXXMethodDecl &Method);

/// Returns the parameters of \p Function that are parameters in the IR too. The
/// IR passes an explicit object as the object of the call, so that a rule or an
/// indirect call need not know how the method is declared.
llvm::ArrayRef<clang::ParmVarDecl *>
getNonObjectParameters(const clang::FunctionDecl &Function);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_TYPEQUERIES_H
