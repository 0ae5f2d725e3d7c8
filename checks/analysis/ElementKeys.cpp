//===--- ElementKeys.cpp - The keys of container elements -----------------===//

#include "checks/analysis/ElementKeys.h"
#include "checks/analysis/GlobalWrites.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

const ir::ApplyInst *findElementLookup(ProgramPoint Point,
                                       const ir::AccessPath &Path) {
  assert(Path.contains(ir::PathElement::Element) && "not an element");
  ir::AccessPath Container = Path;
  while (Container.Elements.pop_back_val() != ir::PathElement::Element)
    ;
  const auto GetLookup = [&](const ir::Instruction &Inst) {
    const auto *Apply = Inst.getIf<ir::ApplyInst>();
    return Apply && !Apply->IsDeterministic && !Apply->Arguments.empty() &&
                   Apply->Arguments.front() == Container
               ? Apply
               : nullptr;
  };
  // The rule of an insertion stores the element before it names the key.
  const ArrayRef<ir::Instruction> Instructions =
      Point.Function->Body.Instructions;
  const ir::DebugLoc Loc = Point.getInstruction().Loc;
  for (const ir::Instruction &Inst : Instructions.drop_front(Point.Index)) {
    if (Inst.Loc != Loc)
      break;
    if (const ir::ApplyInst *Lookup = GetLookup(Inst))
      return Lookup;
  }

  // An earlier access to an element has a lookup of its own.
  constexpr uint32_t MaxDistance = 64;
  const ir::AccessPath Element = Container / ir::PathElement::Element;
  const ir::Instruction *Nearest = nullptr;
  for (const ir::Instruction &Inst :
       reverse(Instructions.take_front(Point.Index).take_back(MaxDistance))) {
    if (Inst.Loc != Loc &&
        any_of(Inst.getOperands(), [&](const ir::AccessPath *Other) {
          return isPrefixOf(Element, *Other);
        }))
      break;
    if (!GetLookup(Inst))
      continue;
    if (!Nearest)
      Nearest = &Inst;
    // An expression such as `Table[A] = Table[B]` has two lookups.
    else if (Inst.Loc.Line == Nearest->Loc.Line &&
             GetLookup(Inst)->Arguments != GetLookup(*Nearest)->Arguments)
      return nullptr;
  }
  return Nearest ? GetLookup(*Nearest) : nullptr;
}

SmallVector<UseIndex::OperandUse, 2>
findVariableWrites(UseIndex &Uses, const LinkedFunction &Function,
                   ir::VariableId Variable) {
  const auto IsWrite = [&](UseIndex::OperandUse Use) {
    const ir::Instruction &Inst = Use.Point.getInstruction();
    const bool IsPrimary = Use.Operand == &Inst.getPrimaryOperand();
    if (Use.Operand->contains(ir::PathElement::Deref))
      return false;
    if (const auto *Bind = Inst.getIf<ir::BindInst>())
      return IsPrimary ? static_cast<bool>(Bind->Source)
                       : Variable < Function.Body.getFirstLocal() ||
                             Function.Body.isScoped(Variable);
    if (Inst.is<ir::MoveInst, ir::ConvertInst, ir::CallableInst, ir::SelectInst,
                ir::InvokeInst>() ||
        (IsPrimary && Inst.is<ir::CallInst>()))
      return IsPrimary;
    return classifyOperand(Inst, *Use.Operand) != WriteKind::None;
  };
  return to_vector<2>(
      make_filter_range(Uses.getVariableUses(Function, Variable), IsWrite));
}

KeyValue evaluateKey(UseIndex &Uses, const LinkedFunction &Function,
                     const ir::AccessPath &Key) {
  constexpr unsigned MaxCopies = 8;
  const ir::AccessPath *Path = &Key;
  for (unsigned Count = 0;
       Count != MaxCopies && *Path && Path->Root > ir::ThisVariable &&
       Path->Elements.empty();
       ++Count) {
    const auto Writes = findVariableWrites(Uses, Function, Path->Root);
    if (Path->Root < Function.Body.getFirstLocal())
      return {.Parameter = Writes.empty() ? Path->Root : ir::NoVariable};
    if (Writes.size() != 1)
      break;
    const ir::Instruction &Definition = Writes.front().Point.getInstruction();
    if (Definition.getPrimaryOperand() != *Path)
      break;
    if (!Definition.is<ir::CopyInst, ir::MoveInst, ir::BindInst>())
      return {.Constant = Definition.getIf<ir::SetInst>()};
    Path = &Definition.getSourceOperand(0);
  }
  return {};
}

bool isSameKey(const ir::SetInst *LHS, const ir::SetInst *RHS) {
  return LHS && RHS && LHS->Integer == RHS->Integer &&
         StringRef(LHS->String).equals_insensitive(RHS->String);
}

} // namespace spanner_tidy
