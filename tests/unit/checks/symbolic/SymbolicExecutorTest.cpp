//===--- SymbolicExecutorTest.cpp - Tests of the engine -------------------===//
//
// These tests run the engine on IR that they build directly, with a small model
// of file handles. They use nothing from checks/models.
//
//===----------------------------------------------------------------------===//

#include "checks/symbolic/SymbolicExecutor.h"
#include "checks/symbolic/Destructors.h"
#include "checks/symbolic/Memory.h"
#include "checks/symbolic/Model.h"
#include "tests/unit/checks/analysis/ProgramAnalyses.h"
#include "gtest/gtest.h"
#include <utility>
#include <vector>

namespace spanner_tidy {

namespace {

/// The index of the instruction that opens a leaked file, and how the file
/// dies.
using Leak = std::pair<uint32_t, DeathReason>;
using LeakList = std::vector<Leak>;

/// An AcquireInst opens a file, and a ReleaseInst closes it.
class FileModel final : public Model {
public:
  FileModel() : Model({.Tracked = OpenTag, .HasLifetime = OpenTag}) {}

  bool evalInstruction(ExecutionContext &Context, ProgramState &State,
                       StateList &) override {
    const ir::Instruction &Inst = Context.getInstruction();
    if (const auto *Open = Inst.getIf<ir::AcquireInst>()) {
      const NodeId File = State.addNode(ValueAttributes::None, OpenTag);
      State[File].ModelData.getData<uint32_t>() = Context.getPoint().Index;
      writeValue(State, Open->Dest, File);
    } else if (const auto *Close = Inst.getIf<ir::ReleaseInst>()) {
      State[State.resolveValue(Close->Resource)].ModelData = {};
      ++CloseCount;
    }
    return false;
  }

  void checkEscape(ProgramState &State, llvm::ArrayRef<NodeId>,
                   const llvm::BitVector &Escaped) const override {
    for (const unsigned Id : Escaped.set_bits())
      State[Id].ModelData = {};
  }

  void checkDeadValues(ExecutionContext &, ProgramState &State,
                       const Reachability &Nodes, DeathReason Reason) override {
    for (const NodeId Id : State.getNodeIds())
      if (State[Id].hasAnyTag(OpenTag) && !Nodes.Live[Id]) {
        Leaks.emplace_back(State[Id].ModelData.getData<uint32_t>(), Reason);
        State[Id].ModelData = {};
      }
  }

  LeakList Leaks;
  /// The number of times that a ReleaseInst has been evaluated.
  unsigned CloseCount = 0;

private:
  static constexpr ModelTags OpenTag{1U << 0};
};

class SymbolicExecutorTest : public testing::Test {
protected:
  /// Each function has one parameter and one local variable.
  const ir::AccessPath Parameter{ir::getParameterVariable(0)};
  const ir::AccessPath File{ir::getParameterVariable(1)};
  const ir::Instruction Open = ir::AcquireInst{.Dest = File};
  const ir::Instruction Close = ir::ReleaseInst{.Resource = File};

  static ir::FunctionId getId(llvm::StringRef Name) {
    return ir::FunctionId(ir::hashName(Name));
  }

  ir::Instruction createCall(llvm::StringRef Callee) const {
    return ir::CallInst{.Arguments = {File}, .Callee = getId(Callee)};
  }

  /// Adds a function. It has a single block unless \p Blocks are given.
  void addFunction(llvm::StringRef Name,
                   std::vector<ir::Instruction> Instructions,
                   std::vector<ir::BasicBlock> Blocks = {}) {
    ir::Function &Function = Module.Functions.emplace_back();
    Function.Id = getId(Name);
    Function.Name = Name.str();
    Function.ParameterCount = 1;
    Function.addVariable();
    Function.addVariable(ir::VariableKind::Local);
    if (Blocks.empty())
      Blocks.push_back({.End = static_cast<uint32_t>(Instructions.size())});
    Function.Instructions = std::move(Instructions);
    Function.Blocks = std::move(Blocks);
  }

