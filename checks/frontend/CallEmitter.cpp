//===--- CallEmitter.cpp - Emission of call instructions ------------------===//

#include "checks/frontend/CallEmitter.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"

using namespace clang;

namespace spanner_tidy {

CallSignature LoweredCall::getSignature() const {
  CallSignature Signature{.Callee = Callee, .Class = Class};
  for (const TypedValue &Argument : Arguments)
    Signature.addArgument(Argument.Type, Argument.IsDefaultArgument);
  return Signature;
}

ExprValue LoweredCall::getResultValue() const {
  // A construction has no result type, even if its rule refers to `result`.
  if (!Result || ResultType.isNull())
    return {};
  return ExprValue::makeStored(
      ResultType->isReferenceType() ? Result / ir::PathElement::Deref : Result);
}

bool CallEmitter::bindCallable(TypedValue &Argument,
                               ArrayRef<QualType> LikelyArgumentTypes) {
  const QualType Type = Argument.Type.getNonReferenceType();
  if (Type->isFunctionType() || Type->isFunctionPointerType() ||
      Type->isMemberFunctionPointerType())
    return true;
  const CXXRecordDecl *Class = getClassDefinition(Type);
  if (!Class || !hasCallOperator(*Class))
    return false;
  // A closure was bound when its lambda expression was lowered.
  if (!Class->isLambda() && Rules.isUserCode(*Class))
    if (const CXXMethodDecl *Operator =
            findCallOperator(*Class, LikelyArgumentTypes))
      Argument.Value =
          Builder.emitCallable(Builder.materialize(Argument.Value), *Operator);
  return true;
}

/// Returns true for a call such as `Base::Run()`, which is not dispatched
/// virtually.
static bool isQualifiedMemberCall(const Expr *E) {
  const auto *Call = dyn_cast_or_null<CallExpr>(E);
  const auto *Member =
      Call ? dyn_cast<MemberExpr>(&ignoreImplicitNodes(*Call->getCallee()))
           : nullptr;
  return Member && Member->hasQualifier();
}

void CallEmitter::inferCalleeFlags(const LoweredCall &Call,
                                   const FunctionDecl &Callee,
                                   ir::CallInst &Inst) {
  Inst.IsUserCode = Rules.isUserCode(Callee);
  Inst.IsRetrySafe = Rules.isInNameList(NameList::RetrySafe, &Callee);
  Inst.TakesStatus =
      llvm::any_of(Call.Arguments, [&](const TypedValue &Argument) {
        return Rules.carriesStatus(Argument.Type);
      });
  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  if (!Method)
    return;
  Inst.IsConstMethod = hasConstObject(*Method);
  Inst.IsVirtual =
      Method->isVirtual() && !isQualifiedMemberCall(Call.SourceExpr);
  if (Inst.IsVirtual && Call.Class && Call.Class->hasDefinition())
    Inst.ReceiverClass =
        Builder.getModuleBuilder().addClass(*Call.Class->getDefinition());
  Inst.IsValidityTest = Call.Arguments.empty() &&
                        Method->getReturnType()->isBooleanType() &&
                        Rules.getRules().isInNameList(NameList::ValidityTests,
                                                      getSimpleName(*Method));
}

void CallEmitter::inferResultFlags(const LoweredCall &Call,
                                   const FunctionDecl &Callee,
                                   ir::CallInst &Inst) {
  // `if (Enabled()) acquire; if (Enabled()) release;` tests one value twice,
  // whereas `if (Canceled()) return;` polls a value that changes.
  const ConditionContext Context =
      Call.SourceExpr ? getConditionContext(*Call.SourceExpr, Parents)
                      : ConditionContext::None;
  Inst.IsVolatile |= Context == ConditionContext::Poll;
  Inst.IsStable |= Context != ConditionContext::None && !Call.Object;

  // A getter returns an equal string each time, but a query returns a new
  // stream.
  const QualType ReturnType = Callee.getReturnType();
  Inst.ReturnsStatus = Rules.carriesStatus(ReturnType);
  if (const CXXRecordDecl *Class = ReturnType->getAsCXXRecordDecl())
    Inst.IsVolatile |= Inst.ReturnsStatus ||
                       !Rules.getRules().isInNameList(
                           NameList::StableInputs,
                           Rules.getCachedName(*Class) + "::(constructor)");

  const QualType ValueType = ReturnType.getNonReferenceType();
  const bool IsDescriptor =
      Rules.isInNameList(NameList::Descriptors, ValueType);
  const CXXRecordDecl *ValueClass = ValueType->getAsCXXRecordDecl();
  Inst.ReturnsSpannerDescriptor =
      IsDescriptor && ValueClass && !ValueClass->isInStdNamespace();
  Inst.ReturnsDescriptor |=
      IsDescriptor ||
      (ValueType->isPointerType() && ValueType->getPointeeType()->isCharType());
  // This is the accessor of a constant, as in `const Database &GetDatabase()`.
  Inst.IsStable |= !Call.Object && Call.Arguments.empty() &&
                   ReturnType->isReferenceType() &&
                   ValueType.isConstQualified();
}

void CallEmitter::passArguments(LoweredCall &Call, ir::CallInst &Inst) {
  const ArrayRef<ParmVarDecl *> Parameters =
      Call.getFunction() ? getNonObjectParameters(*Call.getFunction())
                         : ArrayRef<ParmVarDecl *>();
  Inst.Arguments.reserve(Call.Arguments.size());
  for (const auto [Index, Argument] : llvm::enumerate(Call.Arguments)) {
    const QualType ParameterType = Index < Parameters.size()
                                       ? Parameters[Index]->getType()
                                       : Argument.Type;
    if (!Inst.IsUserCode)
      bindCallable(Argument);
    ir::AccessPath Path = Builder.materialize(Argument.Value);
    // A parameter is an alias of its argument in the IR, so the callee needs a
    // copy of what it takes by value.
    if (Inst.IsUserCode && !ParameterType->isReferenceType() &&
        !Builder.isTemporary(Path)) {
      Path = Builder.createTemporary();
      Builder.emitAssignment(Path, Argument);
    }
    Inst.Arguments.push_back(std::move(Path));

    const QualType Pointee = ParameterType->getPointeeType();
    if (Pointee.isNull())
      continue;
    if (!Pointee.isConstQualified())
      (ParameterType->isPointerType() ? Inst.ModifiedPointees
                                      : Inst.ModifiedArguments)
          .insert(Index);
    else if (Inst.IsUserCode &&
             Rules.isInNameList(NameList::ReleaseRequests, Pointee))
      Inst.ReleaseRequests.insert(Index);
  }
}

ExprValue CallEmitter::emitCall(LoweredCall &Call, ir::CallInst Inst) {
  const FunctionDecl *Callee = Call.getFunction();
  if (Callee) {
    inferCalleeFlags(Call, *Callee, Inst);
    inferResultFlags(Call, *Callee, Inst);
  }
  if (!Call.Result && !Call.IsConstruction && !Call.ResultType->isVoidType())
    Call.Result = Builder.createTemporary();
  Inst.Dest = Call.Result;
  Inst.Object = Call.Object;
  Inst.IsConstructor = Call.IsConstruction;
  Inst.ModifiesObject = Call.Object && !Inst.IsConstMethod;
  passArguments(Call, Inst);
  if (Callee)
    Inst.Callee = Builder.getModuleBuilder().enqueueDefinition(*Callee);
  Builder.emit(std::move(Inst), Callee ? getDisplayName(*Callee) : "");
  return Call.getResultValue();
}

} // namespace spanner_tidy
