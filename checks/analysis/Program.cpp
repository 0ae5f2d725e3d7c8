//===--- Program.cpp - The modules of a program, linked -------------------===//

#include "checks/analysis/Program.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

using namespace llvm;

namespace spanner_tidy {

unsigned getAnalysisStackSize(size_t FunctionCount) {
  constexpr unsigned StackBytesPerCall = 16 << 10;
  // A recursive function can be on the stack with several inputs.
  constexpr size_t MaxCallsPerFunction = 8;
  return (std::min<size_t>(MaxCallsPerFunction * FunctionCount, MaxCallDepth) +
          256) *
         StackBytesPerCall;
}

Program::Program(ArrayRef<const ir::Module *> InputModules)
    : Modules(InputModules) {
  // A file that is compiled twice gives two modules with the same main file.
  llvm::sort(Modules, [](const ir::Module *LHS, const ir::Module *RHS) {
    if (const int Order = LHS->getMainFile().compare(RHS->getMainFile()))
      return Order < 0;
    return LHS != RHS && serializeModule(*LHS) < serializeModule(*RHS);
  });

  std::vector<std::pair<const ir::Module *, uint32_t>> Copies;
  for (const ir::Module *Module : Modules) {
    for (const ir::Function &Body : Module->Functions) {
      if (Body.Kind == ir::FunctionKind::Test)
        TestModules.insert(Module);
      // No call resolves to a function that was not lowered, because its lack
      // of instructions would be mistaken for a lack of effects.
      if (Body.Blocks.empty())
        Functions.push_back(
            {Body, *Module, static_cast<uint32_t>(Functions.size())});
      else
        Copies.emplace_back(Module, addDefinition(Body, *Module));
    }
    for (const ir::Class &Class : Module->Classes)
      Classes.try_emplace(Class.Id, &Class);
  }
  for (const auto &[Module, Index] : Copies)
    if (const ir::FunctionId Id = Functions[Index].Body.Id;
        Definitions[Id].size() > 1)
      LocalDefinitions[{Module, Id}] = Index;
  CFGAnalysisCache = decltype(CFGAnalysisCache)(Functions.size());
  findTypeErasedMethods();
}

void Program::findTypeErasedMethods() {
  constexpr unsigned MaxInstantiations = 8;
  for (const auto &[Method, Indices] : Overriders) {
    if (Indices.size() <= MaxInstantiations)
      continue;
    DenseMap<std::tuple<StringRef, uint32_t, uint32_t>, unsigned> Counts;
    for (const uint32_t Index : Indices) {
      const LinkedFunction &Function = Functions[Index];
      const auto [File, Line, Column] = Function.Body.Loc;
      if (++Counts[{Function.Module.Paths[File], Line, Column}] >
          MaxInstantiations)
        TypeErasedMethods.insert(Method);
    }
  }
}

/// Returns the index of the function that \p Body defines, which is new unless
/// another module has a copy of the same definition.
uint32_t Program::addDefinition(const ir::Function &Body,
                                const ir::Module &Module) {
  SmallVector<uint32_t, 1> &Candidates = Definitions[Body.Id];
  for (const uint32_t Index : Candidates)
    if (const LinkedFunction &Other = Functions[Index];
        Other.Body.Instructions.size() == Body.Instructions.size() &&
        Other.Body.Loc.Line == Body.Loc.Line &&
        Other.Module.Paths[Other.Body.Loc.File] == Module.Paths[Body.Loc.File])
      return Index;

  const uint32_t Index = Functions.size();
  Candidates.push_back(Index);
  Functions.push_back({Body, Module, Index});
  for (const ir::FunctionId Overridden : Body.Overrides)
    Overriders[Overridden].push_back(Index);
  return Index;
}

/// Returns the number of leading directories that two paths have in common.
static size_t countCommonDirectories(StringRef LHS, StringRef RHS) {
  const auto Mismatch = std::ranges::mismatch(LHS, RHS);
  return LHS.take_front(Mismatch.in1 - LHS.begin()).count('/');
}

const LinkedFunction *
Program::resolveFunction(ir::FunctionId Id,
                         const LinkedFunction &Caller) const {
  const auto Entry = Definitions.find(Id);
  if (Entry == Definitions.end())
    return nullptr;
  const ArrayRef<uint32_t> Candidates = Entry->second;
  if (Candidates.size() == 1)
    return &Functions[Candidates.front()];
  if (const auto Local = LocalDefinitions.find({&Caller.Module, Id});
      Local != LocalDefinitions.end())
    return &Functions[Local->second];

  const LinkedFunction *Nearest = nullptr;
  size_t BestScore = 0;
  for (const uint32_t Index : Candidates) {
    const StringRef Path = Functions[Index].Module.getMainFile();
    const size_t Score =
        countCommonDirectories(Path, Caller.Module.getMainFile()) + 1;
    if (Score > BestScore) {
      Nearest = &Functions[Index];
      BestScore = Score;
    } else if (Score == BestScore && Nearest &&
               Nearest->Module.getMainFile() != Path) {
      Nearest = nullptr;
    }
  }
  return Nearest;
}

SmallVector<const LinkedFunction *, 1>
Program::getDefinitions(ir::FunctionId Id) const {
  SmallVector<const LinkedFunction *, 1> Result;
  for (const uint32_t Index : Definitions.lookup(Id))
    Result.push_back(&Functions[Index]);
  return Result;
}

bool Program::isSameOrDerived(ir::ClassId Derived, ir::ClassId Base) const {
  const ir::Class *Class = findClass(Derived);
  return Derived == Base || (Class && is_contained(Class->Bases, Base));
}

bool Program::mayDispatchTo(ProgramPoint Call,
                            const LinkedFunction &Overrider) const {
  const auto *Inst = Call.getInstruction().getIf<ir::CallInst>();
  const ir::Class *Parent = findClass(Overrider.Body.ParentClass);
  if (!Inst || !Inst->IsVirtual || Inst->Callee == Overrider.Body.Id || !Parent)
    return true;
  const bool IsInOtherTest = Overrider.Body.Loc.File == 0 &&
                             hasTests(Overrider.Module) &&
                             (&Call.Function->Module != &Overrider.Module ||
                              Call.Function->Body.Loc.File != 0);
  if (Parent->IsMock || IsInOtherTest)
    return false;
  // The receiver's class may inherit the override instead of being its base.
  return !findClass(Inst->ReceiverClass) ||
         isSameOrDerived(Parent->Id, Inst->ReceiverClass) ||
         isSameOrDerived(Inst->ReceiverClass, Parent->Id);
}

SmallVector<const LinkedFunction *, 2>
Program::getCallTargets(ProgramPoint Call) const {
  SmallVector<const LinkedFunction *, 2> Targets;
  const ir::Instruction &Inst = Call.getInstruction();
  const ir::FunctionId Callee = Inst.getReferencedFunction();
  const auto *DirectCall = Inst.getIf<ir::CallInst>();
  const bool IsVirtual = DirectCall && DirectCall->IsVirtual;
  if (IsVirtual && isTypeErased(Callee))
    return Targets;
  if (const LinkedFunction *Target = resolveFunction(Callee, *Call.Function))
    Targets.push_back(Target);
  if (IsVirtual)
    if (const auto Entry = Overriders.find(Callee); Entry != Overriders.end())
      for (const uint32_t Index : Entry->second)
        if (mayDispatchTo(Call, Functions[Index]))
          Targets.push_back(&Functions[Index]);
  return Targets;
}

const Program::CFGAnalyses &
Program::getCFGAnalyses(const LinkedFunction &Function) const {
  auto &[IsComputed, Cached] = CFGAnalysisCache[Function.Index];
  std::call_once(IsComputed, [&] {
    Cached = std::make_unique<CFGAnalyses>(Function.Body);
  });
  return *Cached;
}

const Program::FunctionReferences &Program::getFunctionReferences() const {
  const auto AddReference = [&](ProgramPoint Point) {
    const ir::Instruction &Inst = Point.getInstruction();
    if (const auto *Call = Inst.getIf<ir::CallInst>())
      References.Calls[Call->Callee].push_back(Point);
    else if (const auto *Callable = Inst.getIf<ir::CallableInst>())
      References.CreationPoints[Callable->Function].push_back(Point);
    else if (const auto *Construct = Inst.getIf<ir::ConstructInst>())
      if (const ir::Class *Class = findClass(Construct->Class))
        for (const ir::FunctionId Destructor : Class->Destructors)
          References.Calls[Destructor].push_back(Point);
  };
  std::call_once(HasReferences, [&] {
    for (const LinkedFunction &Function : Functions)
      for (ProgramPoint Point{&Function, 0}; !Point.isExit(); ++Point.Index)
        AddReference(Point);
  });
  return References;
}

const Loop *Program::getLoopFor(ProgramPoint Point) const {
  return getLoopInfo(*Point.Function).getLoopFor(getBlockIndex(Point));
}

bool Program::isInLoop(const Loop &EnclosingLoop, ProgramPoint Point) const {
  return getLoopInfo(*Point.Function)
      .contains(EnclosingLoop, getBlockIndex(Point));
}

const CallTrace *Program::getCallTrace(ProgramPoint CallSite,
                                       const CallTrace *CalleeTrace) const {
  const std::scoped_lock Lock(TraceMutex);
  const CallTrace *&Cached = TraceIndex[{CallSite, CalleeTrace}];
  if (!Cached)
    Cached = &Traces.emplace_back(
        CallSite, CalleeTrace, CalleeTrace ? CalleeTrace->Endpoint : CallSite);
  return Cached;
}

} // namespace spanner_tidy
