//===--- ModuleTest.cpp - Tests of serialization and verification ---------===//

#include "checks/ir/Module.h"
#include "checks/ir/Verifier.h"
#include "tests/unit/checks/ir/SampleModule.h"
#include "gmock/gmock.h"

namespace spanner_tidy::ir {
namespace {

using testing::HasSubstr;

/// Returns the error of the verifier after \p Corrupt has changed the sample.
std::string getVerifierError(llvm::function_ref<void(Function &)> Corrupt) {
  Module M = createSampleModule();
  Corrupt(M.Functions.front());
  return toString(verifyModule(M));
}

TEST(SerializationTest, EveryOpcodeRoundTrips) {
  Module M = createSampleModule();
  Function &Func = M.Functions.front();
#define INSTRUCTION(Name, Spelling)                                            \
  Func.Instructions.emplace_back(Opcode::Name);
#include "checks/ir/Opcodes.def"
  Func.Blocks.back().End = Func.Instructions.size();
  M.SyntacticFindings.push_back({.CheckName = "check", .Message = "message"});

  const std::string Bytes = serializeModule(M);
  const Module Copy = llvm::cantFail(deserializeModule(Bytes));
  EXPECT_EQ(serializeModule(Copy), Bytes);
  EXPECT_TRUE(Copy.Functions.front().Instructions.front().isUserCall());
  EXPECT_EQ(Copy.SyntacticFindings.front().Message, "message");
}

TEST(SerializationTest, TruncatedBytesAreRejected) {
  const std::string Bytes = serializeModule(createSampleModule());
  for (size_t Size = 0; Size != Bytes.size(); ++Size)
    ASSERT_FALSE(
        llvm::expectedToOptional(deserializeModule(Bytes.substr(0, Size))));
}

TEST(SerializationTest, InvalidModuleIsRejected) {
  Module M = createSampleModule();
  M.Functions.front().Blocks[1].Successors = {9};
  EXPECT_THAT(toString(deserializeModule(serializeModule(M)).takeError()),
              HasSubstr("invalid IR in 'Scan'"));
}

TEST(HashInstructionsTest, DependsOnFieldsButNotOnLocations) {
  Function Func = createSampleModule().Functions.front();
  const uint64_t Hash = hashInstructions(Func);
  Func.Instructions.back().Loc.Line = 99;
  EXPECT_EQ(hashInstructions(Func), Hash);
  Func.Instructions.back().get<ReleaseInst>().IsCommit = true;
  EXPECT_NE(hashInstructions(Func), Hash);
}

TEST(VerifierTest, AcceptsValidModule) {
  EXPECT_EQ(toString(verifyModule(createSampleModule())), "");
}

TEST(VerifierTest, RejectsModuleWithoutMainFile) {
  EXPECT_EQ(toString(verifyModule(Module())),
            "invalid IR: the module has no main file");
}

TEST(VerifierTest, ErrorNamesFunctionAndInstruction) {
  EXPECT_EQ(getVerifierError([](Function &Func) {
              Func.Instructions[2].get<ReleaseInst>().Status =
                  AccessPath(VariableId(7));
            }),
            "invalid IR in 'Scan': instruction 2 (release): variable index 7 "
            "is not below the variable count 5");
}

TEST(VerifierTest, RejectsMalformedControlFlow) {
  EXPECT_THAT(
      getVerifierError([](Function &Func) { Func.Blocks[1].Successors = {3}; }),
      HasSubstr("block 1: block index 3 is not below the block count 3"));
  EXPECT_THAT(
      getVerifierError([](Function &Func) { Func.Blocks[0].Successors = {1}; }),
      HasSubstr("block 0: a conditional branch has 1 successors"));
  EXPECT_THAT(
      getVerifierError([](Function &Func) { Func.Blocks[1].Begin = 1; }),
      HasSubstr("block 1: the instruction range [1, 3) must start at 2"));
  EXPECT_THAT(getVerifierError(
                  [](Function &Func) { Func.Instructions.emplace_back(); }),
              HasSubstr("instruction 3 is in no block"));
  EXPECT_THAT(
      getVerifierError([](Function &Func) { Func.TryBlocks[0].Parent = 0; }),
      HasSubstr("try block 0: its parent, 0, does not precede it"));
}

TEST(VerifierTest, RejectsOutOfRangeCountsAndHashes) {
  EXPECT_THAT(getVerifierError(
                  [](Function &Func) { Func.ParameterCount = UINT32_MAX; }),
              HasSubstr("5 variables are too few"));
  EXPECT_THAT(getVerifierError(
                  [](Function &Func) { Func.Id = FunctionId(UINT64_MAX); }),
              HasSubstr("top bit"));
}

} // namespace
} // namespace spanner_tidy::ir
