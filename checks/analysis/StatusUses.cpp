//===--- StatusUses.cpp - What becomes of a status ------------------------===//

#include "checks/analysis/StatusUses.h"
#include "checks/analysis/UseIndex.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

namespace {

class StatusUseFinder {
public:
  StatusUseFinder(const Program &Prog, const LinkedFunction &Function)
      : Function(Function), Body(Function.Body), CFG(Prog.getCFG(Function)) {}

  StatusUses findUses(uint32_t Index, const ir::AccessPath &Status) &&;

private:
  /// A location that holds the status after the instruction at Index.
  struct Holder {
    uint32_t Index;
    ir::AccessPath Path;
    bool operator==(const Holder &) const = default;
  };

  void visitHolder(const Holder &Current);
  void visitUse(uint32_t Index, const ir::AccessPath &Held);
  void visitCall(uint32_t Index, const ir::CallInst &Call,
                 const ir::AccessPath &Held);
  void visitCopy(uint32_t Index, const ir::AccessPath &Held);
  bool isPrivate(const ir::AccessPath &Dest, uint32_t Index) const;
  void addHolder(uint32_t Index, ir::AccessPath Path);

  const LinkedFunction &Function;
  const ir::Function &Body;
  const ControlFlowGraph &CFG;
  SmallVector<Holder, 8> Holders;
  StatusUses Uses;
};

} // namespace

static bool sharesStorage(const ir::AccessPath &LHS,
                          const ir::AccessPath &RHS) {
  return isPrefixOf(LHS, RHS) || isPrefixOf(RHS, LHS);
}

/// Returns true if \p Inst assigns its primary operand without reading it.
static bool overwritesPrimaryOperand(const ir::Instruction &Inst) {
  using namespace ir;
  return Inst.is<SetInst, CopyInst, MoveInst, BindInst, AddressOfInst,
                 EqualInst, ConvertInst, ApplyInst, CallInst, InvokeInst>();
}

/// Returns true if \p Inst reads the location \p Held, a part of it, or an
/// object that contains it.
static bool readsLocation(const ir::Instruction &Inst,
                          const ir::AccessPath &Held) {
  using namespace ir;
  // These name a status only to assign it, or to end its lifetime.
  if (Inst.is<AcquireInst, ReleaseInst, RequestInst, AdvanceInst, UseInst,
              InvalidateInst, AppendInst, DestroyInst, EndScopeInst>())
    return false;
  return any_of(
      overwritesPrimaryOperand(Inst) ? Inst.getSourceOperands()
                                     : Inst.getOperands(),
      [&](const AccessPath *Operand) { return sharesStorage(*Operand, Held); });
}

void StatusUseFinder::addHolder(uint32_t Index, ir::AccessPath Path) {
  // The limit ends the search if a loop nests the status in its own copies.
  constexpr size_t MaxPathLength = 8;
  Holder Added{Index, std::move(Path)};
  if (Added.Path.Elements.size() > MaxPathLength)
    Uses.Reads.push_back({&Function, Index});
  else if (Added.Path && !is_contained(Holders, Added))
    Holders.push_back(std::move(Added));
}

/// Returns true if only later instructions that name the variable of \p Dest
/// can read what the instruction at \p Index stores there.
bool StatusUseFinder::isPrivate(const ir::AccessPath &Dest,
                                uint32_t Index) const {
  const auto IsWrapperField = [](ir::PathElement Element) {
    return Element == ir::PathElement::Payload ||
           Element == ir::PathElement::ErrorCode;
  };
  const auto MayCreateAlias = [&](const ir::Instruction &Inst) {
    return Inst.is<ir::BindInst, ir::AddressOfInst, ir::CallInst>() &&
           any_of(Inst.getSourceOperands(), [&](const ir::AccessPath *Source) {
             return Source->isVariable(Dest.Root);
           });
  };
  return Dest && Dest.Root >= Body.getFirstLocal() &&
         Body.getVariableKind(Dest.Root) != ir::VariableKind::Reference &&
         all_of(Dest.Elements, IsWrapperField) &&
         none_of(ArrayRef(Body.Instructions).take_front(Index), MayCreateAlias);
}

