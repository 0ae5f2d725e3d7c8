//===--- RuleExpander.cpp - Expansion of rules at calls -------------------===//

#include "checks/frontend/RuleExpander.h"
#include "checks/frontend/ConnectionCache.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/ObjectLowering.h"
#include "checks/frontend/ProtobufAccessors.h"
#include "checks/frontend/Quantities.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"
#include <algorithm>

using namespace clang;

namespace spanner_tidy {

using ir::PathElement;

/// Returns the first template argument of the callee if it is of \p Kind.
static const TemplateArgument *
getFirstTemplateArgument(const LoweredCall &Call,
                         TemplateArgument::ArgKind Kind) {
  const TemplateArgumentList *Arguments =
      Call.getFunction() ? Call.getFunction()->getTemplateSpecializationArgs()
                         : nullptr;
  return Arguments && Arguments->size() != 0 &&
                 Arguments->get(0).getKind() == Kind
             ? &Arguments->get(0)
             : nullptr;
}

/// Returns true if the result of \p E is implicitly converted to a const type.
static bool isConvertedToConst(const Expr &E, const ParentMap &Parents) {
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Parents.getParent(&E));
  return Cast && Cast->getType().isConstQualified();
}

//===----------------------------------------------------------------------===//
// Operands
//===----------------------------------------------------------------------===//

/// Returns the index of the element of \p Tuple that a call of `std::get<N>` or
/// `std::get<Type>` selects.
static std::optional<size_t> getSelectedIndex(const LoweredCall &Call,
                                              QualType Tuple) {
  if (const TemplateArgument *Index =
          getFirstTemplateArgument(Call, TemplateArgument::Integral))
    return Index->getAsIntegral().getLimitedValue();
  if (const TemplateArgument *Selected =
          getFirstTemplateArgument(Call, TemplateArgument::Type))
    for (const auto [Index, Type] :
         llvm::enumerate(getTemplateArgumentTypes(getClassDefinition(Tuple))))
      if (Type.getCanonicalType() == Selected->getAsType().getCanonicalType())
        return Index;
  return std::nullopt;
}

/// The type of the result is only as precise as the macros require.
TypedValue RuleExpander::resolveStep(const TypedValue &Base,
                                     PathElement Element,
                                     const LoweredCall &Call) {
  if (Element == RuleOperand::getErrorStep())
    return selectError(Base);
  if (Element == PathElement::Selected) {
    if (const std::optional<size_t> Index = getSelectedIndex(Call, Base.Type))
      return selectElement(Base, *Index);
    Element = PathElement::Element;
  }
  TypedValue Part = Base;
  Part.Value =
      ExprValue::makeStored(Element == PathElement::Deref
                                ? Builder.dereference(Base.Value)
                                : Builder.materialize(Base.Value) / Element);
  Part.Type = getTemplateArgumentType(
      Base.Type, Element == PathElement::getField("second") ? 1 : 0);
  return Part;
}

RuleExpander::OperandList RuleExpander::resolveBase(const RuleOperand &Operand,
                                                    Expansion &State) {
  LoweredCall &Call = State.Call;
  const int ArgumentCount = static_cast<int>(Call.Arguments.size());
  switch (Operand.Kind) {
    using enum RuleOperand::Base;
  case Absent:
    return {};
  case Result:
    if (!Call.Result)
      Call.Result = Builder.createTemporary();
    return {
        {.Value = ExprValue::makeStored(Call.Result), .Type = Call.ResultType}};
  case This:
    if (!Call.Object)
      return {};
    return {{.Value = ExprValue::makeStored(Call.Object),
             .Type = Call.ObjectType,
             .IsExpiring = Call.IsObjectExpiring}};
  case Argument:
    if (const int Index =
            Operand.Number + (Operand.Number < 0 ? ArgumentCount : 0);
        Index >= 0 && Index < ArgumentCount)
      return {Call.Arguments[Index]};
    return {};
  case Arguments:
    return OperandList(llvm::drop_begin(
        Call.Arguments, std::clamp(Operand.Number, 0, ArgumentCount)));
  case ArgumentOfType:
    for (const TypedValue &Candidate : Call.Arguments)
      if (Rules.matchesType(*Operand.Type, Candidate.Type))
        return {Candidate};
    return {};
  case FirstCallable:
    for (TypedValue &Candidate : Call.Arguments)
      if (Emitter.bindCallable(Candidate))
        return {Candidate};
    return {};
  case Temporary:
    if (!State.Temporary)
      State.Temporary = Builder.createTemporary();
    return {{.Value = ExprValue::makeStored(State.Temporary)}};
  case Constant:
    return {{.Value = ExprValue::makeInteger(Operand.Number),
             .Type = Rules.getASTContext().IntTy}};
  }
  std::unreachable();
}

