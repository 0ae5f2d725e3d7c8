//===--- Environment.h - Variables and values of a function -----*- C++ -*-===//
//
// Clang's CFG lists each subexpression before the expression that uses it. The
// environment stores the value of each one until its user is lowered, and maps
// each variable to its access path.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_ENVIRONMENT_H
#define SPANNER_TIDY_CHECKS_FRONTEND_ENVIRONMENT_H

#include "checks/frontend/ExprValue.h"
#include "checks/frontend/IRBuilder.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseMap.h"

namespace spanner_tidy {

/// Returns the expression that determines the value of \p E, by skipping
/// parentheses, full-expression markers and similar nodes. The CFG omits most
/// of those.
const clang::Expr &ignoreTransparentNodes(const clang::Expr &E);

/// Returns true if \p E is a class object that may be moved from. A scalar
/// never is, because its value shares its location with the variable that was
/// read.
bool isExpiring(const clang::Expr &E);

class Environment {
public:
  explicit Environment(IRBuilder &Builder)
      : Builder(Builder), Module(Builder.getModuleBuilder()) {}

  /// Binds the parameters of \p Function, and its captures if it is the call
  /// operator of a lambda. This must precede the creation of any temporary.
  void bindParameters(const clang::FunctionDecl &Function);

  /// Returns the location of a variable or a structured binding. The first call
  /// for a local variable adds it to the function.
  ir::AccessPath getOrCreateVariable(const clang::ValueDecl &Variable);
  /// Returns the location of \p Variable if it has one, or an absent path.
  ir::AccessPath findVariable(const clang::ValueDecl &Variable) const {
    return Variables.lookup(&Variable);
  }
  /// Returns the locations of the variables so far that are named \p Name and
  /// that carry a status, sorted by their IDs.
  llvm::SmallVector<ir::AccessPath, 1>
  findStatusVariables(llvm::StringRef Name) const;
  /// Returns the object that \p Field of \p Object denotes. For a reference,
  /// that is the referenced object.
  ir::AccessPath getField(const ir::AccessPath &Object,
                          const clang::ValueDecl &Field);
  /// Returns the object that `this` points to. In a lambda, that is the
  /// captured object if there is one.
  const ir::AccessPath &getThisObject() const { return ThisObject; }

  void setValue(const clang::Expr &E, ExprValue Value) {
    Values[&E] = std::move(Value);
  }
  bool hasValue(const clang::Expr &E) const { return Values.contains(&E); }
  /// Returns the value of \p E, which is unknown if \p E has not been lowered.
  ExprValue getValue(const clang::Expr &E) const {
    return Values.lookup(&ignoreTransparentNodes(E));
  }
  /// Returns a location that holds the value of \p E.
  ir::AccessPath materialize(const clang::Expr &E) {
    return Builder.materialize(getValue(E));
  }
  /// Returns \p E as the argument of a call or the source of an assignment. A
  /// default argument is lowered here, since the CFG omits its subexpressions.
  TypedValue getTypedValue(const clang::Expr &E);

private:
  void bindCaptures(const clang::CXXRecordDecl &Closure);
  ExprValue lowerDefaultArgument(const clang::CXXDefaultArgExpr &Argument);

  IRBuilder &Builder;
  ModuleBuilder &Module;
  llvm::DenseMap<const clang::ValueDecl *, ir::AccessPath> Variables;
  llvm::DenseMap<const clang::Expr *, ExprValue> Values;
  ir::AccessPath ThisObject{ir::ThisVariable};
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_ENVIRONMENT_H
