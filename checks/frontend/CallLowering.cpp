//===--- CallLowering.cpp - Lowering of calls -----------------------------===//

#include "checks/frontend/CallLowering.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace spanner_tidy {

/// Returns the parts of \p E. The argument for an explicit object parameter is
/// the object of the call.
static CallParts decomposeWithExplicitObject(const CallExpr &E) {
  CallParts Parts = *decomposeCall(E);
  if (Parts.Callee && getExplicitObjectParameter(*Parts.Callee) &&
      !Parts.Object && !Parts.Arguments.empty()) {
    Parts.Object = Parts.Arguments.front();
    Parts.Class =
        getClassDefinition(Parts.Object->IgnoreParenImpCasts()->getType());
    Parts.Arguments.erase(Parts.Arguments.begin());
  }
  return Parts;
}

/// Returns the type of the stream with which a chain such as `Out << A << B`
/// starts, before any conversion to a base. \p Left is a left operand in it.
static QualType getStreamType(const Expr &Left) {
  const Expr *Stream = Left.IgnoreParenImpCasts();
  while (const auto *Insertion = dyn_cast<CXXOperatorCallExpr>(Stream)) {
    if (Insertion->getOperator() != OO_LessLess || !Insertion->isGLValue())
      break;
    Stream = Insertion->getArg(0)->IgnoreParenImpCasts();
  }
  const CXXRecordDecl *Class = getClassDefinition(Stream->getType());
  return Class && llvm::is_contained(getClassAndBases(*Class),
                                     getClassDefinition(Left.getType()))
             ? Stream->getType()
             : Left.getType();
}

LoweredCall CallLowering::lowerOperands(const CallExpr &E,
                                        const CallParts &Parts) {
  const ASTContext &AST = Rules.getASTContext();
  LoweredCall Call{.SourceExpr = &E,
                   .Callee = Parts.Callee,
                   .Class = Parts.Class,
                   .ResultType = E.isGLValue()
                                     ? AST.getLValueReferenceType(E.getType())
                                     : E.getType()};
  if (Parts.Object) {
    const ExprValue Object = Env.getValue(*Parts.Object);
    Call.Object = Parts.Object->getType()->isPointerType()
                      ? Builder.dereference(Object)
                      : Builder.materialize(Object);
    const QualType Type = Parts.Object->IgnoreParenImpCasts()->getType();
    Call.ObjectType = Type->isPointerType() ? Type->getPointeeType() : Type;
    Call.IsObjectExpiring = isExpiring(*Parts.Object);
  }
  for (const Expr *Argument : Parts.Arguments)
    Call.Arguments.push_back(Env.getTypedValue(*Argument));
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&E);
      Operator && Operator->getOperator() == OO_LessLess) {
    const QualType Stream = getStreamType(*Operator->getArg(0));
    (Parts.Object ? Call.ObjectType : Call.Arguments.front().Type) = Stream;
    if (Parts.Object)
      Call.Class = getClassDefinition(Stream);
  }
  return Call;
}

bool CallLowering::isPlainAssignment(const LoweredCall &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  if (!Method || !Call.Object ||
      !(Method->isCopyAssignmentOperator() ||
        Method->isMoveAssignmentOperator()))
    return false;
  // A tuple of references assigns to the objects that it refers to.
  if (const FunctionRule *Rule = Rules.findRule(Call.getSignature()))
    return Rule->Effects.empty() ||
           Rule->Effects.front().Kind != EffectKind::Unpack;
  return !Method->isUserProvided() || !Rules.isUserCode(*Method);
}

bool CallLowering::usesConsole(const CallParts &Parts) {
  const auto IsConsole = [&](const Expr *Operand) {
    return Operand &&
           Rules.isInNameList(NameList::Consoles, getReferencedDecl(*Operand));
  };
  return llvm::any_of(Parts.Arguments, IsConsole) ||
         (IsConsole(Parts.Object) && !Parts.Arguments.empty());
}

