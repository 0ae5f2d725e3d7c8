//===--- MutationAnalysis.h - How an object may be modified -----*- C++ -*-===//
//
// This analysis classifies the uses of an expression by an allowlist: a use
// that is not known to be a read is a mutation. Clang's ExprMutationAnalyzer
// does not suffice. It tells only whether there is a mutation, not its kind or
// when it may happen, and it reads the bodies of library templates, which the
// driver skips.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_MUTATIONANALYSIS_H
#define SPANNER_TIDY_CHECKS_FIXITS_MUTATIONANALYSIS_H

#include "checks/fixits/SyntaxIndex.h"
#include <optional>

namespace spanner_tidy {

enum class MutationKind : uint8_t {
  /// The object is assigned to, incremented, moved from or deleted.
  Write,
  /// It is the object of a non-const method whose body is not analyzed.
  MethodCall,
  /// A callee whose body is not analyzed receives mutable access to it.
  Argument,
  /// A pointer or a reference to it is stored, or the use is unknown.
  Escape,
};

struct Mutation {
  MutationKind Kind = MutationKind::Escape;
  /// The expression that designates, or points to, the mutated object.
  const clang::Expr *Subject = nullptr;
  /// The call, for the kinds \c MethodCall and \c Argument.
  const clang::Expr *Call = nullptr;
  /// True if the mutation may happen after the queried expression is evaluated,
  /// through a reference variable, a closure, or a callee that keeps a pointer.
  bool MayBeDeferred = false;
};

using MutationList = llvm::SmallVector<Mutation, 2>;

/// Returns the mutations of the object that \p Object designates or points to,
/// and of its parts, through aliases and the bodies of callees. \p Object must
/// be in the parent map of \p Index.
MutationList findMutations(SyntaxIndex &Index, const clang::Expr &Object);

/// Returns the mutation that the parent of \p Node applies to it, without
/// following aliases or callees. Only an expression can have one.
std::optional<Mutation> findDirectMutation(SyntaxIndex &Index,
                                           const clang::Stmt &Node);

/// Returns true if one of \p Mutations may be deferred.
bool hasDeferredMutation(llvm::ArrayRef<Mutation> Mutations);

/// Returns true if the local variable \p Variable has any mutation.
bool isMutated(SyntaxIndex &Index, const clang::VarDecl &Variable);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_MUTATIONANALYSIS_H
