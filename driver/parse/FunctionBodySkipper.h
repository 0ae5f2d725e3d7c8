//===--- FunctionBodySkipper.h - Third-party function bodies ----*- C++ -*-===//
//
// Makes the parser omit third-party function bodies, while the AST of user code
// stays exactly as in a full parse. The body of a third-party template is kept,
// but is instantiated only if InstantiationFilter requires it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_FUNCTIONBODYSKIPPER_H
#define SPANNER_TIDY_DRIVER_PARSE_FUNCTIONBODYSKIPPER_H

#include "driver/parse/InstantiationFilter.h"
#include "clang/Sema/SemaConsumer.h"

namespace spanner_tidy::driver {

/// Requires FrontendOptions::SkipFunctionBodies.
class FunctionBodySkipper : public clang::SemaConsumer {
public:
  /// CodeClassifier describes the parameters.
  FunctionBodySkipper(const clang::SourceManager &Sources,
                      const ProjectConfig *Config,
                      UserCodeFilter::PCHPolicy Policy,
                      const llvm::StringSet<> &GenericHeaders)
      : Code(Sources, Config, Policy, GenericHeaders),
        HasUserCode(Config != nullptr) {}

  void InitializeSema(clang::Sema &S) override;
  bool shouldSkipFunctionBody(clang::Decl *D) override;
  void HandleCXXImplicitFunctionInstantiation(
      clang::FunctionDecl *Function) override;

private:
  CodeClassifier Code;
  InstantiationFilter Filter{Code};
  bool HasUserCode;
  clang::Sema *SemaRef = nullptr;
};

/// After the end of the translation unit, instantiates the body of \p Function
/// unless it is null, and then every pending function and virtual table.
void finishInstantiations(clang::Sema &S,
                          clang::FunctionDecl *Function = nullptr);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_FUNCTIONBODYSKIPPER_H
