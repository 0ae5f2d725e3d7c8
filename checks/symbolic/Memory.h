//===--- Memory.h - Reads, writes and invalidation --------------*- C++ -*-===//
//
// These functions describe what assignments and opaque code do to the locations
// of one state.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_MEMORY_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_MEMORY_H

#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"
#include <vector>

namespace spanner_tidy {

struct FieldSnapshot;

/// The value and the fields of an object, detached from any location.
struct ObjectSnapshot {
  /// The location that the object was read from, or NoNode.
  NodeId Source = NoNode;
  NodeId Value = NoNode;
  ir::ClassId Class;
  std::vector<FieldSnapshot> Fields;
};

struct FieldSnapshot {
  EdgeLabel Label;
  ObjectSnapshot Object;
};

/// Returns true if \p Value is more than a number or a string, so that
/// replacing it with an unknown value would lose track of an object.
bool hasIdentity(const ProgramState &State, const HeapNode &Value);

/// Returns the location of \p Path for use as a pointer, which is not null.
NodeId takeAddress(ProgramState &State, const ir::AccessPath &Path);

/// Reads the object at \p Location. An element of a container that has no
/// identity yields a new value each time, because it may be another element.
ObjectSnapshot readObject(ProgramState &State, NodeId Location);

/// Stores \p Object at \p Location. If \p IsRelocation is true, pointers to the
/// locations that \p Object was read from are redirected to the new ones.
void writeObject(ProgramState &State, NodeId Location,
                 const ObjectSnapshot &Object, bool IsRelocation = false);

/// Stores \p Value at \p Location, as an object that has no fields.
void writeValue(ProgramState &State, NodeId Location, NodeId Value);
void writeValue(ProgramState &State, const ir::AccessPath &Dest, NodeId Value);

/// Removes the value and the fields of \p Location. No destructor runs.
void clearLocation(ProgramState &State, NodeId Location);

/// Gives \p Location and its fields unknown values that have \p NewTaint.
/// Values that have an identity are kept.
void invalidateLocation(ProgramState &State, NodeId Location, Taint NewTaint);

/// Passes everything that \p Roots keep alive to opaque code. If \p IsRetained
/// is true, that code may also read what is later stored in their pointees.
void escapeNodes(ProgramState &State, llvm::ArrayRef<NodeId> Roots,
                 bool IsRetained = false);

/// Marks the existing values as the same in every iteration. This is called on
/// entry to an outermost loop.
void markLoopInvariant(ProgramState &State);

/// The operands of an uninterpreted function, flattened to scalar values.
struct FlattenedOperands {
  /// Identifies the function, and the fields that the values were read from.
  uint64_t Hash;
  llvm::SmallVector<NodeId> Values;

  /// Appends the values of \p Location and of its fields.
  void appendObject(ProgramState &State, NodeId Location);
  /// Appends the value of the synthetic global \p Global, if it has one.
  void appendProcessState(const ProgramState &State, ir::PathElement Global);
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_MEMORY_H
