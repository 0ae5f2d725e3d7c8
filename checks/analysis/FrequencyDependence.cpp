//===--- FrequencyDependence.cpp - Whose frequency matters ----------------===//

#include "checks/analysis/FrequencyDependence.h"
#include "checks/analysis/CallGraph.h"
#include "checks/analysis/ThreadSharing.h"
#include "checks/analysis/ValueNumbering.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include <algorithm>

using namespace llvm;

namespace spanner_tidy {

/// Returns true if \p Inst creates a resource that is costly or can leak.
static bool createsResource(const ir::Instruction &Inst) {
  using enum ir::ResourceKind;
  return Inst.is<ir::AcquireInst>() &&
         !is_contained({RowStream, Cursor, Lock}, Inst.getResourceKind());
}

/// Returns true if \p Function may invoke a callable of another function for
/// each row, which makes every query in a stored callable a possible finding.
static bool mayInvokeForEachRow(const Program &Prog,
                                const LinkedFunction &Function) {
  for (ProgramPoint Point{&Function, 0}; !Point.isExit(); ++Point.Index) {
    const ir::Instruction &Inst = Point.getInstruction();
    const auto *Repeat = Inst.getIf<ir::RepeatInst>();
    if (Repeat ? Repeat->Callee &&
                     Repeat->Callee.Root < Function.Body.getFirstLocal()
               : Inst.is<ir::InvokeInst>() && Prog.getLoopFor(Point))
      return true;
  }
  return false;
}

/// Returns \p Users, and the functions to which they may return rows.
static SetVector<const LinkedFunction *>
findRowReceivers(ArrayRef<const LinkedFunction *> Users, UseIndex &Uses) {
  SetVector<const LinkedFunction *> Receivers;
  for (const LinkedFunction *Function : Users)
    if (std::ranges::contains(Function->Body.Instructions, ir::Opcode::Advance,
                              &ir::Instruction::getOpcode))
      Receivers.insert(Function);
  for (size_t Index = 0; Index != Receivers.size(); ++Index)
    for (const ProgramPoint Call : Uses.findCalls(*Receivers[Index]))
      Receivers.insert(Call.Function);
  Receivers.insert(Users.begin(), Users.end());
  return Receivers;
}

/// Returns true if \p Function forks, other than to run another program.
static bool forksWorker(const LinkedFunction &Function) {
  const auto CountOpcode = [&](ir::Opcode Op) {
    return std::ranges::count(Function.Body.Instructions, Op,
                              &ir::Instruction::getOpcode);
  };
  return CountOpcode(ir::Opcode::Fork) > CountOpcode(ir::Opcode::Exec);
}

namespace {

/// Traces the clients of queries to their owners. Threads cannot share a client
/// that a local variable owns, unless a callable refers to it.
class ClientOwnerSearch {
public:
  ClientOwnerSearch(UseIndex &Uses, std::vector<FrequencyDependence> &Result)
      : Uses(Uses), Result(Result) {}

  /// Traces \p Client, which is an operand of the instruction at \p Point.
  void traceClient(ProgramPoint Point, const ir::AccessPath &Client,
                   unsigned Depth);

private:
  void raiseDependence(const LinkedFunction &Function,
                       FrequencyDependence Minimum) {
    Result[Function.Index] = std::max(Result[Function.Index], Minimum);
  }

  UseIndex &Uses;
  std::vector<FrequencyDependence> &Result;
  /// The function and the hash of each input that has been traced.
  DenseSet<std::pair<const LinkedFunction *, hash_code>> VisitedInputs;
};

} // namespace

void ClientOwnerSearch::traceClient(ProgramPoint Point,
                                    const ir::AccessPath &Client,
                                    unsigned Depth) {
  using enum FrequencyDependence;
  constexpr unsigned MaxDepth = 64;
  const LinkedFunction &Function = *Point.Function;
  const bool IsLambda = Function.Body.Kind == ir::FunctionKind::Lambda;
  if (!Client || Result[Function.Index] == AllCallers)
    return;
  if (Depth == MaxDepth || Client.Root == ir::GlobalsVariable ||
      (Client.Root == ir::ThisVariable && !IsLambda))
    return raiseDependence(Function, AllCallers);

  if (Client.Root >= Function.Body.getFirstLocal()) {
    if (const ir::AccessPath Alias = findAliasedObject(Uses, Point, Client))
      traceClient(Point, Alias, Depth + 1);
    else if (Client.contains(ir::PathElement::Deref))
      raiseDependence(Function, AllCallers);
    return;
  }

  if (!VisitedInputs.insert({&Function, hashPath(Client)}).second)
    return;
  raiseDependence(Function, StoredCallables);
  if (Client.Root == ir::ThisVariable) {
    for (const ProgramPoint Creation : Uses.findCreationPoints(Function))
      traceClient(Creation,
                  appendPath(Creation.getInstruction().getPrimaryOperand(),
                             Client.Elements),
                  Depth + 1);
    return;
  }
  for (const ProgramPoint Call : Uses.findCalls(Function))
    if (const auto *Argument = findArgument(Call.getInstruction(), Client.Root))
      traceClient(Call, appendPath(*Argument, Client.Elements), Depth + 1);
}

std::vector<FrequencyDependence>
computeFrequencyDependences(const Program &Prog, UseIndex &Uses,
                            DependencyRecorder &Dependencies) {
  using enum FrequencyDependence;
  std::vector<FrequencyDependence> Result(Prog.getFunctions().size());
  SmallVector<const LinkedFunction *> Users;
  for (const LinkedFunction &Function : Prog.getFunctions())
    if (any_of(Function.Body.Instructions, usesSpanner))
      Users.push_back(&Function);
  const bool IsEveryQueryAffected = any_of(
      findRowReceivers(Users, Uses), [&](const LinkedFunction *Function) {
        return mayInvokeForEachRow(Prog, *Function);
      });
  for (const LinkedFunction *Function : Users)
    Result[Function->Index] =
        IsEveryQueryAffected ||
                any_of(Function->Body.Instructions, createsResource)
            ? AllCallers
            : DirectCalls;

  if (any_of(Users, [](const LinkedFunction *Function) {
        return any_of(Function->Body.Instructions, createsConnection);
      })) {
    Dependencies.requestForks();
    for (const LinkedFunction &Function : Prog.getFunctions())
      if (forksWorker(Function))
        Result[Function.Index] = std::max(Result[Function.Index], DirectCalls);
  }

  ClientOwnerSearch Search(Uses, Result);
  for (const LinkedFunction *Function : Users)
    for (ProgramPoint Point{Function, 0}; !Point.isExit(); ++Point.Index)
      if (const auto *Query = Point.getInstruction().getIf<ir::QueryInst>())
        Search.traceClient(Point, Query->Client, /*Depth=*/0);
  return Result;
}

} // namespace spanner_tidy