void RuleExpander::resolveOperand(const RuleOperand &Operand, Expansion &State,
                                  OperandList &Values) {
  const QualType FallbackType = Rules.getASTContext().IntTy;
  OperandList Bases = resolveBase(Operand, State);
  // A missing operand keeps its position, unless it is a list.
  if (Bases.empty() && Operand.Kind != RuleOperand::Base::Arguments)
    Values.push_back(
        {.Value = ExprValue::makeStored({}), .Type = FallbackType});
  for (TypedValue &Base : Bases) {
    for (const auto [Index, Element] : llvm::enumerate(Operand.Path)) {
      const QualType OuterType = Base.Type;
      Base = resolveStep(Base, Element, State.Call);
      // In `$element.second`, the type is a template argument of the map.
      if (Element == PathElement::Element && Index + 1 != Operand.Path.size())
        Base.Type = OuterType;
    }
    if (Base.Type.isNull())
      Base.Type = FallbackType;
    Values.push_back(std::move(Base));
  }
}

//===----------------------------------------------------------------------===//
// Rules and effects
//===----------------------------------------------------------------------===//

ExprValue RuleExpander::expandRule(const FunctionRule &Rule,
                                   LoweredCall &Call) {
  // The rule of a constructor may emplace an object of the same class.
  const std::pair Key(&Rule, Call.Class);
  if (llvm::is_contained(ActiveRules, Key))
    return Emitter.emitCall(Call, {});
  const llvm::SaveAndRestore RestoreActiveRules(ActiveRules);
  ActiveRules.push_back(Key);

  Expansion State{.Call = Call};
  if (std::optional<ExprValue> Element = expandConstantLookup(Rule, State))
    return *Element;
  const CallSignature Signature = Call.getSignature();
  for (TypedValue &Argument : Call.Arguments)
    Emitter.bindCallable(Argument, Signature.ArgumentTypes);
  expandEffects(Rule.Effects, State);
  return State.Result ? *State.Result : Call.getResultValue();
}

/// Returns true if \p Rule makes the call an alias of an existing element of a
/// container.
static bool isElementAccess(const FunctionRule &Rule) {
  if (Rule.Effects.empty() || Rule.Effects.front().emits(ir::Opcode::Append) ||
      Rule.Effects.back().Kind != EffectKind::Alias)
    return false;
  const RuleOperand *Target = Rule.Effects.back().getTarget();
  return Target && llvm::is_contained(Target->Path, PathElement::Element);
}

