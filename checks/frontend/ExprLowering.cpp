//===--- ExprLowering.cpp - Lowering of expressions -----------------------===//

#include "checks/frontend/ExprLowering.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/IndirectStores.h"
#include "checks/frontend/IntegerConversions.h"
#include "checks/frontend/Quantities.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "llvm/ADT/bit.h"

using namespace clang;

namespace spanner_tidy {

static bool isLogicalOperator(const Stmt &S) {
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  return Binary && Binary->isLogicalOp();
}

/// Returns the IR operator for \p Opcode, which is an arithmetic, bitwise or
/// ordering operator.
static ir::BinaryOperator convertOperator(BinaryOperatorKind Opcode) {
  const std::optional<ir::BinaryOperator> Operator =
      ir::parseBinaryOperator(BinaryOperator::getOpcodeStr(Opcode));
  assert(Operator && "operator has no ComputeInst");
  return *Operator;
}

void ExprLowering::registerConditionalOperands(const Stmt &S) {
  if (const auto *Conditional = dyn_cast<AbstractConditionalOperator>(&S)) {
    for (const Expr *Operand :
         {Conditional->getTrueExpr(), Conditional->getFalseExpr()})
      ConditionalByOperand[&ignoreTransparentNodes(*Operand)] = Conditional;
  } else if (isLogicalOperator(S)) {
    // The value of `a && (b || c)` is that of the last leaf that is evaluated.
    walkPreorder(&S, [&](const Stmt &Node) {
      if (isLogicalOperator(Node) || isa<ParenExpr>(Node))
        return true;
      ConditionalByOperand[&ignoreTransparentNodes(cast<Expr>(Node))] =
          cast<Expr>(&S);
      return false;
    });
  }
}

void ExprLowering::lowerExpr(const Expr &E) {
  if (&ignoreTransparentNodes(E) != &E)
    return;
  Builder.setLocation(E.getExprLoc());
  ExprValue Value = Visit(&E);
  if (Value.getInteger() != 0 && E.getType()->isEnumeralType() &&
      Rules.isInNameList(NameList::StatusTypes, E.getType()))
    Value = ExprValue::makeErrorCode(Value.getInteger());
  Env.setValue(E, std::move(Value));
  Coroutines.saveOperand(E);
  Objects.lowerFullExpressionEnd(E);
  if (const Expr *Conditional = ConditionalByOperand.lookup(&E);
      Conditional && !E.getType()->isVoidType())
    storeConditionalResult(*Conditional, E);
}

void ExprLowering::storeConditionalResult(const Expr &Conditional,
                                          const Expr &Operand) {
  if (!Env.hasValue(Conditional))
    Env.setValue(Conditional, ExprValue::makeStored(Builder.createTemporary()));
  const ir::AccessPath Result = Env.getValue(Conditional).getPath();
  if (Conditional.isGLValue())
    Builder.emit(
        ir::BindInst{.Dest = Result, .Source = Env.materialize(Operand)});
  else
    Objects.emitInitialization(Result, Conditional.getType(), Operand);
}

//===----------------------------------------------------------------------===//
// Names and literals
//===----------------------------------------------------------------------===//

ExprValue ExprLowering::VisitDeclRefExpr(const DeclRefExpr *E) {
  return lowerReference(*E->getDecl(), *E);
}

ExprValue ExprLowering::VisitMemberExpr(const MemberExpr *E) {
  const ValueDecl &Member = *E->getMemberDecl();
  if (isa<CXXMethodDecl>(Member))
    return {};
  if (!isa<FieldDecl>(Member))
    return lowerReference(Member, *E);
  const ExprValue Base = Env.getValue(*E->getBase());
  const ir::AccessPath Object =
      E->isArrow() ? Builder.dereference(Base) : Builder.materialize(Base);
  invalidateUnionMembers(Builder, Env, *E, Object, Parents);
  return ExprValue::makeStored(Env.getField(Object, Member));
}

ExprValue ExprLowering::VisitCXXThisExpr(const CXXThisExpr *) {
  return ExprValue::makeAddress(Env.getThisObject());
}

ExprValue ExprLowering::lowerReference(const ValueDecl &Target, const Expr &E) {
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(&Target)) {
    const std::optional<int64_t> Value = Enumerator->getInitVal().tryExtValue();
    return Value ? ExprValue::makeInteger(*Value) : ExprValue();
  }
  if (const auto *Function = dyn_cast<FunctionDecl>(&Target))
    return lowerFunctionReference(*Function, E);
  if (!Target.getType().isConstQualified())
    if (ir::AccessPath Path = Env.findVariable(Target))
      return ExprValue::makeStored(std::move(Path));
  if (isa<BindingDecl>(Target))
    return ExprValue::makeStored(Env.getOrCreateVariable(Target));
  const auto *Variable = dyn_cast<VarDecl>(&Target);
  return Variable ? lowerVariableReference(*Variable, E) : ExprValue();
}

