//===--- NodeAttributesTest.cpp - Tests of node data ----------------------===//

#include "checks/models/NodeAttributes.h"
#include "gtest/gtest.h"
#include <string>

namespace spanner_tidy {

namespace {

HeapNode createOpenTransaction() {
  HeapNode Node;
  setResource(Node, {.Kind = ir::ResourceKind::Transaction,
                     .State = Typestate::Open,
                     .Flags = ResourceFlags::Used});
  return Node;
}

TEST(NodeAttributesTest, ClearedResourceEqualsNewNode) {
  HeapNode Node = createOpenTransaction();
  EXPECT_TRUE(isResource(Node));
  clearResource(Node);
  EXPECT_TRUE(Node == HeapNode());
}

TEST(NodeAttributesTest, JoinKeepsResourceOnlyIfBothNodesHaveIt) {
  const HeapNode Transaction = createOpenTransaction();
  EXPECT_TRUE(joinNodeAttributes(Transaction, Transaction) ==
              Transaction.ModelData);
  EXPECT_TRUE(joinNodeAttributes(Transaction, HeapNode()) == ModelAttributes());
}

TEST(NodeAttributesTest, JoinDropsOneSidedTagThatCausesFindings) {
  HeapNode Node;
  Node.addTags(tags::Unbounded | tags::DerivedFromStatus);
  EXPECT_EQ(joinNodeAttributes(Node, HeapNode()).Tags, tags::DerivedFromStatus);
  EXPECT_EQ(joinNodeAttributes(Node, Node).Tags, Node.ModelData.Tags);
}

TEST(NodeAttributesTest, PrintNamesTypestateFlagsAndTags) {
  HeapNode Node = createOpenTransaction();
  Node.addTags(tags::OutlivesAttempt);
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  printNodeAttributes(OS, Node);
  EXPECT_EQ(Text, "open transaction used outlives-attempt");
}

} // namespace

} // namespace spanner_tidy
