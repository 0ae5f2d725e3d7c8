//===--- FixRequest.h - The fixes that a checker can request ----*- C++ -*-===//
//
// A fix request states which change the analysis has proved to remove a
// finding. The builder in checks/fixits decides whether the source code allows
// the edit.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_DIAGNOSTICS_FIXREQUEST_H
#define SPANNER_TIDY_CHECKS_DIAGNOSTICS_FIXREQUEST_H

#include "checks/support/SourcePosition.h"
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

namespace spanner_tidy {

/// Creates a connection once for the process.
struct ShareConnectionFix {
  SourcePosition Creation;
  /// The creations in the same file that have such a request, including
  /// \c Creation, in source order.
  std::vector<SourcePosition> Peers;
  /// Another creation of a connection to the same database that lasts as long
  /// as the process, or will after its own fix.
  std::optional<SourcePosition> Duplicate;
  /// The program is known to connect to more than one database.
  bool HasSeveralDatabases = false;

  bool operator==(const ShareConnectionFix &) const = default;
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Creation, Self.Peers, Self.Duplicate,
            Self.HasSeveralDatabases);
  }
};

/// Creates a connection once, before the loop that contains \c Creation.
struct HoistConnectionFix {
  SourcePosition Creation;

  bool operator==(const HoistConnectionFix &) const = default;
  void mapFields(this auto &Self, auto &Archive) { Archive(Self.Creation); }
};

/// Replaces the reported connection with an earlier one.
struct ReuseConnectionFix {
  SourcePosition FirstCreation;

  bool operator==(const ReuseConnectionFix &) const = default;
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.FirstCreation);
  }
};

/// Borrows the reported session from the project's pool.
struct BorrowSessionFix {
  /// The calls that delete the session, other than destructors.
  std::vector<SourcePosition> Releases;
  /// The positions that the scope of the lease must contain.
  std::vector<SourcePosition> Uses;
  /// A destructor deletes the session on some path.
  bool HasGuard = false;

  bool operator==(const BorrowSessionFix &) const = default;
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Releases, Self.Uses, Self.HasGuard);
  }
};

/// Releases the reported resource on every path, preferably by a scope guard.
struct AddGuardFix {
  /// The calls that release the resource.
  std::vector<SourcePosition> Releases;
  /// The jumps, closing braces and throwing calls at which it leaks.
  std::vector<SourcePosition> LeakingExits;
  /// The positions that the scope of the guard must contain: the uses of the
  /// resource through any copy, and the ends of resources that depend on it.
  std::vector<SourcePosition> Uses;
  /// The assignments at which it leaks.
  std::vector<SourcePosition> Overwrites;
  /// The calls in the same function that acquire a resource of its kind.
  std::vector<SourcePosition> Acquisitions;
  /// The request of another finding at the same position, whose edit also
  /// removes the leak.
  std::optional<BorrowSessionFix> Alternative;
  /// If this is false, \c Releases may be incomplete, and the builder must
  /// account for every use of the resource's variable.
  bool IsComplete = true;
  /// No path on which the resource is released reaches one of \c LeakingExits.
  bool AlwaysLeaksAtExits = true;
  /// The resource is returned, stored or passed to opaque code on some path.
  bool IsTransferred = false;
  /// A destructor releases the resource on some path.
  bool HasGuard = false;

  bool operator==(const AddGuardFix &) const = default;
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Releases, Self.LeakingExits, Self.Uses, Self.Overwrites,
            Self.Acquisitions, Self.Alternative, Self.IsComplete,
            Self.AlwaysLeaksAtExits, Self.IsTransferred, Self.HasGuard);
  }
};

/// Releases a member in the destructor of the class whose constructor acquires
/// it.
struct ReleaseInDestructorFix {
  SourcePosition Acquisition;
  /// The closing brace of the constructor.
  SourcePosition ConstructorEnd;

  bool operator==(const ReleaseInDestructorFix &) const = default;
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Acquisition, Self.ConstructorEnd);
  }
};