ExprValue ExprLowering::lowerFunctionReference(const FunctionDecl &Function,
                                               const Expr &E) {
  if (Rules.isInNameList(NameList::ChangesInputs, &Function))
    Module.recordInputChange();
  const auto *Call =
      dyn_cast_or_null<CallExpr>(getParentIgnoringImplicit(E, Parents));
  const bool IsCallee = Call && &ignoreImplicitNodes(*Call->getCallee()) == &E;
  if (IsCallee || Function.isDependentContext())
    return {};
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Builder.emitCallable(Builder.createTemporary(), Function,
                              /*IsMethod=*/Method && Method->isInstance());
}

ExprValue ExprLowering::lowerVariableReference(const VarDecl &Variable,
                                               const Expr &E) {
  const ASTContext &AST = Module.getASTContext();
  const Expr *Init = Variable.getAnyInitializer();
  const QualType Type = Variable.getType();
  if (Init && !isa<ParmVarDecl>(Variable) && Type.isConstant(AST)) {
    if (const std::optional<int64_t> Constant = evaluateIntegerConstant(E, AST))
      return ExprValue::makeInteger(*Constant);
    if (const StringLiteral *Literal = findStringLiteral(*Init))
      return ExprValue::makeString(Literal->getBytes());
    if (const std::optional<int64_t> Seconds = evaluateSeconds(E, Rules))
      return ExprValue::makeInteger(*Seconds);
  }
  // Any library call may set a global pointer of the library, such as optarg.
  if (Type->isPointerType() && !Type.isConstQualified() &&
      !Variable.hasLocalStorage() && !Rules.isUserCode(Variable))
    Builder.emit(ir::InvalidateInst{.Dest = Env.getOrCreateVariable(Variable),
                                    .Kind = ir::InvalidationKind::Shallow});
  if (Variable.isStaticDataMember() && !Rules.isUserCode(Variable))
    if (std::optional<ExprValue> Value = Calls.lowerLibraryConstant(Variable))
      return *Value;
  return ExprValue::makeStored(Env.getOrCreateVariable(Variable));
}

ExprValue ExprLowering::VisitStringLiteral(const StringLiteral *E) {
  return ExprValue::makeString(E->getBytes());
}

ExprValue ExprLowering::VisitFloatingLiteral(const FloatingLiteral *E) {
  // The IR has no floating-point values, so each is an uninterpreted constant.
  const auto Bits = llvm::bit_cast<uint64_t>(E->getValueAsApproximateDouble());
  return Builder.emitApply(ir::combineHashes(ir::hashName("real"), Bits), {});
}

//===----------------------------------------------------------------------===//
// Operators
//===----------------------------------------------------------------------===//

/// Returns true if \p Cast converts `char *` to `const char *`.
static bool isMutableBufferConversion(const CastExpr &Cast) {
  const QualType Pointee = Cast.getSubExpr()->getType()->getPointeeType();
  return Cast.isPRValue() && !Pointee.isNull() && Pointee->isCharType() &&
         !Pointee.isConstQualified() &&
         Cast.getType()->getPointeeType().isConstQualified();
}

