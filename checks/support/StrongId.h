//===--- StrongId.h - Integer identifiers of distinct types -----*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_SUPPORT_STRONGID_H
#define SPANNER_TIDY_CHECKS_SUPPORT_STRONGID_H

#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/Hashing.h"
#include <compare>
#include <concepts>
#include <cstdint>

namespace spanner_tidy {

/// An integer that does not convert to an identifier with another \p Tag:
///
///   using FunctionId = StrongId<struct FunctionTag>;
///
/// A default-constructed identifier has \p NullValue and converts to false.
template <typename Tag, std::unsigned_integral T = uint64_t, T NullValue = 0>
class StrongId {
public:
  using ValueType = T;

  constexpr StrongId() = default;
  constexpr explicit StrongId(T Value) : Value(Value) {}

  constexpr T getValue() const { return Value; }
  constexpr explicit operator bool() const { return Value != NullValue; }
  constexpr auto operator<=>(const StrongId &) const = default;

  void mapFields(this auto &Self, auto &Archive) { Archive(Self.Value); }

  friend llvm::hash_code hash_value(StrongId Id) {
    return llvm::hash_value(Id.Value);
  }

private:
  T Value = NullValue;
};

} // namespace spanner_tidy

/// As for a plain integer, the two largest values cannot be keys.
template <typename Tag, std::unsigned_integral T, T NullValue>
struct llvm::DenseMapInfo<spanner_tidy::StrongId<Tag, T, NullValue>> {
  using Id = spanner_tidy::StrongId<Tag, T, NullValue>;

  static Id getEmptyKey() { return Id(DenseMapInfo<T>::getEmptyKey()); }
  static Id getTombstoneKey() { return Id(DenseMapInfo<T>::getTombstoneKey()); }
  static unsigned getHashValue(Id Key) {
    return DenseMapInfo<T>::getHashValue(Key.getValue());
  }
  static bool isEqual(Id LHS, Id RHS) { return LHS == RHS; }
};

#endif // SPANNER_TIDY_CHECKS_SUPPORT_STRONGID_H
