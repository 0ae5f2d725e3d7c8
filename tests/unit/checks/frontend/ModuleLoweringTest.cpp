//===--- ModuleLoweringTest.cpp - From an AST to IR -----------------------===//

#include "checks/ir/Verifier.h"
#include "tests/unit/checks/TestSource.h"

namespace spanner_tidy {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

using ModuleLoweringTest = TestSourceFixture;

std::vector<std::string> getFunctionNames(const ir::Module &Module) {
  std::vector<std::string> Names;
  for (const ir::Function &Function : Module.Functions)
    Names.push_back(Function.Name);
  return Names;
}

TEST_F(ModuleLoweringTest, RulesExpandToInstructions) {
  addSource("a.cc", "void Handle() {\n  Query().Stop();\n}");
  const Program Linked(Modules);
  const ProgramPoint Acquire =
      findInstruction<ir::AcquireInst>(Linked, "Handle");
  EXPECT_EQ(Acquire.Function->Body.Kind, ir::FunctionKind::Handler);
  EXPECT_EQ(Acquire.getInstruction().getResourceKind(),
            ir::ResourceKind::Iterator);
  EXPECT_EQ(Acquire.getPosition().Line, 2U);
  EXPECT_GT(findInstruction<ir::ReleaseInst>(Linked, "Handle").Index,
            Acquire.Index);
}

TEST_F(ModuleLoweringTest, TemplatesAreLoweredOncePerInstantiation) {
  EXPECT_THAT(getFunctionNames(addSource("a.cc", R"(
    template <class T> void Unused(T) {}
    template <class T> void Used(T) {}
    void Caller() { Used(1); Used('a'); })")),
              UnorderedElementsAre("Used", "Used", "Caller"));
}

TEST_F(ModuleLoweringTest, ThirdPartyBodiesAreNotLowered) {
  Directory.writeFile("a.pb.h", "inline void Generated() {}");
  Directory.writeFile("a.h", "inline void UserFunction() {}");
  EXPECT_THAT(getFunctionNames(
                  addSource("a.cc", "#include \"a.pb.h\"\n#include \"a.h\"")),
              ElementsAre("UserFunction"));
}

TEST_F(ModuleLoweringTest, SerializationRoundTripsAndRejectsTruncation) {
  const std::string Bytes = ir::serializeModule(addSource("a.cc", R"(
    struct Guard { RowIterator &Rows; ~Guard() { Rows.Stop(); } };
    void Read() {
      auto Rows = Query();
      try { Guard Stop{Rows}; while (Rows.Next()) throw 1; } catch (int) {}
    })"));
  EXPECT_EQ(ir::serializeModule(llvm::cantFail(ir::deserializeModule(Bytes))),
            Bytes);
  for (size_t Size = 0; Size != Bytes.size(); ++Size)
    ASSERT_FALSE(
        llvm::expectedToOptional(ir::deserializeModule(Bytes.substr(0, Size))));
}

TEST_F(ModuleLoweringTest, ExceptionTypesKeepTemplateArguments) {
  addSource("a.cc", R"(
    template <class T> struct Base {};
    namespace app { template <class T> struct Error : Base<T *> {}; }
    void Fail() { throw app::Error<int>(); })");
  const Program Linked(Modules);
  EXPECT_THAT(findInstruction<ir::ThrowInst>(Linked, "Fail")
                  .getInstruction()
                  .get<ir::ThrowInst>()
                  .Types,
              ElementsAre("app::Error<int>", "Base<int *>"));
}

TEST_F(ModuleLoweringTest, ExplicitObjectParameterOfLambdaIsTheCallObject) {
  const ir::Module &Module = addSource("a.cc", R"(
    void Run(RowIterator &Rows) {
      [&Rows](this const auto &, int) { Rows.Stop(); }(1);
    })",
                                       "-std=c++23");
  EXPECT_EQ(toString(ir::verifyModule(Module)), "");
  const Program Linked(Modules);
  const auto &Call = findInstruction<ir::CallInst>(Linked, "Run")
                         .getInstruction()
                         .get<ir::CallInst>();
  EXPECT_TRUE(Call.Object);
  EXPECT_EQ(Call.Arguments.size(), 1U);
  EXPECT_EQ(getFunction(Linked, "lambda").Body.ParameterCount, 1U);
}

TEST_F(ModuleLoweringTest, SignedSizesAreOnlyLikelyUnsigned) {
  addSource("a.cc", R"(
    struct Batch { unsigned size() const; int rows_size() const; };
    bool TestSigned(int Code) { return Code <= 0; }
    bool TestUnsigned(unsigned Count) { return Count <= 0; }
    bool TestSignedSize(Batch &B) { return B.rows_size() <= 0; }
    bool TestCopyOfSize(Batch &B) { int Count = B.size(); return Count <= 0; }
  )");
  const Program Linked(Modules);
  const auto GetComparison = [&](llvm::StringRef Name) {
    return findInstruction<ir::ComputeInst>(Linked, Name)
        .getInstruction()
        .get<ir::ComputeInst>();
  };
  EXPECT_TRUE(GetComparison("TestUnsigned").IsUnsigned);
  for (const llvm::StringRef Name :
       {"TestSigned", "TestSignedSize", "TestCopyOfSize"}) {
    EXPECT_FALSE(GetComparison(Name).IsUnsigned);
    EXPECT_EQ(GetComparison(Name).IsLikelyUnsigned, Name != "TestSigned");
  }
}

} // namespace

} // namespace spanner_tidy