ExprValue ExprLowering::VisitCastExpr(const CastExpr *E) {
  ExprValue Operand = Env.getValue(*E->getSubExpr());
  switch (E->getCastKind()) {
  case CK_ToVoid:
    if (E->getSubExpr()->getType()->isRecordType() && Operand.getPath())
      Builder.emit(ir::AbandonInst{.Resource = Operand.getPath(),
                                   .Kind = ir::ResourceKind::RowStream});
    return {};
  case CK_ArrayToPointerDecay:
    if (Operand.isStored())
      return ExprValue::makeAddress(Operand.getPath() /
                                    ir::PathElement::Element);
    return Operand;
  case CK_NoOp:
    // The string in a mutable buffer changes while its address stays the same.
    if (isMutableBufferConversion(*E) && !Operand.isUnknown())
      return Builder.emitApply(
          ir::hashName("buffer"),
          {Builder.materialize(Operand), Builder.dereference(Operand)});
    return Operand;
  case CK_LValueToRValue:
    return E->getSubExpr()->getType().isVolatileQualified() &&
                   E->getType()->isArithmeticType()
               ? ExprValue()
               : Operand;
  case CK_IntegralCast:
    return emitIntegralCast(Builder, *E, Operand);
  case CK_Dynamic:
    return lowerDynamicCast(*E);
  case CK_PointerToBoolean:
  case CK_IntegralToBoolean:
  case CK_MemberPointerToBoolean:
    return Builder.emitEquality(Operand, ExprValue::makeInteger(0),
                                /*IsNegated=*/true);
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
    return Builder.emitApply(ir::hashName(E->getCastKindName()),
                             {Builder.materialize(Operand)});
  default:
    return Operand;
  }
}

ExprValue ExprLowering::lowerDynamicCast(const CastExpr &E) {
  if (!E.getType()->isPointerType())
    return Env.getValue(*E.getSubExpr());
  // Equal casts of one pointer succeed or fail together.
  const ir::AccessPath Source = Env.materialize(*E.getSubExpr());
  const ir::AccessPath Result = Builder.createTemporary();
  const ExprValue Succeeds = Builder.emitApply(
      ir::hashName(getExceptionTypeNames(E.getType()).front()), {Source});
  Builder.emitIf(
      Succeeds.getPath(),
      [&] { Builder.emit(ir::CopyInst{.Dest = Result, .Source = Source}); },
      [&] { Builder.emit(ir::SetInst{.Dest = Result}); });
  return ExprValue::makeStored(Result);
}

ExprValue ExprLowering::VisitUnaryOperator(const UnaryOperator *E) {
  if (E->isIncrementDecrementOp())
    return lowerIncrementOrDecrement(*E);
  const ExprValue Operand = Env.getValue(*E->getSubExpr());
  // A function and a pointer to it are the same callable.
  const bool IsFunction = E->getSubExpr()->getType()->isFunctionType() ||
                          E->getType()->isFunctionType();
  switch (E->getOpcode()) {
  case UO_AddrOf:
    return IsFunction ? Operand
                      : ExprValue::makeAddress(Builder.materialize(Operand));
  case UO_Deref:
    return IsFunction ? Operand
                      : ExprValue::makeStored(Builder.dereference(Operand));
  case UO_LNot:
    return Builder.emitEquality(Operand, ExprValue::makeInteger(0),
                                /*IsNegated=*/false);
  case UO_Minus:
    return Operand.isInteger() && Operand.getInteger() != INT64_MIN &&
                   E->getType()->isSignedIntegerType()
               ? ExprValue::makeInteger(-Operand.getInteger())
               : ExprValue();
  default:
    return {};
  }
}

ExprValue ExprLowering::lowerIncrementOrDecrement(const UnaryOperator &E) {
  const Expr &Operand = *E.getSubExpr();
  ir::AccessPath OldValue;
  if (E.isPostfix() && !Operand.getType()->isPointerType() &&
      isa_and_nonnull<Expr>(Parents.getParent(&E))) {
    OldValue = Builder.createTemporary();
    Builder.emit(
        ir::CopyInst{.Dest = OldValue, .Source = Env.materialize(Operand)});
  }
  const ExprValue NewValue =
      lowerUpdate(E, Operand,
                  E.isIncrementOp() ? ir::BinaryOperator::Add
                                    : ir::BinaryOperator::Subtract,
                  ExprValue::makeInteger(1));
  return OldValue ? ExprValue::makeStored(OldValue) : NewValue;
}

