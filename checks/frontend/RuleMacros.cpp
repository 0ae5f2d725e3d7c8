//===--- RuleMacros.cpp - Effects that depend on types --------------------===//
//
// This file implements the members of RuleExpander for the effects whose
// instructions depend on the types at the call: those on wrappers, tuples,
// smart pointers and callables.
//
//===----------------------------------------------------------------------===//

#include "checks/frontend/DeclNames.h"
#include "checks/frontend/ObjectLowering.h"
#include "checks/frontend/RuleExpander.h"
#include "checks/frontend/TypeQueries.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace spanner_tidy {

using ir::PathElement;

//===----------------------------------------------------------------------===//
// Wrappers
//===----------------------------------------------------------------------===//

/// Returns true if two types are specializations of one class template.
static bool haveSameTemplate(QualType LHS, QualType RHS, RuleMatcher &Rules) {
  const CXXRecordDecl *LeftClass = getClassDefinition(LHS);
  const CXXRecordDecl *RightClass = getClassDefinition(RHS);
  return LeftClass && RightClass &&
         Rules.getCachedName(*LeftClass) == Rules.getCachedName(*RightClass);
}

void RuleExpander::emitWrap(const TypedValue &Wrapper,
                            ArrayRef<TypedValue> Arguments) {
  const ir::AccessPath Dest = Builder.materialize(Wrapper.Value);
  const QualType PayloadType = getTemplateArgumentType(Wrapper.Type, 0);
  const bool HoldsError = Rules.carriesStatus(Wrapper.Type);
  if (Arguments.size() == 1 && getClassDefinition(Arguments.front().Type) !=
                                   getClassDefinition(PayloadType)) {
    const TypedValue &Source = Arguments.front();
    if (haveSameTemplate(Wrapper.Type, Source.Type, Rules))
      return Builder.emitAssignment(Dest, Source);
    if (HoldsError && Rules.isInNameList(NameList::StatusTypes, Source.Type) &&
        Source.Type->isRecordType()) {
      // The status is copied first, because it may be a part of Dest.
      const ir::AccessPath Failure = Builder.createTemporary();
      Builder.emit(ir::CopyInst{.Dest = Failure / PathElement::ErrorCode,
                                .Source = Builder.materialize(Source.Value)});
      return Builder.emit(ir::MoveInst{.Dest = Dest, .Source = Failure});
    }
  }

  const TagDecl *Tag =
      Arguments.empty() ? nullptr : getTagDecl(Arguments.front().Type);
  const auto StartsWithTag = [&](NameList Tags) {
    return Tag && Rules.getRules().isInNameList(Tags, getSimpleName(*Tag));
  };
  // In `StatusOr<optional<T>>`, the tag is the argument of the inner wrapper.
  const bool IsEmpty =
      Arguments.empty() ||
      (StartsWithTag(NameList::EmptyTags) &&
       !(HoldsError && Rules.isInNameList(NameList::Wrappers, PayloadType)));
  if (IsEmpty)
    Builder.emit(ir::DestroyInst{.Object = Dest});
  else
    Objects.emitEmplacement(
        Dest / PathElement::Payload, PayloadType,
        Arguments.drop_front(StartsWithTag(NameList::InPlaceTags) ? 1 : 0));
  Builder.emit(ir::SetInst{.Dest = Dest / PathElement::ErrorCode,
                           .Integer = IsEmpty ? 1 : 0});
}

TypedValue RuleExpander::selectError(const TypedValue &Wrapper) {
  const QualType Type = getTemplateArgumentType(Wrapper.Type, 1);
  const PathElement Field = Rules.isInNameList(NameList::StatusTypes, Type)
                                ? PathElement::ErrorCode
                                : RuleOperand::getErrorStep();
  return {.Value =
              ExprValue::makeStored(Builder.materialize(Wrapper.Value) / Field),
          .Type = Type};
}

