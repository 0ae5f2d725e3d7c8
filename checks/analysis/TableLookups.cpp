//===--- TableLookups.cpp - The lookups that find one entry ---------------===//

#include "checks/analysis/TableLookups.h"
#include "checks/analysis/PathQueries.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// The number of calls through which a key is followed.
constexpr unsigned MaxKeyCallDepth = 3;

static ir::PathElement getKeyField() {
  return ir::PathElement::getField("first");
}

bool isInMappedValue(const ir::AccessPath &Path) {
  return Path.contains(ir::PathElement::getField("second"));
}

/// Returns true if \p LHS and \p RHS are fields of one object.
static bool areSiblingFields(const ir::AccessPath &LHS,
                             const ir::AccessPath &RHS) {
  return LHS.Root == RHS.Root && !LHS.Elements.empty() &&
         !RHS.Elements.empty() &&
         ArrayRef(LHS.Elements).drop_back() ==
             ArrayRef(RHS.Elements).drop_back();
}

/// Returns the key of the lookup that selects the element \p Path at \p Point.
static KeyValue evaluateLookupKey(UseIndex &Uses, ProgramPoint Point,
                                  const ir::AccessPath &Path) {
  const ir::ApplyInst *Lookup = findElementLookup(Point, Path);
  return Lookup && Lookup->Arguments.size() == 2
             ? evaluateKey(Uses, *Point.Function, Lookup->Arguments.back())
             : KeyValue();
}

/// Returns the key that the call at \p Call passes for \p Parameter.
static KeyValue evaluateKeyArgument(UseIndex &Uses, ProgramPoint Call,
                                    ir::VariableId Parameter) {
  const ir::AccessPath *Argument =
      findArgument(Call.getInstruction(), Parameter);
  return Argument ? evaluateKey(Uses, *Call.Function, *Argument) : KeyValue();
}

//===----------------------------------------------------------------------===//
// The key of an entry
//===----------------------------------------------------------------------===//

/// Returns the constant that \p Key has whenever \p Caller leads to \p
/// Function, or null.
const ir::SetInst *
TableLookupAnalysis::findConstant(const LinkedFunction &Function, KeyValue Key,
                                  ProgramPoint Caller, unsigned Depth) {
  if (!Key.Parameter || !Caller || Depth == MaxKeyCallDepth)
    return Key.Constant;
  const auto Helpers = Prog.getCallTargets(Caller);
  if (is_contained(Helpers, &Function))
    return evaluateKeyArgument(Uses, Caller, Key.Parameter).Constant;
  // The callable has passed through one more helper.
  const ir::SetInst *Result = nullptr;
  for (const ProgramPoint Call : Uses.findCalls(Function)) {
    if (!is_contained(Helpers, Call.Function))
      continue;
    const ir::SetInst *Constant = findConstant(
        *Call.Function, evaluateKeyArgument(Uses, Call, Key.Parameter), Caller,
        Depth + 1);
    if (!isSameKey(Constant, Result ? Result : Constant))
      return nullptr;
    Result = Constant;
  }
  return Result;
}

/// Returns the only instruction that copies or moves the whole of the local
/// \p Variable, or null.
static ProgramPoint findOnlyCopy(UseIndex &Uses, const LinkedFunction &Function,
                                 ir::VariableId Variable) {
  ProgramPoint Copy;
  if (Variable >= Function.Body.getFirstLocal())
    for (const auto [Point, Operand] : Uses.getVariableUses(Function, Variable))
      if (const ir::Instruction &Inst = Point.getInstruction();
          Inst.is<ir::CopyInst, ir::MoveInst>() && Operand->Elements.empty() &&
          Operand != &Inst.getPrimaryOperand() && std::exchange(Copy, Point))
        return {};
  return Copy;
}

