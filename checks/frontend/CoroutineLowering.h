//===--- CoroutineLowering.h - Lowering of coroutines -----------*- C++ -*-===//
//
// A coroutine is lowered as a function that runs to its end when it is called.
// This class adds what suspension implies: a `co_await` may be a wait, a
// generator may start later, and it may be destroyed at a `co_yield`. The calls
// of the promise and of the awaiters are lowered like any others.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_COROUTINELOWERING_H
#define SPANNER_TIDY_CHECKS_FRONTEND_COROUTINELOWERING_H

#include "checks/frontend/Environment.h"
#include "checks/frontend/ObjectLowering.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace spanner_tidy {

class CoroutineLowering {
public:
  CoroutineLowering(IRBuilder &Builder, Environment &Env,
                    ObjectLowering &Objects, const clang::NamedDecl &Definition,
                    const clang::ParentMap &Parents);

  /// Saves the value of \p E, which has just been lowered, if it is the operand
  /// of a `co_return` or a task that is awaited. The promise consumes it next.
  void saveOperand(const clang::Expr &E);
  /// Emits a SuspendInst if the definition is a generator whose body starts
  /// only when its first element is requested.
  void lowerInitialSuspension();
  ExprValue lowerAwait(const clang::CoawaitExpr &Await);
  void lowerYield(const clang::CoyieldExpr &Yield);

private:
  void registerOperand(const clang::Stmt &S);
  void saveReturnValue(const clang::Expr &Operand);
  /// Returns true if \p Operand calls a function of the project that returns a
  /// task, whose body determines the effect of awaiting it.
  bool isUserTask(const clang::Expr &Operand);
  /// Returns the value of \p Operand, and the variables that it names.
  std::vector<ir::AccessPath> findAwaitedInputs(const clang::Expr &Operand);
  /// Emits a WaitInst, unless \p Await is known not to wait for an event.
  void emitWait(const clang::CoawaitExpr &Await);
  /// Emits a YieldInst for the rows of each loop that encloses \p Yield.
  void emitYieldedRows(const clang::CoyieldExpr &Yield);

  IRBuilder &Builder;
  RuleMatcher &Rules;
  Environment &Env;
  ObjectLowering &Objects;
  /// This is null unless the definition is a coroutine.
  const clang::FunctionDecl *Coroutine = nullptr;
  const clang::ParentMap &Parents;

  llvm::DenseSet<const clang::Expr *> ReturnValues;
  /// For each awaited task, the temporary that receives its value.
  llvm::DenseMap<const clang::Expr *, ir::AccessPath> AwaitedValues;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_COROUTINELOWERING_H