ExprValue CallLowering::lowerCallExpr(const CallExpr &E) {
  const CallParts Parts = decomposeWithExplicitObject(E);
  LoweredCall Call = lowerOperands(E, Parts);
  if (!Parts.Callee)
    return lowerIndirectCall(E, Call);

  if (Parts.Callee->getBuiltinID() == Builtin::BI__builtin_expect)
    return Call.Arguments.front().Value;
  if (isa<CXXDestructorDecl>(Parts.Callee)) {
    Builder.emit(ir::DestroyInst{.Object = Call.Object});
    return {};
  }
  // A lambda that is converted to a function pointer is the same callable.
  if (const auto *Conversion = dyn_cast<CXXConversionDecl>(Parts.Callee);
      Conversion && Conversion->getParent()->isLambda())
    return ExprValue::makeStored(Call.Object);
  if (isPlainAssignment(Call)) {
    Builder.emitAssignment(Call.Object, Call.Arguments.front());
    return ExprValue::makeStored(Call.Object);
  }
  if (usesConsole(Parts))
    Builder.emit(ir::WaitInst{}, getDisplayName(*Parts.Callee));
  return lowerCall(Call);
}

ExprValue CallLowering::lowerIndirectCall(const CallExpr &E,
                                          const LoweredCall &Call) {
  const Expr &Callee = ignoreImplicitNodes(*E.getCallee());
  if (isa<CXXPseudoDestructorExpr>(Callee))
    return {};
  const ir::AccessPath Result = Builder.createTemporary();
  ir::InvokeInst Invoke{.Dest = Result};
  if (const auto *MemberAccess = dyn_cast<BinaryOperator>(&Callee);
      MemberAccess && MemberAccess->isPtrMemOp()) {
    Invoke.Callee = Env.materialize(*MemberAccess->getRHS());
    Invoke.Arguments.push_back(Call.Object);
  } else {
    Invoke.Callee = Env.materialize(*E.getCallee());
  }
  for (const TypedValue &Argument : Call.Arguments)
    Invoke.Arguments.push_back(Builder.materialize(Argument.Value));
  Builder.emit(std::move(Invoke));
  return ExprValue::makeStored(E.isGLValue() ? Result / ir::PathElement::Deref
                                             : Result);
}

/// Returns true if the instructions of \p Function so far are a prefix of
/// `main` that calls no user code and acquires no resource.
static bool isAtProgramStart(const ir::Function &Function) {
  return Function.Kind == ir::FunctionKind::Main &&
         llvm::none_of(Function.Instructions, [](const ir::Instruction &Inst) {
           return Inst.isUserCall() || Inst.is<ir::AcquireInst>();
         });
}

void CallLowering::lowerInputChange(const FunctionDecl &Callee) {
  const bool ParsesFlags = Rules.isInNameList(NameList::FlagParsers, &Callee);
  const bool ChangesInputs =
      Rules.isInNameList(NameList::ChangesInputs, &Callee);
  if (ChangesInputs)
    Builder.getModuleBuilder().recordInputChange();
  if (ParsesFlags && !isAtProgramStart(Builder.getFunction()))
    Builder.getModuleBuilder().recordLateFlagParsing();
  if (ParsesFlags || ChangesInputs)
    Builder.emit(
        ir::InvalidateInst{.Dest = ir::AccessPath(ir::GlobalsVariable) /
                                   ir::PathElement::ProcessInputs,
                           .Kind = ir::InvalidationKind::Shallow});
}

void CallLowering::lowerHandlerRegistration(LoweredCall &Call,
                                            const FunctionDecl &Callee) {
  if (!Rules.registersHandlers(Callee, Call.Class))
    return;
  for (TypedValue &Argument : Call.Arguments)
    if (Emitter.bindCallable(Argument))
      Builder.emit(ir::RegisterHandlerInst{.Callee = Builder.materialize(
                                               Argument.Value)},
                   getDisplayName(Callee));
}

