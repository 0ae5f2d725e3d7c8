//===--- Verifier.cpp - Well-formedness of the IR -------------------------===//

#include "checks/ir/Verifier.h"
#include "checks/ir/InstructionFields.h"
#include "checks/support/Format.h"
#include "llvm/ADT/STLExtras.h"

using llvm::enumerate;
using llvm::StringRef;

namespace spanner_tidy::ir {
namespace {

/// Verifies one module and keeps the first error. Each method returns true if
/// no error has been found so far, and formats no text until there is one.
class Verifier {
public:
  explicit Verifier(const Module &M) : M(M) {}

  llvm::Error verifyModule();

private:
  bool verifyFunction();
  bool verifyInstruction(const Instruction &Inst);
  bool verifyBlock(const BasicBlock &Block, uint32_t ExpectedBegin);
  bool verifyTryBlock(const TryBlock &Try, size_t TryIndex);

  // One overload for each type that can be out of range.
  template <typename T> void verify(const T &) {}
  template <typename T> void verify(const std::vector<T> &Values) {
    for (const T &Value : Values)
      verify(Value);
  }
  template <typename T, typename U> void verify(const std::pair<T, U> &Pair) {
    verify(Pair.first);
    verify(Pair.second);
  }
  void verify(FunctionId Id) { verifyHash(Id.getValue()); }
  void verify(ClassId Id) { verifyHash(Id.getValue()); }
  void verify(PathElement Element) { verifyHash(Element.getOpaqueValue()); }
  void verify(VariableId Variable) {
    if (Variable)
      verifyIndex("variable", Variable.getValue(), Func->Variables.size());
  }
  void verify(const AccessPath &Path) {
    verify(Path.Root);
    for (const PathElement Element : Path.Elements)
      verify(Element);
  }
  void verify(const DebugLoc &Loc) {
    verifyIndex("file", Loc.File, M.Paths.size());
  }

  /// The top bit is reserved for the keys that extend IDs and path elements.
  void verifyHash(uint64_t Hash) {
    if (Hash >> 63 != 0)
      reportError(std::format("the hash {:#x} has its top bit set", Hash));
  }
  void verifyIndex(const char *Entity, size_t Index, size_t Count) {
    if (Index >= Count)
      reportError(std::format("{0} index {1} is not below the {0} count {2}",
                              Entity, Index, Count));
  }
  void reportError(std::string Text) {
    if (isValid())
      Message = std::move(Text);
  }
  /// Prefixes the error with the entity that contains it, and returns false.
  bool addContext(StringRef Context) {
    Message = std::format("{}: {}", Context, Message);
    return false;
  }
  bool isValid() const { return Message.empty(); }

  const Module &M;
  const Function *Func = nullptr;
  std::string Message;
};

} // namespace

bool Verifier::verifyInstruction(const Instruction &Inst) {
  verify(Inst.Loc);
  if (Inst.TryIndex != NoIndex)
    verifyIndex("try block", Inst.TryIndex, Func->TryBlocks.size());
  forEachField(Inst, [this](const auto &Field) { this->verify(Field); });
  return isValid();
}

bool Verifier::verifyBlock(const BasicBlock &Block, uint32_t ExpectedBegin) {
  if (Block.Begin != ExpectedBegin || Block.End < Block.Begin ||
      Block.End > Func->Instructions.size())
    reportError(std::format("the instruction range [{}, {}) must start at {} "
                            "and end at or before {}",
                            Block.Begin, Block.End, ExpectedBegin,
                            Func->Instructions.size()));
  verify(Block.Loc);
  verify(Block.Condition);
  if (Block.Condition && Block.Successors.size() != 2)
    reportError(std::format("a conditional branch has {} successors, not 2",
                            Block.Successors.size()));
  for (const uint32_t Successor : Block.Successors)
    if (Successor != NoIndex)
      verifyIndex("block", Successor, Func->Blocks.size());
  return isValid();
}

bool Verifier::verifyTryBlock(const TryBlock &Try, size_t TryIndex) {
  verifyIndex("block", Try.DispatchBlock, Func->Blocks.size());
  if (!isValid())
    return false;
  if (const size_t SuccessorCount =
          Func->Blocks[Try.DispatchBlock].Successors.size();
      Try.CatchTypes.size() > SuccessorCount)
    reportError(std::format("{} catch clauses exceed the {} successors of the "
                            "dispatch block",
                            Try.CatchTypes.size(), SuccessorCount));
  if (Try.Parent != NoIndex && Try.Parent >= TryIndex)
    reportError(std::format("its parent, {}, does not precede it", Try.Parent));
  return isValid();
}

bool Verifier::verifyFunction() {
  verify(Func->Id);
  verify(Func->Overrides);
  verify(Func->ParentClass);
  verify(Func->Loc);
  verify(Func->EndLoc);
  // The sum is computed in 64 bits because ParameterCount is untrusted.
  if (Func->Variables.size() <
      uint64_t(getParameterVariable(0).getValue()) + Func->ParameterCount)
    reportError(std::format("{} variables are too few for {} parameters",
                            Func->Variables.size(), Func->ParameterCount));
  if (!isValid())
    return false;

  for (const auto [Index, Inst] : enumerate(Func->Instructions))
    if (!verifyInstruction(Inst))
      return addContext(std::format("instruction {} ({})", Index,
                                    getSpelling(Inst.getOpcode())));
  uint32_t CoveredCount = 0;
  for (const auto [Index, Block] : enumerate(Func->Blocks))
    if (!verifyBlock(Block, std::exchange(CoveredCount, Block.End)))
      return addContext(std::format("block {}", Index));
  for (const auto [Index, Try] : enumerate(Func->TryBlocks))
    if (!verifyTryBlock(Try, Index))
      return addContext(std::format("try block {}", Index));
  if (CoveredCount != Func->Instructions.size())
    reportError(std::format("instruction {} is in no block", CoveredCount));
  return isValid();
}

llvm::Error Verifier::verifyModule() {
  if (M.Paths.empty())
    reportError("the module has no main file");
  for (const Class &DynamicClass : M.Classes) {
    verify(DynamicClass.Id);
    verify(DynamicClass.Bases);
    verify(DynamicClass.Destructors);
    verify(DynamicClass.Overriders);
  }
  verify(M.FunctionIdentifiers);
  verify(M.MemberIdentifiers);
  for (const MutableGlobal &Global : M.MutableGlobals)
    verify(Global.Member);
  for (const SyntacticFinding &Finding : M.SyntacticFindings) {
    verify(Finding.Loc);
    for (const auto &Note : Finding.Notes)
      verify(Note.first);
  }
  if (!isValid())
    return llvm::createStringError("invalid IR: " + Message);

  for (const Function &Current : M.Functions) {
    Func = &Current;
    if (!verifyFunction())
      return llvm::createStringError(
          std::format("invalid IR in '{}': {}", Current.Name, Message));
  }
  return llvm::Error::success();
}

llvm::Error verifyModule(const Module &M) { return Verifier(M).verifyModule(); }

} // namespace spanner_tidy::ir