void RuleExpander::emitFail(const TypedValue &Wrapper,
                            ArrayRef<TypedValue> Arguments) {
  // The error is constructed first, because an argument may be a part of the
  // wrapper.
  const ir::AccessPath Failure = Builder.createTemporary();
  const ir::AccessPath Code = Failure / PathElement::ErrorCode;
  const TypedValue Error = selectError(
      {.Value = ExprValue::makeStored(Failure), .Type = Wrapper.Type});
  Objects.emitEmplacement(Error.Value.getPath(), Error.Type, Arguments);
  const auto SetNonZeroCode = [&] {
    Builder.emit(ir::InvalidateInst{.Dest = Code,
                                    .Kind = ir::InvalidationKind::NonZero});
  };
  // The wrapper holds no value even if its error is the status of a success.
  if (Error.Value.getPath() == Code)
    Builder.emitIf(Code, [] {}, SetNonZeroCode);
  else
    SetNonZeroCode();
  Builder.emit(ir::MoveInst{.Dest = Builder.materialize(Wrapper.Value),
                            .Source = Failure});
}

//===----------------------------------------------------------------------===//
// Tuples
//===----------------------------------------------------------------------===//

static SmallVector<QualType, 4> getElementTypes(QualType Tuple) {
  return getTemplateArgumentTypes(getClassDefinition(Tuple));
}

/// The first two elements of any tuple are named as those of a pair.
static PathElement getElementField(size_t Index) {
  if (Index < 2)
    return PathElement::getField(Index == 0 ? "first" : "second");
  return PathElement::getTupleField(Index);
}

TypedValue RuleExpander::selectElement(const TypedValue &Tuple, size_t Index) {
  const SmallVector<QualType, 4> Types = getElementTypes(Tuple.Type);
  const QualType Type = Index < Types.size() ? Types[Index] : QualType();
  const ir::AccessPath Field =
      Builder.materialize(Tuple.Value) / getElementField(Index);
  if (!Type.isNull() && Type->isReferenceType())
    return {.Value = ExprValue::makeStored(Field / PathElement::Deref),
            .Type = Type.getNonReferenceType(),
            .IsExpiring = Tuple.IsExpiring && Type->isRValueReferenceType()};
  return {.Value = ExprValue::makeStored(Field),
          .Type = Type,
          .IsExpiring = Tuple.IsExpiring};
}

void RuleExpander::emitPack(const TypedValue &Tuple,
                            ArrayRef<TypedValue> Arguments) {
  const SmallVector<QualType, 4> Types = getElementTypes(Tuple.Type);
  OperandList Elements(Arguments);
  // A single argument for several elements is another tuple.
  if (Arguments.size() == 1 && Types.size() > 1 &&
      getElementTypes(Arguments.front().Type).size() == Types.size()) {
    Elements.clear();
    for (const size_t Index : llvm::seq(Types.size()))
      Elements.push_back(selectElement(Arguments.front(), Index));
  }
  const ir::AccessPath Dest = Builder.materialize(Tuple.Value);
  for (const auto [Index, Element] : llvm::enumerate(Elements))
    if (Elements.size() == Types.size())
      Objects.emplaceMember(Dest / getElementField(Index), Types[Index],
                            Element);
    else
      Builder.emitEscape(Builder.materialize(Element.Value));
}

void RuleExpander::emitUnpack(const TypedValue &Tuple,
                              const TypedValue &Source) {
  const SmallVector<QualType, 4> Types = getElementTypes(Tuple.Type);
  const SmallVector<QualType, 4> SourceTypes = getElementTypes(Source.Type);
  const auto IsReference = [](QualType Type) {
    return Type->isReferenceType();
  };
  if (SourceTypes.size() != Types.size() ||
      (Types == SourceTypes && llvm::none_of(Types, IsReference)))
    return Builder.emitAssignment(Builder.materialize(Tuple.Value), Source);

  for (const size_t Index : llvm::seq(Types.size())) {
    const TypedValue Dest = selectElement(Tuple, Index);
    const TypedValue Element = selectElement(Source, Index);
    // A const element is a placeholder, as `std::ignore` is.
    if (Dest.Type.isConstQualified())
      Builder.emitEscape(Element.Value.getPath());
    else
      Objects.emitEmplacement(Dest.Value.getPath(), Dest.Type, Element);
  }
}

