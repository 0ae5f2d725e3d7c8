//===--- CallParts.h - A uniform view of calls ------------------*- C++ -*-===//
//
// Clang has different nodes for function calls, method calls, overloaded
// operators and constructions. These types describe all of them in one way.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_CALLPARTS_H
#define SPANNER_TIDY_CHECKS_FRONTEND_CALLPARTS_H

#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallVector.h"
#include <optional>

namespace spanner_tidy {

/// The properties of a call that select its rule.
struct CallSignature {
  /// This is null for a constructor of which only the class is known.
  const clang::NamedDecl *Callee = nullptr;
  const clang::CXXRecordDecl *Class = nullptr;
  llvm::SmallVector<clang::QualType, 4> ArgumentTypes;
  /// The number of arguments that are not default arguments.
  int ExplicitArgumentCount = 0;

  void addArgument(clang::QualType Type, bool IsDefaultArgument) {
    ArgumentTypes.push_back(Type);
    ExplicitArgumentCount += !IsDefaultArgument;
  }
};

/// The callee and the operands of a call or a construction.
struct CallParts {
  /// This is null for a call through a pointer.
  const clang::FunctionDecl *Callee = nullptr;
  /// For a method call, the object or a pointer to it.
  const clang::Expr *Object = nullptr;
  /// The class of the object before any conversion to a base.
  const clang::CXXRecordDecl *Class = nullptr;
  /// The arguments, including default arguments.
  llvm::SmallVector<const clang::Expr *, 4> Arguments;

  CallSignature getSignature() const;
};

/// Returns the parts of \p E, or std::nullopt if it is neither a call nor a
/// construction.
std::optional<CallParts> decomposeCall(const clang::Expr &E);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_CALLPARTS_H
