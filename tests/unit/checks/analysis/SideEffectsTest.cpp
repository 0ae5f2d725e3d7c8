//===--- SideEffectsTest.cpp - Tests of side effects ----------------------===//

#include "tests/unit/checks/TestSource.h"
#include "tests/unit/checks/analysis/ProgramAnalyses.h"
#include <algorithm>
#include <array>

namespace spanner_tidy {
namespace {

class SideEffectsTest : public TestSourceFixture {
protected:
  static const CallTrace *findThrow(ProgramAnalyses &Analyses,
                                    llvm::StringRef Name) {
    return Analyses.SideEffects.findEffectIn(getFunction(Analyses.Prog, Name),
                                             SideEffect::Throw);
  }
};

TEST_F(SideEffectsTest, ThrowPropagatesUntilCaught) {
  addSource("a.cc", R"(
    void Throws() { throw 1; }
    void Propagates() { Throws(); }
    void Terminates() noexcept { Throws(); }
    void Catches() { try { Propagates(); } catch (int) {} })");
  ProgramAnalyses Analyses(Modules);
  const CallTrace *Trace = findThrow(Analyses, "Propagates");
  ASSERT_TRUE(Trace);
  EXPECT_EQ(Trace->Endpoint.Function->Body.Name, "Throws");
  EXPECT_FALSE(findThrow(Analyses, "Terminates"));
  EXPECT_FALSE(findThrow(Analyses, "Catches"));
}

TEST_F(SideEffectsTest, ResultInCallCycleDoesNotDependOnQueryOrder) {
  addSource("a.cc", R"(
    void A(); void B(); void C(); void D();
    void A() { if (UnknownBool()) B(); if (UnknownBool()) throw 1; }
    void B() { if (UnknownBool()) C(); if (UnknownBool()) D(); }
    void C() { if (UnknownBool()) B(); }
    void D() { if (UnknownBool()) A(); })");
  std::array<llvm::StringRef, 4> Names{"A", "B", "C", "D"};
  do {
    ProgramAnalyses Analyses(Modules);
    for (const llvm::StringRef Name : Names)
      EXPECT_TRUE(findThrow(Analyses, Name))
          << Name.str() << " in the order " << llvm::join(Names, "");
  } while (std::next_permutation(Names.begin(), Names.end()));
}

TEST_F(SideEffectsTest, CallerOutsideCycleSeesFixedPoint) {
  addSource("a.cc", R"(
    void B();
    void A() { if (UnknownBool()) B(); if (UnknownBool()) throw 1; }
    void B() { A(); }
    void Caller() { try { A(); } catch (int) {} B(); })");
  ProgramAnalyses Analyses(Modules);
  EXPECT_TRUE(findThrow(Analyses, "Caller"));
}

TEST_F(SideEffectsTest, CycleWithoutThrowHasNoEffect) {
  addSource("a.cc", "void B(); void A() { if (UnknownBool()) B(); }"
                    "void B() { A(); }");
  ProgramAnalyses Analyses(Modules);
  EXPECT_FALSE(findThrow(Analyses, "A"));
  EXPECT_FALSE(findThrow(Analyses, "B"));
}

TEST_F(SideEffectsTest, RequestsNoDefinitionAfterFirstMatch) {
  addSource("a.cc", R"(
    void Before(); void After();
    void Throws() { throw 1; }
    void Caller() { Before(); Throws(); After(); })");
  ProgramAnalyses Analyses(Modules);
  EXPECT_TRUE(findThrow(Analyses, "Caller"));
  const auto &Requests = Analyses.Dependencies.getRequestedDefinitions();
  EXPECT_TRUE(Requests.contains("Before -free"));
  EXPECT_FALSE(Requests.contains("After -free"));
}

TEST_F(SideEffectsTest, DeepCallChainDoesNotOverflowStack) {
  constexpr uint64_t ChainLength = 100'000;
  ir::Module Chain{.Paths = {"/chain.cc"}};
  for (uint64_t Id = 1; Id <= ChainLength; ++Id) {
    ir::Function &Body = Chain.Functions.emplace_back();
    Body.Id = ir::FunctionId(Id);
    if (Id == ChainLength)
      Body.Instructions.emplace_back(ir::ThrowInst{});
    else
      Body.Instructions.emplace_back(
          ir::CallInst{.Callee = ir::FunctionId(Id + 1)});
    Body.Blocks.push_back({.Begin = 0, .End = 1});
  }
  Modules.push_back(&Chain);
  ProgramAnalyses Analyses(Modules);
  EXPECT_TRUE(Analyses.SideEffects.findEffectIn(
      Analyses.Prog.getFunctions().front(), SideEffect::Throw));
}

} // namespace
} // namespace spanner_tidy