/// Ends the lifetime of the reported stream before a blocking call.
struct NarrowScopeFix {
  SourcePosition BlockingCall;

  bool operator==(const NarrowScopeFix &) const = default;
  void mapFields(this auto &Self, auto &Archive) { Archive(Self.BlockingCall); }
};

/// Cancels a reader before the reported call finishes it.
struct CancelFirstFix {
  SourcePosition ReaderCreation;

  bool operator==(const CancelFirstFix &) const = default;
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.ReaderCreation);
  }
};

/// Passes the transaction of the enclosing callback to the reported read.
struct PassTransactionFix {
  bool operator==(const PassTransactionFix &) const = default;
};

/// Replaces the reported move with a copy.
struct RemoveMoveFix {
  bool operator==(const RemoveMoveFix &) const = default;
};

/// Removes the reported assignment of an option.
struct RemoveOptionFix {
  bool operator==(const RemoveOptionFix &) const = default;
};

/// Changes the value that is assigned to an option.
struct ChangeOptionFix {
  SourcePosition Assignment;
  int64_t NewValue = 0;

  bool operator==(const ChangeOptionFix &) const = default;
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Assignment, Self.NewValue);
  }
};

/// Makes the reported call on a copy of the client.
struct CopyClientFix {
  bool operator==(const CopyClientFix &) const = default;
};

/// Returns the status of the reported result or row if it has failed.
struct ReturnStatusFix {
  enum class Kind : uint8_t {
    UnreadResult,
    UnreadBatchStatus,
    UntestedUnwrap,
    SkippedRow,
    Last = SkippedRow
  };
  Kind Defect = Kind::UnreadResult;

  bool operator==(const ReturnStatusFix &) const = default;
  void mapFields(this auto &Self, auto &Archive) { Archive(Self.Defect); }
};

/// Gives the reported status the code of the failure that it replaces.
struct KeepStatusCodeFix {
  bool operator==(const KeepStatusCodeFix &) const = default;
};

/// Removes the transaction from the reported commit of mutations.
struct CommitMutationsFix {
  bool operator==(const CommitMutationsFix &) const = default;
};

/// Declares the context of the reported call in the loop that repeats the call.
struct MoveContextIntoLoopFix {
  bool operator==(const MoveContextIntoLoopFix &) const = default;
};

/// Declares the reported member, which is a context, before its reader.
struct MoveContextBeforeReaderFix {
  bool operator==(const MoveContextBeforeReaderFix &) const = default;
};

using FixRequest =
    std::variant<ShareConnectionFix, HoistConnectionFix, ReuseConnectionFix,
                 BorrowSessionFix, AddGuardFix, ReleaseInDestructorFix,
                 NarrowScopeFix, CancelFirstFix, PassTransactionFix,
                 ReturnStatusFix, KeepStatusCodeFix, CommitMutationsFix,
                 RemoveMoveFix, RemoveOptionFix, ChangeOptionFix, CopyClientFix,
                 MoveContextIntoLoopFix, MoveContextBeforeReaderFix>;

/// Returns true if \p Request makes several uses share one connection.
inline bool sharesConnection(const FixRequest &Request) {
  return std::holds_alternative<ShareConnectionFix>(Request) ||
         std::holds_alternative<HoistConnectionFix>(Request) ||
         std::holds_alternative<ReuseConnectionFix>(Request);
}

/// Properties of the whole program on which the safety of a fix depends. A fix
/// builder sees one translation unit, and cannot determine them.
struct ProgramConditions {
  /// Every file of the program was analyzed.
  bool IsWholeProgram = false;
  /// The program forks, or sets an environment variable or a flag. This is
  /// computed only for a fix that shares a connection.
  bool MayChangeInputs = false;
  /// The program may parse its flags after code that reads them has run. This
  /// is computed only for a fix that shares a connection.
  bool MayParseFlagsLate = false;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.IsWholeProgram, Self.MayChangeInputs, Self.MayParseFlagsLate);
  }
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_DIAGNOSTICS_FIXREQUEST_H
