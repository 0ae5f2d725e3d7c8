//===--- CheckId.h - The identifiers of the checks --------------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_DIAGNOSTICS_CHECKID_H
#define SPANNER_TIDY_CHECKS_DIAGNOSTICS_CHECKID_H

#include <cstdint>

namespace spanner_tidy {

/// Identifies a check. Findings at one position are reported in this order.
/// CheckRegistry.cpp has one row for each enumerator.
enum class CheckId : uint8_t {
  PerRequestClient,
  NonSingletonClient,
  PerRequestSession,
  MissingDefer,
  UnstoppedIterator,
  StreamMisuse,
  QueryInLoop,
  NestedTransaction,
  RetryUnsafe,
  UseAfterFinish,
  LongTransaction,
  PoolConfig,
  UncheckedStatus,
  LostAbort,
  UnretriedTransaction,
  TransactionMode,
  ClientContext,
  ForkAfterConnect,
  SharedClient,
  Last = SharedClient
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_DIAGNOSTICS_CHECKID_H
