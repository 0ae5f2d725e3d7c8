//===--- FixItBuilder.h - Builds the fix-it for a finding -------*- C++ -*-===//
//
// This is the entry point of the fix-it library. The symbolic analysis attaches
// a FixRequest to a finding if that kind of edit is sound on every path of the
// program. The code for that request then proves on the AST that the edit
// preserves the meaning of the source, and declines if it cannot. The proofs
// use allowlists: an unknown function, type or expression is unsafe.
//
//   FixContext.h          defines the interface of the code for one request
//   ArgumentInvariance.h  proves that a connection's arguments never change
//   GuardSafety.h         proves that a scope guard can run at every exit
//   OwnershipFlow.h       finds where a variable owns an open resource
//   MutationAnalysis.h    finds the modifications of an object, for both proofs
//   FunctionBodyIndex.h   answers queries about the function that is edited
//   SourceEditor.h        collects and indents the textual edits
//   HintEmitter.h         formats them and adds `#include` lines
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_FIXITBUILDER_H
#define SPANNER_TIDY_CHECKS_FIXITS_FIXITBUILDER_H

#include "checks/diagnostics/Finding.h"
#include "checks/fixits/FixIt.h"
#include "checks/fixits/FixStyle.h"
#include "checks/fixits/HintEmitter.h"
#include "checks/fixits/SyntaxIndex.h"
#include "llvm/ADT/StringSet.h"
#include <map>
#include <set>
#include <vector>

namespace spanner_tidy {

/// Builds fix-its for the findings of one translation unit.
class FixItBuilder {
public:
  /// Unless \p IsSelfContained is true or \p Style is not \c FixStyle::Best,
  /// the fix-its of one builder never overlap, and only the first that needs an
  /// `#include` adds it. SyntaxIndex describes \p PrecompiledDefinitions.
  FixItBuilder(
      clang::ASTContext &AST, const clang::HeaderSearch &Headers,
      const ProjectConfig &Config, FixStyle Style, bool IsSelfContained,
      llvm::ArrayRef<const clang::NamedDecl *> PrecompiledDefinitions = {});

  /// Returns the fix-it for \p Target, which has no hints if no edit is proven
  /// safe.
  FixIt buildFixIt(const Finding &Target);

private:
  FixIt buildUncachedFixIt(const Finding &Target, const FixRequest &Request);
  /// Returns the innermost function around \p Position, or for a template, each
  /// of its instantiations.
  std::vector<const clang::FunctionDecl *>
  findEnclosingFunctions(const SourcePosition &Position);

  clang::ASTContext &AST;
  const FixStyle Style;
  const bool IsSelfContained;
  SyntaxIndex Index;
  HintEmitter Emitter;
  /// The names that fix-its have declared, keyed by the start of the body of
  /// the outermost function.
  std::map<clang::SourceLocation, llvm::StringSet<>> DeclaredNames;
  /// The fix-its that share a connection, keyed by its creation. One edit of a
  /// factory function may fix the findings of many callers.
  std::map<SourcePosition, FixIt> SharedConnectionFixIts;
  /// The values of FixContext::ExclusiveDeclaration in earlier fix-its.
  std::set<clang::SourceLocation> ExclusiveDeclarations;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_FIXITBUILDER_H
