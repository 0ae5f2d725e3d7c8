//===--- ExecutionFrequencyTest.cpp - Tests of frequencies ----------------===//

#include "tests/unit/checks/TestSource.h"
#include "tests/unit/checks/analysis/ProgramAnalyses.h"

namespace spanner_tidy {
namespace {

using Kind = Repetition::Kind;

class ExecutionFrequencyTest : public TestSourceFixture {
protected:
  ExecutionFrequencyTest() {
    addSource("open.cc", "void Open() { Connect().Ping(); }");
  }

  /// Returns why the connection in Open is repeated, given \p Callers.
  std::optional<Kind> findRepetitionKind(llvm::StringRef Callers) {
    Modules.resize(1);
    addSource("callers.cc", ("void Open();" + Callers).str());
    ProgramAnalyses Analyses(Modules);
    return Analyses.Frequency
        .findRepetition(findInstruction<ir::AcquireInst>(Analyses.Prog, "Open"))
        .transform([](const Repetition &Repeats) { return Repeats.Reason; });
  }

  bool hasUnknownFrequency() {
    ProgramAnalyses Analyses(Modules);
    return Analyses.Frequency.hasUnknownFrequency(
        findInstruction<ir::AcquireInst>(Analyses.Prog, "Open"));
  }
};

TEST_F(ExecutionFrequencyTest, HandlersAndLoopsRepeatTheirCallees) {
  EXPECT_EQ(
      findRepetitionKind("void Step() { Open(); } void Handle() { Step(); }"),
      Kind::RequestHandler);
  EXPECT_EQ(findRepetitionKind("int main() { while (UnknownBool()) Open(); }"),
            Kind::Loop);
}

TEST_F(ExecutionFrequencyTest, DirectAndMutualRecursionRepeat) {
  EXPECT_EQ(
      findRepetitionKind("void Walk() { Open(); if (UnknownBool()) Walk(); }"),
      Kind::Recursion);
  EXPECT_EQ(findRepetitionKind(R"(
    void Odd();
    void Even() { Open(); Odd(); }
    void Odd() { if (UnknownBool()) Even(); })"),
            Kind::Recursion);
}

TEST_F(ExecutionFrequencyTest, OverridesAndCallbacksPropagateRepetition) {
  EXPECT_EQ(findRepetitionKind(R"(
    struct Base { virtual void Run() = 0; };
    struct Derived : Base { void Run() override { Open(); } };
    void Handle(Base &Task) { Task.Run(); })"),
            Kind::RequestHandler);
  EXPECT_EQ(findRepetitionKind(R"(
    void Apply(void (*Task)()) { Task(); }
    void Handle() { Apply(Open); })"),
            Kind::RequestHandler);
}

TEST_F(ExecutionFrequencyTest, StaticInitializersAndMainRunOnce) {
  for (const char *Callers :
       {"void Handle() { static int Once = (Open(), 0); }",
        "int main() { do Open(); while (false); }",
        "int main() { for (;;) if (UnknownBool()) { Open(); break; } }"}) {
    EXPECT_EQ(findRepetitionKind(Callers), std::nullopt) << Callers;
    EXPECT_FALSE(hasUnknownFrequency()) << Callers;
  }
}

TEST_F(ExecutionFrequencyTest, FunctionWithoutCallerHasUnknownFrequency) {
  EXPECT_TRUE(hasUnknownFrequency());
}

} // namespace
} // namespace spanner_tidy
