//===--- ValueNumbering.cpp - Equal values across calls -------------------===//

#include "checks/analysis/ValueNumbering.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace spanner_tidy {

ir::AccessPath appendPath(ir::AccessPath Path,
                          ArrayRef<ir::PathElement> Suffix) {
  if (Path)
    append_range(Path.Elements, Suffix);
  return Path;
}

/// Returns the operand of the indirect call \p Call that \p Input starts at, or
/// null. \p Callee is the function that it runs.
static const ir::AccessPath *findIndirectArgument(const ir::Instruction &Call,
                                                  const ir::Function &Callee,
                                                  const ir::AccessPath &Input) {
  const auto *Invoke = Call.getIf<ir::InvokeInst>();
  const auto *Spawn = Call.getIf<ir::SpawnInst>();
  if (!Invoke && !Spawn)
    return nullptr;
  const ArrayRef<ir::AccessPath> Arguments =
      Invoke ? Invoke->Arguments : Spawn->Arguments;
  // A method receives its object as an additional first argument.
  const size_t ObjectCount = Arguments.size() - Callee.ParameterCount;
  if (ObjectCount > 1)
    return nullptr;
  if (Input.Root == ir::ThisVariable)
    return ObjectCount == 1 ? Arguments.data() : nullptr;
  const size_t Index = Input.Root.getValue() + ObjectCount -
                       ir::getParameterVariable(0).getValue();
  const bool IsCopy = Spawn && !Spawn->ReferenceArguments.contains(Index) &&
                      !Input.contains(ir::PathElement::Deref);
  return IsCopy ? nullptr : &Arguments[Index];
}

FrameOperand findInputInCaller(const Program &Prog, UseIndex &Uses,
                               const StackFrame &Frame,
                               const ir::AccessPath &Input) {
  const ir::Function &Body = Frame.Function->Body;
  if (Input.Root < ir::ThisVariable)
    return {};
  const ProgramPoint Call{Frame.Caller->Function, Frame.CallIndex};
  if (const ir::AccessPath *Argument =
          is_contained(Prog.getCallTargets(Call), Frame.Function)
              ? findArgument(Call.getInstruction(), Input.Root)
              : findIndirectArgument(Call.getInstruction(), Body, Input))
    return {Frame.Caller, appendPath(*Argument, Input.Elements), Call.Index};
  if (Input.Root != ir::ThisVariable || Body.Kind != ir::FunctionKind::Lambda)
    return {};
  for (const ProgramPoint Creation : Uses.findCreationPoints(*Frame.Function))
    for (const StackFrame *Outer = Frame.Caller; Outer; Outer = Outer->Caller)
      if (Outer->Function == Creation.Function)
        return {Outer,
                appendPath(Creation.getInstruction().getPrimaryOperand(),
                           Input.Elements),
                Creation.Index};
  return {};
}

hash_code hashPath(const ir::AccessPath &Path) {
  return hash_combine(Path.Root.getValue(), ArrayRef(Path.Elements));
}

/// Returns the unknown value that \p Path has in \p Frame after the instruction
/// at \p WriteIndex.
static NumberedValue getOpaqueValue(const StackFrame &Frame,
                                    const ir::AccessPath &Path,
                                    uint64_t WriteIndex = ir::NoIndex) {
  return {.Number = hash_combine(&Frame, hashPath(Path), WriteIndex),
          .IsOpaque = true};
}

NumberedValue ValueNumbering::getValue(const StackFrame &Frame,
                                       const ir::AccessPath &Path,
                                       uint32_t Index) {
  constexpr uint64_t MaxSteps = 1024;
  if (++StepCount > MaxSteps || !Path)
    return getOpaqueValue(Frame, {}, StepCount);
  if (Path.contains(ir::PathElement::Element))
    return getElementValue(Frame, Path, Index);
  if (std::optional<NumberedValue> Value = findDefinition(Frame, Path, Index))
    return *Value;
  if (Path.Root == ir::GlobalsVariable)
    return {.Number = hashPath(Path)};
  if (Path.Root == ir::ResultVariable ||
      Path.Root >= Frame.Function->Body.getFirstLocal())
    return getOpaqueValue(Frame, Path);
  if (!Frame.Caller)
    return {.Number = hash_combine(&Frame, hashPath(Path)), .Input = Path};
  const FrameOperand Source = findInputInCaller(Prog, Uses, Frame, Path);
  return Source.Path ? getValue(*Source.Frame, Source.Path, Source.Index)
                     : getOpaqueValue(Frame, Path);
}

