//===--- ThreadSharing.cpp - Clients that several threads use -------------===//

#include "checks/analysis/ThreadSharing.h"
#include "checks/analysis/ValueNumbering.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <deque>

using namespace llvm;

namespace spanner_tidy {

ir::AccessPath findAliasedObject(UseIndex &Uses, ProgramPoint Use,
                                 const ir::AccessPath &Object) {
  for (const auto [Point, Operand] :
       reverse(Uses.getVariableUses(*Use.Function, Object.Root))) {
    const ir::Instruction &Inst = Point.getInstruction();
    if (Point.Index >= Use.Index || Operand != &Inst.getPrimaryOperand() ||
        !isPrefixOf(*Operand, Object) ||
        !Inst.is<ir::BindInst, ir::AddressOfInst, ir::CopyInst, ir::MoveInst>())
      continue;
    ArrayRef<ir::PathElement> Suffix =
        ArrayRef(Object.Elements).drop_front(Operand->Elements.size());
    // The copy of a pointer leads to the same object.
    if (!Inst.is<ir::BindInst>() &&
        !is_contained(Suffix, ir::PathElement::Deref))
      return {};
    if (Inst.is<ir::AddressOfInst>())
      Suffix = Suffix.drop_front();
    return appendPath(Inst.getSourceOperand(0), Suffix);
  }
  return {};
}

/// Returns true if \p Object exists before \p Repeats starts.
static bool isSharedByIterations(const Program &Prog, UseIndex &Uses,
                                 const Repetition &Repeats,
                                 FrameOperand Object) {
  constexpr unsigned MaxSteps = 64;
  for (unsigned Step = 0; Step != MaxSteps; ++Step) {
    const ir::AccessPath &Path = Object.Path;
    if (!Path || Path.contains(ir::PathElement::Element) ||
        Path.contains(ir::PathElement::ThreadLocals))
      return false;
    const LinkedFunction &Function = *Object.Frame->Function;
    const bool IsInput = Path.Root < Function.Body.getFirstLocal();
    const bool IsOutermost = !Object.Frame->Caller;
    if (Path.Root == ir::GlobalsVariable || (IsOutermost && IsInput))
      return true;
    if (IsOutermost && Function.Body.isScoped(Path.Root)) {
      const auto References = Uses.getVariableUses(Function, Path.Root);
      if (!Repeats.EnclosingLoop ||
          !Prog.isInLoop(*Repeats.EnclosingLoop, References.front().Point))
        return true;
    }
    if (IsInput)
      Object = findInputInCaller(Prog, Uses, *Object.Frame, Path);
    else
      Object.Path = findAliasedObject(Uses, {&Function, Object.Index}, Path);
  }
  return false;
}

/// Returns true if the code between \p Repeats and \p Start may wait for each
/// thread before it starts the next.
static bool mayWaitForThread(const Program &Prog, const Repetition &Repeats) {
  const auto Waits = [](const ir::Instruction &Inst) {
    return Inst.is<ir::WaitInst>();
  };
  if (any_of(Repeats.CallChain, [&](const CallEdge *Edge) {
        return any_of(Edge->Callee->Body.Instructions, Waits);
      }))
    return true;
  return Repeats.EnclosingLoop &&
         any_of(Prog.getLoopInfo(*Repeats.Root)
                    .getInstructionRange(*Repeats.EnclosingLoop),
                [&](uint32_t Index) {
                  return Waits(Repeats.Root->Body.Instructions[Index]);
                });
}

std::vector<ProgramPoint> findQueriesOnSharedClients(const Program &Prog,
                                                     const CallGraph &Calls,
                                                     UseIndex &Uses,
                                                     const Repetition &Repeats,
                                                     const CallEdge &Start) {
  constexpr size_t MaxFunctions = 64;
  std::vector<ProgramPoint> Queries;
  if (mayWaitForThread(Prog, Repeats))
    return Queries;
  std::deque<StackFrame> Frames{{Repeats.Root}};
  for (const CallEdge *Edge : Repeats.CallChain)
    Frames.push_back({Edge->Callee, &Frames.back(), Edge->Source.Index});
  Frames.push_back({Start.Callee, &Frames.back(), Start.Source.Index});

  SmallPtrSet<const LinkedFunction *, 8> Visited{Start.Callee};
  for (size_t Index = Frames.size() - 1; Index != Frames.size(); ++Index) {
    const StackFrame &Frame = Frames[Index];
    if (acquiresLock(*Frame.Function))
      continue;
    for (ProgramPoint Point{Frame.Function, 0}; !Point.isExit(); ++Point.Index)
      if (const auto *Query = Point.getInstruction().getIf<ir::QueryInst>();
          Query && isSharedByIterations(Prog, Uses, Repeats,
                                        {&Frame, Query->Client, Point.Index}))
        Queries.push_back(Point);
    for (const CallEdge *Edge : Calls.getOutgoingEdges(*Frame.Function))
      if (Edge->EdgeKind == CallEdge::Kind::Call &&
          Edge->Source == Edge->Invocation && Visited.size() < MaxFunctions &&
          Visited.insert(Edge->Callee).second)
        Frames.push_back({Edge->Callee, &Frame, Edge->Source.Index});
  }
  return Queries;
}

} // namespace spanner_tidy
