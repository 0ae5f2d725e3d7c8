//===--- LoopQueries.cpp - Statements that a loop repeats -----------------===//

#include "checks/analysis/LoopQueries.h"
#include "checks/analysis/PathQueries.h"
#include "llvm/ADT/STLExtras.h"
#include <cassert>
#include <optional>

using namespace llvm;

namespace spanner_tidy {

/// The conditions under which code runs in only some iterations of a loop.
constexpr BranchCondition RunsOccasionallyMask =
    RunsAtMostOnceMask | BranchCondition::CountThreshold |
    BranchCondition::OneShotFlag | BranchCondition::KeyedInit;

bool runsOccasionally(BranchConditions &Conditions, ProgramPoint Point,
                      const Loop &EnclosingLoop) {
  return Conditions.isControlledBy(Point, RunsOccasionallyMask, &EnclosingLoop);
}

/// Returns true if \p Test is the instruction that tells whether \p Iteration
/// has found a row. The call of a user-defined iterator follows its
/// AdvanceInst.
static bool isResultOfIteration(const ir::Instruction *Test,
                                ProgramPoint Iteration) {
  const ir::Instruction &Inst = Iteration.getInstruction();
  return Test && Test->Loc == Inst.Loc &&
         Test->is<ir::AdvanceInst, ir::CallInst>();
}

/// Returns true if \p Path is the error code of the optional or StatusOr that
/// the call \p Iteration returns.
static bool isErrorCodeOfIteration(const ir::AccessPath &Path,
                                   ProgramPoint Iteration) {
  const auto *Call = Iteration.getInstruction().getIf<ir::CallInst>();
  if (!Call || !Call->Dest || Path.Elements.size() != 1 ||
      Path.Elements.front() != ir::PathElement::ErrorCode)
    return false;
  return Path.Root == Call->Dest.Root ||
         any_of(Iteration.Function->Body.Instructions,
                [&](const ir::Instruction &Inst) {
                  const auto *Bind = Inst.getIf<ir::BindInst>();
                  return Bind && Bind->Source == Call->Dest &&
                         Bind->Dest.Root == Path.Root;
                });
}

/// Returns the blocks of \p RowLoop that can run after \p Iteration has found a
/// row, and before it runs again. The others run only at the end of a stream.
static BitVector findBlocksAfterRow(const Program &Prog, const Loop &RowLoop,
                                    ProgramPoint Iteration) {
  const ir::Function &Body = Iteration.Function->Body;
  const LoopInfo &Loops = Prog.getLoopInfo(*Iteration.Function);
  return findReachableBlocks(
      Body, Prog.getBlockIndex(Iteration),
      [&](uint32_t Source, uint32_t Target) {
        if (!Loops.contains(RowLoop, Target))
          return false;
        const TestedValue Value = findTestedValue(Body, Body.Blocks[Source]);
        if (isErrorCodeOfIteration(Value.Path, Iteration))
          return Target == Value.IfZero;
        // A call may return a status, which is 0 if it has found a row.
        if (!isResultOfIteration(Value.Definition, Iteration) ||
            Body.Blocks[Source].testsStatus())
          return true;
        const auto *Advance = Value.Definition->getIf<ir::AdvanceInst>();
        return Target ==
               (Advance && Advance->IsNegated ? Value.IfZero : Value.IfNonZero);
      });
}

/// Returns true if \p Inst sets a flag to a value that ends \p RowLoop.
static bool setsExitFlag(const Program &Prog, const LinkedFunction &Function,
                         const Loop &RowLoop, const ir::Instruction &Inst) {
  const auto *Set = Inst.getIf<ir::SetInst>();
  if (!Set || !Set->Dest || !Function.Body.isScoped(Set->Dest.Root))
    return false;
  const LoopInfo &Loops = Prog.getLoopInfo(Function);
  const auto ExitsLoop = [&](const TestedValue &Value) {
    const uint32_t Successor =
        Set->Integer == 0 ? Value.IfZero : Value.IfNonZero;
    return Value.Path == Set->Dest && Successor != ir::NoIndex &&
           !Loops.contains(RowLoop, Successor);
  };
  return any_of(seq_inclusive(RowLoop.Header, RowLoop.LastBlock),
                [&](uint32_t Index) {
                  return Loops.contains(RowLoop, Index) &&
                         any_of(findTestedOperands(Function.Body,
                                                   Function.Body.Blocks[Index]),
                                ExitsLoop);
                });
}

/// Returns true if each iteration that runs \p Statement also sets a flag that
/// ends \p RowLoop.
static bool isInLastIteration(const Program &Prog, const Loop &RowLoop,
                              ProgramPoint Statement) {
  const LinkedFunction &Function = *Statement.Function;
  const LoopInfo &Loops = Prog.getLoopInfo(Function);
  const auto EndsLoop = [&](uint32_t BlockIndex) {
    return any_of(
        Function.Body.getInstructions(Function.Body.Blocks[BlockIndex]),
        [&](const ir::Instruction &Inst) {
          return setsExitFlag(Prog, Function, RowLoop, Inst);
        });
  };
  bool Repeats = false;
  findReachableBlocks(Function.Body, Prog.getBlockIndex(Statement),
                      [&](uint32_t Source, uint32_t Target) {
                        if (!Loops.contains(RowLoop, Target) ||
                            EndsLoop(Source))
                          return false;
                        Repeats |= Target == RowLoop.Header;
                        return true;
                      });
  return !Repeats && Prog.getBlockIndex(Statement) != RowLoop.Header;
}

RepeatedStatements findRepeatedStatements(const Program &Prog,
                                          const CallGraph &Calls,
                                          BranchConditions &Conditions,
                                          SideEffectAnalysis &SideEffects,
                                          ProgramPoint Iteration) {
  const bool IsAlgorithm = Iteration.getInstruction().is<ir::RepeatInst>();
  const Loop *EnclosingLoop = Prog.getLoopFor(Iteration);
  assert((IsAlgorithm || EnclosingLoop) && "the instruction is not repeated");
  // This takes a pass over the function, and most loops have no statement.
  std::optional<BitVector> AfterRow;
  const auto RunsAfterRow = [&](ProgramPoint Point) {
    if (!AfterRow)
      AfterRow = findBlocksAfterRow(Prog, *EnclosingLoop, Iteration);
    return AfterRow->test(Prog.getBlockIndex(Point));
  };
  const auto RunsInEveryIteration = [&](ProgramPoint Point) {
    if (IsAlgorithm)
      return Point == Iteration;
    return Point.Function == Iteration.Function && Point != Iteration &&
           Prog.isInLoop(*EnclosingLoop, Point) && RunsAfterRow(Point) &&
           !runsOccasionally(Conditions, Point, *EnclosingLoop);
  };

  RepeatedStatements Result;
  bool InvokesCallable = IsAlgorithm;
  if (!IsAlgorithm)
    for (const uint32_t Index : Prog.getLoopInfo(*Iteration.Function)
                                    .getInstructionRange(*EnclosingLoop)) {
      const ProgramPoint Point{Iteration.Function, Index};
      const bool IsInvocation = Point.getInstruction().is<ir::InvokeInst>();
      const CallTrace *Statement =
          IsInvocation ? nullptr
                       : SideEffects.findEffectAt(Point, SideEffect::Query);
      if ((!Statement && !IsInvocation) || !RunsInEveryIteration(Point))
        continue;
      InvokesCallable |= IsInvocation;
      if (Statement && !isInLastIteration(Prog, *EnclosingLoop, Point))
        Result.FromLoopBody.push_back(Statement);
    }
  if (!InvokesCallable)
    return Result;

  for (const LinkedFunction *Callee : Calls.getRelevantFunctions())
    for (const CallEdge &Edge : Calls.getIncomingEdges(*Callee))
      if (!Edge.Invocation.getInstruction().is<ir::CallInst>() &&
          Edge.EdgeKind != CallEdge::Kind::Escaped &&
          RunsInEveryIteration(Edge.Invocation))
        if (const CallTrace *Statement =
                SideEffects.findEffectIn(*Callee, SideEffect::Query))
          Result.FromCallables.push_back(Statement);
  return Result;
}

} // namespace spanner_tidy
