//===--- BaselineTest.cpp - Randomized tests of baselines -----------------===//

#include "driver/review/Baseline.h"
#include "llvm/ADT/STLExtras.h"
#include "gtest/gtest.h"
#include <random>

namespace spanner_tidy::driver {
namespace {

std::vector<ReviewComment> generateComments(std::minstd_rand &Random) {
  const auto GenerateText = [&](llvm::StringRef Alphabet) {
    std::string Text(1 + Random() % 3, ' ');
    for (char &Char : Text)
      Char = Alphabet[Random() % Alphabet.size()];
    return Text;
  };
  constexpr llvm::StringLiteral SpecialCharacters = "a0\\\t\n\r #\xE9";
  std::vector<ReviewComment> Comments(Random() % 6);
  for (ReviewComment &Comment : Comments)
    Comment.Identity = {.CheckName = "check",
                        .Path = GenerateText(SpecialCharacters),
                        .FunctionName = GenerateText(SpecialCharacters),
                        .LineText = GenerateText("a\\#")};
  return Comments;
}

TEST(Baseline, EachEntrySuppressesOneFinding) {
  std::minstd_rand Random(1);
  for (int Iteration = 0; Iteration < 500; ++Iteration) {
    const std::vector<ReviewComment> Original = generateComments(Random);
    const std::string Text = formatBaseline(Original);
    std::vector<ReviewComment> Duplicated = Original;
    llvm::append_range(Duplicated, Original);
    applyBaseline(Duplicated, llvm::cantFail(parseBaseline("baseline", Text)),
                  Checkout("/absent"));
    ASSERT_EQ(formatBaseline(Duplicated), Text);
  }
}

TEST(Baseline, CorruptFileIsAcceptedOrErrorNamesFile) {
  constexpr int IterationCount = 2000;
  std::minstd_rand Random(2);
  int ErrorCount = 0;
  for (int Iteration = 0; Iteration < IterationCount; ++Iteration) {
    std::string Text = formatBaseline(generateComments(Random));
    Text[Random() % Text.size()] = static_cast<char>(Random());
    Text.resize(Text.size() - Random() % 3);
    const std::string Message =
        toString(parseBaseline("baseline", Text).takeError());
    ASSERT_TRUE(Message.empty() || Message.starts_with("baseline:"));
    ErrorCount += !Message.empty();
  }
  EXPECT_GT(ErrorCount, 0);
  EXPECT_LT(ErrorCount, IterationCount);
}

} // namespace

} // namespace spanner_tidy::driver
