//===--- AccessPathTest.cpp - Tests of access paths -----------------------===//

#include "checks/ir/AccessPath.h"
#include "gmock/gmock.h"

namespace spanner_tidy::ir {
namespace {

static_assert(sizeof(PathElement) == sizeof(uint64_t) &&
              std::is_trivially_copyable_v<PathElement>);

TEST(PathElementTest, KindIsRecoveredFromEncoding) {
  using Kind = PathElement::Kind;
  const FieldId Id(hashName("rows_"));
  EXPECT_EQ(PathElement().getKind(), Kind::None);
  EXPECT_EQ(PathElement::ProcessIdentity.getKind(), Kind::ProcessIdentity);
  EXPECT_EQ(PathElement::getEmbedded(PathElement::MaxEmbedded - 1).getKind(),
            Kind::Embedded);
  EXPECT_EQ(PathElement::getField(Id).getKind(), Kind::Field);
  EXPECT_EQ(PathElement::getMember(Id).getKind(), Kind::Member);
  EXPECT_FALSE(PathElement::getMember(Id).isFileLocal());
  EXPECT_TRUE(PathElement::getMember(Id, /*IsFileLocal=*/true).isFileLocal());
}

TEST(PathElementTest, DerefSortsBeforeFieldsAndFieldsBeforeMembers) {
  EXPECT_TRUE(PathElement::Deref < PathElement::getField("name"));
  EXPECT_TRUE(PathElement::getField("name") <
              PathElement::getMember(FieldId(MinNameHash)));
}

TEST(AccessPathTest, ExtendingAbsentPathGivesAbsentPath) {
  EXPECT_TRUE(AccessPath() / PathElement::Deref == AccessPath());
  const AccessPath Pointee = AccessPath(ThisVariable) / PathElement::Deref;
  EXPECT_TRUE(Pointee.endsWith(PathElement::Deref));
  EXPECT_FALSE(Pointee.isVariable(ThisVariable));
}

} // namespace
} // namespace spanner_tidy::ir
