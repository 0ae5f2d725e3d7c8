//===--- SyntacticCheck.h - Base of AST-matcher checks ----------*- C++ -*-===//
//
// A syntactic check finds a defect that is visible in the syntax tree of one
// function. It runs on user code while the module is built, and its findings
// are stored in the module. They are therefore cached and indexed with the IR,
// and every host reports them. A plain ClangTidyCheck would not work, because
// the driver runs clang-tidy only on files that already have a finding.
//
// A check can have both a syntactic part and a checker. If both report one
// position, the syntactic finding is kept.
//
// To add a check, derive a class from SyntacticCheck, add it to
// createSyntacticChecks in BuildModule.cpp, and give it a CheckId, a row in
// CheckRegistry.cpp, a page in docs/checks and a lit test.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYNTACTIC_SYNTACTICCHECK_H
#define SPANNER_TIDY_CHECKS_SYNTACTIC_SYNTACTICCHECK_H

#include "checks/diagnostics/CheckId.h"
#include "checks/diagnostics/FixRequest.h"
#include "checks/frontend/ModuleBuilder.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "llvm/ADT/ArrayRef.h"
#include <memory>
#include <optional>
#include <string>

namespace spanner_tidy {

/// A subclass implements registerMatchers and `run`. An instance is used for
/// one translation unit.
class SyntacticCheck : public clang::ast_matchers::MatchFinder::MatchCallback {
public:
  explicit SyntacticCheck(CheckId Id) : Id(Id) {}

  /// Adds the matchers of this check to \p Finder. \p Rules is the argument for
  /// the matchers in checks/frontend/Matchers.h.
  ///
  /// The matchers are tried on each definition in user code, including template
  /// instantiations, and on each statement and expression in it. They must not
  /// use hasParent or hasAncestor, which traverse the whole translation unit.
  virtual void registerMatchers(clang::ast_matchers::MatchFinder &Finder,
                                RuleMatcher &Rules) = 0;

protected:
  struct LocatedNote {
    clang::SourceLocation Loc;
    std::string Message;
  };

  /// Reports a finding at \p Loc. Call this from `run`.
  ///
  /// \p Fix must not contain a SourcePosition, because a cached module can be
  /// relocated; its builder starts from the position of the finding. A finding
  /// in a template gets no fix, since an edit applies to every instantiation.
  void reportFinding(clang::SourceLocation Loc, std::string Message,
                     llvm::ArrayRef<LocatedNote> Notes = {},
                     const std::optional<FixRequest> &Fix = std::nullopt) {
    reportFindingIn(getCurrentDefinition(), Loc, std::move(Message), Notes,
                    Fix);
  }
  /// Like reportFinding, for a finding in the function or the class \p Scope.
  void reportFindingIn(const clang::NamedDecl &Scope, clang::SourceLocation Loc,
                       std::string Message, llvm::ArrayRef<LocatedNote> Notes,
                       const std::optional<FixRequest> &Fix);

  /// Returns the function or the variable in which the matchers are running.
  const clang::NamedDecl &getCurrentDefinition() const {
    return *CurrentDefinition;
  }
  /// Returns true if that definition is a test, or its setup or teardown.
  bool isInTest() const;
  RuleMatcher &getRules() const { return Module->getRuleMatcher(); }

private:
  friend void
  runSyntacticChecks(llvm::ArrayRef<std::unique_ptr<SyntacticCheck>> Checks,
                     ModuleBuilder &Module,
                     llvm::ArrayRef<const clang::NamedDecl *> Definitions);

  CheckId Id;
  /// These are set while the matchers run.
  ModuleBuilder *Module = nullptr;
  const clang::NamedDecl *CurrentDefinition = nullptr;
};

/// Runs \p Checks on those of \p Definitions that have no compile errors, and
/// adds their findings to \p Module.
void runSyntacticChecks(llvm::ArrayRef<std::unique_ptr<SyntacticCheck>> Checks,
                        ModuleBuilder &Module,
                        llvm::ArrayRef<const clang::NamedDecl *> Definitions);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYNTACTIC_SYNTACTICCHECK_H
