//===--- TaskObjects.cpp - Polymorphic tasks in a queue -------------------===//

#include "checks/analysis/TaskObjects.h"
#include "checks/analysis/ContainerAccess.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

/// Lists each construction under its class and under each of its bases.
void TaskObjectAnalysis::indexConstructions() {
  for (const LinkedFunction &Function : Prog.getFunctions())
    for (ProgramPoint Point{&Function, 0}; !Point.isExit(); ++Point.Index) {
      const auto *Construct = Point.getInstruction().getIf<ir::ConstructInst>();
      const ir::Class *Class =
          Construct ? Prog.findClass(Construct->Class) : nullptr;
      if (!Class)
        continue;
      Constructions[Class->Id].push_back(Point);
      for (const ir::ClassId Base : Class->Bases)
        Constructions[Base].push_back(Point);
    }
}

bool TaskObjectAnalysis::runsOnce(ProgramPoint Point, unsigned CallDepth) {
  using enum ir::FunctionKind;
  constexpr unsigned MaxDepth = 3;
  const LinkedFunction &Function = *Point.Function;
  if (Calls.isRelevant(Function))
    return !Frequency.findRepetition(Point) &&
           !Frequency.hasUnknownFrequency(Point);
  if (Prog.getLoopFor(Point) || CallDepth == MaxDepth)
    return false;
  if (is_contained({Main, Test, Initializer}, Function.Body.Kind))
    return true;
  Dependencies.requestReferences(Function);
  const std::vector<ProgramPoint> Callers = Uses.findCalls(Function);
  return !Callers.empty() && all_of(Callers, [&](ProgramPoint Call) {
    return runsOnce(Call, CallDepth + 1);
  });
}

/// Requests the other constructions of the class that is constructed at
/// \p Point, through the call of its constructor that precedes \p Point.
static void requestConstructions(const Program &Prog,
                                 DependencyRecorder &Dependencies,
                                 ProgramPoint Point) {
  if (Point.Index-- != 0)
    for (const LinkedFunction *Constructor : Prog.getCallTargets(Point))
      Dependencies.requestReferences(*Constructor);
}

bool TaskObjectAnalysis::runsOneShotTask(const CallEdge &Edge) {
  const auto *Call = Edge.Source.getInstruction().getIf<ir::CallInst>();
  const ir::ClassId Class = Edge.Callee->Body.ParentClass;
  if (!Call || !Call->IsVirtual || !Class || Edge.Source != Edge.Invocation)
    return false;
  if (!std::exchange(HasIndexedConstructions, true))
    indexConstructions();
  // A construction in the module of the callee is seen whichever other files
  // are parsed.
  const std::vector<ProgramPoint> &Points = Constructions[Class];
  if (none_of(Points, [&](ProgramPoint Point) {
        return &Point.Function->Module == &Edge.Callee->Module;
      }))
    return false;
  const auto Accesses = ContainerAccessAnalysis(Uses, Prog, Dependencies)
                            .classifyUseInCallers({Edge.Source, &Call->Object});
  return all_of(Accesses,
                [](const ContainerAccess &Access) {
                  return Access.AccessKind == ContainerAccess::Kind::Removal;
                }) &&
         all_of(Points, [&](ProgramPoint Point) {
           requestConstructions(Prog, Dependencies, Point);
           return runsOnce(Point, /*CallDepth=*/0);
         });
}

} // namespace spanner_tidy
