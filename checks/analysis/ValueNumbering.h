//===--- ValueNumbering.h - Equal values across calls -----------*- C++ -*-===//
//
// Gives a number to the value of an operand, by following its definitions
// backward through assignments, arguments, results, constructors and captures.
// Equal numbers mean equal values. Unlike the symbolic executor, this analysis
// distinguishes the elements of a container by their keys.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_VALUENUMBERING_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_VALUENUMBERING_H

#include "checks/analysis/UseIndex.h"
#include <deque>
#include <optional>

namespace spanner_tidy {

/// One call of a function.
struct StackFrame {
  const LinkedFunction *Function;
  /// Null for the outermost frame, whose inputs are unknown.
  const StackFrame *Caller = nullptr;
  /// The index of the call in the function of Caller.
  uint32_t CallIndex = 0;
};

/// The location Path of one frame, before the instruction at Index.
struct FrameOperand {
  const StackFrame *Frame = nullptr;
  ir::AccessPath Path;
  uint32_t Index = 0;
};

llvm::hash_code hashPath(const ir::AccessPath &Path);

/// Returns the argument or the captured object that \p Input denotes, which
/// starts at a parameter of \p Frame or at `this`. The path of the result is
/// absent if that is unknown, or if \p Input is a thread's own copy.
FrameOperand findInputInCaller(const Program &Prog, UseIndex &Uses,
                               const StackFrame &Frame,
                               const ir::AccessPath &Input);

struct NumberedValue {
  /// The number of an integer constant is its value. That of a null pointer or
  /// of an empty string is 0.
  uint64_t Number = 0;
  /// Set if the value is an input of the outermost frame, or a part of one.
  ir::AccessPath Input;
  /// The value is an element of a container.
  bool IsElement = false;
  /// The value depends on a variable whose definition was not found.
  bool IsOpaque = false;
};

/// The work of one instance is limited. Beyond the limit, all values differ.
class ValueNumbering {
public:
  ValueNumbering(UseIndex &Uses, const Program &Prog,
                 DependencyRecorder &Dependencies)
      : Prog(Prog), Uses(Uses), Dependencies(Dependencies) {}

  const StackFrame &addFrame(StackFrame Frame) {
    return Frames.emplace_back(Frame);
  }
  /// Returns the value of \p Path before the instruction at \p Index.
  NumberedValue getValue(const StackFrame &Frame, const ir::AccessPath &Path,
                         uint32_t Index);

private:
  using PathSuffix = llvm::ArrayRef<ir::PathElement>;

  NumberedValue getElementValue(const StackFrame &Frame,
                                const ir::AccessPath &Path, uint32_t Index);

  std::optional<NumberedValue> findDefinition(const StackFrame &Frame,
                                              const ir::AccessPath &Path,
                                              uint32_t Index);
  std::optional<NumberedValue>
  getAssignedValue(const StackFrame &Frame, uint32_t Index, PathSuffix Suffix);
  std::optional<NumberedValue>
  getResultValue(const StackFrame &Frame, uint32_t Index, PathSuffix Suffix);
  std::optional<NumberedValue> findDefinitionInCallee(const StackFrame &Frame,
                                                      uint32_t Index,
                                                      ir::VariableId Output,
                                                      PathSuffix Suffix);
  NumberedValue applyFunction(const StackFrame &Frame, uint32_t Index,
                              uint64_t Function, PathSuffix Suffix);

  const Program &Prog;
  UseIndex &Uses;
  DependencyRecorder &Dependencies;
  std::deque<StackFrame> Frames;
  uint64_t StepCount = 0;
};

/// Returns \p Path followed by \p Suffix.
ir::AccessPath appendPath(ir::AccessPath Path,
                          llvm::ArrayRef<ir::PathElement> Suffix);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_VALUENUMBERING_H
