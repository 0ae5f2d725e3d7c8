//===--- ReadersTest.cpp - Readers on mutated input -----------------------===//

#include "tests/fuzz/Readers.h"
#include "gtest/gtest.h"
#include <random>

namespace spanner_tidy::driver {
namespace {

/// Expects \p Read to accept \p ValidInput, and to accept some but not all of
/// its seeded mutations.
void expectHandlesMutations(fuzz::Reader Read, const std::string &ValidInput) {
  ASSERT_TRUE(Read(ValidInput));
  constexpr int IterationCount = 2000;
  std::minstd_rand Random(1);
  int AcceptedCount = 0;
  for (int Iteration = 0; Iteration < IterationCount; ++Iteration) {
    std::string Bytes = ValidInput;
    for (unsigned MutationCount = 1 + Random() % 3;
         MutationCount && !Bytes.empty(); --MutationCount) {
      const size_t Offset = Random() % Bytes.size();
      if (Random() % 4) {
        Bytes[Offset] =
            static_cast<char>(Random() % 2 ? Random() % 4 : Random());
        continue;
      }
      // Separate statements give every compiler the same sequence of inputs.
      const size_t ReplacedSize = Random() % 8;
      const size_t SourceOffset = Random() % ValidInput.size();
      const size_t SourceSize = Random() % 8;
      Bytes.replace(Offset, ReplacedSize, ValidInput, SourceOffset, SourceSize);
    }
    AcceptedCount += Read(Bytes);
  }
  EXPECT_GT(AcceptedCount, 0);
  EXPECT_LT(AcceptedCount, IterationCount);
}

/// Returns an entry with one function, which calls itself in a loop.
IndexEntry createIndexEntry() {
  ir::Module Module{.Paths = {"/a.cc"}};
  ir::Function &Function = Module.Functions.emplace_back();
  Function.Id = ir::FunctionId(1);
  Function.Kind = ir::FunctionKind::Handler;
  const ir::AccessPath Variable(Function.addVariable());
  Function.Instructions.emplace_back(ir::CallInst{.Dest = Variable,
                                                  .Object = Variable,
                                                  .Arguments = {Variable},
                                                  .Callee = Function.Id});
  Function.Blocks = {
      {.Begin = 0, .End = 1, .Successors = {0, 1}, .Condition = Variable},
      {.Begin = 1, .End = 1}};
  return {.SerializedModule = ir::serializeModule(Module),
          .Sources = {{"/a.cc", 1}},
          .RulesDigest = 2};
}

TEST(Readers, ConfigurationReaderHandlesMutations) {
  expectHandlesMutations(fuzz::readConfiguration, R"(
workload: {peak_qps: 2000, mean_transaction_seconds: 0.05}
handlers:
  - function: &api "shop::{api,web}::*"
  - callback_of: *api
resources:
  - {kind: iterator, acquire: ["Db::Query"], release: [Cursor::Close]}
exclude: ["third_party/**"]
)");
}

TEST(Readers, DatabaseReaderHandlesMutations) {
  expectHandlesMutations(fuzz::readDatabase, R"([
{"directory": "/b", "file": "a.cc", "command": "ccache c++ -Xclang -include -Xclang p.h -Wp,-DA -c a.cc"},
{"directory": ".", "file": "b.cc", "arguments": ["c++", "-I", "x", "-D"]}])");
}

TEST(Readers, IndexReaderHandlesMutations) {
  const IndexEntry Entry = createIndexEntry();
  const AnalysisResult Result{.Findings = {{.Check = CheckId::MissingDefer,
                                            .Position = {"/a.cc", 1, 1},
                                            .Message = "text"}}};
  expectHandlesMutations(fuzz::readIndex, serializeIndex({&Entry}, Result));
}

TEST(Readers, CacheReaderHandlesMutations) {
  const ScanManifest Manifest{
      .Dependencies = {{DependencyKind::UserFile, "/a.cc"},
                       {DependencyKind::ThirdPartyFile, "/b.h"}},
      .Scans = {{1, ScanResult{.Dependencies = {0, 1}}}},
      .PCHs = {{.Path = "/c.pch",
                .FileDigest = 1,
                .SourceDigest = 2,
                .LanguageFlags = {"c++"},
                .Dependencies = {1}}}};
  const std::vector<Diagnostic> Diagnostics = {
      makeError("text", {"/a.cc", 1, 1})};
  for (const std::string &Payload :
       {toBytes(Manifest), toBytes(Diagnostics), toBytes(createIndexEntry())})
    expectHandlesMutations(fuzz::readCache,
                           addChecksumHeader("cache\n", Payload));
}

} // namespace

} // namespace spanner_tidy::driver
