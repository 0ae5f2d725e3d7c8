//===--- ProgramPoint.h - Locations in a linked program ---------*- C++ -*-===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_PROGRAMPOINT_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_PROGRAMPOINT_H

#include "checks/ir/Module.h"
#include "checks/support/SourcePosition.h"
#include "llvm/ADT/DenseMapInfo.h"
#include "llvm/ADT/Hashing.h"
#include <string>

namespace spanner_tidy {

/// A function of the linked program. An inline function has one LinkedFunction,
/// however many modules contain a copy of it.
struct LinkedFunction {
  const ir::Function &Body;
  const ir::Module &Module;
  /// The index in Program::getFunctions().
  uint32_t Index;

  SourcePosition getPosition(ir::DebugLoc Loc) const;
  /// Returns the name in quotes, or "a lambda".
  std::string getDisplayName() const;
};

/// An instruction of a function. An \c Index past the last instruction denotes
/// the exit of the function.
struct ProgramPoint {
  const LinkedFunction *Function = nullptr;
  uint32_t Index = 0;

  explicit operator bool() const { return Function != nullptr; }
  bool operator==(const ProgramPoint &) const = default;

  bool isExit() const { return Index >= Function->Body.Instructions.size(); }
  /// At the exit, returns an instruction that ends the scope of every variable.
  const ir::Instruction &getInstruction() const {
    return isExit() ? getExitInstruction() : Function->Body.Instructions[Index];
  }
  SourcePosition getPosition() const;

  friend llvm::hash_code hash_value(ProgramPoint Point) {
    return llvm::hash_combine(Point.Function, Point.Index);
  }

private:
  static const ir::Instruction &getExitInstruction();
};

/// A chain of calls that leads to an instruction. Program::getCallTrace interns
/// traces, so they can be compared by address.
struct CallTrace {
  /// The first call, or the instruction itself if there is no CalleeTrace.
  ProgramPoint CallSite;
  /// The remainder of the chain, which starts in the callee, or null.
  const CallTrace *CalleeTrace;
  /// The instruction at the end of the chain.
  ProgramPoint Endpoint;
};

} // namespace spanner_tidy

template <> struct llvm::DenseMapInfo<spanner_tidy::ProgramPoint> {
  using Point = spanner_tidy::ProgramPoint;
  using FunctionInfo = DenseMapInfo<const spanner_tidy::LinkedFunction *>;

  static Point getEmptyKey() { return {FunctionInfo::getEmptyKey()}; }
  static Point getTombstoneKey() { return {FunctionInfo::getTombstoneKey()}; }
  static unsigned getHashValue(Point Key) {
    return detail::combineHashValue(FunctionInfo::getHashValue(Key.Function),
                                    Key.Index);
  }
  static bool isEqual(Point LHS, Point RHS) { return LHS == RHS; }
};

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_PROGRAMPOINT_H
