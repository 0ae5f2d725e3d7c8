//===--- FunctionInfoCache.cpp - Static facts about functions -------------===//

#include "checks/symbolic/FunctionInfoCache.h"
#include "checks/analysis/GlobalWrites.h"
#include "checks/symbolic/Model.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"
#include <functional>

using namespace llvm;

namespace spanner_tidy {

const Liveness &FunctionInfoCache::getLiveness(const LinkedFunction &Function) {
  std::optional<Liveness> &Live = Infos[Function.Index].Live;
  return Live ? *Live : Live.emplace(Function.Body, Prog.getLoopInfo(Function));
}

size_t FunctionInfoCache::getCost(const LinkedFunction &Function) {
  std::optional<size_t> &CachedCost = Infos[Function.Index].Cost;
  if (CachedCost)
    return *CachedCost;
  // A recursive query finds this value.
  CachedCost = MaxSmallFunctionCost + 1;
  size_t Cost = Function.Body.Instructions.size();
  if (Function.Body.Blocks.empty() || Cost > MaxSmallFunctionCost ||
      CallDepth > MaxCallDepth ||
      !Prog.getLoopInfo(Function).getLoops().empty())
    return *CachedCost;

  const SaveAndRestore DepthScope(CallDepth, CallDepth + 1);
  for (const ir::Instruction &Inst : Function.Body.Instructions)
    if (const auto *Call = Inst.getIf<ir::CallInst>())
      if (const LinkedFunction *Callee =
              Prog.resolveFunction(Call->Callee, Function);
          Callee && isTrivialCallee(*Callee, Function))
        Cost += getCost(*Callee);
  CachedCost = Cost;
  return Cost;
}

bool FunctionInfoCache::isSmall(const LinkedFunction &Function) {
  return getCost(Function) <= MaxSmallFunctionCost;
}

bool isParsedWithCaller(const LinkedFunction &Callee,
                        const LinkedFunction &Caller) {
  return Callee.Body.Loc.File != 0 ||
         Callee.Module.getMainFile() ==
             Caller.Module.Paths[Caller.Body.Loc.File];
}

bool FunctionInfoCache::isTrivialCallee(const LinkedFunction &Callee,
                                        const LinkedFunction &Caller) {
  return isParsedWithCaller(Callee, Caller) && isSmall(Callee);
}

const ir::Instruction *findLastUserCall(const ir::Function &Body) {
  for (const ir::Instruction &Inst : reverse(Body.Instructions))
    if (Inst.isUserCall())
      return &Inst;
  return nullptr;
}

bool FunctionInfoCache::mayEndPath(const LinkedFunction &Function) {
  std::optional<bool> &Cached = Infos[Function.Index].MayEndPath;
  if (Cached)
    return *Cached;
  Cached = any_of(Function.Body.Instructions, [](const ir::Instruction &Inst) {
    return Inst.is<ir::AbortInst, ir::ThrowInst>();
  });
  const ir::Instruction *LastCall = findLastUserCall(Function.Body);
  if (*Cached || !LastCall || LastCall->getPrimaryOperand() ||
      CallDepth > MaxCallDepth)
    return *Cached;
  const SaveAndRestore DepthScope(CallDepth, CallDepth + 1);
  const ir::FunctionId Id = LastCall->getReferencedFunction();
  Dependencies.requestOwnDefinition(Id);
  const LinkedFunction *Callee = Prog.resolveFunction(Id, Function);
  return Cached.emplace(Callee && mayEndPath(*Callee));
}

/// Adds the innermost member of each operand that \p Inst writes to \p Members.
static void addWrittenMembers(const ir::Instruction &Inst,
                              DenseSet<ir::PathElement> &Members) {
  Inst.forEachOperand([&](const ir::AccessPath &Operand) {
    const auto Elements = reverse(Operand.Elements);
    if (const auto Member =
            find_if(Elements, std::mem_fn(&ir::PathElement::isMember));
        Member != Elements.end() &&
        classifyOperand(Inst, Operand) == WriteKind::Visible)
      Members.insert(*Member);
  });
}

bool FunctionInfoCache::mayWriteMember(const LinkedFunction &Function,
                                       ir::PathElement Member) {
  auto &Members = Infos[Function.Index].WrittenMembers;
  if (Members)
    return Members->contains(Member);
  Members.emplace();
  // The limit keeps the cost for a long chain of calls linear.
  constexpr size_t MaxFunctions = 256;
  SmallSetVector<const LinkedFunction *, 16> Functions;
  Functions.insert(&Function);
  for (size_t Index = 0; Index != std::min(Functions.size(), MaxFunctions);
       ++Index)
    for (ProgramPoint Point{Functions[Index], 0}; !Point.isExit();
         ++Point.Index) {
      const ir::Instruction &Inst = Point.getInstruction();
      addWrittenMembers(Inst, *Members);
      if (const LinkedFunction *Callee = Prog.resolveFunction(
              Inst.getReferencedFunction(), *Point.Function);
          Callee && Callee->Body.Kind != ir::FunctionKind::Constructor &&
          isParsedWithCaller(*Callee, *Point.Function))
        Functions.insert(Callee);
    }
  return Members->contains(Member);
}

const GlobalFilter &
FunctionInfoCache::getAccessedGlobals(const LinkedFunction &Function) {
  std::optional<GlobalFilter> &CachedGlobals =
      Infos[Function.Index].AccessedGlobals;
  if (CachedGlobals)
    return *CachedGlobals;
  // A recursive query finds this value.
  CachedGlobals.emplace().insertAll();
  if (CallDepth > MaxCallDepth)
    return *CachedGlobals;

  const SaveAndRestore DepthScope(CallDepth, CallDepth + 1);
  GlobalFilter Globals;
  const auto AddGlobal = [&](const ir::AccessPath &Path) {
    if (Path.Root == ir::GlobalsVariable && !Path.Elements.empty())
      Globals.insert(Path.Elements.front());
  };
  for (const ir::BasicBlock &Block : Function.Body.Blocks)
    AddGlobal(Block.Condition);
  for (const auto [Index, Inst] : enumerate(Function.Body.Instructions)) {
    Inst.forEachOperand(AddGlobal);
    // A callable or a destructor may be a function that is named elsewhere.
    if (Inst.is<ir::InvokeInst, ir::ConstructInst>() ||
        LibraryModel.mayInvokeCallable(Inst))
      Globals.insertAll();
    else if (Inst.is<ir::CallInst, ir::CallableInst>())
      for (const LinkedFunction *Callee :
           Prog.getCallTargets({&Function, static_cast<uint32_t>(Index)}))
        if (Calls.isRelevant(*Callee) || isParsedWithCaller(*Callee, Function))
          Globals |= getAccessedGlobals(*Callee);
  }
  return CachedGlobals.emplace(Globals);
}

} // namespace spanner_tidy
