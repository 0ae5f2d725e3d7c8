//===--- ParseAction.h - The frontend action for one unit -------*- C++ -*-===//
//
// At the end of the translation unit, this action builds the IR and requests
// the findings. It runs clang-tidy's AST matchers only if there are findings.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_PARSEACTION_H
#define SPANNER_TIDY_DRIVER_PARSE_PARSEACTION_H

#include "clang-tidy/ClangTidy.h"
#include "clang-tidy/ClangTidyModule.h"
#include "driver/parse/IncludeVisibility.h"
#include "driver/parse/InstantiationRecorder.h"
#include "driver/parse/UnitParser.h"
#include "clang/Frontend/FrontendAction.h"

namespace spanner_tidy::driver {

class ParseAction : public clang::ASTFrontendAction {
public:
  ParseAction(const ProjectConfig &Config, const ParseMode &Mode,
              FindingCallback GetFindings,
              clang::tidy::ClangTidyContext &TidyContext)
      : Config(Config), Mode(Mode), GetFindings(GetFindings),
        TidyConsumerFactory(TidyContext) {}

  ParseStatus getStatus() const { return Status; }
  /// Returns the versions of the user's files that were parsed.
  llvm::ArrayRef<SourceVersion> getUserFiles() const { return UserFiles; }
  const std::vector<Finding> &getFindings() const { return Findings; }
  /// See FindingProvider::getPrecompiledDefinitions.
  llvm::ArrayRef<const clang::NamedDecl *> getPrecompiledDefinitions() const {
    return IncludedDefinitions;
  }

private:
  class ConditionalTidyConsumer;

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler,
                    llvm::StringRef File) override;
  void ExecuteAction() override;
  bool hasProjectPCH() const;
  std::vector<const clang::NamedDecl *>
  selectDefinitions(clang::ASTContext &AST);
  std::vector<const clang::NamedDecl *>
  collectUserInstantiations(clang::ASTContext &AST) const;
  void collectIncludedDefinitions(clang::ASTContext &AST);
  ir::Module lowerAST(clang::ASTContext &AST);
  bool isPCHTransparent(llvm::ArrayRef<clang::Decl *> UserDecls,
                        const ir::Module &Module);
  void processAST(clang::ASTContext &AST);

  const ProjectConfig &Config;
  const ParseMode &Mode;
  FindingCallback GetFindings;
  clang::tidy::ClangTidyASTConsumerFactory TidyConsumerFactory;

  std::unique_ptr<IncludeVisibility> Visibility;
  InstantiationMap Instantiations;
  ParseStatus Status = ParseStatus::Failed;
  std::vector<SourceVersion> UserFiles;
  std::vector<Finding> Findings;
  std::vector<const clang::NamedDecl *> IncludedDefinitions;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_PARSEACTION_H
