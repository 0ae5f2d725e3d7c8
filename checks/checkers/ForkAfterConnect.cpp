//===--- ForkAfterConnect.cpp - spanner-fork-after-connect ----------------===//
//
// Reports a `fork` in a process that has a connection, if the child goes on to
// use Spanner.
//
//===----------------------------------------------------------------------===//

#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace spanner_tidy {

/// Returns true if another function assigns a global that \p Initializer sets,
/// and so may destroy the connection in it.
static bool isGlobalReassigned(const Program &Prog,
                               const LinkedFunction &Initializer) {
  const auto ForEachGlobal = [](const LinkedFunction &Function, auto Visit) {
    for (const ir::Instruction &Inst : Function.Body.Instructions)
      Inst.forEachOperand([&](const ir::AccessPath &Operand) {
        if (Operand.Root == ir::GlobalsVariable && !Operand.Elements.empty() &&
            classifyOperand(Inst, Operand) == WriteKind::Visible)
          Visit(Operand.Elements.front());
      });
  };
  DenseSet<ir::PathElement> Initialized;
  ForEachGlobal(Initializer,
                [&](ir::PathElement Global) { Initialized.insert(Global); });
  bool IsReassigned = Initialized.empty();
  for (const LinkedFunction &Function : Prog.getFunctions())
    if (&Function != &Initializer)
      ForEachGlobal(Function, [&](ir::PathElement Global) {
        IsReassigned |= Initialized.contains(Global);
      });
  return IsReassigned;
}

/// Returns the creation of a connection that a global variable holds from
/// start-up, or null. Only a file that \p Use passes through is certain to be
/// in the same executable.
static const CallTrace *findGlobalConnection(const AnalysisManager &Analyses,
                                             const UseAfterForkEvent &Use) {
  SmallPtrSet<const ir::Module *, 4> Modules;
  for (const CallTrace *Call = Use.Trace; Call; Call = Call->CalleeTrace)
    Modules.insert(&Call->CallSite.Function->Module);
  for (const ResourceHistory &History : Analyses.getHistories())
    if (const LinkedFunction &Function =
            *History.getAcquisitionPoint().Function;
        History.Kind == ir::ResourceKind::Connection &&
        Function.Body.Kind == ir::FunctionKind::Initializer &&
        Modules.contains(&Function.Module) &&
        History.hasEvent<EscapedToGlobalEvent>() &&
        !isGlobalReassigned(Analyses.Prog, Function))
      return History.Origin;
  return nullptr;
}

void checkForkAfterConnect(AnalysisManager &Analyses,
                           FindingCollector &Findings) {
  for (const auto &Use : Analyses.getEvents<UseAfterForkEvent>()) {
    const CallTrace *Creation =
        Use.Creation ? Use.Creation : findGlobalConnection(Analyses, Use);
    if (!Creation || Analyses.Tests.runsOnMocks(*Use.Trace->CallSite.Function))
      continue;
    const ProgramPoint Fork = Use.Fork->CallSite;
    Finding &Report = Findings.report(
        Fork, "the process forks while it has a Spanner connection, so the "
              "child hangs when it uses Spanner");
    if (Creation != Use.Fork)
      addNote(Report, Creation->Endpoint, "the connection is opened here");
    addNote(Report, Use.Trace->Endpoint, "the child uses Spanner here");
    addNote(Report, Fork,
            "the child has none of gRPC's threads; fork before the first "
            "connection, or call exec in the child");
  }
}

} // namespace spanner_tidy
