//===--- PrinterTest.cpp - Tests of the textual IR ------------------------===//

#include "checks/ir/Printer.h"
#include "tests/unit/checks/ir/SampleModule.h"
#include "gmock/gmock.h"

namespace spanner_tidy::ir {
namespace {

std::string printInstruction(const Instruction &Inst) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << Inst;
  return Text;
}

TEST(PrinterTest, PrintsModuleWithResolvedNames) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printModule(OS, createSampleModule());
  EXPECT_EQ(Text, R"(module
file0 "/src/scan.cc"

function @Scan(%3) {  ; 1:6
  locals [%4]
  try0 unwinds to bb1 FirstVariable=%4 CatchTypes=["Error"]
bb0:
  %4 = call Object=%3.* Callee=@Store::Query IsUserCode in try0  ; 2:3 Store::Query
  %4 = acquire Kind=iterator  ; 3:3
  branch %4 to bb1, bb2
bb1:
  release Resource=%4 Kind=iterator  ; 4:3
  goto bb2
bb2:
  exit
}
)");
}

TEST(PrinterTest, PrintsConstantAndOperatorEvenIfDefault) {
  const AccessPath Result(ResultVariable);
  EXPECT_EQ(printInstruction(SetInst{.Dest = Result / PathElement::ErrorCode}),
            "%result.$code = set 0");
  EXPECT_EQ(printInstruction(ComputeInst{.Dest = Result, .LHS = Result}),
            "%result = compute LHS=%result Operator=+");
}

TEST(PrinterTest, PrintsClearedFlagsListsAndSets) {
  EXPECT_EQ(printInstruction(
                EscapeInst{.Values = {AccessPath(ThisVariable), AccessPath()},
                           .MayCall = false}),
            "escape Values=[%this, _] !MayCall");
  SpawnInst Spawn;
  Spawn.ReferenceArguments.insert(0);
  Spawn.ReferenceArguments.insert(2);
  EXPECT_EQ(printInstruction(Spawn), "spawn ReferenceArguments={0, 2}");
}

} // namespace
} // namespace spanner_tidy::ir
