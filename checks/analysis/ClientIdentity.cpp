//===--- ClientIdentity.cpp - Whether two clients are the same ------------===//

#include "checks/analysis/ClientIdentity.h"
#include "checks/analysis/ValueNumbering.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spanner_tidy {

namespace {

class ClientComparison {
public:
  ClientComparison(const Program &Prog, const CallGraph &Calls, UseIndex &Uses,
                   DependencyRecorder &Dependencies)
      : Prog(Prog), Calls(Calls), Uses(Uses), Dependencies(Dependencies),
        Values(Uses, Prog, Dependencies) {}

  ClientRelation compareClients(const CallTrace &Request);

private:
  /// Two operands of one function.
  using PathPair = std::pair<ir::AccessPath, ir::AccessPath>;

  const StackFrame *findFrame(const StackFrame &Caller, ProgramPoint Call,
                              const LinkedFunction &Target, unsigned Depth);
  const StackFrame &findCommitFrame(const CallTrace &Request);
  bool areEqualAt(ProgramPoint Point, const PathPair &Paths, unsigned Depth);
  bool areEqualInputs(const LinkedFunction &Function, const PathPair &Inputs,
                      unsigned Depth);
  bool areEqualMembers(const PathPair &Members, unsigned Depth);

  const Program &Prog;
  const CallGraph &Calls;
  UseIndex &Uses;
  DependencyRecorder &Dependencies;
  ValueNumbering Values;
};

} // namespace

/// Returns the frame of \p Target on a short chain of calls from \p Call, which
/// is in \p Caller, or null.
const StackFrame *ClientComparison::findFrame(const StackFrame &Caller,
                                              ProgramPoint Call,
                                              const LinkedFunction &Target,
                                              unsigned Depth) {
  constexpr unsigned MaxDepth = 2;
  const auto Callees = Prog.getCallTargets(Call);
  if (is_contained(Callees, &Target))
    return &Values.addFrame({&Target, &Caller, Call.Index});
  if (Callees.size() != 1 || Depth == MaxDepth)
    return nullptr;
  const StackFrame &Frame =
      Values.addFrame({Callees.front(), &Caller, Call.Index});
  for (const CallEdge *Edge : Calls.getOutgoingEdges(*Callees.front()))
    if (const StackFrame *Result =
            findFrame(Frame, Edge->Source, Target, Depth + 1))
      return Result;
  return nullptr;
}

/// Returns the frame of the function in which \p Request starts. If its
/// callback comes from a caller, the frames begin at that caller.
const StackFrame &ClientComparison::findCommitFrame(const CallTrace &Request) {
  const LinkedFunction &Committer = *Request.CallSite.Function;
  SmallVector<const LinkedFunction *> Stack;
  for (const CallTrace *Step = &Request; Step; Step = Step->CalleeTrace) {
    const LinkedFunction &Function = *Step->CallSite.Function;
    Stack.push_back(&Function);
    if (Step == &Request || Function.Body.Kind != ir::FunctionKind::Lambda)
      continue;
    for (const CallEdge &Edge : Calls.getIncomingEdges(Function))
      if (!is_contained(Stack, Edge.Source.Function))
        if (const StackFrame *Frame =
                findFrame(Values.addFrame({Edge.Source.Function}), Edge.Source,
                          Committer, 0))
          return *Frame;
  }
  return Values.addFrame({&Committer});
}

/// Returns true if \p Paths have equal values before the instruction at
/// \p Point.
bool ClientComparison::areEqualAt(ProgramPoint Point, const PathPair &Paths,
                                  unsigned Depth) {
  const StackFrame &Frame = Values.addFrame({Point.Function});
  const NumberedValue First = Values.getValue(Frame, Paths.first, Point.Index);
  const NumberedValue Second =
      Values.getValue(Frame, Paths.second, Point.Index);
  // Two members that are both null are no clients yet.
  if (First.Number == Second.Number)
    return First.Number != 0;
  return areEqualInputs(*Point.Function, {First.Input, Second.Input},
                        Depth + 1);
}

