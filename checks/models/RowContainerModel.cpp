//===--- RowContainerModel.cpp - Containers of rows -----------------------===//

#include "checks/models/RowContainerModel.h"
#include "checks/symbolic/TransferFunctions.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

using ir::PathElement;

/// Returns the trace to the instruction that has filled the container whose
/// value is \p Value with rows, or null. \p Value may be null.
static const CallTrace *findCollection(const HeapNode *Value) {
  return Value && Value->hasAnyTag(tags::ElementPerRow)
             ? getNodeData(*Value).MarkerTrace
             : nullptr;
}

static void setCollection(HeapNode &Value, const CallTrace *Collection) {
  Value.addTags(tags::ElementPerRow);
  getNodeData(Value).MarkerTrace = Collection;
}

/// Returns true if \p Location, its pointee or a field holds data of a row. The
/// elements of a container do not count, since those are a batch of rows.
static bool holdsRowData(const ProgramState &State, NodeId Location,
                         unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  if (Location == NoNode || Depth > MaxDepth)
    return false;
  const HeapNode *Value = State.findValue(Location);
  if ((Value ? *Value : State[Location]).hasAnyTag(tags::RowData))
    return true;
  if (Value && Value->hasAnyAttribute(ValueAttributes::HeapAllocated) &&
      holdsRowData(State, State.findValueId(Location), Depth + 1))
    return true;
  return any_of(State[Location].Edges, [&](const HeapEdge &Edge) {
    return Edge.Label.isField() && Edge.Label != PathElement::Element &&
           holdsRowData(State, Edge.Target, Depth + 1);
  });
}

/// Marks the container of \p Dest if \p Source, which is stored there, holds
/// data of a row.
static void checkElementStore(const ExecutionContext &Context,
                              ProgramState &State, const ir::AccessPath &Dest,
                              const ir::AccessPath &Source) {
  if (count(Dest.Elements, PathElement::Element) != 1 ||
      !holdsRowData(State, State.resolvePath(Source)))
    return;
  ir::AccessPath Path = Dest;
  Path.Elements.erase(find(Path.Elements, PathElement::Element),
                      Path.Elements.end());
  const NodeId Container = State.resolvePath(Path);
  if (State[Container].hasAnyAttribute(ValueAttributes::SummaryNode) ||
      findCollection(State.findValue(Container)))
    return;
  // The old value may belong to copies of the container too.
  const NodeId Value =
      State.addNode(ValueAttributes::External | ValueAttributes::LoopVariant);
  setCollection(State[Value], Context.getTrace());
  State.setValue(Container, Value);
}

/// Gives the location \p Elements, to which an iterator is about to point, the
/// mark of its container. The iterator may outlive the container's variable.
static void markElements(ProgramState &State, ir::AccessPath Elements) {
  const NodeId Location = State.resolvePath(Elements);
  Elements.Elements.pop_back();
  if (const CallTrace *Collection =
          findCollection(State.findValue(State.resolvePath(Elements)))) {
    setCollection(State[Location], Collection);
  } else if (findCollection(&State[Location])) {
    State[Location].removeTags(tags::ElementPerRow);
    getNodeData(State[Location]).MarkerTrace = nullptr;
  }
}

/// Returns true if the loop around the current instruction keeps \p Path from
/// one iteration to the next.
static bool isLoopCarried(const ExecutionContext &Context,
                          const ir::AccessPath &Path) {
  const Loop *EnclosingLoop = Context.getEnclosingLoop();
  if (!Path || !EnclosingLoop)
    return false;
  // The result of `operator->` is a temporary that points into a variable.
  const uint32_t Index = Context.getPoint().Index;
  const auto *Arrow = Index == 0 ? nullptr
                                 : Context.getBody()
                                       .Instructions[Index - 1]
                                       .getIf<ir::AddressOfInst>();
  const ir::AccessPath &Variable =
      Arrow && Arrow->Source && Arrow->Dest.isVariable(Path.Root)
          ? Arrow->Source
          : Path;
  return Context.isDefinedBeforeLoop(Variable.Root, *EnclosingLoop);
}

/// Returns true if the loop around the current instruction adds 1 to \p Index,
/// or subtracts 1 from it, outside its inner loops.
static bool isLoopIndex(const ExecutionContext &Context,
                        const ir::AccessPath &Index) {
  const Loop *EnclosingLoop = Context.getEnclosingLoop();
  return any_of(
      Context.getLoopInfo().getInstructionRange(*EnclosingLoop),
      [&](uint32_t InstIndex) {
        const ProgramPoint Point{&Context.getFunction(), InstIndex};
        const auto *Step = Point.getInstruction().getIf<ir::AppendInst>();
        return Step && Step->IsUnitStep && Step->Dest == Index &&
               Context.getProgram().getLoopFor(Point) == EnclosingLoop;
      });
}