std::optional<ExprValue>
RuleExpander::expandConstantLookup(const FunctionRule &Rule, Expansion &State) {
  const LoweredCall &Call = State.Call;
  const Expr *E = Call.SourceExpr;
  if (!E || !Call.Object || !isElementAccess(Rule) ||
      !Rules.isInNameList(NameList::Descriptors, E->getType()))
    return std::nullopt;
  // A non-const use of the element may modify the container.
  const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(Parents.getParent(E));
  if (!(Cast ? Cast : E)->getType().isConstQualified()) {
    Builder.emit(ir::InvalidateInst{.Dest = Call.Object,
                                    .Kind = ir::InvalidationKind::NonZero});
    return std::nullopt;
  }
  const auto Keys = decomposeCall(*E)->Arguments;
  if (Keys.size() != 1 ||
      !(evaluateIntegerConstant(*Keys.front(), Rules.getASTContext()) ||
        findStringLiteral(*Keys.front())))
    return std::nullopt;
  expandEffect(Rule.Effects.back(), State);
  if (!State.Result)
    return std::nullopt;
  const ir::AccessPath Result = Builder.createTemporary();
  Builder.emit(
      ir::SelectInst{.Dest = Result,
                     .Element = Builder.materialize(*State.Result),
                     .Container = Call.Object,
                     .Key = Builder.materialize(Call.Arguments.front().Value)});
  return ExprValue::makeStored(Result);
}

void RuleExpander::expandEffects(ArrayRef<Effect> Effects, Expansion &State) {
  for (const Effect &RuleEffect : Effects)
    expandEffect(RuleEffect, State);
}

void RuleExpander::expandEffect(const Effect &RuleEffect, Expansion &State) {
  using enum EffectKind;
  if (const Expr *Call = State.Call.SourceExpr;
      RuleEffect.RequiresCacheMiss &&
      !(Call && alwaysMissesConnectionCache(*Call, Definition, Rules)))
    return;
  OperandList Operands;
  for (const RuleOperand &Operand : RuleEffect.Operands)
    resolveOperand(Operand, State, Operands);
  if (RuleEffect.Kind == Instruction)
    return emitInstruction(RuleEffect, std::move(Operands), State);
  if (RuleEffect.Kind == NoEscapeCall) {
    State.Result =
        Emitter.emitCall(State.Call, RuleEffect.Prototype.get<ir::CallInst>());
    return;
  }
  if (RuleEffect.Kind == FieldAccess) {
    State.Result = lowerProtobufAccessor(State.Call, Builder);
    if (!State.Result)
      State.Result = Emitter.emitCall(State.Call, {.IsNoEscape = true});
    return;
  }

  // The other effects have a target, followed by arguments.
  if (Operands.empty())
    return;
  const TypedValue &Target = Operands.front();
  OperandList Arguments(llvm::drop_begin(Operands));
  llvm::erase_if(Arguments, [](const TypedValue &Argument) {
    return Argument.IsDefaultArgument;
  });
  expandMacro(RuleEffect, Target, Arguments, State);
}

void RuleExpander::expandMacro(const Effect &RuleEffect,
                               const TypedValue &Target,
                               ArrayRef<TypedValue> Arguments,
                               Expansion &State) {
  switch (RuleEffect.Kind) {
    using enum EffectKind;
  case Alias:
    State.Result = getAliasResult(State.Call, Target);
    return;
  case Visit:
    return emitVisit(Target);
  case Wrap:
    return emitWrap(Target, Arguments);
  case Fail:
    return emitFail(Target, Arguments);
  case Pack:
    return emitPack(Target, Arguments);
  case Emplace:
    return Objects.emitEmplacement(Builder.materialize(Target.Value),
                                   Target.Type, Arguments);
  case If:
    return expandIf(RuleEffect, Target, State);
  case Each:
    return expandEach(RuleEffect, Target, State);
  case Unpack:
    if (!Arguments.empty())
      emitUnpack(Target, Arguments.front());
    return;
  case Assign:
    if (!Arguments.empty())
      Builder.emitAssignment(Builder.materialize(Target.Value),
                             Arguments.front());
    return;
  case Hold:
    if (!Arguments.empty() && Arguments.front().IsExpiring)
      Builder.emitAssignment(Builder.materialize(Target.Value),
                             Arguments.front(), AssignmentKind::Initialization);
    return;
  case Instruction:
  case NoEscapeCall:
  case FieldAccess:
    break;
  }
  llvm_unreachable("the effect has no target");
}

