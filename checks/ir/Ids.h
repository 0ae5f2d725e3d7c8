//===--- Ids.h - Identifiers of IR entities ---------------------*- C++ -*-===//
//
// Functions, classes and fields are identified by hashes, so that separately
// built modules agree on them. Variables are numbered within their function.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_IR_IDS_H
#define SPANNER_TIDY_CHECKS_IR_IDS_H

#include "checks/support/StrongId.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/xxhash.h"
#include <cstdint>
#include <utility>

namespace spanner_tidy::ir {

/// No result of hashName is below this value.
constexpr uint64_t MinNameHash = 16;

/// Returns a stable hash of \p Name. Small values and the top three bits are
/// never used, which leaves room for the encoding of PathElement.
inline uint64_t hashName(llvm::StringRef Name) {
  return (llvm::xxh3_64bits(Name) >> 3) | MinNameHash;
}

/// Returns a stable hash of two values, in the range of hashName.
inline uint64_t combineHashes(uint64_t First, uint64_t Second) {
  const uint64_t Values[] = {First, Second};
  return hashName({reinterpret_cast<const char *>(Values), sizeof(Values)});
}

// The value of each of these is a result of hashName, or 0 for the null ID.
using FunctionId = StrongId<struct FunctionTag, uint64_t>;
using ClassId = StrongId<struct ClassTag, uint64_t>;
/// Identifies a field, or a variable with static storage duration.
using FieldId = StrongId<struct FieldTag, uint64_t>;

/// The index of a variable, a parameter or a temporary in its function.
using VariableId = StrongId<struct VariableTag, uint32_t, ~uint32_t(0)>;

constexpr VariableId NoVariable{};
/// An object whose members are the variables with static storage duration.
constexpr VariableId GlobalsVariable{0};
/// The return value.
constexpr VariableId ResultVariable{1};
/// The object of a method, or the closure of a lambda.
constexpr VariableId ThisVariable{2};

/// Returns the variable of the parameter at \p Index.
constexpr VariableId getParameterVariable(uint32_t Index) {
  return VariableId(ThisVariable.getValue() + 1 + Index);
}

} // namespace spanner_tidy::ir

#endif // SPANNER_TIDY_CHECKS_IR_IDS_H
