//===--- Function.h - The control-flow graph of a function ------*- C++ -*-===//
//
// A function is a list of instructions, divided into basic blocks. Initializers
// of variables and default arguments are lowered to functions too.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_IR_FUNCTION_H
#define SPANNER_TIDY_CHECKS_IR_FUNCTION_H

#include "checks/ir/Instruction.h"
#include "llvm/ADT/ArrayRef.h"
#include <string>
#include <vector>

namespace spanner_tidy::ir {

/// What a branch condition tests, if that affects how often its successors run.
enum class ConditionKind : uint8_t {
  Other,
  /// The condition is true if an operation succeeded.
  Success,
  /// The condition is true if an operation failed.
  Failure,
  /// The condition compares a counter or a size with a threshold.
  Count,
  /// The condition of a loop that ends only at shutdown.
  ShutdownFlag,
  /// The condition is true if a static variable has been initialized.
  Initialized,
  Last = Initialized
};

/// The jump statement that ends a basic block, for use in notes.
enum class JumpKind : uint8_t {
  None,
  Return,
  Break,
  Continue,
  Last = Continue
};

struct BasicBlock {
  /// The block consists of the instructions at the indices [Begin, End).
  uint32_t Begin = 0;
  uint32_t End = 0;
  /// With a Condition, these are the successors if true and if false, where
  /// NoIndex is an edge that is never taken. Without one, any successor may
  /// run next. A block that has no successors returns.
  std::vector<uint32_t> Successors;
  AccessPath Condition;
  ConditionKind Classification = ConditionKind::Other;
  JumpKind Jump = JumpKind::None;
  /// The Jump is no statement, but the destruction of a suspended coroutine.
  bool DestroysCoroutine = false;
  /// The location of the condition or of the jump.
  DebugLoc Loc;

  /// Returns true if the condition tests for success or for failure.
  bool testsStatus() const {
    return Classification == ConditionKind::Success ||
           Classification == ConditionKind::Failure;
  }
  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Begin, Self.End, Self.Successors, Self.Condition,
            Self.Classification, Self.Jump, Self.DestroysCoroutine, Self.Loc);
  }
};

struct TryBlock {
  /// The basic block whose successors are the catch clauses.
  uint32_t DispatchBlock = 0;
  /// Unwinding to the dispatch block ends this variable and all later ones.
  VariableId FirstVariable = GlobalsVariable;
  /// The enclosing try block, which has a lower index, or NoIndex.
  uint32_t Parent = NoIndex;
  /// The type of each catch clause. It is empty for `catch (...)`.
  std::vector<std::string> CatchTypes;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.DispatchBlock, Self.FirstVariable, Self.Parent,
            Self.CatchTypes);
  }
};

/// The catch clause that receives an exception.
struct ExceptionHandler {
  /// Null if the exception leaves the function.
  const TryBlock *Try = nullptr;
  /// An index into the catch types of Try. It is NoIndex if the type of the
  /// exception is unknown, in which case any clause may receive it.
  uint32_t Clause = NoIndex;
};

enum class FunctionKind : uint8_t {
  Plain,
  Main,
  /// A request handler.
  Handler,
  /// A test, or its setup or teardown.
  Test,
  /// The initializer of variables with static storage duration.
  Initializer,
  Lambda,
  Constructor,
  Destructor,
  Last = Destructor
};

/// How the result of a function can indicate a failure.
enum class ResultKind : uint8_t {
  Void,
  /// It is false on failure.
  Boolean,
  /// It is a status or an exit code, and is 0 on success.
  Status,
  /// It is a wrapper that holds a value or a status.
  StatusWrapper,
  /// It is a wrapper that holds a value or nothing.
  Optional,
  Other,
  Last = Other
};

enum class VariableKind : uint8_t {
  /// A temporary, which dies after its last use. The parameters and the three
  /// variables before them have this kind too, but are always live.
  Temporary,
  /// A local variable, which is destroyed at the end of its scope.
  Local,
  /// A local reference, whose end of scope destroys nothing.
  Reference,
  Last = Reference
};

struct Function {
  /// Equal in all modules for one function, and distinct for file-local
  /// functions that have the same name.
  FunctionId Id;
  /// The name that messages use.
  std::string Name;
  /// An identifier that source code must contain in order to call it directly.
  std::string Identifier;
  DebugLoc Loc;
  DebugLoc EndLoc;
  FunctionKind Kind = FunctionKind::Plain;
  ResultKind Returns = ResultKind::Void;
  bool IsNoexcept = false;
  /// Name has a word of the list `cleanup_words`.
  bool HasCleanupName = false;
  /// The methods that it overrides, directly or indirectly.
  std::vector<FunctionId> Overrides;
  /// The class of a method if Module::Classes has it, and otherwise the null
  /// ID.
  ClassId ParentClass;
  uint32_t ParameterCount = 0;
  /// The kind of each variable, indexed by the value of its ID.
  std::vector<VariableKind> Variables =
      std::vector<VariableKind>(getParameterVariable(0).getValue());
  std::vector<Instruction> Instructions;
  /// The entry block comes first, and only the back edges of loops lead to a
  /// lower index. There are no blocks if the body could not be lowered.
  std::vector<BasicBlock> Blocks;
  std::vector<TryBlock> TryBlocks;
  /// If the body has compile errors, the sorted identifiers in its text. It may
  /// call any function whose Identifier is among them.
  std::vector<std::string> SpelledIdentifiers;

  /// Returns the first variable after the parameters.
  VariableId getFirstLocal() const {
    return getParameterVariable(ParameterCount);
  }
  VariableKind getVariableKind(VariableId Variable) const {
    assert(Variable.getValue() < Variables.size() && "variable out of range");
    return Variables[Variable.getValue()];
  }
  /// Returns true if \p Variable lives until the end of a scope.
  bool isScoped(VariableId Variable) const {
    return getVariableKind(Variable) != VariableKind::Temporary;
  }
  VariableId addVariable(VariableKind NewKind = VariableKind::Temporary) {
    Variables.push_back(NewKind);
    return VariableId(static_cast<uint32_t>(Variables.size() - 1));
  }

  llvm::ArrayRef<Instruction> getInstructions(const BasicBlock &Block) const {
    return llvm::ArrayRef(Instructions)
        .slice(Block.Begin, Block.End - Block.Begin);
  }

  /// Returns the innermost handler for the exception that \p Throw throws,
  /// searching outward from the try block at \p TryIndex.
  ExceptionHandler findExceptionHandler(uint32_t TryIndex,
                                        const ThrowInst &Throw) const;
  /// The same, for \p Thrower, which is a ThrowInst or a ThrowIfInst.
  ExceptionHandler findExceptionHandler(uint32_t TryIndex,
                                        const Instruction &Thrower) const;

  /// Prints the function to the standard error stream.
  void dump() const;

  void mapFields(this auto &Self, auto &Archive) {
    Archive(Self.Id, Self.Name, Self.Identifier, Self.Loc, Self.EndLoc,
            Self.Kind, Self.Returns, Self.IsNoexcept, Self.HasCleanupName,
            Self.Overrides, Self.ParentClass, Self.ParameterCount,
            Self.Variables, Self.Instructions, Self.Blocks, Self.TryBlocks,
            Self.SpelledIdentifiers);
  }
};

} // namespace spanner_tidy::ir

#endif // SPANNER_TIDY_CHECKS_IR_FUNCTION_H