ExprValue RuleExpander::getAliasResult(const LoweredCall &Call,
                                       const TypedValue &Target) {
  // An object that is returned by value may be moved from, so it must not share
  // its location with an operand that lives on.
  if (Call.ResultType.isNull() || !Call.ResultType->isRecordType() ||
      !Target.Value.getPath() || Target.IsExpiring)
    return Target.Value;
  const ir::AccessPath Copy = Builder.createTemporary();
  Builder.emitAssignment(Copy, Target);
  return ExprValue::makeStored(Copy);
}

void RuleExpander::expandIf(const Effect &If, const TypedValue &Condition,
                            Expansion &State) {
  const ir::AccessPath Path = Builder.materialize(Condition.Value);
  const bool TestsStatus =
      (Path.endsWith(PathElement::ErrorCode) &&
       Rules.carriesStatus(State.Call.ObjectType)) ||
      (!If.Body.empty() && If.Body.front().emits(ir::Opcode::Abort));
  Builder.emitIf(
      Path, [&] { expandEffects(If.Body, State); },
      [&] { expandEffects(If.ElseBody, State); },
      TestsStatus ? ir::ConditionKind::Failure : ir::ConditionKind::Other);
}

void RuleExpander::expandEach(const Effect &Each, const TypedValue &Cursor,
                              Expansion &State) {
  const ir::AccessPath Path = Builder.materialize(Cursor.Value);
  const auto EmitCondition = [&] {
    ir::AccessPath HasRow = Builder.createTemporary();
    Builder.emit(ir::AdvanceInst{.Dest = HasRow,
                                 .Resource = Path,
                                 .Kind = ir::ResourceKind::Cursor,
                                 .IsOnlyIfTracked = true});
    return HasRow;
  };
  Builder.emitLoop(EmitCondition, [&] {
    expandEffects(Each.Body, State);
    Builder.emit(ir::InvalidateInst{.Dest = Path / PathElement::Deref});
  });
}

//===----------------------------------------------------------------------===//
// Effects that are one instruction
//===----------------------------------------------------------------------===//

/// Returns true if the reference wrapper \p Type refers to a non-const object.
static bool isMutableReference(QualType Type) {
  const QualType Referent = getTemplateArgumentType(Type, 0);
  return !Referent.isNull() && !Referent.isConstQualified();
}

/// Returns the type of the object that \p Type points to if it is a pointer.
static QualType ignorePointer(QualType Type) {
  return Type->isPointerType() ? Type->getPointeeType() : Type;
}

void RuleExpander::emitInstruction(const Effect &RuleEffect,
                                   OperandList Operands, Expansion &State) {
  if (RuleEffect.emits(ir::Opcode::Own) && Operands.size() == 1)
    return emitOwnWithDefaultDeleter(Operands.front());
  OperandList Constants;
  if (RuleEffect.Constant)
    resolveOperand(*RuleEffect.Constant, State, Constants);
  if (isNoOp(RuleEffect, Operands, State.Call))
    return;

  adaptCallbackArguments(RuleEffect, Operands);
  const SmallVector<ResolvedOperand, 4> Resolved =
      materializeOperands(RuleEffect, Operands);
  ir::Instruction Inst = RuleEffect.instantiate(Resolved);
  if (!Constants.empty())
    Inst.get<ir::SetInst>().Integer = Constants.front().Value.getInteger();
  std::string DisplayName = specializeInstruction(Inst, RuleEffect, State.Call);
  Builder.emit(std::move(Inst), std::move(DisplayName));
  // A thread may write to what it receives by reference, at any time.
  if (RuleEffect.emits(ir::Opcode::Spawn))
    for (const auto [Operand, Value] : llvm::zip(Operands, Resolved))
      if (Value.IsReferenceWrapper && isMutableReference(Operand.Type))
        Builder.emit(ir::InvalidateInst{.Dest = Value.Path});
}