ExprValue CallLowering::lowerCall(LoweredCall &Call) {
  using enum UserResourceFunction::Kind;
  const FunctionDecl *Callee = Call.getFunction();
  UserResourceFunction Function;
  if (Callee) {
    lowerInputChange(*Callee);
    lowerHandlerRegistration(Call, *Callee);
    Function = Rules.classifyResourceFunction(*Callee, Call.Class);
  }
  if (!Function.IsDeclared)
    if (const FunctionRule *Rule = Rules.findRule(Call.getSignature()))
      return Expander.expandRule(*Rule, Call);

  if (Function.Action == Use)
    Builder.emit(ir::UseInst{.Resource = Call.Object,
                             .Kind = Function.Resource,
                             .IsAllowedAfterRelease = true},
                 getDisplayName(*Callee));
  else if (Function.Action == Advance)
    Builder.emit(
        ir::AdvanceInst{.Resource = Call.Object, .Kind = Function.Resource},
        getDisplayName(*Callee));
  // A `resources` rule describes all that the callee does with its operands.
  ExprValue Result =
      Emitter.emitCall(Call, {.IsNoEscape = Function.IsDeclared,
                              .IsVolatile = Function.Action == Acquire});
  if (Function.Action == Acquire)
    emitUserAcquire(Call, Function);
  else if (Function.Action == Release)
    emitUserRelease(Call, Function);
  return Result;
}

std::optional<ExprValue>
CallLowering::lowerLibraryConstant(const VarDecl &Constant) {
  LoweredCall Call{.Callee = &Constant,
                   .ResultType = Constant.getType().getNonReferenceType()};
  const FunctionRule *Rule = Rules.findRule(Call.getSignature());
  if (!Rule || Rule->Effects.empty() ||
      !Rule->Effects.front().emits(ir::Opcode::Set))
    return std::nullopt;
  return Expander.expandRule(*Rule, Call);
}

void CallLowering::emitUserAcquire(const LoweredCall &Call,
                                   const UserResourceFunction &Function) {
  const ir::AccessPath &Dest = Call.IsConstruction ? Call.Object : Call.Result;
  if (!Dest)
    return;
  const UnwrappedType Unwrapped =
      Rules.unwrapType(Call.IsConstruction ? Call.ObjectType : Call.ResultType);
  ir::AcquireInst Acquire{.Dest = Dest,
                          .Kind = Function.Resource,
                          .IsUserDefined = true,
                          .IsDeclaredByRule = Function.IsDeclared,
                          .IsPointer = Unwrapped.HasPointer};
  if (Unwrapped.HasWrapper) {
    Acquire.Dest = Dest / ir::PathElement::Payload;
    Acquire.Status = Dest / ir::PathElement::ErrorCode;
  } else if (Unwrapped.HasPointer) {
    // The acquisition may fail, and only a null pointer shows that.
    Acquire.Status = Builder.createTemporary();
  }
  if (ir::isConnection(Function.Resource)) {
    if (Call.Object && !Call.IsConstruction)
      Acquire.Arguments.push_back(Call.Object);
    for (const TypedValue &Argument : Call.Arguments)
      Acquire.Arguments.push_back(Builder.materialize(Argument.Value));
  }
  if (const CXXRecordDecl *Class = getClassDefinition(Unwrapped.Type))
    Acquire.Class = Builder.getModuleBuilder().getDynamicClassId(*Class);
  Builder.emit(std::move(Acquire), getDisplayName(*Call.Callee));
}

void CallLowering::emitUserRelease(const LoweredCall &Call,
                                   const UserResourceFunction &Function) {
  SmallVector<ir::AccessPath, 4> Candidates;
  if (Call.Object)
    Candidates.push_back(Call.Object);
  if (Function.IsDeclared)
    for (const TypedValue &Argument : Call.Arguments)
      if (const ir::AccessPath &Path = Argument.Value.getPath())
        Candidates.push_back(Path);
  for (const ir::AccessPath &Candidate : Candidates)
    Builder.emit(ir::ReleaseInst{.Resource = Candidate,
                                 .Kind = Function.Resource,
                                 .IsUserDefined = true,
                                 .IsOnlyIfTracked = Candidates.size() != 1},
                 getDisplayName(*Call.Callee));
}

} // namespace spanner_tidy