NumberedValue ValueNumbering::getElementValue(const StackFrame &Frame,
                                              const ir::AccessPath &Path,
                                              uint32_t Index) {
  constexpr uint32_t MaxDistance = 64;
  ir::AccessPath Container = Path;
  while (Container.Elements.pop_back_val() != ir::PathElement::Element)
    ;
  const PathSuffix Suffix =
      ArrayRef(Path.Elements).drop_front(Container.Elements.size());
  NumberedValue Value = getOpaqueValue(Frame, Path, Index);
  // The rule of a lookup applies a function to the container and to the key.
  for (const uint32_t Lookup :
       reverse(seq(Index - std::min(Index, MaxDistance - 1), Index)))
    if (const auto *Apply =
            Frame.Function->Body.Instructions[Lookup].getIf<ir::ApplyInst>();
        Apply && !Apply->IsDeterministic && Apply->Arguments.size() == 2 &&
        Apply->Arguments.front() == Container) {
      Value = applyFunction(Frame, Lookup, ir::hashName("[]"), Suffix);
      break;
    }
  Value.IsElement = true;
  return Value;
}

/// Returns true if \p Use replaces the value of its operand.
static bool assignsOperand(UseIndex::OperandUse Use) {
  const ir::Instruction &Inst = Use.Point.getInstruction();
  if (const auto *Call = Inst.getIf<ir::CallInst>())
    return Use.Operand == &Call->Dest ||
           (!Call->IsUserCode && Use.Operand != &Call->Object &&
            Call->ModifiedArguments.contains(Use.Operand -
                                             Call->Arguments.data()));
  if (const auto *Invalidate = Inst.getIf<ir::InvalidateInst>())
    return Invalidate->Kind == ir::InvalidationKind::Deep;
  return Inst.is<ir::SwapInst>() ||
         (Use.Operand == &Inst.getPrimaryOperand() &&
          Inst.is<ir::SetInst, ir::CopyInst, ir::MoveInst, ir::BindInst,
                  ir::AddressOfInst, ir::AllocateInst, ir::ApplyInst,
                  ir::ComputeInst, ir::ConvertInst, ir::EqualInst,
                  ir::SelectInst, ir::InvokeInst, ir::AcquireInst>());
}

/// Returns the value that the function of \p Frame assigns to \p Path before
/// \p Index, if it assigns one.
std::optional<NumberedValue>
ValueNumbering::findDefinition(const StackFrame &Frame,
                               const ir::AccessPath &Path, uint32_t Index) {
  const LinkedFunction &Function = *Frame.Function;
  const ProgramPoint UsePoint{&Function, Index};
  const Loop *EnclosingLoop = Prog.getLoopFor(UsePoint);
  // The last assignment does not determine the value if another may follow it.
  bool IsModified = false;
  for (const auto Use : reverse(Uses.getVariableUses(Function, Path.Root))) {
    const auto [Point, Operand] = Use;
    const bool IsWhole = isPrefixOf(*Operand, Path);
    if (Point.Index >= Index || !IsWhole) {
      IsModified |=
          assignsOperand(Use) &&
          (Point.Index < Index ? isPrefixOf(Path, *Operand)
                               : IsWhole && EnclosingLoop &&
                                     Prog.isInLoop(*EnclosingLoop, Point));
      continue;
    }
    const ir::Instruction &Inst = Point.getInstruction();
    const PathSuffix Suffix =
        ArrayRef(Path.Elements).drop_front(Operand->Elements.size());
    std::optional<NumberedValue> Value;
    if (const auto *Call = Inst.getIf<ir::CallInst>();
        Call && Operand == &Call->Object) {
      if (Call->ModifiesObject && !Suffix.empty())
        Value = findDefinitionInCallee(Frame, Point.Index, ir::ThisVariable,
                                       Suffix);
      if (!Value)
        continue;
    } else if (!assignsOperand(Use)) {
      continue;
    } else if (Operand == &Inst.getPrimaryOperand()) {
      Value = getAssignedValue(Frame, Point.Index, Suffix);
    }
    // Opaque code may fill an empty variable through a pointer.
    if (!Value || IsModified ||
        (Value->Number == 0 && Function.Body.isScoped(Path.Root)) ||
        !Prog.getDominatorTree(Function).dominates(
            Prog.getBlockIndex(Point), Prog.getBlockIndex(UsePoint)))
      return getOpaqueValue(Frame, Path, Point.Index);
    return Value;
  }
  return std::nullopt;
}

