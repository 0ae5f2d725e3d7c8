//===--- PCHWriter.h - Writing a shared PCH ---------------------*- C++ -*-===//
//
// The frontend action that both kinds of shared precompiled header are built
// with. It finishes the work that Clang would otherwise repeat in each unit.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_PCHWRITER_H
#define SPANNER_TIDY_DRIVER_PARSE_PCHWRITER_H

#include "checks/rules/ProjectConfig.h"
#include "driver/parse/SharedPCH.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class ASTWriter;
struct PCHBuffer;
} // namespace clang

namespace spanner_tidy::driver {

class WritePCHAction : public clang::GeneratePCHAction {
public:
  /// If \p Config is null, no header is user code.
  WritePCHAction(const ProjectConfig *Config, SharedPCH &Result);

  /// Compiles \p Text with \p Compiler. If that succeeds, writes the file at
  /// SharedPCH::Path atomically, and sets FileDigest and Macros. Otherwise sets
  /// RejectedHeaders.
  void compileAndWrite(clang::CompilerInstance &Compiler, llvm::StringRef Text);

protected:
  using ConsumerList = std::vector<std::unique_ptr<clang::ASTConsumer>>;

  void ExecuteAction() override;

  /// Appends the consumers that see the AST before it is serialized.
  virtual void addConsumers(ConsumerList &) {}
  /// Returns the element of SharedPCH::RejectedHeaders for an error at the
  /// given location, or 0.
  virtual uint64_t findHeaderToReject(clang::SourceLocation) = 0;
  /// Is called last. Unless there was an error, the given writer has serialized
  /// the AST.
  virtual void describePCH(clang::ASTWriter &) = 0;

  SharedPCH &Result;
  /// The result of collectGenericHeaders.
  llvm::StringSet<> GenericHeaders;

private:
  class HeaderRejector;

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &Compiler,
                    llvm::StringRef) override;
  void EndSourceFileAction() override;

  const ProjectConfig *Config;
  std::shared_ptr<clang::PCHBuffer> Buffer;
  clang::ASTWriter *Writer = nullptr;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_PCHWRITER_H
