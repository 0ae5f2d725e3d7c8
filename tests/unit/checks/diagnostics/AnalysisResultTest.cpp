//===--- AnalysisResultTest.cpp - Tests of results ------------------------===//

#include "checks/diagnostics/AnalysisResult.h"
#include "gtest/gtest.h"
#include <array>
#include <set>

namespace spanner_tidy {
namespace {

SourcePosition makePosition(uint32_t Line) { return {"/a.cc", Line, 1}; }

/// Returns a request of each kind. Their positions are on lines 1 to 19,
/// except 10.
auto makeFixRequests() {
  const auto Requests = std::to_array<std::optional<FixRequest>>(
      {std::nullopt,
       ShareConnectionFix{
           makePosition(1), {makePosition(11)}, makePosition(12), true},
       HoistConnectionFix{makePosition(2)}, ReuseConnectionFix{makePosition(3)},
       BorrowSessionFix{{makePosition(13)}, {makePosition(14)}, true},
       AddGuardFix{{makePosition(4)},
                   {makePosition(5)},
                   {makePosition(6)},
                   {makePosition(15)},
                   {makePosition(16)},
                   BorrowSessionFix{{makePosition(17)}}},
       ReleaseInDestructorFix{makePosition(18), makePosition(19)},
       NarrowScopeFix{makePosition(7)}, CancelFirstFix{makePosition(8)},
       PassTransactionFix{}, ReturnStatusFix{ReturnStatusFix::Kind::SkippedRow},
       KeepStatusCodeFix{}, CommitMutationsFix{}, RemoveMoveFix{},
       RemoveOptionFix{}, ChangeOptionFix{makePosition(9), -1}, CopyClientFix{},
       MoveContextIntoLoopFix{}, MoveContextBeforeReaderFix{}});
  static_assert(std::tuple_size_v<decltype(Requests)> ==
                std::variant_size_v<FixRequest> + 1);
  return Requests;
}

TEST(FindingTest, ForEachPositionVisitsNotesAndLeakingExits) {
  Finding Report{.Position = makePosition(1),
                 .Notes = {{makePosition(2), "note"}},
                 .LeakingExits = {makePosition(3), makePosition(4)}};
  std::vector<uint32_t> Lines;
  forEachPosition(Report, [&](SourcePosition &Position) {
    Lines.push_back(Position.Line);
  });
  EXPECT_EQ(Lines, (std::vector<uint32_t>{1, 2, 3, 4}));
}

TEST(FindingTest, ForEachPositionVisitsEveryKindOfFix) {
  std::set<uint32_t> Lines;
  for (const std::optional<FixRequest> &Request : makeFixRequests()) {
    Finding Report{.Position = makePosition(10), .Fix = Request};
    forEachPosition(
        Report, [&](SourcePosition &Position) { Lines.insert(Position.Line); });
  }
  EXPECT_EQ(Lines.size(), 19U);
}

TEST(AnalysisResultTest, RoundTripPreservesEveryKindOfFix) {
  for (const std::optional<FixRequest> &Request : makeFixRequests()) {
    const std::vector<Finding> Restored = llvm::cantFail(
        deserializeFindings(serializeFindings(Finding{.Fix = Request})));
    ASSERT_EQ(Restored.size(), 1U);
    EXPECT_TRUE(Restored.front().Fix == Request);
  }
}

TEST(AnalysisResultTest, RoundTripPreservesInventoryAndRequests) {
  const AnalysisResult Original{
      .Inventory = {{.Resource = InventoryEntry::ResourceKind::Channel,
                     .Check = CheckId::PerRequestClient}},
      .RequestedReferences = {"Open"},
      .RequestedDefinitions = {"Close"}};
  const AnalysisResult Restored = llvm::cantFail(
      deserializeAnalysisResult(serializeAnalysisResult(Original)));
  ASSERT_EQ(Restored.Inventory.size(), 1U);
  EXPECT_EQ(getDisplayName(Restored.Inventory.front().Resource), "channel");
  EXPECT_EQ(Restored.Inventory.front().Check, CheckId::PerRequestClient);
  EXPECT_EQ(Restored.RequestedReferences, Original.RequestedReferences);
  EXPECT_EQ(Restored.RequestedDefinitions, Original.RequestedDefinitions);
}

TEST(AnalysisResultTest, MalformedBytesGiveError) {
  EXPECT_EQ(toString(deserializeFindings("\x01").takeError()),
            "the serialized findings are malformed");
  EXPECT_EQ(toString(deserializeAnalysisResult("").takeError()),
            "the serialized analysis result is malformed");
}

} // namespace
} // namespace spanner_tidy