//===----------------------------------------------------------------------===//
// Smart pointers and callables
//===----------------------------------------------------------------------===//

void RuleExpander::adaptCallbackArguments(const Effect &RuleEffect,
                                          OperandList &Operands) {
  const bool IsSpawn = RuleEffect.emits(ir::Opcode::Spawn);
  const bool IsCapture = RuleEffect.emits(ir::Opcode::Capture);
  const size_t CalleeIndex = IsSpawn ? 0 : 1;
  if (!(IsSpawn || IsCapture || RuleEffect.emits(ir::Opcode::Invoke)) ||
      Operands.size() <= CalleeIndex)
    return;
  const SmallVector<QualType, 4> Parameters =
      getParameterTypes(Operands[CalleeIndex].Type);
  const auto Arguments = llvm::drop_begin(Operands, CalleeIndex + 1);
  if (IsSpawn) {
    if (Parameters.size() == Operands.size() &&
        Rules.isInNameList(NameList::StopTokens, Parameters.front()))
      Operands.insert(Arguments.begin(), {.Type = Parameters.front()});
    return;
  }
  for (const auto [Index, Argument] : llvm::enumerate(Arguments)) {
    const bool IsPassedByValue =
        IsCapture ? Argument.Type->isScalarType()
                  : Index < Parameters.size() &&
                        !Parameters[Index]->isReferenceType();
    if (!IsPassedByValue || !Argument.Value.isStored() ||
        Builder.isTemporary(Argument.Value.getPath()))
      continue;
    const ir::AccessPath Copy = Builder.createTemporary();
    Builder.emitAssignment(Copy, Argument);
    Argument.Value = ExprValue::makeStored(Copy);
  }
}

void RuleExpander::emitOwnWithDefaultDeleter(const TypedValue &Pointer) {
  ir::OwnInst Own{.Pointer = Builder.materialize(Pointer.Value)};
  TypedValue Deleter{.Type = getTemplateArgumentType(Pointer.Type, 1)};
  // An empty standard deleter, such as std::default_delete, only destroys.
  const CXXRecordDecl *Class = getClassDefinition(Deleter.Type);
  if (!Deleter.Type.isNull() &&
      !(Class && Class->isInStdNamespace() && Class->isEmpty())) {
    Emitter.bindCallable(Deleter, getTemplateArgumentType(Pointer.Type, 0));
    Own.Deleter = Builder.materialize(Deleter.Value);
  }
  Builder.emit(std::move(Own));
}

void RuleExpander::emitVisit(const TypedValue &Visitor) {
  const CXXRecordDecl *Class = getClassDefinition(Visitor.Type);
  if (!Class)
    return;
  const ir::AccessPath Object = Builder.materialize(Visitor.Value);
  for (const CXXRecordDecl *Base : getClassAndBases(*Class))
    for (const CXXMethodDecl *Operator : getCallOperators(*Base)) {
      const ir::AccessPath Callee = Builder.createTemporary();
      Builder.emit(ir::CopyInst{
          .Dest = Callee, .Source = Base == Class ? Object : ir::AccessPath()});
      Builder.emitCallable(Callee, *Operator);
      Builder.emit(ir::InvokeInst{.Callee = Callee, .IsAlternative = true});
    }
  // What the visitor holds escapes, but all of its calls are accounted for.
  Builder.emit(ir::EscapeInst{.Values = {Object}, .MayCall = false});
}

} // namespace spanner_tidy