  /// Executes the function "Entry", and returns its leaks.
  LeakList findLeaks() {
    const ir::Module *Modules[] = {&Module};
    ProgramAnalyses Analyses(Modules);
    SymbolicExecutor Executor(Analyses.Prog, Analyses.Calls,
                              Analyses.SideEffects, Analyses.Dependencies,
                              Files);
    for (const LinkedFunction &Function : Analyses.Prog.getFunctions())
      if (Function.Body.Name == "Entry")
        Entry = Executor.analyzeEntryFunction(Function, /*IsConcurrent=*/false);
    EXPECT_TRUE(Entry.IsComplete);
    return Files.Leaks;
  }

  ir::Module Module{.Paths = {"/src/files.cc"}};
  FileModel Files;
  EntryResult Entry;
};

TEST_F(SymbolicExecutorTest, ReportsReasonForEachDeath) {
  addFunction("Entry", {Open, Open});
  EXPECT_EQ(findLeaks(), (LeakList{{0, DeathReason::Overwritten},
                                   {1, DeathReason::OutOfScope}}));
}

TEST_F(SymbolicExecutorTest, ThrowDestroysLocals) {
  addFunction("Entry", {Open, ir::ThrowInst{.Types = {"int"}}, Close});
  EXPECT_EQ(findLeaks(), (LeakList{{0, DeathReason::Unwinding}}));
}

TEST_F(SymbolicExecutorTest, RepeatedConditionHasSameOutcome) {
  // if (Parameter) Open; if (Parameter) Close;
  addFunction(
      "Entry", {Open, Close},
      {{.Successors = {1, 2}, .Condition = Parameter},
       {.Begin = 0, .End = 1, .Successors = {2}},
       {.Begin = 1, .End = 1, .Successors = {3, 4}, .Condition = Parameter},
       {.Begin = 1, .End = 2, .Successors = {4}},
       {.Begin = 2, .End = 2}});
  EXPECT_EQ(findLeaks(), LeakList());
  EXPECT_TRUE(Entry.ReachedBlocks.all());
}

TEST_F(SymbolicExecutorTest, InfeasibleBlockIsAnalyzedOnlyForItsOwnObjects) {
  // Open; Parameter = 0; if (Parameter) Open; Close;
  addFunction(
      "Entry", {Open, ir::SetInst{.Dest = Parameter}, Open, Close},
      {{.Begin = 0, .End = 2, .Successors = {1, 2}, .Condition = Parameter},
       {.Begin = 2, .End = 3, .Successors = {2}},
       {.Begin = 3, .End = 4}});
  EXPECT_EQ(findLeaks(), LeakList());
  EXPECT_FALSE(Entry.ReachedBlocks[1]);
  EXPECT_TRUE(Entry.ExecutedInstructions.all());
}

TEST_F(SymbolicExecutorTest, LeakAfterCallThatNeverReturnsIsFound) {
  addFunction("Exit", {ir::AbortInst{}});
  addFunction(
      "Entry",
      {ir::CallInst{.Callee = getId("Exit"), .IsUserCode = true}, Open});
  EXPECT_EQ(findLeaks(), (LeakList{{1, DeathReason::OutOfScope}}));
  EXPECT_FALSE(Entry.ReachedInstructions[1]);
}

TEST_F(SymbolicExecutorTest, SummaryAppliesEffectsOfCallee) {
  addFunction("Ignore", {});
  addFunction("CloseFile", {ir::ReleaseInst{.Resource = Parameter}});
  addFunction("Entry",
              {Open, createCall("CloseFile"), Open, createCall("Ignore")});
  EXPECT_EQ(findLeaks(), (LeakList{{2, DeathReason::OutOfScope}}));
}

TEST_F(SymbolicExecutorTest, SummaryIsReusedForEqualInput) {
  addFunction("CloseFile", {ir::ReleaseInst{.Resource = Parameter}});
  const ir::Instruction Reset = ir::SetInst{.Dest = File};
  addFunction("Entry",
              {Reset, createCall("CloseFile"), Reset, createCall("CloseFile")});
  EXPECT_EQ(findLeaks(), LeakList());
  EXPECT_EQ(Files.CloseCount, 1U);
}

TEST_F(SymbolicExecutorTest, ArgumentOfOpaqueCallEscapes) {
  addFunction("Entry", {Open, createCall("Undefined")});
  EXPECT_EQ(findLeaks(), LeakList());
}

} // namespace

} // namespace spanner_tidy
