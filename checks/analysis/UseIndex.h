//===--- UseIndex.h - The uses of functions and variables -------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_USEINDEX_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_USEINDEX_H

#include "checks/analysis/DependencyRecorder.h"
#include "checks/analysis/Program.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseMapInfoVariant.h"
#include <variant>
#include <vector>

namespace spanner_tidy {

/// Returns true if \p Path is \p Prefix, or leads through it.
bool isPrefixOf(const ir::AccessPath &Prefix, const ir::AccessPath &Path);

/// Returns the operand of the CallInst \p Call that its callee names \p Input,
/// which is a parameter or `this`. Returns null if there is none.
const ir::AccessPath *findArgument(const ir::Instruction &Call,
                                   ir::VariableId Input);

/// Returns true if \p Inst removes an element from the container in its
/// operand.
bool erasesElement(const ir::Instruction &Inst);

/// Finds the instructions that refer to a function, a member or a variable.
/// Each part of the index is built by the first query that needs it.
class UseIndex {
public:
  /// A flow-insensitive abstraction of a memory location. With a function, it
  /// is a variable or a lambda capture of that function. Without, it is a
  /// member, and stands for that member in every object.
  using Location = std::pair<const LinkedFunction *,
                             std::variant<ir::VariableId, ir::PathElement>>;

  struct OperandUse {
    ProgramPoint Point;
    /// The address of one operand of the instruction at Point.
    const ir::AccessPath *Operand;
  };

  /// A location from which a variable receives its value.
  struct ValueSource {
    const LinkedFunction *Function;
    ir::AccessPath Path;
    /// The variable is a reference or a pointer to the location.
    bool IsAlias = false;
  };

  explicit UseIndex(const Program &Prog)
      : Prog(Prog), IndexedFunctions(Prog.getFunctions().size()) {}

  /// Returns the direct and virtual calls of \p Callee. For a destructor, also
  /// returns the constructions of the objects that it destroys.
  std::vector<ProgramPoint> findCalls(const LinkedFunction &Callee) const {
    return findReferences(Prog.getFunctionReferences().Calls, Callee);
  }
  /// Returns the instructions that create a callable from \p Callee, or from a
  /// method that it overrides.
  std::vector<ProgramPoint>
  findCreationPoints(const LinkedFunction &Callee) const {
    return findReferences(Prog.getFunctionReferences().CreationPoints, Callee);
  }

  /// Returns the location that \p Path denotes in \p Function.
  static Location getLocation(const LinkedFunction &Function,
                              const ir::AccessPath &Path);
  /// Returns the operands that denote \p Loc. The result remains valid for the
  /// lifetime of this index.
  llvm::ArrayRef<OperandUse> getUses(const Location &Loc);
  /// Returns the operands in \p Function that start at \p Variable, in order.
  llvm::ArrayRef<OperandUse> getVariableUses(const LinkedFunction &Function,
                                             ir::VariableId Variable);
  /// Returns the locations that are assigned to \p Variable or to its fields,
  /// including the results and the output parameters of callees. Assignments to
  /// its elements are not included.
  llvm::SmallVector<ValueSource, 2>
  findSources(const LinkedFunction &Function, ir::VariableId Variable,
              DependencyRecorder &Dependencies);

private:
  enum class LocationKind : uint8_t { FunctionLocal, Member };

  std::vector<ProgramPoint>
  findReferences(const Program::ReferenceMap &References,
                 const LinkedFunction &Callee) const;
  void indexOperands(const LinkedFunction &Function, LocationKind Kind);

  const Program &Prog;
  /// Filled on demand: for one function at a time, or for all members at once.
  llvm::DenseMap<Location, std::vector<OperandUse>> Uses;
  /// The operands of a function, sorted by their root and then by position.
  llvm::DenseMap<const LinkedFunction *, std::vector<OperandUse>> VariableUses;
  llvm::BitVector IndexedFunctions;
  bool HasIndexedMembers = false;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_USEINDEX_H
