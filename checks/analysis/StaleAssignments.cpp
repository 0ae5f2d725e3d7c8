//===--- StaleAssignments.cpp - Values that survive a retry ---------------===//

#include "checks/analysis/StaleAssignments.h"
#include "checks/analysis/DataFlow.h"
#include "checks/analysis/PathQueries.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

static bool isSameOrEnclosing(const ir::AccessPath &Outer,
                              const ir::AccessPath &Inner) {
  return Outer.Root == Inner.Root &&
         ArrayRef(Inner.Elements).take_front(Outer.Elements.size()) ==
             ArrayRef(Outer.Elements);
}

/// Returns true if \p Inst may assign \p Variable or a part of it.
static bool mayAssign(const ir::Instruction &Inst,
                      const ir::AccessPath &Variable) {
  const auto Overlaps = [&](const ir::AccessPath *Operand) {
    return isSameOrEnclosing(*Operand, Variable) ||
           isSameOrEnclosing(Variable, *Operand);
  };
  if (Inst.is<ir::SetInst, ir::CopyInst, ir::MoveInst, ir::InvalidateInst,
              ir::ComputeInst, ir::ApplyInst, ir::EqualInst>())
    return Overlaps(&Inst.getPrimaryOperand());
  // A call that receives only the enclosing object rarely sets this member.
  return Inst.is<ir::CallInst, ir::InvokeInst, ir::SwapInst,
                 ir::AddressOfInst>() &&
         any_of(Inst.getOperands(), [&](const ir::AccessPath *Operand) {
           return isSameOrEnclosing(Variable, *Operand) ||
                  *Operand / ir::PathElement::Deref == Variable;
         });
}

/// Returns the variable that \p Write assigns. That is the whole wrapper if it
/// assigns the value or the error code of one.
static ir::AccessPath getAssignedVariable(ProgramPoint Write) {
  ir::AccessPath Variable = Write.getInstruction().getPrimaryOperand();
  if (Variable.endsWith(ir::PathElement::Payload) ||
      Variable.endsWith(ir::PathElement::ErrorCode))
    Variable.Elements.pop_back();
  return Variable;
}

/// Returns true if the function reads \p Variable before \p Write, and thus
/// carries it from one attempt to the next on purpose, or if \p Write empties
/// it.
static bool isReadOrCleared(ProgramPoint Write,
                            const ir::AccessPath &Variable) {
  const ir::Function &Body = Write.Function->Body;
  const auto IsRead = [&](const ir::AccessPath *Operand) {
    return isSameOrEnclosing(Variable, *Operand);
  };
  return any_of(ArrayRef(Body.Instructions).take_front(Write.Index),
                [&](const ir::Instruction &Inst) {
                  return Inst.is<ir::DestroyInst>()
                             ? IsRead(&Inst.getPrimaryOperand())
                             : any_of(Inst.getSourceOperands(), IsRead);
                }) ||
         any_of(Body.Blocks, [&](const ir::BasicBlock &Block) {
           return Block.End <= Write.Index && IsRead(&Block.Condition);
         });
}

/// Returns true if a caller on \p Trace assigns \p Variable after the call.
static bool isAssignedByCaller(const CallTrace *Trace,
                               const ir::AccessPath &Variable) {
  for (; Trace->CalleeTrace; Trace = Trace->CalleeTrace) {
    const ProgramPoint Call = Trace->CallSite;
    const auto IsVariable = [&](const ir::AccessPath &Dest) {
      if (!Variable.Elements.empty() && Variable.Elements.back().isMember())
        return Dest.endsWith(Variable.Elements.back());
      return Dest.Root == ir::ThisVariable;
    };
    for (const ir::Instruction &Inst :
         drop_begin(Call.Function->Body.Instructions, Call.Index))
      if (Inst.is<ir::SetInst, ir::CopyInst, ir::MoveInst>() &&
          IsVariable(Inst.getPrimaryOperand()))
        return true;
  }
  return false;
}

/// Returns true if one attempt may commit after \p Write, and another may leave
/// the block \p Branch away from \p Write, and commit without having assigned
/// \p Variable.
static bool mayCommitWithAndWithout(const Program &Prog, ProgramPoint Write,
                                    const ir::AccessPath &Variable,
                                    uint32_t Branch) {
  const ir::Function &Body = Write.Function->Body;
  const ControlFlowGraph &CFG = Prog.getCFG(*Write.Function);
  const DominatorTree &Dominators = Prog.getDominatorTree(*Write.Function);
  const uint32_t WriteBlock = Prog.getBlockIndex(Write);
  const auto IsSuccessEdge = [&](uint32_t Source, uint32_t Target) {
    return CFG.isSuccessEdge(Source, Target);
  };
  const auto IsBypass = [&](uint32_t Source, uint32_t Target) {
    return IsSuccessEdge(Source, Target) &&
           (Source != Branch || !Dominators.dominates(Target, WriteBlock)) &&
           none_of(Body.getInstructions(Body.Blocks[Target]),
                   [&](const ir::Instruction &Inst) {
                     return mayAssign(Inst, Variable);
                   });
  };
  // The branch decides nothing if its two sides meet again before the write.
  if (none_of(Body.Blocks[Branch].Successors, [&](uint32_t Successor) {
        return Successor != ir::NoIndex && Successor > Branch &&
               Dominators.dominates(Successor, WriteBlock) &&
               all_of(CFG.getPredecessors(Successor), [&](uint32_t Source) {
                 return static_cast<bool>(Body.Blocks[Source].Condition);
               });
      }))
    return false;
  const BitVector WithWrite =
      findReachableBlocks(Body, WriteBlock, IsSuccessEdge);
  const BitVector WithoutWrite = findReachableBlocks(Body, Branch, IsBypass);
  const auto HasReturn = [&](const BitVector &Blocks, ReturnKind Kind) {
    return any_of(Blocks.set_bits(), [&](uint32_t BlockIndex) {
      return classifyReturn(Body, BlockIndex) == Kind;
    });
  };
  BitVector Common = WithWrite;
  Common &= WithoutWrite;
  return HasReturn(Common, ReturnKind::Independent) ||
         (HasReturn(WithWrite, ReturnKind::Success) &&
          HasReturn(WithoutWrite, ReturnKind::Success));
}