bool RuleExpander::isNoOp(const Effect &RuleEffect,
                          ArrayRef<TypedValue> Operands,
                          const LoweredCall &Call) {
  if (!Call.SourceExpr)
    return false;
  // A move from a const or trivially copyable object is a copy.
  if (RuleEffect.ConsumesTarget && !Operands.empty()) {
    // The template argument of an iterator may be a pointer to its element.
    const QualType Type = RuleEffect.getTarget()->Path.empty()
                              ? Operands.front().Type
                              : ignorePointer(Operands.front().Type);
    if (Type.isConstQualified() ||
        Type.isTriviallyCopyableType(Rules.getASTContext()) ||
        isConvertedToConst(*Call.SourceExpr, Parents))
      return true;
  }
  // A wait with a timeout of zero does not block.
  return RuleEffect.emits(ir::Opcode::Wait) &&
         llvm::any_of(decomposeCall(*Call.SourceExpr)->Arguments,
                      [&](const Expr *Argument) {
                        return evaluateSeconds(ignoreImplicitNodes(*Argument),
                                               Rules) == 0;
                      });
}

SmallVector<ResolvedOperand, 4>
RuleExpander::materializeOperands(const Effect &RuleEffect,
                                  ArrayRef<TypedValue> Operands) {
  const bool UnwrapsReferences =
      RuleEffect.Prototype
          .is<ir::InvokeInst, ir::CaptureInst, ir::SpawnInst, ir::RunOnceInst,
              ir::RepeatInst, ir::RunTransactionInst>();
  SmallVector<ResolvedOperand, 4> Resolved;
  bool FollowsMethodPointer = false;
  for (const TypedValue &Operand : Operands) {
    // The object for a pointer to a method may be passed by pointer, as in
    // `std::thread(&Worker::Run, this)`.
    const bool IsObjectPointer =
        FollowsMethodPointer &&
        (Operand.Type->isPointerType() ||
         Rules.isInNameList(NameList::Pointers, Operand.Type));
    const bool IsReferenceWrapper =
        UnwrapsReferences &&
        Rules.isInNameList(NameList::References, Operand.Type);
    Resolved.push_back({.Path = IsObjectPointer || IsReferenceWrapper
                                    ? Builder.dereference(Operand.Value)
                                    : Builder.materialize(Operand.Value),
                        .IsPlaceholder = Rules.isInNameList(
                            NameList::Placeholders, Operand.Type),
                        .IsReferenceWrapper = IsReferenceWrapper});
    FollowsMethodPointer = Operand.Type->isMemberFunctionPointerType();
  }
  return Resolved;
}

ir::VariableId RuleExpander::findParameterOfClass(QualType Type) const {
  const auto *Function = dyn_cast<FunctionDecl>(&Definition);
  const CXXRecordDecl *Class = getClassDefinition(Type);
  if (Function && Class)
    for (const auto [Index, Parameter] :
         llvm::enumerate(getNonObjectParameters(*Function)))
      if (getClassDefinition(Parameter->getType()) == Class)
        return ir::getParameterVariable(Index);
  return ir::NoVariable;
}

/// Returns the option that \p Call sets. It is named by the template argument,
/// as in `set<MinSessionsOption>(1)`, or else by the builder method.
static OptionInfo classifyOption(const LoweredCall &Call, RuleMatcher &Rules) {
  const TemplateArgument *Argument =
      getFirstTemplateArgument(Call, TemplateArgument::Type);
  const NamedDecl *Option =
      Argument ? getTagDecl(Argument->getAsType()) : Call.Callee;
  return Rules.getRules().classifyOption(
      Option ? StringRef(Rules.getCachedName(*Option)) : StringRef());
}

