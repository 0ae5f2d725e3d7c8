//===--- NodeAttributes.h - The models' data in a state ---------*- C++ -*-===//
//
// The Spanner models share the one attribute value that each heap node has.
// This file defines its tags and its data, and their join.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_MODELS_NODEATTRIBUTES_H
#define SPANNER_TIDY_CHECKS_MODELS_NODEATTRIBUTES_H

#include "checks/models/Resource.h"
#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace spanner_tidy {

namespace tags {

// ResourceModel.
/// The node is a resource. Only setResource and clearResource change this tag.
inline constexpr ModelTags IsResource{1U << 0};
/// The value is the status of an acquisition or of a commit.
inline constexpr ModelTags ResultStatus{1U << 1};
/// Opaque code has computed the value from a ResultStatus.
inline constexpr ModelTags DerivedFromStatus{1U << 2};
/// Opaque code has computed the value from a resource, and may have copied it.
inline constexpr ModelTags DerivedFromResource{1U << 3};
/// The value is a lock guard.
inline constexpr ModelTags HoldsLock{1U << 4};

// RowStreamModel.
/// The location is the context of an RPC that has been cancelled.
inline constexpr ModelTags Cancelled{1U << 5};
/// The value is a statement or a key set that selects a whole table.
inline constexpr ModelTags Unbounded{1U << 6};

// CommitCallbackModel.
/// The location outlives the current attempt at a transaction, and the attempt
/// has not reset it.
inline constexpr ModelTags OutlivesAttempt{1U << 7};
/// The value is a client that is running a Commit callback.
inline constexpr ModelTags RunsCallback{1U << 8};

// ConnectionModel.
/// The value identifies the child process of a `fork`, or records a fact about
/// that process.
inline constexpr ModelTags ChildProcess{1U << 9};

// OptionsModel.
/// The value records where an option was assigned.
inline constexpr ModelTags OptionMarker{1U << 10};

// RowContainerModel.
/// The value is read from a row, or is computed from one.
inline constexpr ModelTags RowData{1U << 11};
/// The value is a container that holds one element for each row, or its size.
/// Its marker trace is the instruction that adds the elements.
inline constexpr ModelTags ElementPerRow{1U << 12};

// StatusModel.
/// The value is the status of a request that may have been aborted, and no
/// opaque code has received it. Its marker trace leads to the request.
inline constexpr ModelTags RequestStatus{1U << 13};
/// The value is a RequestStatus that nothing has tested or read.
inline constexpr ModelTags Untested{1U << 14};

// ClientContextModel.
/// The location is the context of a reader that has not been finished.
inline constexpr ModelTags ReaderContext{1U << 15};

} // namespace tags

namespace path_flags {

/// A caller has a resource that an exception would leak.
inline constexpr PathFlags CallerHasOpenResource{1U << 0};
inline constexpr PathFlags CallerHoldsLock{1U << 1};
/// A status was found to be that of an aborted transaction.
inline constexpr PathFlags SawAbort{1U << 2};

} // namespace path_flags

inline bool hasPathFlag(const ProgramState &State, PathFlags Flag) {
  return (State.Flags & Flag) != PathFlags::None;
}

inline constexpr TagPolicy SpannerTagPolicy{
    .Inherited = tags::OutlivesAttempt | tags::DerivedFromStatus |
                 tags::DerivedFromResource | tags::RowData,
    .Propagated =
        tags::DerivedFromStatus | tags::DerivedFromResource | tags::RowData,
    .KeptByEqualityTest = tags::DerivedFromStatus,
    .SharedByElements = tags::DerivedFromResource | tags::RowData,
    .ClearedByWrite = tags::OutlivesAttempt,
    .Tracked = tags::IsResource | tags::HoldsLock | tags::OptionMarker |
               tags::ReaderContext,
    .HasLifetime = tags::IsResource};

/// The data in the ModelAttributes of every node.
struct NodeData {
  /// Its kind is None unless the node is a resource.
  Resource ResourceState;
  /// For a node that is not a resource, the trace to the instruction that it
  /// records: a move, the opening of a connection, an option's assignment, a
  /// request or an error code.
  const CallTrace *MarkerTrace = nullptr;
};

inline NodeData &getNodeData(HeapNode &Node) {
  return Node.ModelData.getData<NodeData>();
}
inline const NodeData &getNodeData(const HeapNode &Node) {
  return Node.ModelData.getData<NodeData>();
}

inline bool isResource(const HeapNode &Node) {
  assert(Node.hasAnyTag(tags::IsResource) ==
             (getNodeData(Node).ResourceState.Kind != ir::ResourceKind::None) &&
         "the tag and the kind of a resource disagree");
  return Node.hasAnyTag(tags::IsResource);
}

/// The caller must not change the kind of the result.
inline Resource &getResource(HeapNode &Node) {
  return getNodeData(Node).ResourceState;
}
inline const Resource &getResource(const HeapNode &Node) {
  return getNodeData(Node).ResourceState;
}

void setResource(HeapNode &Node, const Resource &NewState);
inline void clearResource(HeapNode &Node) { setResource(Node, {}); }

/// Returns the resource that \p Location is, holds or points to, or NoNode. If
/// \p Kind is not None, the resource must have that kind.
NodeId findResource(const ProgramState &State, NodeId Location,
                    ir::ResourceKind Kind = ir::ResourceKind::None);

/// Like findResource, but makes an unknown value in \p Location a borrowed
/// resource in \p InitialState, whose first use is at \p FirstUse.
NodeId findOrBorrowResource(ProgramState &State, NodeId Location,
                            ir::ResourceKind Kind, Typestate InitialState,
                            const CallTrace *FirstUse);

/// Adds \p Flags to each resource that satisfies \p Predicate.
void addResourceFlagsIf(ProgramState &State, ResourceFlags Flags,
                        llvm::function_ref<bool(const Resource &)> Predicate);
/// Adds \p Flags to each resource in \p Nodes, which is indexed by NodeId.
void addResourceFlags(ProgramState &State, ResourceFlags Flags,
                      const llvm::BitVector &Nodes);
/// Adds \p Flags to every resource.
void addResourceFlags(ProgramState &State, ResourceFlags Flags);

/// Returns true if the current function or a caller holds a lock.
bool isLockHeld(const ProgramState &State);

// The operations of the abstract domain. Model documents them.
ModelAttributes joinNodeAttributes(const HeapNode &LHS, const HeapNode &RHS);
std::optional<ModelAttributes> joinResourceAlternatives(const HeapNode &LHS,
                                                        const HeapNode &RHS);
llvm::hash_code hashTypestate(const HeapNode &Node);
llvm::hash_code computeResourceSignature(const ProgramState &State,
                                         llvm::ArrayRef<NodeId> Nodes);
void printNodeAttributes(llvm::raw_ostream &OS, const HeapNode &Node);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_MODELS_NODEATTRIBUTES_H
