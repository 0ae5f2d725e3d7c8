//===--- ProgramStatePrinter.cpp - The textual form of a state ------------===//
//
// The text is meant for debugging and for tests. It has one line for each
// variable and one for each node, in which a weak edge is written with "~>".
//
//===----------------------------------------------------------------------===//

#include "checks/ir/Printer.h"
#include "checks/symbolic/Model.h"
#include "checks/symbolic/ProgramState.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compiler.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

static void printLabel(raw_ostream &OS, EdgeLabel Label) {
  if (Label == ir::PathElement::Deref)
    OS << "value";
  else if (Label.isPathElement())
    OS << Label.getPathElement();
  else if (Label.isAlternative())
    OS << "alternative";
  else if (Label == EdgeLabel::Referent)
    OS << "referent";
  else if (Label == EdgeLabel::LowerBound)
    OS << "min";
  else if (Label == EdgeLabel::UpperBound)
    OS << "max";
  else if (Label.isOperand())
    OS << "operand"
       << Label.getOpaqueValue() - EdgeLabel::getOperand(0).getOpaqueValue();
  else
    OS << '#' << utohexstr(Label.getOpaqueValue());
}

static void printValue(raw_ostream &OS, const HeapNode &Node) {
  switch (Node.Kind) {
  case ValueKind::Unknown:
    OS << "unknown";
    break;
  case ValueKind::NonZero:
    OS << "nonzero";
    break;
  case ValueKind::Integer:
    OS << Node.Data;
    break;
  case ValueKind::String:
    OS << "string #" << utohexstr(Node.Data);
    break;
  case ValueKind::Function:
    OS << "function #" << utohexstr(Node.Data);
    break;
  case ValueKind::BoundCallable:
    OS << "bound-callable";
    break;
  }
}

static void printAttributes(raw_ostream &OS, const HeapNode &Node) {
  using enum ValueAttributes;
  static constexpr std::pair<ValueAttributes, StringLiteral> Names[] = {
      {External, "external"},
      {SummaryNode, "summary"},
      {LoopVariant, "loop-variant"},
      {StoresEscape, "stores-escape"},
      {ThreadShared, "thread-shared"},
      {HeapAllocated, "heap-allocated"},
      {Owned, "owned"},
      {AddressEscaped, "address-escaped"},
      {PendingDestruction, "pending-destruction"},
      {MovedFrom, "moved-from"},
      {Proven, "proven"},
      {Method, "method"}};
  for (const auto &[Attribute, Name] : Names)
    if (Node.hasAnyAttribute(Attribute))
      OS << ' ' << Name;
  if (Node.Class)
    OS << " class #" << utohexstr(Node.Class.getValue());
}

void ProgramState::print(raw_ostream &OS) const {
  OS << "inputs: " << InputCount << '\n';
  if (Flags != PathFlags::None)
    OS << "flags: 0x" << utohexstr(std::to_underlying(Flags)) << '\n';
  if (IsCallerUnwinding)
    OS << "a caller is unwinding\n";
  if (PendingThrow)
    OS << "exception from line " << PendingThrow->Endpoint.getPosition().Line
       << '\n';
  for (const auto [Variable, Location] : Variables)
    OS << Variable << " = n" << Location << '\n';
  for (const auto [Id, Node] : enumerate(Nodes)) {
    OS << 'n' << Id << ": ";
    printValue(OS, Node);
    printAttributes(OS, Node);
    if (Node.ModelData != ModelAttributes()) {
      OS << " [";
      StateModel->printAttributes(OS, Node);
      OS << ']';
    }
    for (const auto [Label, Target] : Node.Edges) {
      OS << ", ";
      printLabel(OS, Label);
      OS << (Label.isWeak() ? " ~> n" : " -> n") << Target;
    }
    OS << '\n';
  }
}

LLVM_DUMP_METHOD void ProgramState::dump() const { print(errs()); }

} // namespace spanner_tidy
