//===--- Model.h - The interface for library semantics ----------*- C++ -*-===//
//
// The engine knows the semantics of the language: values, pointers, calls,
// destructors and exceptions. A model adds the semantics of a library. It keeps
// its own data in each heap node, and the engine calls it at the points below.
// The default of each hook leaves the engine's behavior unchanged.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SYMBOLIC_MODEL_H
#define SPANNER_TIDY_CHECKS_SYMBOLIC_MODEL_H

#include "checks/symbolic/ExecutionContext.h"
#include "checks/symbolic/ProgramState.h"
#include "checks/symbolic/SummaryCache.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/Support/raw_ostream.h"
#include <optional>

namespace spanner_tidy {

struct Footprint;
struct Reachability;

class Model {
public:
  explicit Model(const TagPolicy &Policy) : Policy(Policy) {
    assert((Policy.HasLifetime & ~Policy.Tracked) == ModelTags::None &&
           "an object with a lifetime must be tracked");
    assert((Policy.Tracked & Policy.Inherited) == ModelTags::None &&
           "a tracked tag cannot be inherited");
  }
  Model(const Model &) = delete;
  Model &operator=(const Model &) = delete;
  virtual ~Model() = default;

  const TagPolicy &getTagPolicy() const { return Policy; }

  //===--------------------------------------------------------------------===//
  // The abstract domain
  //===--------------------------------------------------------------------===//

  /// Returns the attributes of the join of two nodes. The default has the tags
  /// of both, and the data if that is equal.
  virtual ModelAttributes joinAttributes(const HeapNode &LHS,
                                         const HeapNode &RHS) const;
  /// Returns a hash of the attributes of \p Nodes in which two states must
  /// agree in order to be joined. \p Nodes are the tracked nodes and their
  /// ancestors. The default covers all attributes of the tracked nodes.
  virtual llvm::hash_code computeSignature(const ProgramState &State,
                                           llvm::ArrayRef<NodeId> Nodes) const;
  /// Returns true if two nodes, of which at least one has a lifetime, agree in
  /// what computeSignature covers.
  virtual bool haveSameTypestate(const HeapNode &LHS,
                                 const HeapNode &RHS) const {
    return LHS.ModelData == RHS.ModelData;
  }
  /// Returns the data of an object that has \p LHS and \p RHS, or their
  /// alternatives, as its alternatives. The engine ignores the tags. Returns
  /// nothing if the nodes are different objects.
  virtual std::optional<ModelAttributes>
  joinAlternatives(const HeapNode & /*LHS*/, const HeapNode & /*RHS*/) const {
    return ModelAttributes();
  }
  /// Forgets the objects of \p State, and whatever else could cause a report.
  /// The engine calls this on a state that it widens, or that it continues on a
  /// path that appears to be infeasible.
  virtual void stopTracking(ProgramState &State) const;
  virtual void printAttributes(llvm::raw_ostream &OS,
                               const HeapNode &Node) const;

  //===--------------------------------------------------------------------===//
  // Instructions
  //===--------------------------------------------------------------------===//

  /// Called for each instruction, before the engine evaluates it. The engine
  /// treats an instruction that describes a library's objects as a no-op.
  /// \returns true if the model has consumed \p State and appended the
  /// successors to \p Successors, and false to let the engine continue with it.
  virtual bool evalInstruction(ExecutionContext & /*Context*/,
                               ProgramState & /*State*/,
                               StateList & /*Successors*/) {
    return false;
  }
  /// Returns true if evalInstruction may invoke a callable operand of \p Inst.
  virtual bool mayInvokeCallable(const ir::Instruction & /*Inst*/) const {
    return false;
  }
  /// Called when a SetInst or an ApplyInst has computed \p Value from
  /// \p Operands, before it is stored.
  virtual void checkNewValue(ExecutionContext & /*Context*/,
                             ProgramState & /*State*/, NodeId /*Value*/,
                             llvm::ArrayRef<NodeId> /*Operands*/) {}
  /// Called on the path on which the operands of an EqualInst are equal.
  virtual void checkEquality(ExecutionContext & /*Context*/,
                             ProgramState & /*State*/) {}
  /// Called when the branch of \p Block has assumed that \p Condition is
  /// \p IsTrue.
  virtual void checkBranch(ExecutionContext & /*Context*/,
                           ProgramState & /*State*/,
                           const ir::BasicBlock & /*Block*/,
                           NodeId /*Condition*/, bool /*IsTrue*/) {}
  /// Called with the state in which catch clauses are analyzed for an exception
  /// that opaque code throws somewhere in their try block.
  virtual void checkOpaqueThrow(ProgramState & /*State*/) {}
  /// Called on a feasible path that contradicts what the code probably expects,
  /// such as one on which a counter is past its limit.
  virtual void checkImprobablePath(ProgramState & /*State*/) {}
  /// Called before a RepeatInst passes \p Element to its callable.
  virtual void checkRepeatedCall(ExecutionContext & /*Context*/,
                                 ProgramState & /*State*/, NodeId /*Element*/) {
  }