ExprValue ExprLowering::lowerUpdate(const Expr &E, const Expr &Target,
                                    ir::BinaryOperator Operator,
                                    const ExprValue &Operand) {
  using enum ir::BinaryOperator;
  const ir::AccessPath Dest = Env.materialize(Target);
  if (Target.getType()->isPointerType()) {
    // The pointer now points to another element of the same array.
    Builder.emit(ir::InvalidateInst{.Dest = Dest / ir::PathElement::Deref});
    return ExprValue::makeStored(Dest);
  }
  if (Operator == Add || Operator == Subtract || Operator == Multiply) {
    const ValueDecl *Variable = getReferencedDecl(Target);
    Builder.emit(ir::AppendInst{.Dest = Dest,

                                .IsUnitStep = Operator != Multiply &&
                                              Operand.isInteger() &&
                                              Operand.getInteger() == 1},
                 Variable ? Variable->getNameAsString() : "");
  }
  Builder.emit(ir::ComputeInst{.Dest = Dest,
                               .LHS = Dest,
                               .RHS = Builder.materialize(Operand),
                               .Operator = Operator});
  // A counter that is at least as wide as an int is assumed not to overflow.
  if (Operator != Add || !isa<UnaryOperator>(E) ||
      Module.getASTContext().isPromotableIntegerType(Target.getType()))
    emitWraparound(Builder, Dest, Target.getType(), Operator);
  invalidateBitField(Builder, Env, Target, /*Source=*/nullptr);
  return ExprValue::makeStored(Dest);
}

ExprValue
ExprLowering::VisitCompoundAssignOperator(const CompoundAssignOperator *E) {
  return lowerUpdate(*E, *E->getLHS(),
                     convertOperator(BinaryOperator::getOpForCompoundAssignment(
                         E->getOpcode())),
                     Env.getValue(*E->getRHS()));
}

ExprValue ExprLowering::VisitBinAssign(const BinaryOperator *E) {
  const Expr &LHS = *E->getLHS();
  // `x = x + y` is the same update as `x += y`.
  if (const auto *Sum =
          dyn_cast<BinaryOperator>(&ignoreImplicitNodes(*E->getRHS()));
      Sum && Sum->isAdditiveOp()) {
    const ir::AccessPath Path = Env.getValue(LHS).getPath();
    if (Path && Env.getValue(*Sum->getLHS()).getPath() == Path)
      return lowerUpdate(*E, LHS, convertOperator(Sum->getOpcode()),
                         Env.getValue(*Sum->getRHS()));
  }
  const ir::AccessPath Dest = Env.materialize(LHS);
  Builder.emitAssignment(Dest, Env.getTypedValue(*E->getRHS()));
  invalidateBitField(Builder, Env, LHS, E->getRHS());
  return ExprValue::makeStored(Dest);
}

ExprValue ExprLowering::emitComparison(const ExprValue &Value,
                                       const ExprValue &Constant,
                                       const Expr &ConstantExpr,
                                       bool IsNegated) {
  const auto *StatusCode =
      dyn_cast_or_null<EnumConstantDecl>(getReferencedDecl(ConstantExpr));
  return Builder.emitEquality(
      Value, Constant, IsNegated,
      /*TestsAborted=*/Rules.isInNameList(NameList::AbortedCodes, StatusCode));
}

/// Returns true if \p E is a pointer that may designate any element of an
/// array.
static bool mayPointIntoArray(const Expr &E, ASTContext &AST) {
  const Expr &Inner = ignoreImplicitNodes(E);
  if (const auto *Address = dyn_cast<UnaryOperator>(&Inner);
      Address && Address->getOpcode() == UO_AddrOf)
    return !getReferencedDecl(*Address->getSubExpr());
  return E.getType()->isObjectPointerType() && !isa<CXXThisExpr>(Inner) &&
         !Inner.isNullPointerConstant(AST, Expr::NPC_ValueDependentIsNotNull);
}

