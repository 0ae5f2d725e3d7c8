//===--- GlobalWrites.cpp - Calls that may modify a global ----------------===//

#include "checks/analysis/GlobalWrites.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

GlobalWrites::GlobalWrites(const Program &Prog, const CallGraph &Calls,
                           DependencyRecorder &Dependencies,
                           bool IsWholeProgram)
    : Prog(Prog), Dependencies(Dependencies), IsWholeProgram(IsWholeProgram),
      MayConnect(Prog.getFunctions().size()) {
  for (const ir::Module *Module : Prog.getModules())
    for (const ir::MutableGlobal &Global : Module->MutableGlobals)
      IsDefined[Global.Member] |= Global.HasDefinition;

  std::vector<const LinkedFunction *> Worklist;
  for (const LinkedFunction *Function : Calls.getRelevantFunctions())
    if (any_of(Function->Body.Instructions, createsConnection))
      Worklist.push_back(Function);
  while (!Worklist.empty()) {
    const LinkedFunction &Function = *Worklist.back();
    Worklist.pop_back();
    if (MayConnect[Function.Index])
      continue;
    MayConnect.set(Function.Index);
    for (const CallEdge &Edge : Calls.getIncomingEdges(Function))
      Worklist.push_back(Edge.Source.Function);
  }
}

/// Returns true if \p Call may modify its operand \p Operand or the pointee.
static bool mayModify(const ir::CallInst &Call, const ir::AccessPath &Operand) {
  if (&Operand == &Call.Dest)
    return false;
  if (&Operand == &Call.Object)
    return Call.ModifiesObject;
  const size_t ArgumentIndex = &Operand - Call.Arguments.data();
  return Call.ModifiedArguments.contains(ArgumentIndex) ||
         Call.ModifiedPointees.contains(ArgumentIndex);
}

WriteKind classifyOperand(const ir::Instruction &Inst,
                          const ir::AccessPath &Operand) {
  const bool IsPrimary = &Operand == &Inst.getPrimaryOperand();
  switch (Inst.getOpcode()) {
    using enum ir::Opcode;
  case Call:
    return mayModify(Inst.get<ir::CallInst>(), Operand) ? WriteKind::Visible
                                                        : WriteKind::None;
  case Move:
  case Swap:
    return WriteKind::Visible;
  case AddressOf:
  case Bind:
    return IsPrimary ? WriteKind::Visible : WriteKind::Possible;
  case Apply:
  case Compute:
  case Configure:
  case Copy:
  case Destroy:
  case Invalidate:
  case Set:
    return IsPrimary ? WriteKind::Visible : WriteKind::None;
  default:
    return WriteKind::None;
  }
}

/// Returns the global variable that contains \p Path, if there is one.
static std::optional<ir::PathElement> getGlobal(const ir::AccessPath &Path) {
  if (Path.Root != ir::GlobalsVariable || Path.Elements.empty())
    return std::nullopt;
  const bool IsThreadLocal = Path.Elements.size() > 1 &&
                             Path.Elements[0] == ir::PathElement::ThreadLocals;
  return Path.Elements[IsThreadLocal ? 1 : 0];
}

GlobalWrites::WriterMap GlobalWrites::findWriters() const {
  WriterMap Result;
  for (const LinkedFunction &Function : Prog.getFunctions()) {
    // These functions run only at startup, so no call reaches them.
    if (Function.Body.Kind == ir::FunctionKind::Main ||
        Function.Body.Kind == ir::FunctionKind::Initializer)
      continue;
    for (const ir::Instruction &Inst : Function.Body.Instructions) {
      if (Inst.is<ir::ForkInst>())
        Result[ir::PathElement::ProcessIdentity].emplace_back(
            &Function, WriteKind::Visible);
      Inst.forEachOperand([&](const ir::AccessPath &Operand) {
        if (const std::optional<ir::PathElement> Global = getGlobal(Operand))
          if (const WriteKind Kind = classifyOperand(Inst, Operand);
              Kind != WriteKind::None)
            Result[*Global].emplace_back(&Function, Kind);
      });
    }
  }
  return Result;
}

ArrayRef<GlobalWrites::Writer>
GlobalWrites::getWriters(ir::PathElement Global) {
  if (!Writers)
    Writers = findWriters();
  return (*Writers)[Global];
}

