//===--- ReleaseQueries.cpp - Control flow around releases ----------------===//

#include "checks/analysis/ReleaseQueries.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace spanner_tidy {

bool destroysNamedVariable(ProgramPoint Point) {
  const auto *EndScope = Point.getInstruction().getIf<ir::EndScopeInst>();
  return EndScope && !EndScope->SkipsDestructor;
}

bool createsScopeGuard(ProgramPoint Point) {
  return Point.getInstruction().is<ir::ConstructInst, ir::DeferInst>();
}

bool mayReleaseInUnreachedCode(const Program &Prog, const CallGraph &Calls,
                               const LinkedFunction &Function,
                               const BitVector &ReachedInstructions) {
  return any_of(seq<uint32_t>(ReachedInstructions.size()), [&](uint32_t Index) {
    return !ReachedInstructions[Index] &&
           Function.Body.Instructions[Index]
               .is<ir::ReleaseInst, ir::CallInst>() &&
           Calls.isRelevantCall(Prog, {&Function, Index});
  });
}

bool isReachableFromRelease(const Program &Prog, ProgramPoint Point,
                            ProgramPoint Acquisition,
                            ArrayRef<ProgramPoint> Releases) {
  const ControlFlowGraph &CFG = Prog.getCFG(*Point.Function);
  const uint32_t AcquisitionBlock = CFG.getBlockIndex(Acquisition.Index);
  SmallSetVector<uint32_t, 16> Ancestors;
  Ancestors.insert(CFG.getBlockIndex(Point.Index));
  for (size_t Index = 0; Index != Ancestors.size(); ++Index)
    if (Ancestors[Index] != AcquisitionBlock)
      for (const uint32_t Predecessor : CFG.getPredecessors(Ancestors[Index]))
        Ancestors.insert(Predecessor);
  return any_of(Releases, [&](ProgramPoint Release) {
    return Ancestors.contains(CFG.getBlockIndex(Release.Index));
  });
}

bool alwaysReachesEndpoint(const Program &Prog, const CallTrace &Trace) {
  for (const CallTrace *Suffix = Trace.CalleeTrace; Suffix;
       Suffix = Suffix->CalleeTrace) {
    const LinkedFunction &Callee = *Suffix->CallSite.Function;
    const uint32_t ExitBlock = Callee.Body.Blocks.size() - 1;
    if (!Prog.getDominatorTree(Callee).dominates(
            Prog.getBlockIndex(Suffix->CallSite), ExitBlock))
      return false;
  }
  return true;
}

} // namespace spanner_tidy
