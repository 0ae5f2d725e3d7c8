//===--- EffectParserTest.cpp - Tests of the notation of effects ----------===//

#include "checks/rules/EffectParser.h"
#include "gmock/gmock.h"

namespace spanner_tidy {
namespace {

using llvm::cantFail;

std::string getParseError(llvm::StringRef Text) {
  return toString(parseEffect(Text).takeError());
}

ResolvedOperand makeOperand(uint32_t Variable) {
  return {.Path = ir::AccessPath(ir::VariableId(Variable))};
}

TEST(EffectParserTest, KindAndTraitsBecomeNamedFields) {
  const Effect Parsed = cantFail(parseEffect(
      "acquire:session arg2.*.name result arg1.multiplexed +unless-set"));
  const auto *Acquire = Parsed.getIf<ir::AcquireInst>();
  ASSERT_NE(Acquire, nullptr);
  EXPECT_EQ(Acquire->Kind, ir::ResourceKind::Session);
  EXPECT_EQ(Acquire->Condition, ir::AcquireCondition::UnlessSet);
  EXPECT_TRUE(Parsed.MayFail);
  EXPECT_EQ(Parsed.getTarget()->Number, 2);
  EXPECT_THAT(Parsed.getTarget()->Path,
              testing::ElementsAre(ir::PathElement::Deref,
                                   ir::PathElement::getField("name")));
  EXPECT_FALSE(
      cantFail(parseEffect("acquire:connection result _ args0")).MayFail);
}

TEST(EffectParserTest, PeekSetsAnotherFieldForEachVerb) {
  const auto ParsePrototype = [](llvm::StringRef Text) {
    return cantFail(parseEffect(Text)).Prototype;
  };
  EXPECT_FALSE(ParsePrototype("derive result this +peek")
                   .get<ir::ApplyInst>()
                   .IsDeterministic);
  EXPECT_FALSE(
      ParsePrototype("escape this +peek").get<ir::EscapeInst>().MayCall);
  EXPECT_TRUE(ParsePrototype("invoke _ this +peek")
                  .get<ir::InvokeInst>()
                  .IsAlternative);
  EXPECT_TRUE(ParsePrototype("reads +peek").get<ir::CallInst>().IsVolatile);
}

TEST(EffectParserTest, MacroEmitsNoOpcode) {
  const Effect Parsed = cantFail(parseEffect("is this"));
  EXPECT_EQ(Parsed.Kind, EffectKind::Alias);
  EXPECT_FALSE(Parsed.emits(Parsed.Prototype.getOpcode()));
}

TEST(EffectParserTest, ValueOfSetIsSeparateFromOperands) {
  for (const llvm::StringRef Text : {"set this 1", "set args0"}) {
    const Effect Parsed = cantFail(parseEffect(Text));
    EXPECT_EQ(Parsed.Operands.size(), 1U);
    ASSERT_TRUE(Parsed.Constant);
    EXPECT_EQ(Parsed.Constant->Number, 1);
  }
}

TEST(EffectParserTest, MissingRequiredOperandIsRejected) {
  EXPECT_EQ(getParseError("acquire:lock"),
            "'acquire:lock' requires operand A, in position 1");
  EXPECT_EQ(getParseError("copy this _"),
            "'copy' requires operand B, in position 2");
  EXPECT_EQ(getParseError("acquire:session this +if-set"),
            "'acquire:session' requires operand C, in position 3");
  EXPECT_EQ(getParseError("copy args0"), "");
}

TEST(EffectParserTest, UnknownWordErrorSuggestsNearestKeyword) {
  EXPECT_EQ(getParseError("relase arg0"),
            "unknown verb 'relase'; did you mean 'release'?");
  EXPECT_THAT(getParseError(""), testing::HasSubstr("expected one of: set,"));
}

TEST(EffectTest, InstantiateIndexesPlaceholdersByArgument) {
  ResolvedOperand Values[] = {makeOperand(3), makeOperand(4), makeOperand(5),
                              makeOperand(6)};
  Values[3].IsPlaceholder = true;
  const ir::Instruction Inst =
      cantFail(parseEffect("capture result args0")).instantiate(Values);
  const auto &Capture = Inst.get<ir::CaptureInst>();
  EXPECT_TRUE(Capture.Callee == Values[1].Path);
  EXPECT_EQ(Capture.Arguments.size(), 2U);
  EXPECT_FALSE(Capture.Placeholders.contains(0));
  EXPECT_TRUE(Capture.Placeholders.contains(1));
}

} // namespace
} // namespace spanner_tidy