/// Returns true if a variable named \p Name is unused on purpose.
static bool isPlaceholderName(StringRef Name) {
  return Name == "_" || Name.contains_insensitive("unused") ||
         Name.contains_insensitive("ignore");
}

/// Follows an instruction that copies, moves, binds or points to \p Held.
void StatusUseFinder::visitCopy(uint32_t Index, const ir::AccessPath &Held) {
  const ir::Instruction &Inst = Body.Instructions[Index];
  const ir::AccessPath &Dest = Inst.getPrimaryOperand();
  const ir::AccessPath &Source = Inst.getSourceOperand(0);
  ir::AccessPath Copy =
      Inst.is<ir::AddressOfInst>() ? Dest / ir::PathElement::Deref : Dest;
  if (isPrefixOf(Source, Held))
    append_range(Copy.Elements,
                 drop_begin(Held.Elements, Source.Elements.size()));

  if (Dest.Root == ir::ResultVariable)
    return Uses.Returns.push_back(std::move(Copy));
  if (!isPrefixOf(Source, Held) ||
      (Inst.is<ir::BindInst>() ? isPlaceholderName(Inst.DisplayName)
                               : !isPrivate(Dest, Index)))
    return Uses.Reads.push_back({&Function, Index});
  Uses.IsStored |= Body.isScoped(Dest.Root);
  addHolder(Index, std::move(Copy));
}

void StatusUseFinder::visitCall(uint32_t Index, const ir::CallInst &Call,
                                const ir::AccessPath &Held) {
  if (Call.IsConstructor)
    addHolder(Index, Call.Object);
  else if (Call.ReturnsStatus || Call.ReturnsDescriptor ||
           sharesStorage(Call.Object, Held))
    addHolder(Index, Call.Dest);
  else
    Uses.IsReported = true;
}

void StatusUseFinder::visitUse(uint32_t Index, const ir::AccessPath &Held) {
  const ir::Instruction &Inst = Body.Instructions[Index];
  if (Inst.is<ir::CopyInst, ir::MoveInst, ir::BindInst, ir::AddressOfInst>())
    return visitCopy(Index, Held);
  if (const auto *Unwrap = Inst.getIf<ir::UnwrapInst>()) {
    if (!Uses.Unwrap && Unwrap->Kind == ir::ResourceKind::None)
      Uses.Unwrap = {&Function, Index};
    return;
  }
  Uses.Reads.push_back({&Function, Index});
  if (const auto *Call = Inst.getIf<ir::CallInst>())
    visitCall(Index, *Call, Held);
  else if (Inst.is<ir::ApplyInst, ir::ConvertInst>())
    addHolder(Index, Inst.getPrimaryOperand());
}

void StatusUseFinder::visitHolder(const Holder &Current) {
  SmallVector<uint32_t> Overwrites;
  for (const auto [Index, Inst] : enumerate(Body.Instructions))
    if (overwritesPrimaryOperand(Inst) &&
        isPrefixOf(Inst.getPrimaryOperand(), Current.Path))
      Overwrites.push_back(Index);
  const BitVector Reachable =
      CFG.findReachableInstructions(Current.Index, Overwrites);
  for (const unsigned Index : Reachable.set_bits())
    if (readsLocation(Body.Instructions[Index], Current.Path))
      visitUse(Index, Current.Path);
  for (const ir::BasicBlock &Block : Body.Blocks)
    if (sharesStorage(Block.Condition, Current.Path))
      Uses.Reads.push_back({&Function, Block.End});
}

StatusUses StatusUseFinder::findUses(uint32_t Index,
                                     const ir::AccessPath &Status) && {
  addHolder(Index, Status);
  // A visit appends to the list, so it needs a copy of the element.
  size_t VisitedCount = 0;
  while (VisitedCount != Holders.size())
    visitHolder(Holder(Holders[VisitedCount++]));
  return std::move(Uses);
}

StatusUses findStatusUses(const Program &Prog, ProgramPoint Definition,
                          const ir::AccessPath &Status) {
  return StatusUseFinder(Prog, *Definition.Function)
      .findUses(Definition.Index, Status);
}

} // namespace spanner_tidy
