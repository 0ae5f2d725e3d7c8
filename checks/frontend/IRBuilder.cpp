//===--- IRBuilder.cpp - Construction of one IR function ------------------===//

#include "checks/frontend/IRBuilder.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/TypeQueries.h"

using namespace clang;

namespace spanner_tidy {

void IRBuilder::startBlock() {
  ir::BasicBlock &Block = Function.Blocks.emplace_back();
  Block.Begin = Block.End = Function.Instructions.size();
}

void IRBuilder::startSuccessor(uint32_t Predecessor) {
  startBlock();
  Function.Blocks[Predecessor].Successors.push_back(getCurrentBlockIndex());
}

uint32_t IRBuilder::startBranch(const ir::AccessPath &Condition,
                                ir::ConditionKind Classification) {
  const uint32_t Index = getCurrentBlockIndex();
  ir::BasicBlock &Block = getCurrentBlock();
  Block.Condition = Condition ? Condition : createTemporary();
  Block.Classification = Classification;
  Block.Loc = getDebugLoc();
  startSuccessor(Index);
  return Index;
}

void IRBuilder::emitIf(const ir::AccessPath &Condition,
                       llvm::function_ref<void()> EmitThen,
                       llvm::function_ref<void()> EmitElse,
                       ir::ConditionKind Classification) {
  const uint32_t Branch = startBranch(Condition, Classification);
  EmitThen();
  const uint32_t EndOfThen = getCurrentBlockIndex();
  startSuccessor(Branch);
  EmitElse();
  startSuccessor(getCurrentBlockIndex());
  Function.Blocks[EndOfThen].Successors.push_back(getCurrentBlockIndex());
}

void IRBuilder::emitLoop(llvm::function_ref<ir::AccessPath()> EmitCondition,
                         llvm::function_ref<void()> EmitBody) {
  startSuccessor(getCurrentBlockIndex());
  const uint32_t Header = getCurrentBlockIndex();
  const uint32_t Branch =
      startBranch(EmitCondition(), ir::ConditionKind::Other);
  EmitBody();
  getCurrentBlock().Successors.push_back(Header);
  startSuccessor(Branch);
}

void IRBuilder::emitCoroutineDestruction() {
  const uint32_t Branch = startBranch({}, ir::ConditionKind::Other);
  emit(ir::EndScopeInst{});
  ir::BasicBlock &Exit = getCurrentBlock();
  Exit.Jump = ir::JumpKind::Return;
  Exit.DestroysCoroutine = true;
  Exit.Loc = getDebugLoc();
  startSuccessor(Branch);
}

bool IRBuilder::isTemporary(const ir::AccessPath &Path) const {
  return Path && Path.Elements.empty() &&
         Path.Root >= Function.getFirstLocal() && !Function.isScoped(Path.Root);
}

void IRBuilder::emit(ir::Instruction Inst, std::string DisplayName) {
  Inst.Loc = getDebugLoc();
  Inst.TryIndex = CurrentTryIndex;
  Inst.DisplayName = std::move(DisplayName);
  Function.Instructions.push_back(std::move(Inst));
  getCurrentBlock().End = Function.Instructions.size();
}

void IRBuilder::emitConstant(const ir::AccessPath &Dest,
                             const ExprValue &Value) {
  assert(Value.isConstant() && "value is not a constant");
  emit(ir::SetInst{.Dest = Dest,
                   .Integer = Value.getInteger(),
                   .String = Value.getString().str(),
                   .IsErrorCode = Value.isErrorCode()});
}

ir::AccessPath IRBuilder::materialize(const ExprValue &Value) {
  if (Value.isStored())
    return Value.getPath();
  ir::AccessPath Temporary = createTemporary();
  if (Value.isAddress())
    emit(ir::AddressOfInst{.Dest = Temporary, .Source = Value.getPath()});
  else if (Value.isConstant())
    emitConstant(Temporary, Value);
  return Temporary;
}

ir::AccessPath IRBuilder::dereference(const ExprValue &Pointer) {
  return Pointer.isAddress() ? Pointer.getPath()
                             : materialize(Pointer) / ir::PathElement::Deref;
}

TypedValue IRBuilder::unwrapReference(const TypedValue &Value) {
  const QualType Referent = getTemplateArgumentType(Value.Type, 0);
  if (Referent.isNull() ||
      !Module.getRuleMatcher().isInNameList(NameList::References, Value.Type))
    return Value;
  return {.Value = ExprValue::makeStored(dereference(Value.Value)),
          .Type = Referent};
}

/// Returns false if a move from an object of \p Type is a copy, as it is for a
/// number or a string view. A class of the project may own a resource even if
/// it is trivially copyable.
static bool isEmptiedByMove(QualType Type, ModuleBuilder &Module) {
  const CXXRecordDecl *Class = getClassDefinition(Type);
  return Class && (!Class->isTriviallyCopyable() ||
                   Module.getRuleMatcher().isUserCode(*Class));
}

void IRBuilder::emitAssignment(const ir::AccessPath &Dest,
                               const TypedValue &Source, AssignmentKind Kind) {
  const ExprValue &Value = Source.Value;
  const bool IsCapture = Kind == AssignmentKind::Capture;
  if (Value.isAddress())
    return emit(ir::AddressOfInst{
        .Dest = Dest, .Source = Value.getPath(), .IsCapture = IsCapture});
  if (Value.isConstant())
    return emitConstant(Dest, Value);

  // A temporary is moved even if it is const, so that it is destroyed once.
  const bool IsInitialization = Kind != AssignmentKind::Assignment;
  if (isTemporary(Value.getPath())
          ? Source.IsExpiring ||
                (IsInitialization && Source.Type->isRecordType())
          : Source.IsExpiring && isEmptiedByMove(Source.Type, Module))
    return emit(ir::MoveInst{.Dest = Dest,
                             .Source = materialize(Value),
                             .IsElided = IsInitialization,
                             .IsCapture = IsCapture});
  emit(ir::CopyInst{
      .Dest = Dest, .Source = materialize(Value), .IsCapture = IsCapture});
}

ir::AccessPath IRBuilder::findSizedContainer(const ExprValue &Value) const {
  const auto *Apply = Function.Instructions.empty()
                          ? nullptr
                          : Function.Instructions.back().getIf<ir::ApplyInst>();
  return Apply && Apply->IsSize && !Apply->Arguments.empty() &&
                 Value.isStored() && Apply->Dest == Value.getPath() &&
                 isTemporary(Apply->Dest)
             ? Apply->Arguments.front()
             : ir::AccessPath();
}

ExprValue IRBuilder::emitEquality(const ExprValue &LHS, const ExprValue &RHS,
                                  bool IsNegated, bool TestsAborted) {
  if (LHS.isInteger() && RHS.isInteger())
    return ExprValue::makeInteger((LHS.getInteger() == RHS.getInteger()) !=
                                  IsNegated);
  if (LHS.isUnknown() || RHS.isUnknown())
    return {};
  const bool IsZeroTest = RHS.isInteger() && RHS.getInteger() == 0;
  const ir::AccessPath Container =
      IsZeroTest ? findSizedContainer(LHS) : ir::AccessPath();
  const ir::AccessPath Result = createTemporary();
  emit(ir::EqualInst{.Dest = Result,
                     .LHS = Container ? Container : materialize(LHS),
                     .RHS = IsZeroTest ? ir::AccessPath() : materialize(RHS),
                     .IsNegated = IsNegated,
                     .TestsAborted = TestsAborted});
  return ExprValue::makeStored(Result);
}

ExprValue IRBuilder::emitApply(uint64_t FunctionHash,
                               std::vector<ir::AccessPath> Arguments) {
  const ir::AccessPath Result = createTemporary();
  emit(ir::ApplyInst{.Dest = Result,
                     .Arguments = std::move(Arguments),
                     .Function = ir::FunctionId(FunctionHash)});
  return ExprValue::makeStored(Result);
}

ExprValue IRBuilder::emitCallable(ir::AccessPath Dest,
                                  const FunctionDecl &Callee, bool IsMethod) {
  emit(ir::CallableInst{.Dest = Dest,
                        .Function = Module.enqueueDefinition(Callee),
                        .IsMethod = IsMethod},
       getDisplayName(Callee));
  return ExprValue::makeStored(std::move(Dest));
}

void IRBuilder::emitInitializerCall(const ir::AccessPath &Object,
                                    const NamedDecl &Initializer,
                                    std::string DisplayName) {
  emit(ir::CallInst{.Object = Object,
                    .Callee = Module.enqueueDefinition(Initializer),
                    .IsConstructor = true},
       std::move(DisplayName));
}

void IRBuilder::emitEscape(ir::AccessPath Path) {
  emit(ir::EscapeInst{.Values = {std::move(Path)}});
}

} // namespace spanner_tidy
