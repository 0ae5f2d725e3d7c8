//===--- IRBuilder.h - Construction of one IR function ----------*- C++ -*-===//
//
// IRBuilder appends blocks, variables and instructions to a function. It gives
// each instruction the current source location and try block.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FRONTEND_IRBUILDER_H
#define SPANNER_TIDY_CHECKS_FRONTEND_IRBUILDER_H

#include "checks/frontend/ExprValue.h"
#include "checks/frontend/ModuleBuilder.h"
#include "checks/ir/Function.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <string>
#include <vector>

namespace spanner_tidy {

enum class AssignmentKind : uint8_t {
  /// The destination already holds an object.
  Assignment,
  /// The destination is a new object, so a move into it is elided.
  Initialization,
  /// The initialization of a capture of a lambda.
  Capture,
};

class IRBuilder {
public:
  IRBuilder(ModuleBuilder &Module, ir::Function &Function,
            clang::SourceLocation Loc)
      : Module(Module), Function(Function), CurrentLoc(Loc) {}

  ModuleBuilder &getModuleBuilder() const { return Module; }
  ir::Function &getFunction() const { return Function; }

  /// Sets the location of the instructions that follow.
  void setLocation(clang::SourceLocation Loc) { CurrentLoc = Loc; }
  ir::DebugLoc getDebugLoc() const { return Module.getDebugLoc(CurrentLoc); }
  /// Sets the try block of the instructions that follow, or ir::NoIndex.
  void setTryIndex(uint32_t Index) { CurrentTryIndex = Index; }

  /// Appends an empty block and makes it the current one.
  void startBlock();
  /// The reference is invalidated by startBlock.
  ir::BasicBlock &getCurrentBlock() const {
    return Function.Blocks[getCurrentBlockIndex()];
  }
  uint32_t getCurrentBlockIndex() const {
    assert(!Function.Blocks.empty() && "no block has been started");
    return Function.Blocks.size() - 1;
  }

  /// Emits a branch on \p Condition, whose arms \p EmitThen and \p EmitElse
  /// fill, and starts the block in which they meet.
  void emitIf(const ir::AccessPath &Condition,
              llvm::function_ref<void()> EmitThen,
              llvm::function_ref<void()> EmitElse,
              ir::ConditionKind Classification = ir::ConditionKind::Other);
  /// Emits a loop that runs while the result of \p EmitCondition is not 0, and
  /// starts the block after it.
  void emitLoop(llvm::function_ref<ir::AccessPath()> EmitCondition,
                llvm::function_ref<void()> EmitBody);
  /// Emits a path on which the function ends here, as a suspended coroutine
  /// does when it is destroyed.
  void emitCoroutineDestruction();

  ir::AccessPath createTemporary() {
    return ir::AccessPath(Function.addVariable());
  }
  /// Returns true if \p Path is a whole temporary, whose storage another object
  /// may take over.
  bool isTemporary(const ir::AccessPath &Path) const;

  /// Appends \p Inst to the current block.
  void emit(ir::Instruction Inst, std::string DisplayName = {});

  /// Returns a location that holds \p Value, which is a new temporary unless
  /// \p Value is already stored.
  ir::AccessPath materialize(const ExprValue &Value);
  /// Returns the location that \p Pointer points to.
  ir::AccessPath dereference(const ExprValue &Pointer);

  /// Returns the object that \p Value refers to if it is a reference wrapper,
  /// which the IR represents as a pointer. Returns \p Value otherwise.
  TypedValue unwrapReference(const TypedValue &Value);

  /// Stores \p Source in \p Dest, by a move if \p Source allows one.
  void emitAssignment(const ir::AccessPath &Dest, const TypedValue &Source,
                      AssignmentKind Kind = AssignmentKind::Assignment);
  /// Returns the container whose size the latest instruction has stored in
  /// \p Value, or an absent path.
  ir::AccessPath findSizedContainer(const ExprValue &Value) const;
  /// Returns `LHS == RHS`, or `LHS != RHS` if \p IsNegated. \p TestsAborted
  /// specifies that \p RHS is the status code of an aborted transaction.
  ExprValue emitEquality(const ExprValue &LHS, const ExprValue &RHS,
                         bool IsNegated, bool TestsAborted = false);
  /// Returns the result of the uninterpreted function with the hash
  /// \p FunctionHash for \p Arguments.
  ExprValue emitApply(uint64_t FunctionHash,
                      std::vector<ir::AccessPath> Arguments);
  /// Makes \p Dest a callable that runs \p Callee, and returns it. \p IsMethod
  /// specifies that its first argument is the object of \p Callee.
  ExprValue emitCallable(ir::AccessPath Dest, const clang::FunctionDecl &Callee,
                         bool IsMethod = false);
  /// Calls the code that initializes a part of \p Object. \p Initializer is a
  /// field with a default member initializer, or a class that is implicitly
  /// default-constructed.
  void emitInitializerCall(const ir::AccessPath &Object,
                           const clang::NamedDecl &Initializer,
                           std::string DisplayName = {});
  /// Passes \p Path to opaque code.
  void emitEscape(ir::AccessPath Path);

private:
  /// Starts a block that is the next successor of the block \p Predecessor.
  void startSuccessor(uint32_t Predecessor);
  /// Ends the current block with a branch on \p Condition, and starts its first
  /// successor.
  /// \returns the index of the block that has ended.
  uint32_t startBranch(const ir::AccessPath &Condition,
                       ir::ConditionKind Classification);
  /// Stores \p Value, which is a constant, in \p Dest.
  void emitConstant(const ir::AccessPath &Dest, const ExprValue &Value);

  ModuleBuilder &Module;
  ir::Function &Function;
  clang::SourceLocation CurrentLoc;
  uint32_t CurrentTryIndex = ir::NoIndex;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FRONTEND_IRBUILDER_H