/// Returns true if the consuming AppendInst at \p Point removes one element, as
/// opposed to moving from the whole container.
static bool isElementRemoval(ProgramPoint Point) {
  const ProgramPoint Next{Point.Function, Point.Index + 1};
  return Next.getInstruction().getPrimaryOperand() ==
         Point.getInstruction().getPrimaryOperand() / PathElement::Element;
}

void RowContainerModel::reportStep(const ExecutionContext &Context,
                                   const HeapNode *Value) {
  if (const CallTrace *Collection = findCollection(Value))
    Recorder.recordEvent(RowLoopEvent{
        {.Trace = Context.getTrace()}, /*WholeTableCall=*/nullptr, Collection});
}

/// Reports a loop that compares its index with the size of a container of rows.
void RowContainerModel::checkLoopBound(const ExecutionContext &Context,
                                       ProgramState &State,
                                       const ir::AccessPath &LHS,
                                       const ir::AccessPath &RHS) {
  const Loop *EnclosingLoop = Context.getEnclosingLoop();
  if (!EnclosingLoop || !LHS || !RHS)
    return;
  const uint32_t BlockIndex =
      Context.getProgram().getBlockIndex(Context.getPoint());
  if (!Context.getLoopInfo().isExitingBlock(
          *EnclosingLoop, Context.getBody().Blocks[BlockIndex]))
    return;
  for (const auto &[Index, Bound] : {std::pair(&LHS, &RHS), {&RHS, &LHS}})
    if (const HeapNode *Size = State.findValue(State.resolvePath(*Bound));
        findCollection(Size) && isLoopIndex(Context, *Index))
      reportStep(Context, Size);
}

/// The rules invalidate the element to which an iterator points when it steps,
/// and the value of a container when its size changes.
bool RowContainerModel::evalInvalidate(const ExecutionContext &Context,
                                       const ir::InvalidateInst &Inst,
                                       ProgramState &State) {
  const NodeId Dest = State.resolvePath(Inst.Dest);
  if (State[Dest].hasAnyAttribute(ValueAttributes::SummaryNode)) {
    if (Inst.Dest.endsWith(PathElement::Deref) &&
        isLoopCarried(Context, Inst.Dest))
      reportStep(Context, &State[Dest]);
    return false;
  }
  const CallTrace *Collection = findCollection(State.findValue(Dest));
  if (!Collection && Inst.Kind != ir::InvalidationKind::Deep &&
      holdsRowData(State, State[Dest].findEdgeTarget(PathElement::Element)))
    Collection = Context.getTrace();
  if (!Collection)
    return false;
  spanner_tidy::evalInvalidate(Inst, State);
  if (HeapNode &Value = State[State.getOrCreateValue(Dest)]; !isResource(Value))
    setCollection(Value, Collection);
  return true;
}

bool RowContainerModel::evalInstruction(const ExecutionContext &Context,
                                        ProgramState &State) {
  const ir::Instruction &Inst = Context.getInstruction();
  if (const auto *Invalidate = Inst.getIf<ir::InvalidateInst>())
    return evalInvalidate(Context, *Invalidate, State);

  if (Inst.is<ir::CopyInst, ir::MoveInst>()) {
    checkElementStore(Context, State, Inst.getPrimaryOperand(),
                      Inst.getSourceOperand(0));
  } else if (const auto *Iterator = Inst.getIf<ir::AddressOfInst>();
             Iterator && Iterator->Source.endsWith(PathElement::Element)) {
    markElements(State, Iterator->Source);
  } else if (const auto *Compute = Inst.getIf<ir::ComputeInst>()) {
    checkLoopBound(Context, State, Compute->LHS, Compute->RHS);
  } else if (const auto *Equal = Inst.getIf<ir::EqualInst>()) {
    checkLoopBound(Context, State, Equal->LHS, Equal->RHS);
  } else if (const auto *Pop = Inst.getIf<ir::AppendInst>()) {
    if (Pop->IsConsuming && isLoopCarried(Context, Pop->Dest) &&
        isElementRemoval(Context.getPoint()))
      reportStep(Context, State.findValue(State.resolvePath(Pop->Dest)));
  } else if (const auto *Repeat = Inst.getIf<ir::RepeatInst>();
             Repeat && Repeat->getRange()) {
    // The range is a container, or an iterator that points to an element.
    reportStep(Context, State.findValue(State.resolvePath(Repeat->getRange())));
  }
  return false;
}

void RowContainerModel::checkNewValue(ProgramState &State, NodeId Value,
                                      ArrayRef<NodeId> Operands) {
  // What is computed from a whole cursor, such as its only row, is not
  // repeated.
  for (const NodeId Operand : Operands)
    if (!isResource(State[Operand]))
      State[Value].addTags(State[Operand].getTags(tags::RowData));
  // A function of the container alone is its size.
  if (Operands.size() == 1 && !isResource(State[Value]) &&
      !State[Operands.front()].hasAnyAttribute(ValueAttributes::SummaryNode))
    if (const CallTrace *Collection = findCollection(&State[Operands.front()]))
      setCollection(State[Value], Collection);
}

} // namespace spanner_tidy
