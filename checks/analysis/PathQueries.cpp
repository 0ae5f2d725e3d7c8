//===--- PathQueries.cpp - Paths through one function ---------------------===//

#include "checks/analysis/PathQueries.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

/// Returns the only instruction that assigns the local \p Variable, or null.
static const ir::Instruction *
findOnlyDefinition(const ir::Function &Body, const ir::AccessPath &Variable) {
  if (!Variable.Elements.empty() || Variable.Root < Body.getFirstLocal())
    return nullptr;
  const ir::Instruction *Definition = nullptr;
  for (const ir::Instruction &Inst : Body.Instructions) {
    const auto *Bind = Inst.getIf<ir::BindInst>();
    if (Inst.getPrimaryOperand() != Variable || (Bind && !Bind->Source) ||
        Inst.is<ir::EndScopeInst>())
      continue;
    if (std::exchange(Definition, &Inst))
      return nullptr;
  }
  return Definition;
}

std::pair<ir::AccessPath, const ir::Instruction *>
findOriginalValue(const ir::Function &Body, ir::AccessPath Path) {
  constexpr unsigned MaxCopies = 8;
  for (unsigned Count = 0; Path && Count != MaxCopies; ++Count) {
    const ir::Instruction *Definition = findOnlyDefinition(Body, Path);
    if (!Definition ||
        !Definition->is<ir::CopyInst, ir::MoveInst, ir::BindInst>())
      return {Path, Definition};
    Path = Definition->getSourceOperand(0);
  }
  return {Path, nullptr};
}

/// Traces \p Condition, on which \p Block branches, to its source.
static TestedValue traceCondition(const ir::Function &Body,
                                  const ir::BasicBlock &Block,
                                  const ir::AccessPath &Condition) {
  TestedValue Value{.Path = Condition,
                    .IfZero = Block.Successors[1],
                    .IfNonZero = Block.Successors[0]};
  constexpr unsigned MaxDefinitions = 8;
  for (unsigned Count = 0; Count != MaxDefinitions; ++Count) {
    Value.Definition = findOnlyDefinition(Body, Value.Path);
    if (!Value.Definition)
      break;
    const auto *Equal = Value.Definition->getIf<ir::EqualInst>();
    if (Equal ? static_cast<bool>(Equal->RHS)
              : !Value.Definition->is<ir::CopyInst, ir::BindInst>())
      break;
    if (Equal && !Equal->IsNegated)
      std::swap(Value.IfZero, Value.IfNonZero);
    Value.Path = Value.Definition->getSourceOperand(0);
    if (!Value.Path)
      break;
  }
  return Value;
}

TestedValue findTestedValue(const ir::Function &Body,
                            const ir::BasicBlock &Block) {
  return Block.Condition ? traceCondition(Body, Block, Block.Condition)
                         : TestedValue();
}

SmallVector<TestedValue, 2> findTestedOperands(const ir::Function &Body,
                                               const ir::BasicBlock &Block) {
  if (!Block.Condition)
    return {};
  SmallVector<TestedValue, 2> Operands{findTestedValue(Body, Block)};
  // Each operand of a logical operator is copied to one temporary.
  if (!Operands.front().Definition && !Body.isScoped(Block.Condition.Root))
    for (const ir::Instruction &Inst : Body.Instructions)
      if (const auto *Copy = Inst.getIf<ir::CopyInst>();
          Copy && Copy->Source && Copy->Dest == Block.Condition)
        Operands.push_back(traceCondition(Body, Block, Copy->Source));
  return Operands;
}

static bool endsPath(const ir::Function &Body, const ir::BasicBlock &Block) {
  return any_of(Body.getInstructions(Block), [](const ir::Instruction &Inst) {
    return Inst.is<ir::ThrowInst, ir::AbortInst>();
  });
}

BitVector
findReachableBlocks(const ir::Function &Body, uint32_t Start,
                    function_ref<bool(uint32_t, uint32_t)> IsFollowed) {
  BitVector Reached(Body.Blocks.size());
  Reached.set(Start);
  SmallVector<uint32_t> Worklist{Start};
  while (!Worklist.empty()) {
    const uint32_t Source = Worklist.pop_back_val();
    if (endsPath(Body, Body.Blocks[Source]))
      continue;
    for (const uint32_t Target : Body.Blocks[Source].Successors)
      if (Target != ir::NoIndex && !Reached[Target] &&
          IsFollowed(Source, Target)) {
        Reached.set(Target);
        Worklist.push_back(Target);
      }
  }
  return Reached;
}

/// Classifies the value that \p Instructions leave in the result.
static ReturnKind classifyResult(const ir::Function &Body,
                                 ArrayRef<ir::Instruction> Instructions) {
  ir::AccessPath Value(ir::ResultVariable);
  for (const ir::Instruction &Inst : reverse(Instructions)) {
    const ir::AccessPath &Dest = Inst.getPrimaryOperand();
    const bool WritesCode = Dest == Value / ir::PathElement::ErrorCode;
    if ((Dest != Value && !WritesCode) || Inst.is<ir::EndScopeInst>())
      continue;
    if (const auto *Set = Inst.getIf<ir::SetInst>())
      return Set->Integer == 0 ? ReturnKind::Success : ReturnKind::Failure;
    // A wrapper is never constructed from a status of success.
    if (WritesCode)
      return ReturnKind::Failure;
    if (!Inst.is<ir::CopyInst, ir::MoveInst>())
      return ReturnKind::Independent;
    Value = Inst.getSourceOperand(0);
    if (Value && (Body.isScoped(Value.Root) || !Value.Elements.empty()))
      return ReturnKind::Variable;
  }
  return Value.isVariable(ir::ResultVariable) ? ReturnKind::Independent
                                              : ReturnKind::Variable;
}

ReturnKind classifyReturn(const ir::Function &Body, uint32_t BlockIndex) {
  const ir::BasicBlock &Block = Body.Blocks[BlockIndex];
  const bool ReachesExit =
      Block.Successors.size() == 1 && Block.Successors.front() != ir::NoIndex &&
      Body.Blocks[Block.Successors.front()].Successors.empty();
  if ((Block.Jump != ir::JumpKind::Return && !ReachesExit) ||
      endsPath(Body, Block))
    return ReturnKind::None;
  return classifyResult(Body, Body.getInstructions(Block));
}

} // namespace spanner_tidy
