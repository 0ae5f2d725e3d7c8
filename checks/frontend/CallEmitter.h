//===--- CallEmitter.h - Emission of call instructions ----------*- C++ -*-===//
//
// CallEmitter emits a call that no rule replaces. The analysis may have no body
// for the callee, so the instruction records what the declaration and the call
// site imply about its behavior.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_CALLEMITTER_H
#define SPANNER_TIDY_CHECKS_FRONTEND_CALLEMITTER_H

#include "checks/frontend/CallParts.h"
#include "checks/frontend/ExprValue.h"
#include "checks/frontend/IRBuilder.h"
#include "clang/AST/ParentMap.h"

namespace spanner_tidy {

/// A call or a construction whose operands have been lowered.
struct LoweredCall {
  /// This is null if a rule implies the call.
  const clang::Expr *SourceExpr = nullptr;
  /// A function, a library constant that has a rule, or null.
  const clang::NamedDecl *Callee = nullptr;
  const clang::CXXRecordDecl *Class = nullptr;
  bool IsConstruction = false;
  ir::AccessPath Object;
  clang::QualType ObjectType;
  /// The object may be moved from.
  bool IsObjectExpiring = false;
  llvm::SmallVector<TypedValue, 4> Arguments;
  /// This is a reference type for a glvalue, and null for a construction.
  clang::QualType ResultType;
  /// This is absent until an instruction needs it.
  ir::AccessPath Result;

  const clang::FunctionDecl *getFunction() const {
    return llvm::dyn_cast_or_null<clang::FunctionDecl>(Callee);
  }
  CallSignature getSignature() const;
  /// Returns the value of the call expression, which is unknown if no
  /// instruction has written Result.
  ExprValue getResultValue() const;
};

class CallEmitter {
public:
  CallEmitter(IRBuilder &Builder, const clang::ParentMap &Parents)
      : Builder(Builder), Rules(Builder.getModuleBuilder().getRuleMatcher()),
        Parents(Parents) {}

  /// Emits a CallInst for \p Call and returns its value. The flags that are set
  /// in \p Inst are kept in addition to the inferred ones.
  ExprValue emitCall(LoweredCall &Call, ir::CallInst Inst);

  /// Returns true if \p Argument can be called. If it is an object of a user
  /// class, this also binds it to its operator(); \p LikelyArgumentTypes then
  /// selects among the specializations of a template.
  bool bindCallable(TypedValue &Argument,
                    llvm::ArrayRef<clang::QualType> LikelyArgumentTypes = {});

private:
  /// Sets the flags of \p Inst that describe the function \p Callee.
  void inferCalleeFlags(const LoweredCall &Call,
                        const clang::FunctionDecl &Callee, ir::CallInst &Inst);
  /// Sets the flags of \p Inst that describe the result of \p Callee.
  void inferResultFlags(const LoweredCall &Call,
                        const clang::FunctionDecl &Callee, ir::CallInst &Inst);
  /// Appends the arguments of \p Call to \p Inst, and marks those that the
  /// callee may modify.
  void passArguments(LoweredCall &Call, ir::CallInst &Inst);

  IRBuilder &Builder;
  RuleMatcher &Rules;
  const clang::ParentMap &Parents;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_CALLEMITTER_H
