//===--- ObjectLowering.h - Lowering of object lifetimes --------*- C++ -*-===//
//
// ObjectLowering lowers the start and the end of an object's lifetime:
// declarations, initializers, constructions, `new`, and the ends of scopes and
// of full-expressions.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_OBJECTLOWERING_H
#define SPANNER_TIDY_CHECKS_FRONTEND_OBJECTLOWERING_H

#include "checks/frontend/CallEmitter.h"
#include "checks/frontend/Environment.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace spanner_tidy {

class CallLowering;

class ObjectLowering {
public:
  ObjectLowering(IRBuilder &Builder, Environment &Env, CallLowering &Calls,
                 const clang::ParentMap &Parents)
      : Builder(Builder), Module(Builder.getModuleBuilder()),
        Rules(Module.getRuleMatcher()), Env(Env), Calls(Calls),
        Parents(Parents) {}

  /// Makes the base and delegating initializers of \p Constructor construct
  /// `*this` instead of a temporary. Call this before they are lowered.
  void registerBaseInitializers(const clang::CXXConstructorDecl &Constructor);

  void lowerVarDecl(const clang::VarDecl &Variable);
  /// Initializes a field or a variable with static storage from \p Init.
  void lowerInitializer(const clang::ValueDecl &Target,
                        const clang::Expr &Init);
  void lowerCtorInitializer(const clang::CXXCtorInitializer &Initializer);
  /// Initializes the bases and the fields of `*this`, as the implicit default
  /// constructor of \p Class does.
  void lowerDefaultConstruction(const clang::CXXRecordDecl &Class);
  /// Lowers \p List, a braced or parenthesized list of \p Initializers.
  ExprValue lowerInitList(const clang::Expr &List,
                          llvm::ArrayRef<clang::Expr *> Initializers);
  ExprValue lowerNewExpr(const clang::CXXNewExpr &New);
  ExprValue lowerConstructExpr(const clang::CXXConstructExpr &Construction);

  /// Initializes \p Dest, an object or a reference of \p Type, from \p Init.
  void emitInitialization(const ir::AccessPath &Dest, clang::QualType Type,
                          const clang::Expr &Init,
                          AssignmentKind Kind = AssignmentKind::Initialization);
  /// Constructs an object of \p Type at \p Dest from \p Arguments, as a library
  /// function such as `emplace` does.
  void emitEmplacement(const ir::AccessPath &Dest, clang::QualType Type,
                       llvm::ArrayRef<TypedValue> Arguments);

  /// Like emitEmplacement for one argument, but \p Type may be a reference.
  void emplaceMember(const ir::AccessPath &Dest, clang::QualType Type,
                     const TypedValue &Argument);

  /// Ends the scope of \p Variable at the statement \p Trigger, which may be
  /// null.
  void lowerLifetimeEnd(const clang::VarDecl &Variable,
                        const clang::Stmt *Trigger);
  /// Keeps the temporary that \p E materializes live until the end of its
  /// full-expression if its destructor may have an effect. Any other temporary
  /// dies after its last use.
  void trackTemporary(const clang::MaterializeTemporaryExpr &E,
                      const ir::AccessPath &Temporary);
  /// Ends the tracked temporaries if \p E is the root of their full-expression.
  void lowerFullExpressionEnd(const clang::Expr &E);

private:
  void lowerLocalVariable(const clang::VarDecl &Variable,
                          const ir::AccessPath &Storage);
  /// Declares a scope guard that calls \p Cleanup with the address of
  /// \p Variable, as the `cleanup` attribute does.
  void emitCleanupGuard(const clang::VarDecl &Variable,
                        const clang::FunctionDecl &Cleanup);
  /// Emits a wait if a rule says that destroying \p Variable blocks.
  void emitBlockingDestruction(const clang::VarDecl &Variable);
  void initializeAggregate(const ir::AccessPath &Object,
                           const clang::CXXRecordDecl &Class,
                           llvm::ArrayRef<clang::Expr *> Initializers);
  /// Initializes an aggregate from parenthesized \p Arguments.
  void emplaceAggregate(const ir::AccessPath &Object,
                        const clang::CXXRecordDecl &Class,
                        llvm::ArrayRef<TypedValue> Arguments);
  /// Initializes \p Field of \p Object, for which there is no initializer.
  void initializeByDefault(const ir::AccessPath &Object,
                           const clang::FieldDecl &Field);
  /// Returns true if the copy or move \p Construction does not take place.
  bool isElided(const clang::CXXConstructExpr &Construction) const;
  void emitConstruction(LoweredCall &Call);
  void emitDynamicClass(const ir::AccessPath &Object, clang::QualType Type);

  IRBuilder &Builder;
  ModuleBuilder &Module;
  RuleMatcher &Rules;
  Environment &Env;
  CallLowering &Calls;
  const clang::ParentMap &Parents;

  /// The expressions that construct `*this`.
  llvm::DenseSet<const clang::Expr *> BaseInitializers;
  /// The scope guard of each variable that has the `cleanup` attribute.
  llvm::DenseMap<const clang::VarDecl *, ir::AccessPath> CleanupGuards;
  /// The temporaries that live until the end of each full-expression.
  llvm::DenseMap<const clang::Expr *, llvm::SmallVector<ir::AccessPath, 1>>
      TrackedTemporaries;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_OBJECTLOWERING_H
