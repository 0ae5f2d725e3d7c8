//===--- SdkCoverageTest.cpp - Each function of the SDK has a rule --------===//
//
// A function that only a catch-all rule matches is invisible to the checks. A
// new version of the SDK fails here until each function that it adds has a rule
// that names it.
//
//===----------------------------------------------------------------------===//

#include "checks/frontend/RuleMatcher.h"
#include "driver/compilation/ClangDriver.h"
#include "tests/unit/TempDirectory.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Process.h"

namespace spanner_tidy {
namespace {

constexpr llvm::StringLiteral SdkSource = R"(
#include "google/cloud/spanner/client.h"
#include "google/spanner/v1/spanner.grpc.pb.h"
)";

struct SdkClass {
  llvm::StringRef Name;
  /// The number of its public methods in the oldest supported version.
  unsigned MinMethodCount;
};

constexpr SdkClass SdkClasses[] = {
    {"google::cloud::spanner::Client", 50},
    {"google::cloud::spanner::Connection", 13},
    {"google::spanner::v1::Spanner::Stub", 45},
    {"google::spanner::v1::Spanner::StubInterface", 45},
    {"google::spanner::v1::Spanner::Stub::async", 28},
    {"google::spanner::v1::Spanner::StubInterface::async_interface", 28}};

bool hasDeliberateRule(const clang::CXXMethodDecl &Method, RuleMatcher &Rules) {
  CallSignature Call{.Callee = &Method, .Class = Method.getParent()};
  for (const clang::ParmVarDecl *Parameter : Method.parameters())
    Call.addArgument(Parameter->getType().getNonReferenceType(),
                     Parameter->hasDefaultArg());
  const FunctionRule *Rule = Rules.findRule(Call);
  return Rule && llvm::none_of(Rule->NamePatterns, [](const Pattern &Name) {
           return llvm::StringRef(Name.getText()).contains('*');
         });
}

/// Returns the definition of the class \p Name, or null.
const clang::CXXRecordDecl *findSdkClass(llvm::StringRef Name,
                                         const RuleMatcher &Rules) {
  for (const clang::NamedDecl *Candidate : Rules.lookupQualifiedName(Name))
    if (const auto *Class = llvm::dyn_cast<clang::CXXRecordDecl>(Candidate))
      return Class->getDefinition();
  return nullptr;
}

/// The parameter is the environment variable that holds the SDK's prefix.
class SdkCoverageTest : public testing::TestWithParam<const char *> {};

TEST_P(SdkCoverageTest, EveryPublicMethodHasADeliberateRule) {
  const std::optional<std::string> Prefix =
      llvm::sys::Process::GetEnv(GetParam());
  ASSERT_TRUE(Prefix) << GetParam() << " is not set";
  TempDirectory Directory;
  const std::string File = Directory.writeFile("sdk.cc", SdkSource);
  const auto Unit = clang::tooling::buildASTFromCodeWithArgs(
      SdkSource,
      {"-std=c++17", "-w", "-resource-dir", driver::getResourceDirectory(),
       "-isystem", Prefix.value_or("") + "/include"},
      File);
  ASSERT_FALSE(Unit->getDiagnostics().hasErrorOccurred());
  const ProjectConfig Config = llvm::cantFail(ProjectConfig::load(File));
  RuleMatcher Rules(Unit->getASTContext(), Config);

  for (const auto &[Name, MinMethodCount] : SdkClasses) {
    const clang::CXXRecordDecl *Class = findSdkClass(Name, Rules);
    ASSERT_NE(Class, nullptr) << Name.str();
    unsigned MethodCount = 0;
    for (const clang::CXXMethodDecl *Method : Class->methods()) {
      // Constructors and operators have no identifier.
      if (Method->getAccess() != clang::AS_public || !Method->getIdentifier())
        continue;
      ++MethodCount;
      EXPECT_TRUE(hasDeliberateRule(*Method, Rules))
          << Name.str() << "::" << Method->getNameAsString() << ": "
          << Method->getType().getAsString();
    }
    EXPECT_GE(MethodCount, MinMethodCount) << Name.str();
  }
}

INSTANTIATE_TEST_SUITE_P(BothVersions, SdkCoverageTest,
                         testing::Values("SPANNER_SDK2", "SPANNER_SDK3"));

} // namespace
} // namespace spanner_tidy
