//===--- GraphNode.h - A node for LLVM's graph algorithms -------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_GRAPHNODE_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_GRAPHNODE_H

#include "llvm/ADT/GraphTraits.h"
#include "llvm/ADT/SmallVector.h"

namespace spanner_tidy {

/// A node of a directed graph, such as llvm::scc_iterator traverses.
template <class DataT> struct GraphNode {
  llvm::SmallVector<const GraphNode *, 4> Successors;
  DataT Data{};
};

} // namespace spanner_tidy

template <class DataT>
struct llvm::GraphTraits<const spanner_tidy::GraphNode<DataT> *> {
  using NodeRef = const spanner_tidy::GraphNode<DataT> *;
  using ChildIteratorType = const NodeRef *;

  static NodeRef getEntryNode(NodeRef Node) { return Node; }
  static ChildIteratorType child_begin(NodeRef Node) {
    return Node->Successors.begin();
  }
  static ChildIteratorType child_end(NodeRef Node) {
    return Node->Successors.end();
  }
};

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_GRAPHNODE_H