/// Taints what \p Function, in a Commit callback, reads from the database.
static void taintResults(const LinkedFunction &Function, bool IsCallback,
                         DataFlow &Flow) {
  if (IsCallback && Function.Body.ParameterCount != 0)
    Flow.addTaint(ir::AccessPath(ir::getParameterVariable(0)));
  for (const ir::Instruction &Inst : Function.Body.Instructions)
    if (const auto *Query = Inst.getIf<ir::QueryInst>())
      Flow.addTaint(Query->Transaction);
    else if (const auto *Begin = Inst.getIf<ir::BeginInst>())
      Flow.addTaint(Begin->Dest);
  Flow.propagate([&](ProgramPoint Call) {
    // A helper that receives the transaction leaves its other inputs unchanged.
    const ir::Instruction &Inst = Call.getInstruction();
    if (!Inst.isUserCall())
      Flow.propagateThroughCall(Call);
    else if (Flow.hasTaintedSource(Inst))
      Flow.addTaint(Inst.getPrimaryOperand());
  });
}

/// Returns true if \p Write assigns a constant.
static bool assignsConstant(ProgramPoint Write) {
  const ir::Instruction &Inst = Write.getInstruction();
  if (Inst.is<ir::SetInst>())
    return !Inst.getPrimaryOperand().endsWith(ir::PathElement::ErrorCode);
  const ir::AccessPath &Source = Inst.getSourceOperand(0);
  return Source && !Write.Function->Body.isScoped(Source.Root) &&
         all_of(Write.Function->Body.Instructions,
                [&](const ir::Instruction &Other) {
                  return Other.getPrimaryOperand().Root != Source.Root ||
                         Other.is<ir::SetInst>();
                }) &&
         Source.Root >= Write.Function->Body.getFirstLocal();
}

bool accumulatesResult(const CallTrace *Trace) {
  const auto &Update = Trace->Endpoint.getInstruction().get<ir::ComputeInst>();
  DataFlow::MemberSet Members;
  DataFlow Flow(*Trace->Endpoint.Function, Members);
  taintResults(*Trace->Endpoint.Function, /*IsCallback=*/!Trace->CalleeTrace,
               Flow);
  return Update.Dest == Update.LHS && Flow.isTainted(Update.RHS);
}

const ir::BasicBlock *findBranchAroundAssignment(const Program &Prog,
                                                 const CallTrace *Trace) {
  const ProgramPoint Write = Trace->Endpoint;
  const ir::Function &Body = Write.Function->Body;
  const ir::AccessPath Variable = getAssignedVariable(Write);
  if (isReadOrCleared(Write, Variable) || isAssignedByCaller(Trace, Variable))
    return nullptr;

  DataFlow::MemberSet Members;
  DataFlow Flow(*Write.Function, Members);
  taintResults(*Write.Function, /*IsCallback=*/!Trace->CalleeTrace, Flow);
  const bool IsFlag = assignsConstant(Write);
  const DominatorTree &Dominators = Prog.getDominatorTree(*Write.Function);
  for (uint32_t BlockIndex = Prog.getBlockIndex(Write); BlockIndex != 0;) {
    BlockIndex = Dominators.getImmediateDominator(BlockIndex);
    const ir::BasicBlock &Branch = Body.Blocks[BlockIndex];
    if (!Flow.isTainted(Branch.Condition) || (!IsFlag && Branch.testsStatus()))
      continue;
    // A test of the pointer to the variable is tainted only by the write.
    const TestedValue Tested = findTestedValue(Body, Branch);
    if (isSameOrEnclosing(Tested.Path, Variable))
      continue;
    // A query that always has a row is commonly read by a loop that copies it.
    if (!IsFlag && Tested.Definition &&
        Tested.Definition->is<ir::AdvanceInst>())
      continue;
    if (mayCommitWithAndWithout(Prog, Write, Variable, BlockIndex))
      return &Branch;
  }
  return nullptr;
}

} // namespace spanner_tidy