ExprValue ExprLowering::lowerEquality(const BinaryOperator &E) {
  // All elements of an array are one location, so pointers that have one value
  // in the IR may differ. An integer that is cast to a pointer is only a tag.
  if (mayPointIntoArray(*E.getLHS(), Module.getASTContext()) &&
      mayPointIntoArray(*E.getRHS(), Module.getASTContext()) &&
      !Env.getValue(*E.getLHS()).isInteger() &&
      !Env.getValue(*E.getRHS()).isInteger())
    return {};
  // `x != x` is the test for a NaN.
  if (E.getLHS()->getType()->isFloatingType() &&
      Expr::isSameComparisonOperand(E.getLHS(), E.getRHS()))
    return {};
  const bool IsNegated = E.getOpcode() == BO_NE;
  const Expr *LHS = E.getLHS();
  const Expr *RHS = E.getRHS();
  // The IR has the constant on the right.
  if (Env.getValue(*LHS).isInteger())
    std::swap(LHS, RHS);
  // `b == true` is lowered as `b != false`, since any nonzero value is true.
  if (ignoreImplicitNodes(*LHS).getType()->isBooleanType() &&
      ignoreImplicitNodes(*RHS).getType()->isBooleanType() &&
      Env.getValue(*RHS).getInteger() == 1)
    return Builder.emitEquality(Env.getValue(*LHS), ExprValue::makeInteger(0),
                                !IsNegated);
  return emitComparison(Env.getValue(*LHS), Env.getValue(*RHS), *RHS,
                        IsNegated);
}

bool ExprLowering::isCountdown(const Expr &E) {
  if (!Countdowns) {
    const Stmt *Root = &E;
    while (const Stmt *Parent = Parents.getParent(Root))
      Root = Parent;
    Countdowns = findCountdowns(*Root);
  }
  return Countdowns->contains(getReferencedDecl(E));
}

bool ExprLowering::hasLikelyUnsignedOperands(const BinaryOperator &Comparison,
                                             const ExprValue &LHS,
                                             const ExprValue &RHS) {
  // In `Count < Limit`, a negative limit would end a loop without ever equaling
  // its counter. Code that tests `Count == Limit` afterward assumes otherwise.
  if (!LHS.isInteger() && !RHS.isInteger() &&
      getConditionContext(Comparison, Parents) == ConditionContext::Poll)
    return true;
  // Likewise, a number of remaining attempts is expected to stop at 0.
  const auto IsNonNegative = [&](const ExprValue &Value, const Expr &Operand) {
    return Value.isInteger() || isNonNegative(Operand, Rules.getRules()) ||
           isCountdown(Operand);
  };
  return IsNonNegative(LHS, *Comparison.getLHS()) &&
         IsNonNegative(RHS, *Comparison.getRHS());
}

/// Lowers a comparison such as `size() > 0` or `1 > size()` like `empty()`.
static std::optional<ExprValue> lowerEmptinessTest(IRBuilder &Builder,
                                                   BinaryOperatorKind Opcode,
                                                   const ExprValue &LHS,
                                                   const ExprValue &RHS) {
  if (!BinaryOperator::isRelationalOp(Opcode))
    return std::nullopt;
  if (LHS.isInteger() && !RHS.isInteger())
    return lowerEmptinessTest(Builder,
                              BinaryOperator::reverseComparisonOp(Opcode),
                              /*LHS=*/RHS, /*RHS=*/LHS);
  const int64_t Limit = Opcode == BO_GT || Opcode == BO_LE ? 0 : 1;
  if (!RHS.isInteger() || RHS.getInteger() != Limit ||
      !Builder.findSizedContainer(LHS))
    return std::nullopt;
  return Builder.emitEquality(LHS, ExprValue::makeInteger(0),
                              /*IsNegated=*/Opcode == BO_GT || Opcode == BO_GE);
}

