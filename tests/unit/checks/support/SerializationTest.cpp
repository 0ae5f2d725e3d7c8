//===--- SerializationTest.cpp - Tests of serialization -------------------===//

#include "checks/support/Serialization.h"
#include "checks/support/StrongId.h"
#include "llvm/ADT/SmallVector.h"
#include "gtest/gtest.h"
#include <vector>

namespace spanner_tidy {
namespace {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

enum class Color : uint8_t { Red, Green, Last = Green };
enum class Permission : uint8_t {
  None = 0,
  Read = 1,
  Write = 2,
  LLVM_MARK_AS_BITMASK_ENUM(Write)
};

struct EmptyAlternative {
  bool operator==(const EmptyAlternative &) const = default;
};
using Choice = std::variant<EmptyAlternative, std::string, Color>;

struct Record {
  int64_t Offset = 0;
  double Rate = 0;
  bool IsEnabled = false;
  Permission Access = Permission::Read;
  StrongId<struct RecordTag, uint32_t> Id;
  std::optional<std::string> Label;
  llvm::SmallVector<std::pair<uint32_t, Choice>, 1> Choices;

  bool operator==(const Record &) const = default;
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Offset, Self.Rate, Self.IsEnabled, Self.Access, Self.Id,
            Self.Label, Self.Choices);
  }
};

Record makeRecord() {
  return {.Offset = -5,
          .Rate = 0.25,
          .IsEnabled = true,
          .Access = Permission::Read | Permission::Write,
          .Id = decltype(Record::Id)(7),
          .Label = std::string("a\0b", 3),
          .Choices = {{1, EmptyAlternative{}}, {2, "text"}, {3, Color::Green}}};
}

template <typename T> bool isAccepted(llvm::StringRef Bytes) {
  T Value{};
  return fromBytes(Bytes, Value);
}

TEST(SerializationTest, RoundTripPreservesEveryField) {
  Record Restored;
  ASSERT_TRUE(fromBytes(toBytes(makeRecord()), Restored));
  EXPECT_TRUE(Restored == makeRecord());
}

TEST(SerializationTest, ReadingReplacesPreviousContent) {
  Record Restored = makeRecord();
  ASSERT_TRUE(fromBytes(toBytes(Record()), Restored));
  EXPECT_TRUE(Restored == Record());
}

// Fingerprints in reports are digests of this encoding.
TEST(SerializationTest, EncodingOfNumbersAndStringsIsStable) {
  EXPECT_EQ(toBytes(300U, std::string("hi"), true), "\xAC\x02\x02hi\x01");
}

TEST(SerializationTest, TruncatedAndTrailingBytesAreRejected) {
  const std::string Bytes = toBytes(makeRecord());
  for (size_t Size = 0; Size != Bytes.size(); ++Size)
    EXPECT_FALSE(isAccepted<Record>(Bytes.substr(0, Size))) << Size;
  EXPECT_FALSE(isAccepted<Record>(Bytes + '\0'));
}

TEST(SerializationTest, OutOfRangeValuesAreRejected) {
  EXPECT_FALSE(isAccepted<bool>(toBytes(2)));
  EXPECT_FALSE(isAccepted<uint8_t>(toBytes(256)));
  EXPECT_FALSE(isAccepted<Color>(toBytes(2)));
  EXPECT_FALSE(isAccepted<Permission>(toBytes(4)));
  EXPECT_FALSE(isAccepted<Choice>(toBytes(3)));
  EXPECT_FALSE(isAccepted<std::optional<bool>>(toBytes(2, true)));
}

TEST(SerializationTest, SizeBeyondInputIsRejected) {
  EXPECT_FALSE(isAccepted<std::vector<uint8_t>>(toBytes(UINT64_MAX)));
  EXPECT_FALSE(isAccepted<std::string>(toBytes(UINT64_MAX)));
}

TEST(SerializationTest, ChecksumHeaderDetectsCorruptionAndOtherFormats) {
  std::string Bytes = addChecksumHeader("format 1\n", "payload");
  EXPECT_EQ(stripChecksumHeader("format 1\n", Bytes), "payload");
  EXPECT_FALSE(stripChecksumHeader("format 2\n", Bytes));
  Bytes.back() ^= 1;
  EXPECT_FALSE(stripChecksumHeader("format 1\n", Bytes));
}

} // namespace
} // namespace spanner_tidy
