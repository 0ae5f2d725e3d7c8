//===--- Serialization.h - Binary serialization -----------------*- C++ -*-===//
//
// Converts values to deterministic bytes and back. The reader accepts any
// input: it either produces a value or reports failure.
//
// Numbers, enums, strings, sequences, std::pair, std::optional and std::variant
// are supported directly. An enum needs an enumerator named Last, unless it is
// an LLVM bitmask enum. A struct lists its members once, for both directions:
//
//   void mapFields(this auto &Self, auto &Archive) {
//     Archive(Self.Position, Self.Message);
//   }
//
// An empty struct needs no such method. A struct of another library can have a
// function mapFields(Value, Archive) that argument-dependent lookup finds.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SUPPORT_SERIALIZATION_H
#define SPANNER_TIDY_CHECKS_SUPPORT_SERIALIZATION_H

#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/xxhash.h"
#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace spanner_tidy {
namespace detail {

/// A sequence that the writer can store, such as std::vector or ArrayRef.
template <typename T>
concept SizedSequence = requires(const T &Sequence) {
  Sequence.size();
  Sequence.begin();
  Sequence.end();
};

/// A sequence that the reader can fill, such as std::vector or SmallVector.
template <typename T>
concept GrowableSequence = requires(T &Sequence) {
  Sequence.clear();
  Sequence.reserve(0);
  Sequence.emplace_back();
};

template <typename T, typename ArchiveT>
concept HasMapFields =
    requires(T &Value, ArchiveT &Archive) { Value.mapFields(Archive); };

} // namespace detail

/// Appends the encoding of values to a buffer.
class ByteWriter {
public:
  void operator()(const auto &...Values) { (write(Values), ...); }

  std::string takeBytes() { return std::move(Bytes); }

private:
  template <typename T> void write(const T &Value) {
    if constexpr (std::same_as<T, double>) {
      writeNumber(std::bit_cast<uint64_t>(Value));
    } else if constexpr (std::integral<T> || std::is_enum_v<T>) {
      writeNumber(static_cast<uint64_t>(Value));
    } else if constexpr (detail::HasMapFields<const T, ByteWriter>) {
      Value.mapFields(*this);
    } else if constexpr (std::convertible_to<const T &, llvm::StringRef>) {
      const llvm::StringRef Text = Value;
      writeNumber(Text.size());
      Bytes += Text;
    } else if constexpr (detail::SizedSequence<T>) {
      writeNumber(Value.size());
      for (const auto &Element : Value)
        write(Element);
    } else if constexpr (!std::is_empty_v<T>) {
      mapFields(Value, *this);
    }
  }

  template <typename T, typename U> void write(const std::pair<T, U> &Pair) {
    (*this)(Pair.first, Pair.second);
  }

  template <typename T> void write(const std::optional<T> &Optional) {
    write(Optional.has_value());
    if (Optional)
      write(*Optional);
  }

  template <typename... Ts> void write(const std::variant<Ts...> &Variant) {
    writeNumber(Variant.index());
    std::visit(*this, Variant);
  }

  /// Writes \p Number as ULEB128.
  void writeNumber(uint64_t Number) {
    for (; Number >= 0x80; Number >>= 7)
      Bytes.push_back(static_cast<char>(Number | 0x80));
    Bytes.push_back(static_cast<char>(Number));
  }

  std::string Bytes;
};

/// Decodes what ByteWriter has encoded. After a failure, every number that it
/// reads is 0, so callers need to test for failure only at the end.
class ByteReader {
public:
  explicit ByteReader(llvm::StringRef Bytes) : Remaining(Bytes) {}

  void operator()(auto &...Values) { (read(Values), ...); }

  /// Returns true if every value was well-formed and no byte remains.
  bool hasSucceeded() const { return !HasFailed && Remaining.empty(); }

private:
  template <typename T> void read(T &Value) {
    if constexpr (std::same_as<T, double>)
      Value = std::bit_cast<double>(readNumber(UINT64_MAX));
    else if constexpr (llvm::is_bitmask_enum<T>::value)
      Value = static_cast<T>(readNumber(llvm::BitmaskEnumDetail::Mask<T>()));
    else if constexpr (std::is_enum_v<T>)
      Value = static_cast<T>(readNumber(std::to_underlying(T::Last)));
    else if constexpr (std::signed_integral<T>)
      Value = static_cast<T>(readNumber(UINT64_MAX));
    else if constexpr (std::integral<T>)
      Value = static_cast<T>(readNumber(std::numeric_limits<T>::max()));
    else if constexpr (detail::HasMapFields<T, ByteReader>)
      Value.mapFields(*this);
    else if constexpr (detail::GrowableSequence<T>)
      readSequence(Value);
    else if constexpr (!std::is_empty_v<T>)
      mapFields(Value, *this);
  }

