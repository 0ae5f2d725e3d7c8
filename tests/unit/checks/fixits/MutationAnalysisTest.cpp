//===--- MutationAnalysisTest.cpp - Tests of the mutation analysis --------===//

#include "checks/fixits/MutationAnalysis.h"
#include "tests/unit/checks/fixits/FixItFixture.h"

namespace spanner_tidy {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

class MutationAnalysisTest : public FixItFixture {
protected:
  /// Returns the kind of each mutation of the first parameter of `Test`, and
  /// whether it may be deferred.
  std::vector<std::pair<MutationKind, bool>>
  findParameterMutations(llvm::StringRef Code) {
    const FunctionBodyIndex &Function = parseFunction(Code);
    std::vector<std::pair<MutationKind, bool>> Mutations;
    for (const clang::DeclRefExpr *Reference :
         Function.Index.findReferences(*Function.Definition.getParamDecl(0)))
      for (const Mutation &Change : findMutations(Function.Index, *Reference))
        Mutations.emplace_back(Change.Kind, Change.MayBeDeferred);
    return Mutations;
  }
};

TEST_F(MutationAnalysisTest, ReadsAreNotMutations) {
  EXPECT_THAT(
      findParameterMutations("void Print(const int &);\n"
                             "int Test(int n) { Print(n); return n + 1; }"),
      IsEmpty());
}

TEST_F(MutationAnalysisTest, WriteInAVisibleCalleeIsImmediate) {
  EXPECT_THAT(findParameterMutations("void Increment(int &n) { ++n; }\n"
                                     "void Test(int n) { Increment(n); }"),
              ElementsAre(Pair(MutationKind::Write, false)));
}

TEST_F(MutationAnalysisTest, WriteThroughAReferenceMayBeDeferred) {
  EXPECT_THAT(findParameterMutations("void Test(int n) { int &r = n; r = 1; }"),
              ElementsAre(Pair(MutationKind::Write, true)));
}

TEST_F(MutationAnalysisTest, OpaqueCalleeMayRetainItsArgument) {
  EXPECT_THAT(findParameterMutations("void Store(int *);\n"
                                     "void Test(int n) { Store(&n); }"),
              ElementsAre(Pair(MutationKind::Argument, true)));
}

} // namespace
} // namespace spanner_tidy