ExprValue ExprLowering::VisitBinaryOperator(const BinaryOperator *E) {
  // The operands of a logical operator have stored its value.
  if (E->isLogicalOp())
    return Env.getValue(*E);
  if (E->isEqualityOp())
    return lowerEquality(*E);
  if (E->isCommaOp())
    return Env.getValue(*E->getRHS());
  if (E->isPtrMemOp()) {
    invalidateMemberPointees(Builder, Env, *E, Parents);
    return {};
  }

  const ExprValue LHS = Env.getValue(*E->getLHS());
  const ExprValue RHS = Env.getValue(*E->getRHS());
  const bool HasPointerLHS = E->getLHS()->getType()->isPointerType();
  // The elements of an array are one location, as they are for a subscript.
  if (const ExprValue &Base = HasPointerLHS ? LHS : RHS;
      E->getType()->isPointerType())
    return Base.isAddress() ? Base
                            : ExprValue::makeAddress(Builder.dereference(Base) /
                                                     ir::PathElement::Element);
  if (HasPointerLHS || LHS.isUnknown() || RHS.isUnknown())
    return {};

  if (const std::optional<ExprValue> Test =
          lowerEmptinessTest(Builder, E->getOpcode(), LHS, RHS))
    return *Test;

  const bool IsUnsigned =
      E->isRelationalOp() && E->getLHS()->getType()->isUnsignedIntegerType();
  const bool IsLikelyUnsigned = E->isRelationalOp() && !IsUnsigned &&
                                hasLikelyUnsignedOperands(*E, LHS, RHS);
  const ir::BinaryOperator Operator = convertOperator(E->getOpcode());
  const ir::AccessPath Result = Builder.createTemporary();
  Builder.emit(ir::ComputeInst{.Dest = Result,
                               .LHS = Builder.materialize(LHS),
                               .RHS = Builder.materialize(RHS),
                               .Operator = Operator,
                               .IsUnsigned = IsUnsigned,
                               .IsLikelyUnsigned = IsLikelyUnsigned});
  emitWraparound(Builder, Result, E->getType(), Operator);
  return ExprValue::makeStored(Result);
}

ExprValue ExprLowering::VisitAbstractConditionalOperator(
    const AbstractConditionalOperator *E) {
  // The operands have stored the value.
  return Env.getValue(*E);
}

void ExprLowering::emitLookup(const ir::AccessPath &Array,
                              const ExprValue &Index) {
  Builder.emit(ir::ApplyInst{.Dest = Builder.createTemporary(),
                             .Arguments = {Array, Builder.materialize(Index)},
                             .Function = ir::FunctionId(ir::hashName("[]")),
                             .IsDeterministic = false});
}

ExprValue ExprLowering::VisitArraySubscriptExpr(const ArraySubscriptExpr *E) {
  const ExprValue Base = Env.getValue(*E->getBase());
  const ExprValue Index = Env.getValue(*E->getIdx());
  ir::AccessPath Array = Builder.dereference(Base);
  // Each command-line argument, such as `argv[1]`, is a separate location.
  if (Index.isInteger() && Base.isStored() && E->getType()->isPointerType() &&
      E->getType()->getPointeeType()->isCharType())
    return ExprValue::makeStored(
        Array / ir::PathElement::getArrayElement(Index.getInteger()));
  if (Base.isAddress()) {
    if (!Array.endsWith(ir::PathElement::Element))
      return ExprValue::makeStored(Array);
    Array.Elements.pop_back();
  }
  emitLookup(Array, Index);
  return ExprValue::makeStored(Array / ir::PathElement::Element);
}

//===----------------------------------------------------------------------===//
// Calls and objects
//===----------------------------------------------------------------------===//

ExprValue ExprLowering::VisitCallExpr(const CallExpr *E) {
  if (const std::optional<int64_t> Seconds = evaluateSeconds(*E, Rules))
    return ExprValue::makeInteger(*Seconds);
  return Calls.lowerCallExpr(*E);
}

ExprValue ExprLowering::VisitCXXConstructExpr(const CXXConstructExpr *E) {
  if (const std::optional<int64_t> Seconds = evaluateSeconds(*E, Rules))
    return ExprValue::makeInteger(*Seconds);
  return Objects.lowerConstructExpr(*E);
}

ExprValue ExprLowering::VisitAtomicExpr(const AtomicExpr *E) {
  for (const Expr *Operand : ArrayRef(E->getSubExprs(), E->getNumSubExprs()))
    if (Operand->getType()->isPointerType())
      invalidateNumbers(Builder, Env,
                        Builder.dereference(Env.getValue(*Operand)),
                        Operand->getType()->getPointeeType());
  return {};
}

