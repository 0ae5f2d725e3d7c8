//===--- OwnershipFlow.cpp - Where a variable owns its resource -----------===//

#include "checks/fixits/OwnershipFlow.h"
#include "checks/frontend/Syntax.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/SetVector.h"
#include <utility>

using namespace clang;

namespace spanner_tidy {

namespace {

class OwnershipSolver {
public:
  OwnershipSolver(const FunctionBodyIndex &Function, const CFG &Graph,
                  ReleasePlan &Plan)
      : Function(Function), Graph(Graph), Plan(Plan),
        EntryStates(Graph.getNumBlockIDs(), Ownership::Unreachable) {}

  bool solve();

private:
  void propagateState(const CFGBlock *Target, Ownership State);
  /// Propagates \p State to the catch clauses around \p Node.
  void propagateException(const Stmt &Node, Ownership State);
  Ownership applyNode(const Stmt &Node, Ownership State);
  void visitBlock(const CFGBlock &Block);

  const FunctionBodyIndex &Function;
  const CFG &Graph;
  ReleasePlan &Plan;
  std::vector<Ownership> EntryStates;
  llvm::SetVector<const CFGBlock *> Worklist;
};

} // namespace

void OwnershipSolver::propagateState(const CFGBlock *Target, Ownership State) {
  if (!Target)
    return;
  Ownership &Entry = EntryStates[Target->getBlockID()];
  if ((Entry | State) != Entry)
    Worklist.insert(Target);
  Entry |= State;
}

void OwnershipSolver::propagateException(const Stmt &Node, Ownership State) {
  const Stmt *Child = &Node;
  while (const Stmt *Parent = Function.Parents.getParent(Child)) {
    if (const auto *Try = dyn_cast<CXXTryStmt>(Parent);
        Try && Try->getTryBlock() == Child)
      for (const CFGBlock *Dispatch : Graph)
        if (Dispatch->getTerminatorStmt() == Try)
          return propagateState(Dispatch, State);
    Child = Parent;
  }
}

Ownership OwnershipSolver::applyNode(const Stmt &Node, Ownership State) {
  using enum Ownership;
  using enum OwnershipTransition::TransitionKind;
  if (&Node == Plan.InitialNode)
    return Plan.InitialState;
  const auto Transition =
      llvm::find_if(Plan.Transitions, [&](const OwnershipTransition &Other) {
        return Other.Node == &Node;
      });
  if (Transition == Plan.Transitions.end())
    return State;
  Transition->Before |= State;
  switch (Transition->Kind) {
  case Assignment:
    return Plan.ExistingGuard ? Guarded : Owned;
  case Disposal:
    return Unowned;
  case Guard:
    return Transition->mayFollow(Guarded | Unowned) ? Guarded | Unowned
                                                    : Guarded;
  }
  std::unreachable();
}

void OwnershipSolver::visitBlock(const CFGBlock &Block) {
  Ownership State = EntryStates[Block.getBlockID()];
  for (const CFGElement &Element : Block)
    if (const std::optional<CFGStmt> Statement = Element.getAs<CFGStmt>()) {
      const Stmt &Node = *Statement->getStmt();
      propagateException(Node, State);
      State = applyNode(Node, State);
      propagateException(Node, State);
    }
  if (Block.hasNoReturnElement())
    return;
  // The `do { } while (false)` of a macro does not repeat.
  const auto *Do = dyn_cast_or_null<DoStmt>(Block.getTerminatorStmt());
  const bool SkipsBackEdge =
      Do && evaluateIntegerConstant(*Do->getCond(), Function.AST) == 0;
  for (const CFGBlock::AdjacentBlock &Successor :
       llvm::drop_begin(Block.succs(), SkipsBackEdge))
    propagateState(Successor.getReachableBlock()
                       ? Successor.getReachableBlock()
                       : Successor.getPossiblyUnreachableBlock(),
                   State);
}

bool OwnershipSolver::solve() {
  propagateState(&Graph.getEntry(), Ownership::Unowned);
  while (!Worklist.empty())
    visitBlock(*Worklist.pop_back_val());
  Plan.FinalStates = EntryStates[Graph.getExit().getBlockID()];
  llvm::DenseSet<const Stmt *> Nodes;
  for (const CFGBlock *Block : Graph)
    for (const CFGElement &Element : *Block)
      if (const std::optional<CFGStmt> Statement = Element.getAs<CFGStmt>())
        Nodes.insert(Statement->getStmt());
  return Nodes.contains(Plan.InitialNode) &&
         llvm::all_of(Plan.Transitions,
                      [&](const OwnershipTransition &Transition) {
                        return Nodes.contains(Transition.Node);
                      });
}

bool computeOwnership(const FunctionBodyIndex &Function, ReleasePlan &Plan) {
  CFG::BuildOptions Options;
  // A constant condition may have another value in another build.
  Options.PruneTriviallyFalseEdges = false;
  Options.setAllAlwaysAdd();
  const std::unique_ptr<CFG> Graph =
      CFG::buildCFG(&Function.Definition, Function.Definition.getBody(),
                    &Function.AST, Options);
  return Graph && OwnershipSolver(Function, *Graph, Plan).solve();
}

} // namespace spanner_tidy
