//===--- Resource.h - The typestate of a resource ---------------*- C++ -*-===//
//
// Sessions, transactions, readers, row streams and connections share one state
// machine. The rules say which call makes which transition.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_RESOURCE_H
#define SPANNER_TIDY_CHECKS_MODELS_RESOURCE_H

#include "checks/analysis/Program.h"
#include "checks/ir/Instruction.h"
#include "llvm/ADT/BitmaskEnum.h"
#include <cstdint>

namespace spanner_tidy {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

enum class Typestate : uint8_t {
  Unused,    ///< It needs no release until it has been used.
  Open,      ///< It is in use. For a row stream, iteration has begun.
  Committed, ///< It was committed successfully.
  Finished,  ///< It was released in any other way.
  Destroyed, ///< It is a destroyed row stream that cursors still point to.
  Last = Destroyed
};

/// What is known about a resource besides its typestate.
enum class ResourceFlags : uint32_t {
  None = 0,
  /// Its acquisition was not analyzed.
  Borrowed = 1U << 0,
  /// It is the transaction of a Commit callback, which the SDK ends.
  ManagedBySDK = 1U << 1,
  /// Leaving it open is not provably a defect.
  SuppressLeak = 1U << 2,
  /// Using it after its release is not provably a defect.
  SuppressUseAfterRelease = 1U << 3,
  /// An opaque function may have retained it.
  Escaped = 1U << 4,
  /// A callee stored it in a global, so its events belong to that callee.
  AttributedToCallee = 1U << 5,
  /// It stands for all the resources in a container.
  SummaryResource = 1U << 6,
  Used = 1U << 7,
  /// It was held across a blocking call and has not been used since.
  Idle = 1U << 8,
  /// It has returned its last row, or an error.
  Drained = 1U << 9,
  /// It has reported the end of its rows.
  Exhausted = 1U << 10,
  /// It reads a whole table in a read-write transaction.
  ReadsWholeTable = 1U << 11,
  /// Its acquisition may have failed. Returning it clears this flag.
  AcquisitionMayHaveFailed = 1U << 12,
  /// A cursor may have moved past its first row.
  Advanced = 1U << 13,
  /// It is a connection that replaces a null argument.
  Fallback = 1U << 14,
  /// A string contains its name.
  NameEmbedded = 1U << 15,
  /// It was created in the child of a `fork`.
  InChildProcess = 1U << 16,
  /// Its Commit failed or returned a precommit token, and may be sent again.
  MayRecommit = 1U << 17,
  /// It is a transaction whose statements take no locks.
  Optimistic = 1U << 18,
  /// It is a reader whose context was destroyed, at LastTransition.
  ContextDestroyed = 1U << 19,
  /// It has SummaryResource only because a closure in a container captures it,
  /// and that closure has yet to run.
  InStoredClosure = 1U << 20,
  /// The generator or the view that is being executed has not used it.
  UnusedByLazyRange = 1U << 21,
  LLVM_MARK_AS_BITMASK_ENUM(UnusedByLazyRange)
};

/// The state of one resource on one path.
struct Resource {
  ir::ResourceKind Kind = ir::ResourceKind::None;
  Typestate State = Typestate::Unused;
  /// The engine compares resources bytewise, so there is no implicit padding.
  uint16_t Padding = 0;
  ResourceFlags Flags = ResourceFlags::None;
  /// The trace from the current function to the acquisition. It is null if a
  /// caller acquired the resource.
  const CallTrace *Origin = nullptr;
  /// The trace to the latest release, `begin()` or blocking call, or null.
  const CallTrace *LastTransition = nullptr;

  bool hasAnyFlag(ResourceFlags Mask) const {
    return (Flags & Mask) != ResourceFlags::None;
  }

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Kind, Self.State, Self.Flags, Self.Origin,
            Self.LastTransition);
  }

  bool isReleased() const {
    return State != Typestate::Unused && State != Typestate::Open;
  }

  /// Returns true if using the resource now would provably be a defect.
  bool isDefinitelyReleased() const {
    return isReleased() && !hasAnyFlag(ResourceFlags::SuppressUseAfterRelease |
                                       ResourceFlags::SummaryResource);
  }

  /// Returns true if dropping the resource now would leak it.
  bool requiresRelease() const {
    using enum ir::ResourceKind;
    return (Kind == Session || Kind == Transaction || Kind == Reader ||
            Kind == Iterator) &&
           State == Typestate::Open &&
           !hasAnyFlag(ResourceFlags::Borrowed | ResourceFlags::ManagedBySDK |
                       ResourceFlags::SuppressLeak |
                       ResourceFlags::AcquisitionMayHaveFailed);
  }
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_RESOURCE_H