/// Returns the value of a function of the source operands at \p Index.
NumberedValue ValueNumbering::applyFunction(const StackFrame &Frame,
                                            uint32_t Index, uint64_t Function,
                                            PathSuffix Suffix) {
  NumberedValue Result{.Number = hash_combine(Function, Suffix)};
  for (const ir::AccessPath *Operand :
       Frame.Function->Body.Instructions[Index].getSourceOperands()) {
    if (!*Operand)
      continue;
    const NumberedValue Value = getValue(Frame, *Operand, Index);
    Result.Number = hash_combine(Result.Number, Value.Number);
    Result.IsOpaque |= Value.IsOpaque;
  }
  return Result;
}

/// Returns the part \p Suffix of the value that the instruction at \p Index
/// assigns, if that is known.
std::optional<NumberedValue>
ValueNumbering::getAssignedValue(const StackFrame &Frame, uint32_t Index,
                                 PathSuffix Suffix) {
  const ir::Instruction &Inst = Frame.Function->Body.Instructions[Index];
  const ir::AccessPath &Source = Inst.getSourceOperand(0);
  if (Inst.is<ir::CallInst>())
    return getResultValue(Frame, Index, Suffix);
  if (const auto *Set = Inst.getIf<ir::SetInst>(); Set && Suffix.empty())
    return NumberedValue{.Number = Set->String.empty()
                                       ? static_cast<uint64_t>(Set->Integer)
                                       : ir::hashName(Set->String)};
  if (const auto *Apply = Inst.getIf<ir::ApplyInst>();
      Apply && Apply->IsDeterministic)
    return applyFunction(Frame, Index, Apply->Function.getValue(), Suffix);
  if (const auto *Compute = Inst.getIf<ir::ComputeInst>())
    return applyFunction(Frame, Index, std::to_underlying(Compute->Operator),
                         Suffix);
  if (!Source)
    return std::nullopt;
  if (Inst.is<ir::CopyInst, ir::MoveInst, ir::BindInst, ir::ConvertInst>())
    return getValue(Frame, appendPath(Source, Suffix), Index);
  if (Inst.is<ir::AddressOfInst, ir::AllocateInst>() && !Suffix.empty() &&
      Suffix.front() == ir::PathElement::Deref)
    return getValue(Frame, appendPath(Source, Suffix.drop_front()), Index);
  return std::nullopt;
}

/// Returns the value that the callee at \p Index assigns to \p Output.
std::optional<NumberedValue>
ValueNumbering::findDefinitionInCallee(const StackFrame &Frame, uint32_t Index,
                                       ir::VariableId Output,
                                       PathSuffix Suffix) {
  constexpr size_t MaxFrames = 256;
  const ProgramPoint Call{Frame.Function, Index};
  if (!Call.getInstruction().isUserCall() || Frames.size() > MaxFrames)
    return std::nullopt;
  Dependencies.requestDefinition(Call.getInstruction().getReferencedFunction());
  const auto Targets = Prog.getCallTargets(Call);
  if (Targets.size() != 1)
    return std::nullopt;
  return findDefinition(addFrame({Targets.front(), &Frame, Index}),
                        appendPath(ir::AccessPath(Output), Suffix),
                        Targets.front()->Body.Instructions.size());
}

static bool accessesElement(const ir::Instruction &Inst) {
  return any_of(Inst.getOperands(), [](const ir::AccessPath *Operand) {
    return Operand->contains(ir::PathElement::Element);
  });
}

std::optional<NumberedValue>
ValueNumbering::getResultValue(const StackFrame &Frame, uint32_t Index,
                               PathSuffix Suffix) {
  if (std::optional<NumberedValue> Value =
          findDefinitionInCallee(Frame, Index, ir::ResultVariable, Suffix);
      Value && !Value->IsOpaque)
    return Value;

  // A getter is assumed to return equivalent objects for equal keys, whether it
  // finds or creates them. One without a key may return the next of several.
  const ProgramPoint Point{Frame.Function, Index};
  const auto &Call = Point.getInstruction().get<ir::CallInst>();
  if (Call.Arguments.empty() || !Call.ModifiedArguments.empty() ||
      !Call.ModifiedPointees.empty())
    return std::nullopt;
  NumberedValue Value =
      applyFunction(Frame, Index, Call.Callee.getValue(), Suffix);
  Value.IsElement =
      any_of(Prog.getCallTargets(Point), [](const LinkedFunction *Getter) {
        return any_of(Getter->Body.Instructions, accessesElement);
      });
  return Value;
}

} // namespace spanner_tidy
