//===--- ReleasePlan.h - How a fix-it releases a resource -------*- C++ -*-===//
//
// A release plan names the variable that holds a resource, the region of code
// in which the resource is certainly acquired, and the statements that release
// it. ReleasePlanner.h creates it, and GuardSafety.h proves that it can run.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_RELEASEPLAN_H
#define SPANNER_TIDY_CHECKS_FIXITS_RELEASEPLAN_H

#include "checks/fixits/FunctionBodyIndex.h"
#include "checks/fixits/SourceEditor.h"
#include "checks/fixits/StatementQueries.h"
#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <string>

namespace spanner_tidy {

/// An object that must be valid whenever the release runs.
struct ReleaseDependency {
  enum class AccessKind : uint8_t {
    /// The release reads the object, so it must not change at all.
    Read,
    /// The release calls a mutating method, so it must only remain the same
    /// object.
    Call,
  };

  /// This is null for the variable that holds the resource.
  const clang::Expr *Object = nullptr;
  const clang::CXXRecordDecl *Class = nullptr;
  AccessKind Access = AccessKind::Call;
  /// False if the acquisition has dereferenced every pointer to the object.
  bool MayBeNull = false;

  bool isRead() const { return Access == AccessKind::Read; }
};

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// A set of states of the variable that holds a resource.
enum class Ownership : uint8_t {
  Unreachable = 0,
  /// The variable is a null pointer or an empty wrapper.
  Empty = 1 << 0,
  /// The resource is open, and nothing is responsible for its release yet.
  Owned = 1 << 1,
  /// The resource is open, and an existing guard is responsible for it.
  Guarded = 1 << 2,
  /// The variable has no resource that may be released.
  Unowned = 1 << 3,
  LLVM_MARK_AS_BITMASK_ENUM(Unowned)
};

/// A statement or an expression that changes the Ownership of the variable.
struct OwnershipTransition {
  enum class TransitionKind : uint8_t {
    /// The variable receives a new resource.
    Assignment,
    /// The resource may be released, returned or stored.
    Disposal,
    /// An existing scope guard is declared.
    Guard,
  };

  TransitionKind Kind = TransitionKind::Disposal;
  const clang::Stmt *Node = nullptr;
  /// For an assignment, the call that acquires the new resource.
  const clang::Expr *Acquisition = nullptr;
  /// The states in which the variable may be before the transition.
  Ownership Before = Ownership::Unreachable;

  bool isAssignment() const { return Kind == TransitionKind::Assignment; }
  bool mayFollow(Ownership States) const {
    return (Before & States) != Ownership::Unreachable;
  }
};

/// The guarded region extends from the end of \c PrecedingStatement to the end
/// of \c Block.
struct ReleasePlan {
  const clang::Expr *Acquisition = nullptr;
  /// The local variable that holds the resource.
  const clang::VarDecl *Variable = nullptr;
  /// A child of \c Block, or null if the region starts at the opening brace.
  const clang::Stmt *PrecedingStatement = nullptr;
  const clang::CompoundStmt *Block = nullptr;
  /// If this is not empty, the resource was acquired only if this expression is
  /// true at the start of the region.
  std::string Condition;
  /// If this is not empty, \c Variable holds a resource only while this
  /// expression is true.
  std::string PresenceTest;

  /// The acquisition or the declaration after which \c Variable is in the state
  /// \c InitialState.
  const clang::Stmt *InitialNode = nullptr;
  Ownership InitialState = Ownership::Owned;
  /// The transitions in the guarded region.
  llvm::SmallVector<OwnershipTransition> Transitions;
  /// The states in which \c Variable may be when the function returns.
  Ownership FinalStates = Ownership::Unreachable;
  /// The references to \c Variable that \c Transitions account for, and that
  /// therefore cannot invalidate a release.
  llvm::SmallPtrSet<const clang::DeclRefExpr *, 8> TrackedReferences;
  /// The declaration of a scope guard that the resource already has, or null.
  const clang::DeclStmt *ExistingGuard = nullptr;

  /// The source text that releases the resource.
  std::string Statements;
  /// The source text that cancels a reader, if the planner was asked for it.
  std::string CancelStatement;
  std::string GuardName;
  /// True if the statements take \c Variable by value, so that a guard needs
  /// its own copy.
  bool CopiesVariable = false;
  llvm::SmallVector<ReleaseDependency, 3> Dependencies;
  /// The methods that the statements call.
  llvm::SmallVector<const clang::FunctionDecl *, 2> Callees;

  /// Returns the location at which the guarded region starts.
  clang::SourceLocation getStartLoc() const;
  llvm::ArrayRef<clang::Stmt *> getGuardedStatements() const;
  /// Returns true if \p Node lies in the guarded region.
  bool isGuarded(const FunctionBodyIndex &Function,
                 const clang::Stmt &Node) const;
  /// Returns true if \p Position lies after the start of the region.
  bool followsStart(const FunctionBodyIndex &Function,
                    const SourcePosition &Position) const;
  /// Returns true if each of \p Positions lies in the guarded region.
  bool containsAll(const FunctionBodyIndex &Function,
                   llvm::ArrayRef<SourcePosition> Positions) const;
  /// Returns true if \p Predicate holds for a node in the guarded region.
  bool containsNode(StmtPredicate Predicate) const;
  /// Returns true if a declaration in the guarded region hides \p Declaration.
  bool hidesName(const clang::NamedDecl &Declaration) const;

  /// Returns true if the guarded region assigns a resource to \c Variable.
  bool hasAssignment() const;
  /// Returns the acquisition at the start of the region, if any, and those of
  /// the assignments.
  llvm::SmallVector<const clang::Expr *, 2> getAcquisitions() const;

  /// Inserts \p Lines at the start of the guarded region.
  void insertAtStart(SourceEditor &Editor, llvm::StringRef Lines) const;

  /// Sets \c PresenceTest for the type of \c Variable.
  void requirePresenceTest(RuleMatcher &Rules);

  /// Records that the release calls \p MethodName on \p Object, or on
  /// \c Variable if \p Object is null.
  /// \returns false if that object does not allow the call.
  [[nodiscard]] bool addMethodCall(const FunctionBodyIndex &Function,
                                   const clang::Expr *Object,
                                   llvm::StringRef MethodName, bool MayBeNull);
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_RELEASEPLAN_H
