//===--- InstantiationRecorder.h - New instantiations -----------*- C++ -*-===//
//
// A traversal of the AST finds an instantiation through its template. That
// fails for the templates in a project PCH, which are loaded only on demand, so
// this consumer records each instantiation when it happens.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_PARSE_INSTANTIATIONRECORDER_H
#define SPANNER_TIDY_DRIVER_PARSE_INSTANTIATIONRECORDER_H

#include "clang/AST/ASTMutationListener.h"
#include "clang/AST/Decl.h"
#include "clang/AST/DeclGroup.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "llvm/ADT/MapVector.h"

namespace spanner_tidy::driver {

/// Maps each instantiated function, variable or field to the location outside
/// all templates that caused its instantiation, which may be invalid.
using InstantiationMap =
    llvm::MapVector<const clang::NamedDecl *, clang::SourceLocation>;

class InstantiationRecorder : public clang::SemaConsumer,
                              public clang::ASTMutationListener {
public:
  explicit InstantiationRecorder(InstantiationMap &Instantiations)
      : Instantiations(Instantiations) {}

  /// Returns the location that caused the instantiation in progress, or an
  /// invalid location if there is none.
  static clang::SourceLocation getRootCause(const clang::Sema &S) {
    return S.CodeSynthesisContexts.empty()
               ? clang::SourceLocation()
               : S.CodeSynthesisContexts.front().PointOfInstantiation;
  }

private:
  void InitializeSema(clang::Sema &S) override { SemaRef = &S; }
  void HandleInterestingDecl(clang::DeclGroupRef) override {}

  bool HandleTopLevelDecl(clang::DeclGroupRef Group) override {
    for (const clang::Decl *D : Group)
      if (const auto *Function = llvm::dyn_cast<clang::FunctionDecl>(D);
          Function && Function->isTemplateInstantiation())
        Instantiations.try_emplace(Function, getRootCause(*SemaRef));
    return true;
  }

  void
  HandleCXXStaticMemberVarInstantiation(clang::VarDecl *Variable) override {
    Instantiations.try_emplace(Variable, getRootCause(*SemaRef));
  }

  clang::ASTMutationListener *GetASTMutationListener() override { return this; }

  void
  DefaultMemberInitializerInstantiated(const clang::FieldDecl *Field) override {
    Instantiations.try_emplace(Field, getRootCause(*SemaRef));
  }

  InstantiationMap &Instantiations;
  clang::Sema *SemaRef = nullptr;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_PARSE_INSTANTIATIONRECORDER_H
