//===--- ProgramStateTest.cpp - Tests of ProgramState ---------------------===//

#include "checks/symbolic/ProgramState.h"
#include "checks/symbolic/StateJoin.h"
#include "checks/symbolic/StateSet.h"
#include "tests/unit/checks/symbolic/StateFixture.h"
#include <string>
#include <utility>

namespace spanner_tidy {

namespace {

using ProgramStateTest = StateFixture;

TEST_F(ProgramStateTest, CanonicalFormIgnoresCreationOrder) {
  ProgramState Forward = createState();
  ProgramState Backward = createState();
  for (const uint32_t Index : {0, 1})
    Forward[Forward.resolveValue(getLocal(Index))].setConstant(
        ConstantValue::getInteger(Index));
  for (const uint32_t Index : {1, 0})
    Backward[Backward.resolveValue(getLocal(Index))].setConstant(
        ConstantValue::getInteger(Index));
  EXPECT_FALSE(Forward == Backward);

  Forward.canonicalize();
  Backward.canonicalize();
  EXPECT_TRUE(Forward == Backward);
  EXPECT_EQ(Forward.computeHash(), Backward.computeHash());
}

TEST_F(ProgramStateTest, CanonicalizeRemovesDeadAndUnconstrainedValues) {
  ProgramState State = createState();
  const NodeId Location = State.resolvePath(getLocal(0));
  State.getOrCreateValue(Location);
  State.addInteger(7);
  State.canonicalize();
  EXPECT_EQ(State.Nodes.size(), 2U);
  EXPECT_EQ(State.findValue(State.findVariable(getLocal(0).Root)), nullptr);
}

TEST_F(ProgramStateTest, CanonicalizeKeepsAliases) {
  ProgramState State = createState();
  const NodeId Value = State.resolveValue(getLocal(0));
  State.setValue(State.resolvePath(getLocal(1)), Value);
  State.canonicalize();
  EXPECT_EQ(State.resolveValue(getLocal(0)), State.resolveValue(getLocal(1)));
}

TEST_F(ProgramStateTest, FunctionOfEqualOperandsHasOneResult) {
  ProgramState State = createState();
  const NodeId First = State.resolveValue(getLocal(0));
  const NodeId Second = State.resolveValue(getLocal(1));
  const uint64_t Function = ir::hashName("f");
  const NodeId Result = State.applyFunction(Function, {First, Second});
  EXPECT_EQ(State.applyFunction(Function, {First, Second}), Result);
  EXPECT_NE(State.applyFunction(Function, {Second, First}), Result);
}

TEST_F(ProgramStateTest, TagsPropagateAccordingToPolicy) {
  ProgramState State = createState();
  const NodeId Object =
      State.addNode(ValueAttributes::None, TrackedTag | TaintTag);
  const NodeId Field =
      State.getOrCreateEdgeTarget(Object, ir::PathElement::Payload);
  const NodeId Result = State.applyFunction(ir::hashName("f"), Object);
  EXPECT_EQ(State[Field].ModelData.Tags, TaintTag);
  EXPECT_EQ(State[Result].ModelData.Tags, TaintTag);
}

TEST_F(ProgramStateTest, JoinKeepsEqualConstants) {
  const ProgramState State = createStateWithInteger(3);
  EXPECT_TRUE(joinStates(State, State) == State);
}

TEST_F(ProgramStateTest, JoinOfNonZeroConstantsIsNonZero) {
  ProgramState Joined =
      joinStates(createStateWithInteger(3), createStateWithInteger(4));
  EXPECT_EQ(Joined[Joined.resolveValue(getLocal(0))].Kind, ValueKind::NonZero);
}

TEST_F(ProgramStateTest, JoinKeepsCommonSign) {
  ProgramState Positive =
      joinStates(createStateWithInteger(3), createStateWithInteger(4));
  EXPECT_EQ(Positive.getLowerBound(Positive.resolveValue(getLocal(0))), 1);
  ProgramState NonPositive =
      joinStates(createStateWithInteger(0), createStateWithInteger(-4));
  EXPECT_EQ(NonPositive.getUpperBound(NonPositive.resolveValue(getLocal(0))),
            0);
}

TEST_F(ProgramStateTest, JoinWithZeroIsUnknown) {
  ProgramState Joined =
      joinStates(createStateWithInteger(0), createStateWithInteger(4));
  EXPECT_EQ(Joined[Joined.resolveValue(getLocal(0))].Kind, ValueKind::Unknown);
}

TEST_F(ProgramStateTest, JoinWidensLoopCounterToItsSign) {
  ProgramState Counter = createStateWithInteger(5);
  Counter[Counter.resolveValue(getLocal(0))].Attributes =
      ValueAttributes::LoopVariant;
  ProgramState Joined = joinStates(createStateWithInteger(4), Counter);
  const NodeId Value = Joined.resolveValue(getLocal(0));
  EXPECT_EQ(Joined.getLowerBound(Value), 1);
  EXPECT_EQ(Joined.getUpperBound(Value), INT64_MAX);
}

TEST_F(ProgramStateTest, SignatureDependsOnlyOnTrackedNodes) {
  ProgramState Tracked = createStateWithInteger(1);
  EXPECT_EQ(Tracked.computeSignature(),
            createStateWithInteger(2).computeSignature());
  Tracked[Tracked.resolveValue(getLocal(0))].addTags(TrackedTag);
  EXPECT_NE(Tracked.computeSignature(),
            createStateWithInteger(1).computeSignature());
}

TEST_F(ProgramStateTest, ModelDataTakesPartInEquality) {
  const ProgramState Original = createStateWithInteger(1);
  ProgramState Modified = Original;
  Modified[ProgramState::Globals].ModelData.getData<uint32_t>() = 42;
  const ProgramState Copy = Modified;
  EXPECT_FALSE(Modified == Original);
  EXPECT_TRUE(Copy == Modified);
}

TEST_F(ProgramStateTest, DanglingEdgeIsNotWellFormed) {
  ProgramState State = createStateWithInteger(1);
  EXPECT_TRUE(State.isWellFormed());
  State.Nodes.pop_back();
  EXPECT_FALSE(State.isWellFormed());
}

TEST_F(ProgramStateTest, PrintListsVariablesNodesAndEdges) {
  ProgramState State = createState();
  const NodeId Value = State.resolveValue(getLocal(0));
  State[Value].addTags(TrackedTag);
  State.setEdge(Value, EdgeLabel::LowerBound, State.addInteger(5));
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  State.print(OS);
  EXPECT_EQ(Text, "inputs: 1\n"
                  "%globals = n0\n"
                  "%3 = n1\n"
                  "n0: unknown external\n"
                  "n1: unknown, value -> n2\n"
                  "n2: unknown external [tags 0x1], min ~> n3\n"
                  "n3: 5\n");
}

using StateSetTest = StateFixture;

TEST_F(StateSetTest, ReturnsEachDistinctStateOnce) {
  StateSet States;
  for (const int64_t Integer : {1, 2, 1})
    States.insert(createStateWithInteger(Integer));
  EXPECT_EQ(States.takeNewStates().size(), 2U);
  States.insert(createStateWithInteger(2));
  EXPECT_TRUE(States.takeNewStates().empty());
}

TEST_F(StateSetTest, ConsumedSetReturnsOnlyNewStates) {
  StateSet States;
  States.insert(createStateWithInteger(1));
  EXPECT_EQ(States.takeNewStates().size(), 1U);
  States.insert(createStateWithInteger(2));
  const StateList NewStates = std::move(States).takeNewStates();
  ASSERT_EQ(NewStates.size(), 1U);
  EXPECT_TRUE(NewStates.front() == createStateWithInteger(2));
}

TEST_F(StateSetTest, JoinsStatesAboveLimitAndReachesFixedPoint) {
  StateSet States;
  for (size_t Index = 0; Index <= StateSet::MaxStatesPerGroup; ++Index)
    States.insert(createStateWithInteger(Index));
  EXPECT_EQ(States.takeNewStates().size(), 1U);
  States.insert(createStateWithInteger(-1));
  EXPECT_TRUE(States.takeNewStates().empty());
}

TEST_F(StateSetTest, MergesSignaturesAboveLimit) {
  StateSet States;
  for (uint32_t Index = 0; Index <= StateSet::MaxSeparateGroups; ++Index) {
    ProgramState State = createState();
    State[State.resolveValue(getLocal(Index))].addTags(TrackedTag);
    States.insert(std::move(State));
  }
  StateList Merged = States.takeNewStates();
  ASSERT_EQ(Merged.size(), 1U);
  EXPECT_FALSE(States.hasWidenedState());
  for (uint32_t Index = 0; Index <= StateSet::MaxSeparateGroups; ++Index)
    EXPECT_EQ(Merged[0][Merged[0].resolveValue(getLocal(Index))]
                  .getAlternatives()
                  .size(),
              2U);
}

TEST_F(StateSetTest, WidensStatesThatCannotBeMerged) {
  StateSet States;
  for (uint32_t Index = 0; Index != 2 * StateSet::MaxMergedStates; ++Index) {
    ProgramState State = createState();
    State.getOrCreateEdgeTarget(State.resolvePath(getLocal(Index)),
                                ir::PathElement::Deferred);
    States.insert(std::move(State));
  }
  EXPECT_TRUE(States.hasWidenedState());
  EXPECT_EQ(States.takeNewStates().size(), StateSet::MaxMergedStates + 1);
}

} // namespace

} // namespace spanner_tidy