/// Returns the constant in the member \p Field of the entry of \p Store, or
/// null.
const ir::SetInst *TableLookupAnalysis::findStoredKey(const TableStore &Store,
                                                      ir::PathElement Field) {
  constexpr unsigned MaxCopies = 4;
  const LinkedFunction &Function = *Store.Point.Function;
  ProgramPoint Point = Store.Point;
  for (unsigned Count = 0; Point && Count != MaxCopies; ++Count) {
    const ir::AccessPath &Dest = Point.getInstruction().getPrimaryOperand();
    if (Field == getKeyField() && Dest.contains(ir::PathElement::Element))
      return isInMappedValue(Dest)
                 ? findConstant(Function, evaluateLookupKey(Uses, Point, Dest),
                                Store.Caller)
                 : nullptr;
    SmallVector<const ir::Instruction *, 1> Assignments;
    for (const auto Write : findVariableWrites(Uses, Function, Dest.Root))
      if (Write.Operand->endsWith(Field) &&
          areSiblingFields(*Write.Operand, Dest))
        Assignments.push_back(&Write.Point.getInstruction());
    if (Assignments.size() > 1)
      return nullptr;
    if (!Assignments.empty()) {
      const ir::Instruction &Inst = *Assignments.front();
      return Inst.is<ir::CopyInst, ir::MoveInst>()
                 ? findConstant(
                       Function,
                       evaluateKey(Uses, Function, Inst.getSourceOperand(0)),
                       Store.Caller)
                 : Inst.getIf<ir::SetInst>();
    }
    // The callable is in a struct, which may become the value of an entry.
    Point = findOnlyCopy(Uses, Function, Dest.Root);
  }
  return nullptr;
}

//===----------------------------------------------------------------------===//
// The key of a lookup
//===----------------------------------------------------------------------===//

/// Returns the key with which \p Value, an operand at \p Point, has been taken
/// from a map.
KeyValue TableLookupAnalysis::findMapKey(ProgramPoint Point,
                                         const ir::AccessPath &Value,
                                         unsigned Depth) {
  constexpr unsigned MaxDepth = 12;
  const LinkedFunction &Function = *Point.Function;
  if (Value.contains(ir::PathElement::Element))
    return evaluateLookupKey(Uses, Point, Value);
  if (!Value || Depth == MaxDepth ||
      (Value.Root != ir::ResultVariable &&
       Value.Root < Function.Body.getFirstLocal()))
    return {};
  // A constant is the null pointer or the empty optional of a failed lookup.
  auto Writes = findVariableWrites(Uses, Function, Value.Root);
  erase_if(Writes, [&](UseIndex::OperandUse Write) {
    const ir::Instruction &Inst = Write.Point.getInstruction();
    return Inst.is<ir::SetInst>() ||
           (Inst.is<ir::BindInst, ir::AddressOfInst>() &&
            Write.Operand != &Inst.getPrimaryOperand()) ||
           (Inst.is<ir::CopyInst, ir::MoveInst>() &&
            evaluateKey(Uses, Function, Inst.getSourceOperand(0)).Constant);
  });
  if (Writes.size() != 1)
    return {};
  const auto [Definition, Operand] = Writes.front();
  const ir::Instruction &Inst = Definition.getInstruction();
  if (Inst.is<ir::CopyInst, ir::MoveInst, ir::BindInst, ir::AddressOfInst>())
    return findMapKey(Definition, Inst.getSourceOperand(0), Depth + 1);
  return Inst.isUserCall() && Operand == &Inst.getPrimaryOperand()
             ? findMapKeyOfResult(Definition, Depth + 1)
             : KeyValue();
}

/// Like findMapKey, for the value that the callee at \p Call returns.
KeyValue TableLookupAnalysis::findMapKeyOfResult(ProgramPoint Call,
                                                 unsigned Depth) {
  const auto Targets = Prog.getCallTargets(Call);
  if (Targets.size() != 1)
    return {};
  const KeyValue Key = findMapKey({Targets.front(), 0},
                                  ir::AccessPath(ir::ResultVariable), Depth);
  return Key.Parameter ? evaluateKeyArgument(Uses, Call, Key.Parameter) : Key;
}

