//===--- ReachableCode.h - The code that statements may run -----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_REACHABLECODE_H
#define SPANNER_TIDY_CHECKS_FIXITS_REACHABLECODE_H

#include "checks/fixits/StatementQueries.h"
#include "checks/fixits/SyntaxIndex.h"
#include "llvm/ADT/DenseSet.h"
#include <vector>

namespace spanner_tidy {

/// A set of statements and all user code that they may run, at any depth:
/// callees, default arguments, member initializers and destructors.
class ReachableCode {
public:
  explicit ReachableCode(SyntaxIndex &Index) : Index(Index) {}
  ReachableCode(SyntaxIndex &Index, llvm::ArrayRef<const clang::Stmt *> Roots);

  void addStatement(const clang::Stmt &Root);
  void addFunction(const clang::FunctionDecl &Function);

  /// Returns the statements and all their subexpressions, each of which is in
  /// the parent map of the index.
  llvm::ArrayRef<const clang::Stmt *> getNodes() const { return Nodes; }
  /// Returns true if \p Predicate holds for one of the nodes.
  bool containsNode(StmtPredicate Predicate) const;
  /// Returns true if the code may run user code whose body is not visible.
  bool hasOpaqueCall() const { return HasOpaqueCall || HasIndirectCall; }
  /// Returns true if it calls a function pointer or a type-erased callable.
  bool hasIndirectCall() const { return HasIndirectCall; }
  /// Returns true if it calls or names a function of \p List.
  bool callsAnyOf(NameList List) const;
  /// Returns true if it calls a function that releases a resource.
  bool hasRelease() const;

private:
  void enqueueStatement(const clang::Stmt *Root);
  void enqueueFunction(const clang::FunctionDecl &Function);
  void enqueueCallees(const clang::Expr &Expression);
  /// Enqueues the destructor of the object that \p Expression creates or
  /// deletes.
  void enqueueDestructor(const clang::Expr &Expression);
  /// Enqueues the members of the user classes in \p Type that run without being
  /// named, since a library template may construct, compare or destroy objects.
  void enqueueImplicitMembers(clang::QualType Type);
  void processWorklist();

  SyntaxIndex &Index;
  std::vector<const clang::Stmt *> Nodes;
  llvm::SmallVector<const clang::Stmt *> Worklist;
  llvm::DenseSet<const clang::Stmt *> Visited;
  llvm::DenseSet<const clang::FunctionDecl *> Callees;
  bool HasOpaqueCall = false;
  bool HasIndirectCall = false;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_REACHABLECODE_H