/// Returns true if each function that assigns the first of \p Members, which
/// start at `this`, leaves both equal.
bool ClientComparison::areEqualMembers(const PathPair &Members,
                                       unsigned Depth) {
  const ir::AccessPath &First = Members.first;
  if (First.Elements.empty() || !First.Elements.front().isMember())
    return false;
  const ir::PathElement Member = First.Elements.front();
  Dependencies.requestReferences(Member);
  SmallSetVector<const LinkedFunction *, 2> Writers;
  for (const auto [Point, Operand] : Uses.getUses({nullptr, Member}))
    if (const ir::Instruction &Inst = Point.getInstruction();
        Inst.is<ir::CopyInst, ir::MoveInst, ir::AddressOfInst>() &&
        Operand == &Inst.getPrimaryOperand() &&
        *Operand == ir::AccessPath(ir::ThisVariable) / Member)
      Writers.insert(Point.Function);
  return !Writers.empty() && all_of(Writers, [&](const LinkedFunction *Writer) {
    const uint32_t ExitIndex = Writer->Body.Instructions.size();
    return areEqualAt({Writer, ExitIndex}, Members, Depth);
  });
}

/// Returns true if \p Inputs are equal in every call of \p Function outside
/// tests.
bool ClientComparison::areEqualInputs(const LinkedFunction &Function,
                                      const PathPair &Inputs, unsigned Depth) {
  constexpr unsigned MaxDepth = 8;
  const ir::AccessPath &First = Inputs.first;
  const ir::AccessPath &Second = Inputs.second;
  if (!First || !Second || Depth > MaxDepth)
    return false;
  const bool AreMembers =
      First.Root == ir::ThisVariable && Second.Root == ir::ThisVariable;
  const bool AreCaptures =
      AreMembers && Function.Body.Kind == ir::FunctionKind::Lambda;
  if (AreMembers && !AreCaptures &&
      Function.Body.Kind != ir::FunctionKind::Constructor &&
      areEqualMembers(Inputs, Depth))
    return true;

  Dependencies.requestReferences(Function);
  std::vector<ProgramPoint> Sources = AreCaptures
                                          ? Uses.findCreationPoints(Function)
                                          : Uses.findCalls(Function);
  erase_if(Sources, [](ProgramPoint Source) {
    return Source.Function->Body.Kind == ir::FunctionKind::Test;
  });
  return !Sources.empty() && all_of(Sources, [&](ProgramPoint Source) {
    const auto Translate = [&](const ir::AccessPath &Input) {
      const ir::Instruction &Inst = Source.getInstruction();
      const ir::AccessPath *Operand = AreCaptures
                                          ? &Inst.getPrimaryOperand()
                                          : findArgument(Inst, Input.Root);
      return Operand ? appendPath(*Operand, Input.Elements) : ir::AccessPath();
    };
    return areEqualAt(Source, {Translate(First), Translate(Second)}, Depth);
  });
}

ClientRelation ClientComparison::compareClients(const CallTrace &Request) {
  const StackFrame &CommitFrame = findCommitFrame(Request);
  const StackFrame *RequestFrame = &CommitFrame;
  for (const CallTrace *Step = &Request; Step->CalleeTrace;
       Step = Step->CalleeTrace)
    RequestFrame = &Values.addFrame({Step->CalleeTrace->CallSite.Function,
                                     RequestFrame, Step->CallSite.Index});
  const auto GetClient = [&](const StackFrame &Frame, ProgramPoint Point) {
    return Values.getValue(Frame, Point.getInstruction().getPrimaryOperand(),
                           Point.Index);
  };
  const NumberedValue Outer = GetClient(CommitFrame, Request.CallSite);
  const NumberedValue Inner = GetClient(*RequestFrame, Request.Endpoint);

  const StackFrame *Outermost = &CommitFrame;
  while (Outermost->Caller)
    Outermost = Outermost->Caller;
  if (Outer.Number == Inner.Number ||
      areEqualInputs(*Outermost->Function, {Outer.Input, Inner.Input}, 0))
    return ClientRelation::Same;
  return Outer.IsElement && Inner.IsElement ? ClientRelation::DistinctElements
                                            : ClientRelation::Unknown;
}

ClientRelation compareClients(const Program &Prog, const CallGraph &Calls,
                              UseIndex &Uses, DependencyRecorder &Dependencies,
                              const CallTrace &Request) {
  return ClientComparison(Prog, Calls, Uses, Dependencies)
      .compareClients(Request);
}

} // namespace spanner_tidy