/// Returns the name of the object of the call \p E, or else of its first
/// argument. Returns an empty string if that is not a variable or a field.
static std::string getTargetName(const Expr &E) {
  const CallParts Parts = *decomposeCall(E);
  // A function object without state, such as `ranges::move`, is no target.
  const bool HasObject =
      Parts.Object &&
      !(Parts.Class && Parts.Class->hasDefinition() && Parts.Class->isEmpty());
  const Expr *Target = HasObject || Parts.Arguments.empty()
                           ? Parts.Object
                           : Parts.Arguments.front();
  // An iterator such as `Rows.begin()` is named after its container.
  if (const auto *Accessor =
          Target ? dyn_cast<CXXMemberCallExpr>(&ignoreImplicitNodes(*Target))
                 : nullptr;
      Accessor && !HasObject && Accessor->isPRValue())
    Target = Accessor->getImplicitObjectArgument();
  const ValueDecl *Variable = Target ? getReferencedDecl(*Target) : nullptr;
  return Variable ? Variable->getNameAsString() : "";
}

/// Returns true if \p Call, which modifies a counter, does so by 1.
static bool isUnitStep(const LoweredCall &Call) {
  if (Call.IsConstruction || !Call.Object || !Call.ResultType->isIntegerType())
    return false;
  const FunctionDecl *Callee = Call.getFunction();
  const OverloadedOperatorKind Operator =
      Callee ? Callee->getOverloadedOperator() : OO_None;
  return Operator == OO_PlusPlus || Operator == OO_MinusMinus ||
         (!Call.Arguments.empty() && Call.Arguments.front().Value.isInteger() &&
          Call.Arguments.front().Value.getInteger() == 1);
}

/// Returns true if a parameter of \p Definition, or a member of its object, is
/// a client.
static bool hasClientInScope(const Decl &Definition, RuleMatcher &Rules) {
  const auto IsClient = [&](const ValueDecl *Variable) {
    return Rules.isInNameList(NameList::CopyableClients, Variable->getType());
  };
  const auto *Function = dyn_cast<FunctionDecl>(&Definition);
  const auto *Method = dyn_cast<CXXMethodDecl>(&Definition);
  return (Function && llvm::any_of(Function->parameters(), IsClient)) ||
         (Method && Method->isInstance() && !isa<CXXConstructorDecl>(Method) &&
          llvm::any_of(Method->getParent()->fields(), IsClient));
}

std::string RuleExpander::specializeInstruction(ir::Instruction &Inst,
                                                const Effect &RuleEffect,
                                                const LoweredCall &Call) {
  const NamedDecl &Callee = Call.Callee ? *Call.Callee : *Call.Class;
  if (auto *Acquire = Inst.getIf<ir::AcquireInst>()) {
    Acquire->SameTypeParameter = findParameterOfClass(Call.ResultType);
  } else if (auto *Fork = Inst.getIf<ir::ForkInst>()) {
    Fork->HasClient = hasClientInScope(Definition, Rules);
  } else if (auto *Apply = Inst.getIf<ir::ApplyInst>()) {
    Apply->Function = ir::FunctionId(ir::hashName(Rules.getCachedName(Callee)));
    Apply->ReadsProcessInputs |=
        Rules.isInNameList(NameList::EnvironmentReaders, &Callee) ||
        Rules.isInNameList(NameList::FlagReaders, &Callee);
  } else if (auto *Configure = Inst.getIf<ir::ConfigureInst>()) {
    OptionInfo Option = classifyOption(Call, Rules);
    Configure->Field = Option.Field;
    Configure->Option = Option.Kind;
    Builder.getModuleBuilder().recordSdkVersion(Callee);
    return std::move(Option.Name);
  } else if (auto *Append = Inst.getIf<ir::AppendInst>();
             Append && Call.SourceExpr) {
    Append->IsUnitStep = isUnitStep(Call);
    return Append->IsIrreversible ? getDisplayName(Callee)
                                  : getTargetName(*Call.SourceExpr);
  }
  if (!RuleEffect.isNamedAfterCallee())
    return "";
  if (Inst.getResourceKind() == ir::ResourceKind::Connection)
    Builder.getModuleBuilder().recordSdkVersion(Callee);
  return getDisplayName(Callee);
}

} // namespace spanner_tidy