/// Returns the functions that visibly write \p Global, and their transitive
/// callers. The result is empty if they are too many to be parsed, or if one of
/// them may run without a call that getCallees resolves.
ArrayRef<const LinkedFunction *>
GlobalWrites::getCallersOfWriters(ir::PathElement Global) {
  constexpr size_t MaxFunctions = 32;
  const auto [Entry, IsNew] = CallersOfWriters.try_emplace(Global);
  if (!IsNew)
    return Entry->second;
  SetVector<const LinkedFunction *, std::vector<const LinkedFunction *>>
      Functions;
  for (const auto &[Function, Kind] : getWriters(Global))
    if (Kind == WriteKind::Visible)
      Functions.insert(Function);
  for (size_t Index = 0; Index != Functions.size(); ++Index) {
    const LinkedFunction &Callee = *Functions[Index];
    if (Index == MaxFunctions || !Uses.findCreationPoints(Callee).empty() ||
        Callee.Body.Kind == ir::FunctionKind::Destructor ||
        any_of(Callee.Body.Overrides,
               [&](ir::FunctionId Id) { return Prog.isTypeErased(Id); }))
      return {};
    for (const ProgramPoint Call : Uses.findCalls(Callee))
      Functions.insert(Call.Function);
  }
  return Entry->second = Functions.takeVector();
}

void GlobalWrites::requestCallersOfWriters(ir::PathElement Global) {
  for (const LinkedFunction *Function : getCallersOfWriters(Global))
    Dependencies.requestReferences(*Function);
}

const GlobalWrites::CalleeSet &GlobalWrites::getCallees(ProgramPoint Call) {
  const auto [Entry, IsNew] = Callees.try_emplace(
      {&Call.Function->Module, Call.getInstruction().getReferencedFunction()});
  CalleeSet &Result = Entry->second;
  if (!IsNew)
    return Result;

  SmallVector<ProgramPoint> Worklist{Call};
  while (!Worklist.empty()) {
    const ProgramPoint Point = Worklist.pop_back_val();
    const auto Targets = Prog.getCallTargets(Point);
    if (const ir::Instruction &Inst = Point.getInstruction();
        Inst.isUserCall()) {
      Result.HasVirtualCall |= Inst.get<ir::CallInst>().IsVirtual;
      if (Targets.empty())
        Result.OpaqueCallees.insert(Inst.getReferencedFunction());
    }
    for (const LinkedFunction *Target : Targets)
      if (Result.Functions.insert(Target).second)
        for (const auto [Index, Inst] : enumerate(Target->Body.Instructions))
          if (Inst.is<ir::CallInst, ir::CallableInst>())
            Worklist.push_back({Target, static_cast<uint32_t>(Index)});
  }
  return Result;
}

uint64_t GlobalWrites::hashWriters(const ir::AccessPath &Path) {
  const std::optional<ir::PathElement> Global = getGlobal(Path);
  const auto Definition = Global ? IsDefined.find(*Global) : IsDefined.end();
  if (Definition == IsDefined.end())
    return 0;
  WriteKind StrongestKind = WriteKind::None;
  for (const Writer &Candidate : getWriters(*Global))
    StrongestKind = std::max(StrongestKind, Candidate.second);
  return ir::combineHashes(
      ir::combineHashes(IsWholeProgram && Definition->second,
                        std::to_underlying(StrongestKind)),
      getCallersOfWriters(*Global).empty());
}

WriteKind GlobalWrites::getWriteKind(ProgramPoint Call,
                                     ir::PathElement Global) {
  const auto Definition = IsDefined.find(Global);
  const bool IsVariable = Definition != IsDefined.end();
  if (!IsVariable && Global != ir::PathElement::ProcessIdentity &&
      Global != ir::PathElement::ProcessInputs)
    return WriteKind::None;
  Dependencies.requestReferences(Global);
  const ArrayRef<Writer> Candidates = getWriters(Global);
  const bool HasUnknownWriters = IsVariable && !Global.isFileLocal() &&
                                 !(IsWholeProgram && Definition->second);
  if (Candidates.empty() && !HasUnknownWriters)
    return WriteKind::None;

  const CalleeSet &Reachable = getCallees(Call);
  // The overrides of one interface can reach most of a program, so the callers
  // of the writers are parsed instead. Only in a whole program are all known.
  const bool HasVirtualCall = IsVariable && Reachable.HasVirtualCall;
  const bool ReachesAllWriters =
      HasVirtualCall &&
      (!IsWholeProgram || getCallersOfWriters(Global).empty());
  WriteKind Result = HasVirtualCall ? WriteKind::Possible : WriteKind::None;
  for (const auto &[Function, Kind] : Candidates)
    if (ReachesAllWriters || Reachable.Functions.contains(Function))
      Result = std::max(Result, Kind);
  if (HasVirtualCall && Result != WriteKind::Visible)
    ResolvedGlobals.insert(Global);
  if (!IsVariable || HasVirtualCall || Result == WriteKind::Visible)
    return Result;
  for (const ir::FunctionId Callee : Reachable.OpaqueCallees)
    Dependencies.requestDefinition(Callee);
  return Reachable.OpaqueCallees.empty() ? Result : WriteKind::Possible;
}

} // namespace spanner_tidy
