//===--- ModelAttributes.h - The model's part of a state --------*- C++ -*-===//
//
// Each heap node has one value that belongs to the model. The engine copies,
// compares and hashes that value without interpreting it. States are copied at
// every branch, so the value has a fixed size and needs no virtual call.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_MODELATTRIBUTES_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_MODELATTRIBUTES_H

#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/Hashing.h"
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>
#include <type_traits>

namespace spanner_tidy {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// Boolean properties of a heap node. The model assigns a meaning to each bit,
/// and its TagPolicy tells the engine how to propagate them.
enum class ModelTags : uint16_t {
  None = 0,
  LLVM_MARK_AS_BITMASK_ENUM(1U << 15)
};

/// Boolean properties of a whole path. The model assigns a meaning to each bit.
/// States whose flags differ are never joined.
enum class PathFlags : uint8_t { None = 0, LLVM_MARK_AS_BITMASK_ENUM(1U << 7) };

/// Describes how the engine treats each tag. Each member is a set of tags.
struct TagPolicy {
  /// A field or a value that is created on demand has these tags of its parent.
  ModelTags Inherited = ModelTags::None;
  /// The result of arithmetic, of an uninterpreted function or of an opaque
  /// call has these tags of its operands.
  ModelTags Propagated = ModelTags::None;
  /// The result of an equality test has these tags of the tested value.
  ModelTags KeptByEqualityTest = ModelTags::None;
  /// If one element of a container has these tags, every element has them.
  ModelTags SharedByElements = ModelTags::None;
  /// A location loses these tags when it is modified or destroyed. Until then,
  /// the unknown values that are read from it have them too.
  ModelTags ClearedByWrite = ModelTags::None;
  /// A value with one of these tags survives invalidation, and states that
  /// differ in such values are not joined.
  ModelTags Tracked = ModelTags::None;
  /// A value with one of these tags is an object whose lifetime the model
  /// follows. These tags must be in Tracked too.
  ModelTags HasLifetime = ModelTags::None;
};

/// The tags of a heap node, and a few bytes of data. All bytes are 0 initially.
class ModelAttributes {
public:
  static constexpr size_t DataSize = 32;

  /// Returns the data as a \p T. A model must always use the same type.
  template <typename T> T &getData() {
    checkDataType<T>();
    return *std::launder(reinterpret_cast<T *>(Data.data()));
  }
  template <typename T> const T &getData() const {
    checkDataType<T>();
    return *std::launder(reinterpret_cast<const T *>(Data.data()));
  }

  bool operator==(const ModelAttributes &) const = default;

  friend llvm::hash_code hash_value(const ModelAttributes &Attributes) {
    using Words = std::array<uint64_t, DataSize / sizeof(uint64_t)>;
    auto Hash = static_cast<uint64_t>(Attributes.Tags);
    for (const uint64_t Word : std::bit_cast<Words>(Attributes.Data))
      Hash = std::rotl(Hash, 13) ^ Word;
    return Hash;
  }

private:
  template <typename T> static constexpr void checkDataType() {
    static_assert(sizeof(T) <= DataSize && alignof(T) <= alignof(uint64_t));
    static_assert(std::has_unique_object_representations_v<T>,
                  "the data is copied and compared bytewise");
  }

  alignas(uint64_t) std::array<std::byte, DataSize> Data{};

public:
  /// This comes last, so that HeapNode can use the padding after it.
  ModelTags Tags = ModelTags::None;
};

static_assert(std::is_trivially_copyable_v<ModelAttributes>);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_MODELATTRIBUTES_H
