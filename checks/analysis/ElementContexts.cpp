//===--- ElementContexts.cpp - RPC contexts in containers -----------------===//

#include "checks/analysis/ElementContexts.h"
#include "checks/analysis/ElementKeys.h"
#include "checks/analysis/ValueNumbering.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

namespace {

/// A location, and the instruction that names it.
struct ContextAccess {
  ir::AccessPath Path;
  ProgramPoint Point;
};

} // namespace

/// Replaces the temporary at which \p Access starts by its definition, until
/// the path starts at a named variable.
static ContextAccess substituteTemporaries(UseIndex &Uses,
                                           ContextAccess Access) {
  const LinkedFunction &Function = *Access.Point.Function;
  while (Access.Path && Access.Path.Root >= Function.Body.getFirstLocal() &&
         !Function.Body.isScoped(Access.Path.Root)) {
    const auto Writes = findVariableWrites(Uses, Function, Access.Path.Root);
    if (Writes.size() != 1 || Writes.front().Point.Index >= Access.Point.Index)
      return {};
    const ir::Instruction &Definition = Writes.front().Point.getInstruction();
    ArrayRef<ir::PathElement> Suffix = Access.Path.Elements;
    if (Definition.is<ir::AddressOfInst>() && !Suffix.empty())
      Suffix = Suffix.drop_front();
    else if (!Definition.is<ir::CopyInst>())
      return {};
    Access = {appendPath(Definition.getSourceOperand(0), Suffix),
              Writes.front().Point};
  }
  return Access;
}

/// Returns the context of \p Trace in the function in which that starts. The
/// path is absent if the context is unknown, or if a callee selects it.
static ContextAccess findContextAccess(UseIndex &Uses, const CallTrace &Trace) {
  const ir::Instruction &Inst = Trace.CallSite.getInstruction();
  if (!Trace.CalleeTrace)
    return substituteTemporaries(Uses,
                                 {Inst.getPrimaryOperand(), Trace.CallSite});
  const ir::AccessPath Input = findContextAccess(Uses, *Trace.CalleeTrace).Path;
  const ir::AccessPath *Argument =
      Input &&
              Input.Root <
                  Trace.CalleeTrace->CallSite.Function->Body.getFirstLocal() &&
              !Input.contains(ir::PathElement::Element)
          ? findArgument(Inst, Input.Root)
          : nullptr;
  return Argument ? substituteTemporaries(
                        Uses,
                        {appendPath(*Argument, Input.Elements), Trace.CallSite})
                  : ContextAccess();
}

/// Returns true if \p Write may happen after \p Earlier and before \p Later. If
/// those are one instruction, a loop repeats it.
static bool mayRunBetween(const Program &Prog, ProgramPoint Write,
                          ProgramPoint Earlier, ProgramPoint Later) {
  // A closure may write a captured variable at any time.
  if (Write.getInstruction().isCapture())
    return true;
  if (Earlier != Later)
    return Earlier.Index < Write.Index && Write.Index < Later.Index;
  const Loop *EnclosingLoop = Prog.getLoopFor(Later);
  return !EnclosingLoop || Prog.isInLoop(*EnclosingLoop, Write);
}

/// Returns true if the lookups of two accesses to one container have one key.
static bool haveSameKey(const Program &Prog, UseIndex &Uses,
                        const ContextAccess &Earlier,
                        const ContextAccess &Later) {
  const LinkedFunction &Function = *Later.Point.Function;
  const ir::ApplyInst *First = findElementLookup(Earlier.Point, Earlier.Path);
  const ir::ApplyInst *Second = findElementLookup(Later.Point, Later.Path);
  if (!First || !Second || First->Arguments.size() != Second->Arguments.size())
    return false;
  // A lookup without a key, such as `back()`, is identified by its function.
  if (Second->Arguments.size() == 1)
    return First->Function == Second->Function;
  const ir::AccessPath &Key = Second->Arguments.back();
  const ir::SetInst *FirstConstant =
      evaluateKey(Uses, Function, First->Arguments.back()).Constant;
  const ir::SetInst *SecondConstant = evaluateKey(Uses, Function, Key).Constant;
  if (isSameKey(FirstConstant, SecondConstant))
    return FirstConstant->String == SecondConstant->String;
  return First->Arguments.back() == Key && Key.Elements.empty() &&
         none_of(findVariableWrites(Uses, Function, Key.Root),
                 [&](UseIndex::OperandUse Write) {
                   return mayRunBetween(Prog, Write.Point, Earlier.Point,
                                        Later.Point);
                 });
}

bool startsWithSameElement(const Program &Prog, UseIndex &Uses,
                           const CallTrace &First, const CallTrace &Second) {
  const LinkedFunction &Function = *Second.CallSite.Function;
  const ContextAccess Earlier = findContextAccess(Uses, First);
  const ContextAccess Later = findContextAccess(Uses, Second);
  if (First.CallSite.Function != &Function || !Later.Path ||
      Earlier.Path != Later.Path ||
      First.CallSite.Index > Second.CallSite.Index ||
      !Prog.getDominatorTree(Function).dominates(
          Prog.getBlockIndex(First.CallSite),
          Prog.getBlockIndex(Second.CallSite)))
    return false;
  // The path may start at a reference, a pointer or an iterator.
  const auto RebindsRoot = [&](UseIndex::OperandUse Write) {
    const ir::Instruction &Inst = Write.Point.getInstruction();
    return Write.Operand == &Inst.getPrimaryOperand() &&
           isPrefixOf(*Write.Operand, Later.Path) &&
           !Inst.is<ir::InvalidateInst>() &&
           mayRunBetween(Prog, Write.Point, Earlier.Point, Later.Point);
  };
  if (any_of(findVariableWrites(Uses, Function, Later.Path.Root), RebindsRoot))
    return false;
  const auto LookupCount = count(Later.Path.Elements, ir::PathElement::Element);
  return LookupCount == 0 ||
         (LookupCount == 1 && haveSameKey(Prog, Uses, Earlier, Later));
}

} // namespace spanner_tidy
