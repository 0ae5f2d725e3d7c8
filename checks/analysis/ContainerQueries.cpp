//===--- ContainerQueries.cpp - How containers are used -------------------===//

#include "checks/analysis/ContainerQueries.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// Returns true if \p Inst refers to \p Container, other than to initialize it
/// or to compute a value from it.
static bool mayAccessElements(const ir::Instruction &Inst,
                              ir::PathElement Container) {
  if (Inst.is<ir::SetInst, ir::ApplyInst, ir::EqualInst>())
    return false;
  if (const auto *Move = Inst.getIf<ir::MoveInst>();
      Move && Move->IsElided && Move->Dest.endsWith(Container))
    return false;
  return any_of(Inst.getOperands(), [&](const ir::AccessPath *Operand) {
    return Operand->contains(Container);
  });
}

bool mayAccessElements(const Program &Prog, DependencyRecorder &Dependencies,
                       ir::PathElement Container,
                       ArrayRef<ProgramPoint> Appends) {
  Dependencies.requestReferences(Container);
  DenseSet<std::pair<const LinkedFunction *, uint32_t>> AppendLines;
  for (const ProgramPoint Append : Appends)
    AppendLines.insert({Append.Function, Append.getInstruction().Loc.Line});
  return any_of(Prog.getFunctions(), [&](const LinkedFunction &Function) {
    // A function that could not be lowered may do anything.
    return Function.Body.Blocks.empty() ||
           any_of(Function.Body.Instructions, [&](const ir::Instruction &Inst) {
             return mayAccessElements(Inst, Container) &&
                    !AppendLines.contains({&Function, Inst.Loc.Line});
           });
  });
}

/// Returns true if \p TheLoop has an exit that tests a counter.
static bool hasCountedExit(const ir::Function &Body, const LoopInfo &Loops,
                           const Loop &TheLoop) {
  return any_of(seq_inclusive(TheLoop.Header, TheLoop.LastBlock),
                [&](uint32_t BlockIndex) {
                  const ir::BasicBlock &Block = Body.Blocks[BlockIndex];
                  return Block.Classification == ir::ConditionKind::Count &&
                         Loops.isExitingBlock(TheLoop, Block);
                });
}

/// Returns true if \p Inst may declare or clear the container of \p Element.
static bool mayResetContainer(const ir::Instruction &Inst,
                              const ir::AccessPath &Element) {
  if (!Inst.is<ir::BindInst, ir::DestroyInst, ir::SetInst>())
    return false;
  const ir::AccessPath &Dest = Inst.getPrimaryOperand();
  return Dest.Root == Element.Root &&
         Dest.Elements.size() < Element.Elements.size();
}

std::optional<ProgramPoint> findUnboundedAppend(const Program &Prog,
                                                BranchConditions &Conditions,
                                                ProgramPoint Point) {
  const ir::Function &Body = Point.Function->Body;
  const LoopInfo &Loops = Prog.getLoopInfo(*Point.Function);
  const Loop *EnclosingLoop = Prog.getLoopFor(Point);
  if (!EnclosingLoop || hasCountedExit(Body, Loops, *EnclosingLoop))
    return std::nullopt;

  const auto Indices = Loops.getInstructionRange(*EnclosingLoop);
  for (const uint32_t Index : Indices) {
    const ProgramPoint Candidate{Point.Function, Index};
    const ir::Instruction &Inst = Candidate.getInstruction();
    const ir::AccessPath &Dest = Inst.getPrimaryOperand();
    if (!Inst.is<ir::CopyInst, ir::MoveInst>() ||
        !Dest.contains(ir::PathElement::Element) ||
        !Prog.isInLoop(*EnclosingLoop, Candidate) ||
        Conditions.isControlledBy(Candidate,
                                  BranchCondition::DataDependent |
                                      BranchCondition::Failure,
                                  EnclosingLoop))
      continue;
    if (none_of(Indices, [&](uint32_t OtherIndex) {
          return mayResetContainer(Body.Instructions[OtherIndex], Dest);
        }))
      return Candidate;
  }
  return std::nullopt;
}

} // namespace spanner_tidy
