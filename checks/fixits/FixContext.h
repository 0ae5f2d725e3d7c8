//===--- FixContext.h - The inputs and outputs of one fix-it ----*- C++ -*-===//
//
// Each alternative of FixRequest has a header that declares an overload
//
//   bool buildEdits(const FixContext &Context, const SomeFix &Request);
//
// It checks the preconditions of the request and records the edits in the
// context's editor, or returns false to decline. For a template, it is called
// once for each instantiation.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_FIXCONTEXT_H
#define SPANNER_TIDY_CHECKS_FIXITS_FIXCONTEXT_H

#include "checks/diagnostics/FixRequest.h"
#include "checks/fixits/FixStyle.h"
#include "checks/fixits/FunctionBodyIndex.h"
#include "checks/fixits/NameSpeller.h"
#include "checks/fixits/SourceEditor.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>

namespace spanner_tidy {

struct FixContext {
  /// The position at which the finding is reported.
  const SourcePosition &FindingPosition;
  const ProgramConditions &Conditions;
  FixStyle Style;
  /// The function that is edited.
  const FunctionBodyIndex &Function;
  SourceEditor &Editor;
  NameSpeller &Names;
  /// A condition that the edits depend on and that could not be proven. If it
  /// is set, the fix-it becomes a suggestion that states the condition.
  std::string &Assumption;
  /// The name of the edit. It starts as the description of the request, which a
  /// builder with several kinds of edit replaces.
  std::string &Title;
  /// The location of a declaration for which two fix-its must not both be
  /// applied. Only the first fix-it that sets this to a location is offered.
  clang::SourceLocation &ExclusiveDeclaration;
  /// Returns true if the edits may use the given header.
  llvm::function_ref<bool(llvm::StringRef)> CanInclude;

  /// Adds \p Condition to \c Assumption.
  void addAssumption(llvm::StringRef Condition) const {
    if (llvm::StringRef(Assumption).contains(Condition))
      return;
    Assumption += Assumption.empty() ? "" : ", and that ";
    Assumption += Condition;
  }
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_FIXCONTEXT_H
