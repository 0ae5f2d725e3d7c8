//===--- CFGLowering.h - Lowering of control flow ---------------*- C++ -*-===//
//
// CFGLowering builds Clang's CFG for one body, and translates its blocks,
// branches, statements and try blocks. It delegates expressions to ExprLowering
// and the lifetimes of variables to ObjectLowering.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_CFGLOWERING_H
#define SPANNER_TIDY_CHECKS_FRONTEND_CFGLOWERING_H

#include "checks/frontend/BlockOrder.h"
#include "checks/frontend/ConditionClassifier.h"
#include "checks/frontend/ExprLowering.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <vector>

namespace spanner_tidy {

class CFGLowering {
public:
  /// \p Body is the body of \p Function, or an initializer if that is null.
  CFGLowering(IRBuilder &Builder, Environment &Env, ExprLowering &Exprs,
              ObjectLowering &Objects, const clang::FunctionDecl *Function,
              const clang::Stmt &Body, const clang::ParentMap &Parents);

  /// Lowers the body. \p EmitPrologue and \p EmitEpilogue, which may be null,
  /// add instructions to the entry block and to the exit block. The function
  /// gets no blocks if Clang cannot build a CFG.
  void lowerBody(llvm::function_ref<void()> EmitPrologue,
                 llvm::function_ref<void()> EmitEpilogue);

private:
  /// An edge whose target block may not have an index yet.
  struct PendingEdge {
    uint32_t SourceIndex;
    size_t SuccessorIndex;
    const clang::CFGBlock *Target;
  };

  /// Lowers the elements of \p Block.
  /// \returns its last statement if that is an expression, and null otherwise.
  const clang::Expr *lowerElements(const clang::CFGBlock &Block);
  void lowerStmt(const clang::Stmt &S);
  void lowerDeclStmt(const clang::DeclStmt &S);
  /// Emits a CatchInst, unless the handler of \p Catch may test the status that
  /// was thrown in a way that the IR does not show.
  void lowerCatch(const clang::CXXCatchStmt &Catch);
  void lowerReturn(const clang::Stmt &S);

  /// \p LastExpr is the result of lowerElements, and so the branch condition.
  void lowerTerminator(const clang::CFGBlock &Block,
                       const clang::Expr *LastExpr);
  void lowerTryDispatch(const clang::CFGBlock &Block,
                        const clang::CXXTryStmt &Try);
  void lowerSwitch(const clang::CFGBlock &Block, const clang::Expr &Subject);
  void lowerDebugAssertion(const clang::Stmt &S);
  /// Returns the condition under which the initializer of \p StaticLocal is
  /// skipped, or an absent path if the initializer is not modeled.
  ir::AccessPath getStaticInitCondition(const clang::VarDecl &StaticLocal);

  /// Appends \p Target to the successors of the current block. A null \p Target
  /// is an edge that is never taken.
  void addSuccessor(const clang::CFGBlock *Target);
  /// Returns the index of the IR try block for \p Try, or ir::NoIndex for null.
  uint32_t getOrCreateTryIndex(const clang::CXXTryStmt *Try);

  IRBuilder &Builder;
  RuleMatcher &Rules;
  Environment &Env;
  ExprLowering &Exprs;
  ObjectLowering &Objects;
  const clang::FunctionDecl *Function;
  const clang::Stmt &Body;
  const clang::ParentMap &Parents;

  ConditionClassifier Classifier;
  EnclosingTryMap EnclosingTries;
  llvm::DenseMap<const clang::CXXTryStmt *, uint32_t> TryIndices;
  std::vector<PendingEdge> PendingEdges;
  /// The start of the macro expansion that the last statement came from.
  clang::SourceLocation LastExpansion;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_CFGLOWERING_H
