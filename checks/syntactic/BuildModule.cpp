//===--- BuildModule.cpp - The entry point from an AST to IR --------------===//

#include "checks/syntactic/BuildModule.h"
#include "checks/frontend/ModuleBuilder.h"
#include "checks/frontend/UserDefinitions.h"
#include "checks/syntactic/DiscardedStatus.h"
#include "checks/syntactic/LiteralDmlCheck.h"
#include "checks/syntactic/MemberOrderCheck.h"
#include "checks/syntactic/SyntacticCheck.h"
#include <memory>
#include <vector>

namespace spanner_tidy {

/// Returns one instance of each syntactic check.
static std::vector<std::unique_ptr<SyntacticCheck>> createSyntacticChecks() {
  std::vector<std::unique_ptr<SyntacticCheck>> Checks;
  Checks.push_back(std::make_unique<DiscardedStatusCheck>());
  Checks.push_back(std::make_unique<LiteralDmlCheck>());
  Checks.push_back(std::make_unique<MemberOrderCheck>());
  return Checks;
}

ir::Module buildModule(clang::ASTContext &AST, const ProjectConfig &Config) {
  RuleMatcher Rules(AST, Config);
  return buildModule(AST, Config, collectUserDefinitions(AST, Rules),
                     /*ProvideBody=*/nullptr);
}

ir::Module buildModule(clang::ASTContext &AST, const ProjectConfig &Config,
                       llvm::ArrayRef<const clang::NamedDecl *> Definitions,
                       BodyProvider ProvideBody) {
  ModuleBuilder Module(AST, Config);
  lowerTranslationUnit(Module, Definitions, ProvideBody);
  runSyntacticChecks(createSyntacticChecks(), Module, Definitions);
  return std::move(Module).takeModule();
}

} // namespace spanner_tidy
