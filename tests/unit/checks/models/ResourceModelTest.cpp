//===--- ResourceModelTest.cpp - Tests of lifetimes -----------------------===//

#include "checks/models/SymbolicAnalysis.h"
#include "checks/support/Format.h"
#include "tests/unit/checks/TestSource.h"
#include "tests/unit/checks/analysis/ProgramAnalyses.h"
#include <set>
#include <string>

namespace spanner_tidy {

namespace {

/// A set of results of Event::getKindIndex.
using EventKinds = std::set<size_t>;

template <typename... EventTs> EventKinds getEventKinds() {
  return {Event(EventTs()).getKindIndex()...};
}

class ResourceModelTest : public TestSourceFixture {
protected:
  /// Returns the kinds of the events with which \p Statements leak the iterator
  /// `Rows`. \p Declarations precede their function.
  EventKinds findLeakKinds(llvm::StringRef Statements,
                           llvm::StringRef Declarations = "") {
    addSource("a.cc", (Declarations + "void Read(int N, bool Flag) {" +
                       "RowIterator Rows = Query();" + Statements + "}")
                          .str());
    ProgramAnalyses Analyses(Modules);
    GlobalWrites Writes(Analyses.Prog, Analyses.Calls, Analyses.Dependencies,
                        /*IsWholeProgram=*/true);
    const TestCode Tests(Analyses.Prog, Writes);
    const SymbolicResults Results = runSymbolicAnalysis(
        {Analyses.Prog, Analyses.Calls, Analyses.Frequency, Tests, Writes,
         Analyses.Dependencies, /*IsWholeProgram=*/true});
    EXPECT_FALSE(Results.Events.empty());
    EXPECT_TRUE(Results.IncompleteFunctions.empty());
    EventKinds Kinds;
    for (const Event &Observation : Results.Events)
      if (Observation.endsLifetime() &&
          Observation.getSubject().requiresRelease())
        Kinds.insert(Observation.getKindIndex());
    Modules.pop_back();
    return Kinds;
  }

  const EventKinds NoLeak;
  const EventKinds Dropped = getEventKinds<DroppedEvent>();
  const EventKinds Overwritten = getEventKinds<OverwrittenEvent>();
  const EventKinds Unwound = getEventKinds<UnwoundEvent>();
};

TEST_F(ResourceModelTest, ReportsLeakKindForEachExit) {
  EXPECT_EQ(findLeakKinds("Rows.Stop();"), NoLeak);
  EXPECT_EQ(findLeakKinds("if (Flag) return; Rows.Stop();"), Dropped);
  EXPECT_EQ(findLeakKinds("if (Flag) throw 1; Rows.Stop();"), Unwound);
  EXPECT_EQ(findLeakKinds("Rows = Query(); Rows.Stop();"), Overwritten);
}

TEST_F(ResourceModelTest, CorrelatedConditionsHaveNoInfeasibleLeak) {
  EXPECT_EQ(findLeakKinds("if (Flag) Rows.Stop(); if (!Flag) Rows.Stop();"),
            NoLeak);
  EXPECT_EQ(findLeakKinds("if (N > 5) Rows.Stop(); if (N < 9) Rows.Stop();"),
            NoLeak);
  EXPECT_EQ(findLeakKinds("if (N > 5) Rows.Stop(); if (N < 5) Rows.Stop();"),
            Dropped);
  EXPECT_EQ(findLeakKinds("if (Flag) Rows.Stop(); Flag = UnknownBool();"
                          "if (!Flag) Rows.Stop();"),
            Dropped);
}

TEST_F(ResourceModelTest, ReleaseThroughAliasOrGuardIsNoLeak) {
  EXPECT_EQ(findLeakKinds("auto *Alias = &Rows; Alias->Stop();"), NoLeak);
  const char *Guard = "struct Guard { RowIterator &R; ~Guard() { R.Stop(); }};";
  EXPECT_EQ(findLeakKinds("Guard G{Rows}; if (Flag) throw 1;", Guard), NoLeak);
  EXPECT_EQ(findLeakKinds("if (Flag) return; Guard G{Rows};", Guard), Dropped);
}

TEST_F(ResourceModelTest, CalleeIsOpaqueOnlyWithoutDefinition) {
  const char *Declaration = "void End(RowIterator &, bool);";
  EXPECT_EQ(findLeakKinds("End(Rows, false);", Declaration), NoLeak);
  addSource("b.cc",
            "void End(RowIterator &R, bool Now) { if (Now) R.Stop(); }");
  EXPECT_EQ(findLeakKinds("End(Rows, true);", Declaration), NoLeak);
  EXPECT_EQ(findLeakKinds("End(Rows, false);", Declaration), Dropped);
}

TEST_F(ResourceModelTest, ThrowInAnotherFileDependsOnArguments) {
  const char *Declaration = "void Check(int);";
  addSource("b.cc", "void Check(int N) { if (N < 0) throw N; }");
  EXPECT_EQ(findLeakKinds("Check(3); Rows.Stop();", Declaration), NoLeak);
  EXPECT_EQ(findLeakKinds("Check(N); Rows.Stop();", Declaration), Unwound);
}

TEST_F(ResourceModelTest, JoinOfManyPathsKeepsLeakingPath) {
  std::string Branches = "if (Flag) Rows.Stop();";
  for (int Bit = 0; Bit != 30; ++Bit)
    Branches += std::format("if (UnknownBool()) N |= 1 << {};", Bit);
  EXPECT_EQ(findLeakKinds(Branches + "if (!Flag) Rows.Stop();"), NoLeak);
  EXPECT_EQ(findLeakKinds(Branches + "if (!Flag && N) Rows.Stop();"), Dropped);
}

} // namespace

} // namespace spanner_tidy