ExprValue ExprLowering::VisitLambdaExpr(const LambdaExpr *E) {
  const CXXRecordDecl &Class = *E->getLambdaClass();
  const ir::AccessPath Closure = Builder.createTemporary();
  for (const auto [Field, Init] : llvm::zip(Class.fields(), E->capture_inits()))
    if (Init)
      Objects.emitInitialization(Closure / Module.getMemberElement(*Field),
                                 Field->getType(), *Init,
                                 AssignmentKind::Capture);
  // Third-party code may call every instantiation of a generic lambda.
  for (const CXXMethodDecl *Operator : getCallOperators(Class))
    Module.enqueueDefinition(*Operator);
  if (const CXXMethodDecl *Operator = findCallOperator(Class))
    return Builder.emitCallable(Closure, *Operator);
  // The effect of a generic lambda without an instantiation is unknown.
  Builder.emitEscape(Closure);
  return ExprValue::makeStored(Closure);
}

ExprValue ExprLowering::VisitInitListExpr(const InitListExpr *E) {
  return Objects.lowerInitList(*E, const_cast<InitListExpr *>(E)->inits());
}

ExprValue
ExprLowering::VisitCXXParenListInitExpr(const CXXParenListInitExpr *E) {
  return Objects.lowerInitList(
      *E, const_cast<CXXParenListInitExpr *>(E)->getInitExprs());
}

ExprValue ExprLowering::VisitCXXStdInitializerListExpr(
    const CXXStdInitializerListExpr *E) {
  return Env.getValue(*E->getSubExpr());
}

ExprValue
ExprLowering::VisitMaterializeTemporaryExpr(const MaterializeTemporaryExpr *E) {
  const Expr &Init = *E->getSubExpr();
  ir::AccessPath Temporary;
  if (Init.getType()->isRecordType() || Init.getType()->isArrayType()) {
    Temporary = Env.materialize(Init);
  } else {
    // A scalar may share its location with a variable, so it needs a copy.
    Temporary = Builder.createTemporary();
    Builder.emitAssignment(Temporary, Env.getTypedValue(Init));
  }
  Objects.trackTemporary(*E, Temporary);
  return ExprValue::makeStored(std::move(Temporary));
}

ExprValue
ExprLowering::VisitCXXBindTemporaryExpr(const CXXBindTemporaryExpr *E) {
  // A fatal log statement aborts in the destructor of its message object.
  const CXXDestructorDecl *Destructor = E->getTemporary()->getDestructor();
  if (Destructor && Destructor->isNoReturn())
    Builder.emit(ir::AbortInst{});
  return Env.getValue(*E->getSubExpr());
}

ExprValue ExprLowering::VisitCXXNewExpr(const CXXNewExpr *E) {
  return Objects.lowerNewExpr(*E);
}

ExprValue ExprLowering::VisitCXXDeleteExpr(const CXXDeleteExpr *E) {
  Builder.emit(ir::DestroyInst{
      .Object = Builder.dereference(Env.getValue(*E->getArgument()))});
  return {};
}

//===----------------------------------------------------------------------===//
// Other expressions
//===----------------------------------------------------------------------===//

ExprValue ExprLowering::VisitCXXThrowExpr(const CXXThrowExpr *E) {
  ir::ThrowInst Throw;
  if (const Expr *Exception = E->getSubExpr()) {
    Builder.emitEscape(Env.materialize(*Exception));
    Throw.Types = getExceptionTypeNames(Exception->getType());
  }
  Builder.emit(std::move(Throw));
  return {};
}

ExprValue ExprLowering::VisitCoawaitExpr(const CoawaitExpr *E) {
  return Coroutines.lowerAwait(*E);
}

ExprValue ExprLowering::VisitCoyieldExpr(const CoyieldExpr *E) {
  Coroutines.lowerYield(*E);
  return {};
}

ExprValue ExprLowering::VisitStmtExpr(const StmtExpr *E) {
  const auto *Result = dyn_cast_or_null<Expr>(E->getSubStmt()->body_back());
  return Result ? Env.getValue(*Result) : ExprValue();
}

ExprValue ExprLowering::VisitExpr(const Expr *E) {
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr,
          CXXScalarValueInitExpr>(E))
    return ExprValue::makeInteger(0);
  if (const std::optional<int64_t> Constant =
          evaluateIntegerConstant(*E, Module.getASTContext()))
    return ExprValue::makeInteger(*Constant);

  // An expression that is not modeled may store its operands anywhere.
  for (const Stmt *Child : E->children())
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
      if (ir::AccessPath Path = Env.getValue(*Operand).getPath())
        Builder.emitEscape(std::move(Path));
  return {};
}

} // namespace spanner_tidy