  /// Called with the initial state of a new thread.
  virtual void checkThreadStart(ProgramState & /*State*/) {}

  //===--------------------------------------------------------------------===//
  // Memory and lifetimes
  //===--------------------------------------------------------------------===//

  /// Called when a MoveInst has stored \p Value in \p Dest. \p MovedFrom is the
  /// value that it has left in its source, or NoNode.
  virtual void checkMove(ExecutionContext & /*Context*/,
                         ProgramState & /*State*/, NodeId /*Dest*/,
                         NodeId /*Value*/, NodeId /*MovedFrom*/) {}
  /// Called when \p Value has become one of the elements of a container.
  virtual void checkWeakUpdate(ProgramState & /*State*/,
                               NodeId /*Value*/) const {}
  /// Called instead of checkWeakUpdate when the closure at \p Closure has
  /// become the only callable in a container.
  virtual void checkStoredClosure(ProgramState & /*State*/,
                                  NodeId /*Closure*/) const {}

  /// Called before the first invocation of such a closure.
  virtual void checkFirstInvocation(ProgramState & /*State*/,
                                    NodeId /*Closure*/) const {}

  /// Called when opaque code receives \p Roots, and thereby the nodes in
  /// \p Escaped. It must not add nodes.
  virtual void checkEscape(ProgramState & /*State*/,
                           llvm::ArrayRef<NodeId> /*Roots*/,
                           const llvm::BitVector & /*Escaped*/) const {}
  /// Returns true if it matters when \p Node dies. The variables that lead to
  /// it then stay until the end of their scope. \p Node has a tracked tag.
  virtual bool needsCleanup(const HeapNode & /*Node*/) const { return true; }
  /// Called after all pending destructors have run, if \p State has an object
  /// with a lifetime. The model must stop tracking the objects that are dead.
  virtual void checkDeadValues(ExecutionContext & /*Context*/,
                               ProgramState & /*State*/,
                               const Reachability & /*Nodes*/,
                               DeathReason /*Reason*/) {}
  /// Called when the function exits, after its local variables have died.
  virtual void checkEndFunction(ExecutionContext & /*Context*/,
                                ProgramState & /*State*/) {}

  //===--------------------------------------------------------------------===//
  // Calls
  //===--------------------------------------------------------------------===//

  /// Called before a CallInst that may capture its operands, once they are
  /// resolved and before the engine decides whether to follow it.
  virtual void checkPreCall(ExecutionContext & /*Context*/,
                            ProgramState & /*State*/) {}
  /// Returns true if the model needs the effects of a call on \p Arguments,
  /// even if the callee is not relevant.
  virtual bool needsCalleeBody(const ExecutionContext & /*Context*/,
                               const ProgramState & /*State*/,
                               const CallArguments & /*Arguments*/) const {
    return true;
  }
  /// Returns whether a call with \p Input must be followed even if that takes
  /// many steps.
  virtual CallImportance getImportance(const ProgramState & /*Input*/) const {
    return CallImportance::Essential;
  }
  /// Returns true if a path on which a call throws needs to be explored.
  virtual bool needsExceptionPath(const ProgramState & /*State*/) const {
    return true;
  }
  /// Evaluates a CallInst whose callee is not followed. An override derives
  /// from OpaqueCallEvaluator to add to the default.
  virtual void evalOpaqueCall(ExecutionContext &Context, ProgramState State,
                              const CallArguments &Arguments,
                              StateList &Successors);
  /// Called in place of a destructor of \p Object that is not followed.
  virtual void evalOpaqueDestructor(ExecutionContext & /*Context*/,
                                    ProgramState & /*State*/,
                                    NodeId /*Object*/) {}
  /// Makes \p Input independent of its caller, so that its summary is reusable,
  /// and sets its flags.
  virtual void abstractCalleeInput(const ExecutionContext & /*Context*/,
                                   const ProgramState & /*CallerState*/,
                                   ProgramState & /*Input*/) const {}
  /// Called once for each call that is followed, before the outcomes of
  /// \p CalleeSummary are applied to \p CallerState.
  virtual void applySummary(ExecutionContext & /*Context*/,
                            ProgramState & /*CallerState*/,
                            const Summary & /*CalleeSummary*/,
                            const Footprint & /*Call*/, CallKind /*Kind*/) {}
  /// Called when the nodes of \p Outcome, which belongs to \p CalleeSummary,
  /// have been copied into \p Result, which was a copy of \p CallerState. It
  /// reverses abstractCalleeInput.
  virtual void applyOutcome(ExecutionContext & /*Context*/,
                            const ProgramState & /*CallerState*/,
                            const Summary & /*CalleeSummary*/,
                            const ProgramState & /*Outcome*/,
                            const Footprint & /*Call*/,
                            ProgramState & /*Result*/) {}

private:
  const TagPolicy Policy;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SYMBOLIC_MODEL_H