/// Returns the fields of the entry of \p Use that a branch has found to be
/// equal to a key, each with that key.
SmallVector<std::pair<ir::PathElement, KeyValue>, 2>
TableLookupAnalysis::findComparedKeys(UseIndex::OperandUse Use) {
  const LinkedFunction &Function = *Use.Point.Function;
  const ir::Function &Body = Function.Body;
  const DominatorTree &Dominators = Prog.getDominatorTree(Function);
  SmallVector<std::pair<ir::PathElement, KeyValue>, 2> Keys;
  for (uint32_t Block = Prog.getBlockIndex(Use.Point); Block != 0;
       Block = Dominators.getImmediateDominator(Block)) {
    const auto Predecessors = Prog.getCFG(Function).getPredecessors(Block);
    if (Predecessors.size() != 1)
      continue;
    const TestedValue Test =
        findTestedValue(Body, Body.Blocks[Predecessors.front()]);
    const auto *Equal =
        Test.Definition ? Test.Definition->getIf<ir::EqualInst>() : nullptr;
    if (!Equal || !Equal->RHS ||
        Block != (Equal->IsNegated ? Test.IfZero : Test.IfNonZero))
      continue;
    for (const auto &[Field, Key] :
         {std::pair(&Equal->LHS, &Equal->RHS), {&Equal->RHS, &Equal->LHS}})
      if (const ir::AccessPath Member = findOriginalValue(Body, *Field).first;
          areSiblingFields(Member, *Use.Operand))
        Keys.emplace_back(Member.Elements.back(),
                          evaluateKey(Uses, Function, *Key));
  }
  return Keys;
}

/// Appends \p Lookup to \p Lookups if \p Key may be \p StoredKey. If the key is
/// a parameter, this appends the calls that may pass \p StoredKey instead.
/// \returns true if it has excluded the lookup or one of the calls.
bool TableLookupAnalysis::collectLookups(
    const ir::SetInst &StoredKey, KeyValue Key, MatchingLookup Lookup,
    unsigned Depth, SmallVectorImpl<MatchingLookup> &Lookups) {
  if (Key.Constant && !isSameKey(Key.Constant, &StoredKey))
    return true;
  // A framework or a stored callable may pass any key.
  const LinkedFunction &Function = *Lookup.Point.Function;
  SmallVector<MatchingLookup> Calls;
  bool ExcludesCall = false;
  if (Key.Parameter && Depth != MaxKeyCallDepth &&
      Function.Body.Kind == ir::FunctionKind::Plain &&
      Function.Body.Overrides.empty() &&
      Uses.findCreationPoints(Function).empty()) {
    Dependencies.requestReferences(Function);
    for (const ProgramPoint Call : Uses.findCalls(Function))
      ExcludesCall |= collectLookups(
          StoredKey, evaluateKeyArgument(Uses, Call, Key.Parameter),
          {Call, Depth == 0 ? Call : Lookup.InnermostCall}, Depth + 1, Calls);
  }
  // A loop repeats the lookup for any call that matches.
  if (!ExcludesCall || (!Calls.empty() && Prog.getLoopFor(Lookup.Point))) {
    Lookups.push_back(Lookup);
    return false;
  }
  append_range(Lookups, Calls);
  return true;
}

std::optional<SmallVector<MatchingLookup>>
TableLookupAnalysis::findMatchingLookups(const TableStore &Store,
                                         UseIndex::OperandUse Use,
                                         ProgramPoint Access) {
  auto Keys = findComparedKeys(Use);
  Keys.emplace_back(getKeyField(), findMapKey(Use.Point, *Use.Operand));
  for (const auto &[Field, Key] : Keys) {
    const ir::SetInst *StoredKey =
        Key.Constant || Key.Parameter ? findStoredKey(Store, Field) : nullptr;
    if (SmallVector<MatchingLookup> Lookups;
        StoredKey && collectLookups(*StoredKey, Key, {.Point = Access},
                                    /*Depth=*/0, Lookups))
      return Lookups;
  }
  return std::nullopt;
}

} // namespace spanner_tidy