  void read(std::string &Text) {
    const size_t Size = readNumber(Remaining.size());
    Text = Remaining.substr(0, Size);
    HasFailed |= Text.size() != Size;
    Remaining = Remaining.substr(Size);
  }

  template <typename T, typename U> void read(std::pair<T, U> &Pair) {
    (*this)(Pair.first, Pair.second);
  }

  template <typename T> void read(std::optional<T> &Optional) {
    Optional.reset();
    if (readNumber(1) != 0)
      read(Optional.emplace());
  }

  template <typename... Ts> void read(std::variant<Ts...> &Variant) {
    using VariantT = std::variant<Ts...>;
    using AlternativeReader = void (*)(ByteReader &, VariantT &);
    static constexpr AlternativeReader Readers[] = {
        &readAlternative<Ts, VariantT>...};
    Readers[readNumber(sizeof...(Ts) - 1)](*this, Variant);
  }

  template <typename T, typename VariantT>
  static void readAlternative(ByteReader &Reader, VariantT &Variant) {
    Reader.read(Variant.template emplace<T>());
  }

  /// The element count is bounded by the remaining size, so that invalid input
  /// cannot cause a large allocation.
  void readSequence(detail::GrowableSequence auto &Sequence) {
    Sequence.clear();
    size_t Count = readNumber(Remaining.size());
    // The limit keeps a corrupt count from allocating much memory.
    constexpr size_t MaxReservedCount = 4096;
    Sequence.reserve(HasFailed ? 0 : std::min(Count, MaxReservedCount));
    for (; Count != 0 && !HasFailed; --Count)
      read(Sequence.emplace_back());
  }

  /// Reads a number, and fails if it exceeds \p MaxValue.
  uint64_t readNumber(uint64_t MaxValue) {
    // Most numbers have one byte.
    if (Remaining.empty() ||
        *Remaining.bytes_begin() > std::min<uint64_t>(MaxValue, 0x7f))
      return readLongNumber(MaxValue);
    return *std::exchange(Remaining, Remaining.drop_front()).bytes_begin();
  }

  [[gnu::noinline]] uint64_t readLongNumber(uint64_t MaxValue) {
    unsigned Size = 0;
    const char *Error = nullptr;
    const uint64_t Number =
        llvm::decodeULEB128(Remaining.bytes_begin(), &Size,
                            Remaining.take_front(10).bytes_end(), &Error);
    HasFailed |= Error || Number > MaxValue;
    Remaining = Remaining.substr(HasFailed ? Remaining.size() : Size);
    return HasFailed ? 0 : Number;
  }

  llvm::StringRef Remaining;
  bool HasFailed = false;
};

/// Serializes \p Values. Equal values give equal bytes.
std::string toBytes(const auto &...Values) {
  ByteWriter Writer;
  Writer(Values...);
  return Writer.takeBytes();
}

/// Deserializes \p Bytes into \p Values.
/// \returns false if \p Bytes does not encode values of exactly these types.
[[nodiscard]] bool fromBytes(llvm::StringRef Bytes, auto &...Values) {
  ByteReader Reader(Bytes);
  Reader(Values...);
  return Reader.hasSucceeded();
}

/// Returns a hash of the serialized form of \p Values.
uint64_t computeDigest(const auto &...Values) {
  return llvm::xxh3_64bits(toBytes(Values...));
}

/// Returns \p Payload, preceded by \p FormatName and a checksum.
inline std::string addChecksumHeader(llvm::StringRef FormatName,
                                     llvm::StringRef Payload) {
  char Checksum[sizeof(uint64_t)];
  llvm::support::endian::write64le(Checksum, llvm::xxh3_64bits(Payload));
  return llvm::join_items("", FormatName,
                          llvm::StringRef(Checksum, sizeof Checksum), Payload);
}

/// Returns the payload of \p Bytes, or nothing if \p Bytes does not start with
/// \p FormatName or the checksum does not match.
inline std::optional<llvm::StringRef>
stripChecksumHeader(llvm::StringRef FormatName, llvm::StringRef Bytes) {
  if (!Bytes.consume_front(FormatName) || Bytes.size() < sizeof(uint64_t))
    return std::nullopt;
  const llvm::StringRef Payload = Bytes.drop_front(sizeof(uint64_t));
  if (llvm::support::endian::read64le(Bytes.data()) !=
      llvm::xxh3_64bits(Payload))
    return std::nullopt;
  return Payload;
}

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SUPPORT_SERIALIZATION_H
