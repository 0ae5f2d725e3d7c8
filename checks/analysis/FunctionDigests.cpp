//===--- FunctionDigests.cpp - Cache keys for functions -------------------===//

#include "checks/analysis/FunctionDigests.h"
#include "checks/analysis/GraphNode.h"
#include "checks/support/Serialization.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

namespace {

/// A function, with an edge to each function that its execution may enter. Its
/// data is the hash of the function itself, or 0 until it has been visited.
using DigestNode = GraphNode<uint64_t>;

/// Hashes one function, and collects the functions that it refers to.
class FunctionHasher {
public:
  FunctionHasher(const Program &Prog, GlobalWrites &Writes,
                 const FunctionDigests &Digests)
      : Prog(Prog), Writes(Writes), Digests(Digests) {}

  uint64_t hashFunction(const LinkedFunction &Function, bool IsRelevant);

  SmallVector<const LinkedFunction *> References;

private:
  void addInstruction(ProgramPoint Point);
  void addClass(ir::ClassId Id);
  void addReferences(ArrayRef<const LinkedFunction *> Functions);

  const Program &Prog;
  GlobalWrites &Writes;
  const FunctionDigests &Digests;
  ByteWriter Writer;
};

} // namespace

void FunctionHasher::addReferences(ArrayRef<const LinkedFunction *> Functions) {
  Writer(Functions.size());
  for (const LinkedFunction *Function : Functions)
    Writer(Digests.getKey(*Function));
  append_range(References, Functions);
}

void FunctionHasher::addClass(ir::ClassId Id) {
  const ir::Class *Class = Prog.findClass(Id);
  Writer(Class != nullptr);
  if (!Class)
    return;
  Writer(*Class);
  for (const ir::FunctionId Destructor : Class->Destructors)
    addReferences(Prog.getDefinitions(Destructor));
  for (const auto &[Method, Overrider] : Class->Overriders)
    addReferences(Prog.getDefinitions(Overrider));
}

void FunctionHasher::addInstruction(ProgramPoint Point) {
  const ir::Instruction &Inst = Point.getInstruction();
  Writer(Inst.TryIndex);
  Inst.forEachOperand([&](const ir::AccessPath &Operand) {
    if (Operand.Root == ir::GlobalsVariable)
      Writer(Writes.hashWriters(Operand));
  });
  if (Inst.is<ir::CallInst>())
    addReferences(Prog.getCallTargets(Point));
  // The function that invokes a callable selects among its definitions.
  else if (const auto *Callable = Inst.getIf<ir::CallableInst>())
    addReferences(Prog.getDefinitions(Callable->Function));
  else if (const auto *Construct = Inst.getIf<ir::ConstructInst>())
    addClass(Construct->Class);
  else if (const auto *Acquire = Inst.getIf<ir::AcquireInst>())
    addClass(Acquire->Class);
}

uint64_t FunctionHasher::hashFunction(const LinkedFunction &Function,
                                      bool IsRelevant) {
  const ir::Function &Body = Function.Body;
  Writer(Digests.getKey(Function), hashInstructions(Body), Body.Kind,
         Body.IsNoexcept, Body.ParentClass, Body.ParameterCount, Body.Variables,
         Body.TryBlocks, IsRelevant, Writes.mayConnect(Function));
  for (ir::BasicBlock Block : Body.Blocks) {
    Block.Loc = {};
    Writer(Block, Writes.hashWriters(Block.Condition));
  }
  for (ProgramPoint Point{&Function, 0}; !Point.isExit(); ++Point.Index)
    addInstruction(Point);
  return xxh3_64bits(Writer.takeBytes()) | 1;
}

void FunctionDigests::assignKeys(const Program &Prog) {
  Keys.reserve(Prog.getFunctions().size());
  FunctionsByKey.reserve(Prog.getFunctions().size());
  for (const LinkedFunction &Function : Prog.getFunctions()) {
    const uint32_t File = Function.Body.Loc.File;
    uint64_t Key = ir::combineHashes(Function.Body.Id.getValue(),
                                     ir::hashName(Function.Module.Paths[File]) +
                                         (File == 0));
    // One file defines a function twice if it is compiled in two ways.
    while (!FunctionsByKey.try_emplace(Key, &Function).second)
      Key = ir::combineHashes(Key, 0);
    Keys.push_back(Key);
  }
}

FunctionDigests::FunctionDigests(const Program &Prog, const CallGraph &Calls,
                                 GlobalWrites &Writes)
    : Digests(Prog.getFunctions().size()) {
  assignKeys(Prog);
  std::vector<DigestNode> Nodes(Digests.size());
  // The search starts at a synthetic node that reaches every function.
  DigestNode Root;
  std::vector<const LinkedFunction *> Worklist = Calls.getRelevantFunctions();
  for (const LinkedFunction *Function : Worklist)
    Root.Successors.push_back(&Nodes[Function->Index]);
  while (!Worklist.empty()) {
    const LinkedFunction &Function = *Worklist.back();
    Worklist.pop_back();
    DigestNode &Node = Nodes[Function.Index];
    if (Node.Data != 0)
      continue;
    FunctionHasher Hasher(Prog, Writes, *this);
    Node.Data = Hasher.hashFunction(Function, Calls.isRelevant(Function));
    for (const LinkedFunction *Reference : Hasher.References)
      Node.Successors.push_back(&Nodes[Reference->Index]);
    append_range(Worklist, Hasher.References);
  }

  // Callees come first, and the functions of a cycle share one digest. The sum
  // does not depend on where the search enters the cycle.
  for (auto Component = scc_begin(&std::as_const(Root));
       Component->front() != &Root; ++Component) {
    uint64_t Digest = 0;
    for (const DigestNode *Node : *Component) {
      uint64_t NodeDigest = Node->Data;
      for (const DigestNode *Successor : Node->Successors)
        NodeDigest =
            ir::combineHashes(NodeDigest, Digests[Successor - Nodes.data()]);
      Digest += NodeDigest;
    }
    for (const DigestNode *Node : *Component)
      Digests[Node - Nodes.data()] = Digest;
  }
}

} // namespace spanner_tidy
