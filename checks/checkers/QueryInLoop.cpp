//===--- QueryInLoop.cpp - spanner-query-in-loop --------------------------===//
//
// Reports a statement that runs once for every row of another statement.
//
//===----------------------------------------------------------------------===//

#include "checks/analysis/LoopQueries.h"
#include "checks/checkers/Checkers.h"
#include "checks/checkers/Notes.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace spanner_tidy {

static void reportStatement(const CallTrace *Statement,
                            const RowLoopEvent &RowLoop,
                            FindingCollector &Findings) {
  Finding &Report = Findings.report(
      Statement->CallSite, "a Spanner call is made for every row of a result");
  if (RowLoop.Collection)
    addNote(Report, RowLoop.Collection->Endpoint,
            "a container receives an element for each row here");
  addNote(Report, RowLoop.Trace->CallSite,
          RowLoop.Collection ? "its elements are visited here"
                             : "the rows are read here");
  addCallTraceNotes(Report, Statement,
                    getQuotedName(Statement->Endpoint) + " is called here");
  addNote(
      Report, Statement->CallSite,
      "each is a round trip; use a join, one read of many keys, or a batch");
}

using LoopSet = SmallPtrSet<const Loop *, 8>;

/// Returns true if \p Collection, which adds data of a row to a container, does
/// so for each row. \p RowLoops has all loops over rows.
static bool collectsEachRow(AnalysisManager &Analyses, const LoopSet &RowLoops,
                            ProgramPoint Collection) {
  const LoopInfo &Loops = Analyses.Prog.getLoopInfo(*Collection.Function);
  const Loop *EnclosingLoop = Analyses.Prog.getLoopFor(Collection);
  // A function without a loop is called for each row, or copies a whole range,
  // unless it takes single rows from a stream.
  if (!EnclosingLoop)
    return none_of(
        Collection.Function->Body.Instructions,
        [](const ir::Instruction &Inst) { return Inst.is<ir::AdvanceInst>(); });
  while (EnclosingLoop && !RowLoops.contains(EnclosingLoop))
    EnclosingLoop = Loops.getParentLoop(*EnclosingLoop);
  return EnclosingLoop &&
         !runsOccasionally(Analyses.Conditions, Collection, *EnclosingLoop);
}

void checkQueryInLoop(AnalysisManager &Analyses, FindingCollector &Findings) {
  LoopSet RowLoops;
  for (const auto &RowLoop : Analyses.getEvents<RowLoopEvent>())
    RowLoops.insert(Analyses.Prog.getLoopFor(RowLoop.Trace->CallSite));
  LoopSet VisitedLoops;
  for (const auto &RowLoop : Analyses.getEvents<RowLoopEvent>()) {
    const ProgramPoint RowRead = RowLoop.Trace->CallSite;
    if (RowLoop.Collection &&
        !collectsEachRow(Analyses, RowLoops, RowLoop.Collection->Endpoint))
      continue;
    if (!RowRead.getInstruction().is<ir::RepeatInst>() &&
        !VisitedLoops.insert(Analyses.Prog.getLoopFor(RowRead)).second)
      continue;
    const RepeatedStatements Statements = findRepeatedStatements(
        Analyses.Prog, Analyses.Calls, Analyses.Conditions,
        Analyses.SideEffects, RowRead);
    for (const CallTrace *Statement : Statements.FromLoopBody)
      reportStatement(getTraceInCallback(Statement), RowLoop, Findings);
    for (const CallTrace *Statement : Statements.FromCallables)
      reportStatement(Statement, RowLoop, Findings);
  }
}

} // namespace spanner_tidy
