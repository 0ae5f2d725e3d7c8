//===--- TransactionOptions.cpp - The locking of a transaction ------------===//

#include "checks/models/TransactionOptions.h"

namespace spanner_tidy {

// The values in Spanner's protocol, which the SDK's enumerations share.
constexpr int64_t PessimisticLockMode = 1;
constexpr int64_t OptimisticLockMode = 2;
constexpr int64_t RepeatableReadIsolation = 2;

static bool isKnownToEqual(ProgramState &State, const ir::AccessPath &Option,
                           int64_t Expected) {
  const HeapNode *Value =
      Option ? State.findValue(State.resolvePath(Option)) : nullptr;
  return Value && Value->isInteger() && Value->Data == Expected;
}

ResourceFlags getLockingFlags(ProgramState &State,
                              const ir::AccessPath &LockMode,
                              const ir::AccessPath &IsolationLevel) {
  // Repeatable read is optimistic by default.
  const bool IsOptimistic =
      isKnownToEqual(State, LockMode, OptimisticLockMode) ||
      (isKnownToEqual(State, IsolationLevel, RepeatableReadIsolation) &&
       !isKnownToEqual(State, LockMode, PessimisticLockMode));
  return IsOptimistic ? ResourceFlags::Optimistic : ResourceFlags::None;
}

} // namespace spanner_tidy
