//===--- CreationSites.cpp - Connection and session creations -------------===//

#include "checks/checkers/CreationSites.h"
#include "checks/analysis/ReleaseQueries.h"
#include "checks/analysis/TaskObjects.h"
#include "checks/analysis/ValueCopies.h"
#include "checks/analysis/ValueNumbering.h"
#include "checks/checkers/AnalysisManager.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

using namespace llvm;

namespace spanner_tidy {

namespace {

/// One execution of the function of a history, or of a call of that function.
struct CreationContext {
  const ResourceHistory &History;
  /// The instruction whose frequency is that of the creation.
  ProgramPoint Point;
  bool IsRetained = false;
  /// Set if the caches that guard the creation never hit.
  std::optional<CacheDefect> Cache;
  /// Point passes null for the argument that the resource replaces.
  bool OmitsArgument = false;

  /// Returns the conditions under which Point runs at most once.
  BranchCondition getOnceMask() const {
    return Cache && Point == History.getAcquisitionPoint()
               ? RunsAtMostOnceMask & ~CacheMissMask
               : RunsAtMostOnceMask;
  }
};

class CreationSiteClassifier {
public:
  explicit CreationSiteClassifier(AnalysisManager &Analyses);

  /// Adds the creation sites of \p History to the result.
  void classify(const ResourceHistory &History);
  std::vector<CreationSite> takeSites();

private:
  CreationSite classifyAt(const CreationContext &Context);
  CreationSite classifyIfNotRepeated(const CreationContext &Context);
  StringRef findExemption(const CreationContext &Context);
  StringRef findLoopExemption(const CreationContext &Context,
                              ProgramPoint RepeatedPoint,
                              const Loop *EnclosingLoop);
  bool hasLongLivedOwner(const CreationContext &Context);
  void classifyIndirectCalls(const ResourceHistory &History);
  bool staysInClosure(const ResourceHistory &History);
  bool classifyFallback(const ResourceHistory &History);
  bool addIfDefect(const CreationContext &Context);
  void addSite(CreationSite Site);
  bool endsInLoop(const ResourceHistory &History, const Loop &EnclosingLoop);
  bool belongsToWorkerThread(const ResourceHistory &History,
                             const Repetition &Repeats);

  AnalysisManager &Analyses;
  /// The call site and the endpoint of each trace that opens a connection with
  /// different arguments in each iteration.
  DenseSet<std::pair<ProgramPoint, ProgramPoint>> VaryingCreations;
  /// The acquisitions whose result some code that runs once keeps.
  DenseSet<ProgramPoint> LongLivedAcquisitions;
  /// The proper suffixes of the origins of all connections.
  DenseSet<const CallTrace *> FollowedTraces;
  CacheDefectAnalysis CacheDefects;
  UseIndex Uses;
  TaskObjectAnalysis Tasks;
  std::vector<CreationSite> Sites;
  /// The histories that have a site at a creation which precedes a lookup.
  DenseSet<const ResourceHistory *> EagerHistories;
};

} // namespace

static bool isSession(const ResourceHistory &History) {
  return History.Kind == ir::ResourceKind::Session;
}

bool isAdminConnection(const ResourceHistory &History) {
  const auto CreatesAdminStub = [](const UsedEvent &Use) {
    const auto *Inst =
        Use.Trace->Endpoint.getInstruction().getIf<ir::UseInst>();
    return Inst && Inst->IsAllowedAfterRelease;
  };
  return History.Kind == ir::ResourceKind::AdminConnection ||
         (History.Kind == ir::ResourceKind::Channel &&
          History.hasEvent<UsedEvent>() &&
          all_of(History.getEvents<UsedEvent>(), CreatesAdminStub));
}

static bool isInContainer(const ResourceHistory &History) {
  return History.hasFlagAtAnyEvent(ResourceFlags::SummaryResource);
}

/// Returns true if opaque code may retain the resource. That includes the
/// future which receives the result of another thread.
static bool mayEscape(const ResourceHistory &History) {
  return History.hasFlagAtAnyEvent(ResourceFlags::Escaped) ||
         History.getAcquisitionPoint().getInstruction().is<ir::SpawnInst>();
}

/// Returns true if the resource is known to outlive its function. One in a
/// local container is not, if the container is destroyed without a release.
static bool isRetained(const ResourceHistory &History) {
  if (History.hasEvent<EscapedToGlobalEvent, EscapedToCallerEvent>())
    return true;
  return History.hasEvent<EscapedToHeapEvent>() &&
         (History.getEndEvents().empty() || !isInContainer(History) ||
          History.hasEvent<ReleasedEvent>());
}

/// Returns true if the resource is created only in place of a null argument.
static bool isFallback(const ResourceHistory &History) {
  return all_of(History.Events, [](const auto *Event) {
    return Event->getSubject().hasAnyFlag(ResourceFlags::Fallback);
  });
}

static bool isRepeatedBy(const CreationSite &Creation,
                         Repetition::Kind Reason) {
  return Creation.Repeats && Creation.Repeats->Reason == Reason;
}

CreationSiteClassifier::CreationSiteClassifier(AnalysisManager &Analyses)
    : Analyses(Analyses),
      CacheDefects(Analyses.Prog, Analyses.Conditions, Analyses.Dependencies),
      Uses(Analyses.Prog),
      Tasks(Analyses.Prog, Analyses.Calls, Analyses.Frequency,
            Analyses.Dependencies, Uses) {
  for (const auto &Varying : Analyses.getEvents<VaryingConnectionEvent>())
    VaryingCreations.insert({Varying.Trace->CallSite, Varying.Trace->Endpoint});
  for (const auto &Duplicate : Analyses.getEvents<DuplicateConnectionEvent>())
    if (Duplicate.Trace == Duplicate.FirstCreation)
      VaryingCreations.erase(
          {Duplicate.Trace->CallSite, Duplicate.Trace->Endpoint});
  for (const ResourceHistory &History : Analyses.getHistories())
    if (const ProgramPoint Point = History.getAcquisitionPoint();
        isConnection(History.Kind) &&
        is_contained({ir::FunctionKind::Main, ir::FunctionKind::Initializer},
                     Point.Function->Body.Kind) &&
        !Analyses.Prog.getLoopFor(Point) &&
        (isRetained(History) ||
         any_of(History.getEndEvents(), [](const Event *End) {
           return destroysNamedVariable(End->getTrace()->CallSite);
         })))
      LongLivedAcquisitions.insert(History.Origin->Endpoint);
  for (const ResourceHistory &History : Analyses.getHistories()) {
    const CallTrace *Suffix = History.Origin->CalleeTrace;
    while (isConnection(History.Kind) && Suffix &&
           FollowedTraces.insert(Suffix).second)
      Suffix = Suffix->CalleeTrace;
  }
}

/// Returns true if an iteration of \p EnclosingLoop destroys the resource.
bool CreationSiteClassifier::endsInLoop(const ResourceHistory &History,
                                        const Loop &EnclosingLoop) {
  const bool IsCreatedLazily = Analyses.Conditions.isControlledBy(
      History.Origin->CalleeTrace,
      CacheMissMask | BranchCondition::CountThreshold);
  return any_of(History.getEndEvents(), [&](const Event *End) {
    if (End->is<UnwoundEvent>())
      return false;
    const ProgramPoint Point = End->getTrace()->CallSite;
    // A temporary that is passed to an opaque function may go into a pool.
    const bool MayRemainAlive =
        End->is<OverwrittenEvent>()
            ? IsCreatedLazily
            : !destroysNamedVariable(Point) &&
                  End->getSubject().hasAnyFlag(ResourceFlags::Escaped);
    return !MayRemainAlive && Analyses.Prog.isInLoop(EnclosingLoop, Point);
  });
}

/// Returns true if a thread creates the resource and then loops over its work.
bool CreationSiteClassifier::belongsToWorkerThread(
    const ResourceHistory &History, const Repetition &Repeats) {
  const auto StartsThread = [](const CallEdge *Edge) {
    return Edge->Invocation.getInstruction().is<ir::SpawnInst>();
  };
  if (Repeats.Reason == Repetition::Kind::RequestHandler ||
      none_of(Repeats.CallChain, StartsThread))
    return false;
  const ProgramPoint Point = History.getAcquisitionPoint();
  const auto FollowsCreation = [&](const Loop &Candidate) {
    return Candidate.Header > Analyses.Prog.getBlockIndex(Point);
  };
  return any_of(Analyses.Prog.getLoopInfo(*Point.Function).getLoops(),
                FollowsCreation) ||
         Analyses.SideEffects.findEffectIn(*Point.Function,
                                           SideEffect::QueryInLoop);
}

/// Returns true if the resource comes from a cache that does not own it, and
/// that hits all the same because other code keeps the resource alive.
bool CreationSiteClassifier::hasLongLivedOwner(const CreationContext &Context) {
  const ResourceHistory &History = Context.History;
  const auto *Call = Context.Point.getInstruction().getIf<ir::CallInst>();
  // A cache in a local object ends with that object.
  return Call && LongLivedAcquisitions.contains(History.Origin->Endpoint) &&
         !History.hasEvent<OverwrittenEvent>() &&
         (!Call->Object ||
          Call->Object.Root < Context.Point.Function->Body.getFirstLocal());
}

/// Returns why the creation is benign however often it is reached, or "".
StringRef
CreationSiteClassifier::findExemption(const CreationContext &Context) {
  using enum BranchCondition;
  const ResourceHistory &History = Context.History;
  const bool IsRetained = Context.IsRetained;
  const BranchCondition Conditions =
      Analyses.Conditions.getConditionsAlong(History.Origin);
  if (hasAny(Conditions, StaticInit))
    return "it is made by a static initializer";
  if (isFallback(History) && !Context.OmitsArgument)
    return "it is made only if none is given";
  if (hasAny(Conditions, Failure))
    return "it is made only after a failure";
  if (!Context.Cache && hasAny(Conditions, CacheMissMask) &&
      (IsRetained || mayEscape(History) || hasLongLivedOwner(Context)))
    return "it is made when first needed, and kept";
  const bool FillsPool =
      isSession(History)
          ? IsRetained || (mayEscape(History) && !History.isReleasedOnAnyPath())
          : IsRetained &&
                (hasAny(Conditions, CountThreshold) ||
                 (isInContainer(History) && hasAny(Conditions, CacheLookup)));
  return FillsPool ? "it goes into a pool" : "";
}

/// Returns why the repetition of \p RepeatedPoint is benign, or "".
/// \p EnclosingLoop is null if something other than a loop repeats it.
StringRef
CreationSiteClassifier::findLoopExemption(const CreationContext &Context,
                                          ProgramPoint RepeatedPoint,
                                          const Loop *EnclosingLoop) {
  const ResourceHistory &History = Context.History;
  if (VaryingCreations.contains({RepeatedPoint, History.Origin->Endpoint}))
    return "each iteration of its loop passes different arguments";
  if (Context.Cache && Context.Cache->Reason == CacheDefect::Kind::Reset)
    return "";
  if (const auto Eager = CacheDefects.findEagerCreation(History.Origin);
      Eager && Eager->Store.IsLookup)
    return "";
  const bool KeepsResource =
      (Context.IsRetained && isInContainer(History)) ||
      (EnclosingLoop && RepeatedPoint == History.getAcquisitionPoint() &&
       !endsInLoop(History, *EnclosingLoop));
  return KeepsResource ? "its loop keeps what it makes" : "";
}

static CreationSite makeBenignSite(const CreationContext &Context,
                                   StringRef Reason) {
  return {.History = &Context.History,
          .Point = Context.Point,
          .Kind = CreationKind::Benign,
          .Reason = Reason};
}

/// Classifies a creation that has no known repetition.
CreationSite
CreationSiteClassifier::classifyIfNotRepeated(const CreationContext &Context) {
  const ResourceHistory &History = Context.History;
  if (!Analyses.Frequency.hasUnknownFrequency(Context.Point,
                                              Context.getOnceMask()))
    return makeBenignSite(Context, "only code that runs once reaches it");
  const ProgramPoint Handoff =
      isConnection(History.Kind) && mayEscape(History) &&
              !History.hasEvent<EscapedToGlobalEvent, EscapedToCallerEvent>()
          ? findHandoffWithDeleter(Analyses.Prog, Analyses.Dependencies,
                                   Context.Point)
          : ProgramPoint();
  if (!Handoff && (Context.IsRetained || History.getEndEvents().empty()))
    return makeBenignSite(Context, "it is kept");
  if (!Handoff && mayEscape(History))
    return makeBenignSite(Context, "code that was not analyzed may keep it");
  if (History.hasFlagAtAnyEvent(ResourceFlags::InChildProcess))
    return makeBenignSite(Context, "a forked child needs its own");
  if (isSession(History) || isAdminConnection(History))
    return makeBenignSite(Context, "no repetition was found");
  if (Analyses.SideEffects.findEffectIn(*Context.Point.Function,
                                        SideEffect::RunUntilShutdown))
    return makeBenignSite(Context, "its function serves until shutdown");
  return {.History = &History,
          .Point = Context.Point,
          .Kind = CreationKind::Dropped,
          .Cache = Context.Cache,
          .Handoff = Handoff};
}

CreationSite
CreationSiteClassifier::classifyAt(const CreationContext &Context) {
  const ResourceHistory &History = Context.History;
  StringRef Reason = findExemption(Context);
  if (!Reason.empty())
    return makeBenignSite(Context, Reason);

  const auto IsBenignLoop = [&](ProgramPoint RepeatedPoint,
                                const Loop *EnclosingLoop) {
    const StringRef LoopReason =
        findLoopExemption(Context, RepeatedPoint, EnclosingLoop);
    if (!LoopReason.empty())
      Reason = LoopReason;
    return !LoopReason.empty();
  };
  std::optional<Repetition> Repeats = Analyses.Frequency.findRepetition(
      Context.Point, IsBenignLoop, Context.getOnceMask());
  if (!Repeats)
    return Reason.empty() ? classifyIfNotRepeated(Context)
                          : makeBenignSite(Context, Reason);
  if (isSession(History) && belongsToWorkerThread(History, *Repeats))
    return makeBenignSite(Context, "it serves one long-lived thread");
  if (any_of(Repeats->CallChain, [&](const CallEdge *Edge) {
        return Tasks.runsOneShotTask(*Edge);
      }))
    return makeBenignSite(Context, "its task is queued only once");
  return {.History = &History,
          .Point = Context.Point,
          .Kind = CreationKind::Repeated,
          .Repeats = std::move(Repeats),
          .Cache = Context.Cache};
}

/// Adds \p Site to the result. If a callee creates the resource and then
/// discards it on a cache hit, the site moves to that callee.
void CreationSiteClassifier::addSite(CreationSite Site) {
  const CallTrace *Origin = Site.History->Origin;
  const std::optional<EagerCreation> Eager =
      Site.Repeats ? CacheDefects.findEagerCreation(Origin) : std::nullopt;
  if (const ResourceHistory *History =
          Eager ? Analyses.findHistory(Eager->Trace) : nullptr) {
    for (; Origin != Eager->Trace; Origin = Origin->CalleeTrace)
      for (const CallEdge &Edge : Analyses.Calls.getIncomingEdges(
               *Origin->CalleeTrace->CallSite.Function))
        if (Edge.Source == Origin->CallSite)
          Site.Repeats->CallChain.push_back(&Edge);
    Site.History = History;
    Site.Point = History->getAcquisitionPoint();
    Site.Cache = {CacheDefect::Kind::CreatedFirst, Eager->Store.Point};
    EagerHistories.insert(History);
  }
  Sites.push_back(std::move(Site));
}

/// Adds the site of \p Context and returns true, unless it is benign.
bool CreationSiteClassifier::addIfDefect(const CreationContext &Context) {
  CreationSite Site = classifyAt(Context);
  if (Site.Kind == CreationKind::Benign)
    return false;
  addSite(std::move(Site));
  return true;
}

/// Classifies the calls of a factory through a stored callable, which the
/// symbolic executor has not followed.
void CreationSiteClassifier::classifyIndirectCalls(
    const ResourceHistory &History) {
  const LinkedFunction &Factory = *History.getAcquisitionPoint().Function;
  for (const CallEdge &Edge : Analyses.Calls.getIncomingEdges(Factory)) {
    if (Edge.EdgeKind != CallEdge::Kind::Indirect)
      continue;
    const CallTrace *Trace =
        Analyses.Prog.getCallTrace(Edge.Source, History.Origin);
    if (Analyses.findHistory(Trace) || FollowedTraces.contains(Trace) ||
        Analyses.Conditions.isControlledBy(Edge.Source,
                                           BranchCondition::KeyedInit |
                                               BranchCondition::CountThreshold |
                                               BranchCondition::CacheLookup))
      continue;
    CreationSite Call = classifyAt({History, Edge.Source, /*IsRetained=*/true});
    if (isRepeatedBy(Call, Repetition::Kind::RequestHandler))
      addSite(std::move(Call));
  }
}

/// Adds a site and returns true if a repeated call passes null to a function
/// that then opens a connection of its own and drops it.
bool CreationSiteClassifier::classifyFallback(const ResourceHistory &History) {
  const ProgramPoint Point = History.getAcquisitionPoint();
  const auto *Acquire = Point.getInstruction().getIf<ir::AcquireInst>();
  if (!Acquire || !isFallback(History) || History.outlivesFunction())
    return false;
  for (const CallEdge &Edge :
       Analyses.Calls.getIncomingEdges(*Point.Function)) {
    const ir::AccessPath *Argument =
        findArgument(Edge.Source.getInstruction(), Acquire->SameTypeParameter);
    if (!Argument || Edge.Source != Edge.Invocation)
      continue;
    ValueNumbering Values(Uses, Analyses.Prog, Analyses.Dependencies);
    if (Values
            .getValue(Values.addFrame({Edge.Source.Function}), *Argument,
                      Edge.Source.Index)
            .Number != 0)
      continue;
    CreationSite Site = classifyAt(
        {.History = History, .Point = Edge.Source, .OmitsArgument = true});
    if (!Site.Repeats)
      continue;
    Site.Repeats->CallChain.push_back(&Edge);
    Site.Point = Point;
    addSite(std::move(Site));
    return true;
  }
  return false;
}

/// Returns true if a stored lambda keeps the connection in its captures, so
/// that no caller receives it.
bool CreationSiteClassifier::staysInClosure(const ResourceHistory &History) {
  const ProgramPoint Point = History.getAcquisitionPoint();
  const ir::Function &Body = Point.Function->Body;
  const auto IsOutput = [&](ir::VariableId Variable) {
    return Variable == ir::ResultVariable ||
           (Variable > ir::ThisVariable && Variable < Body.getFirstLocal());
  };
  const auto WritesOutput = [&](UseIndex::OperandUse Use) {
    return IsOutput(getResultVariable(Use.Point));
  };
  const auto *Call = Point.getInstruction().getIf<ir::CallInst>();
  return Body.Kind == ir::FunctionKind::Lambda && !isSession(History) &&
         !FollowedTraces.contains(History.Origin) &&
         std::ranges::contains(Analyses.Calls.getIncomingEdges(*Point.Function),
                               CallEdge::Kind::Indirect, &CallEdge::EdgeKind) &&
         !(Call &&
           (IsOutput(Call->Object.Root) || !Call->ModifiedArguments.empty() ||
            !Call->ModifiedPointees.empty())) &&
         !IsOutput(getResultVariable(Point)) &&
         none_of(findUsesOfResult(Point), WritesOutput);
}

void CreationSiteClassifier::classify(const ResourceHistory &History) {
  if (classifyFallback(History))
    return;
  const ProgramPoint Point = History.getAcquisitionPoint();
  if (const auto Cache = CacheDefects.findDefect(History);
      Cache && addIfDefect({History, Point, /*IsRetained=*/false, Cache}))
    return;
  // The callers have no history of a resource in a global, but may reset it.
  if (History.hasEvent<EscapedToGlobalEvent>())
    for (const CallEdge &Edge :
         Analyses.Calls.getIncomingEdges(*Point.Function))
      if (const auto Cache =
              CacheDefects.findDefectInCaller(History, Edge.Source))
        addIfDefect({History, Edge.Source, /*IsRetained=*/false, Cache});

  if (!History.hasEvent<EscapedToCallerEvent>() ||
      Analyses.Frequency.isRequestHandler(*Point.Function) ||
      staysInClosure(History))
    return addSite(classifyAt({History, Point, isRetained(History)}));

  // The callers are responsible for the resource that is returned, but not for
  // those that a loop in this function discards.
  CreationSite Creation =
      classifyAt({History, Point, /*IsRetained=*/!isSession(History)});
  if (isRepeatedBy(Creation, Repetition::Kind::Loop) &&
      Creation.Repeats->Cause == Point)
    return addSite(std::move(Creation));
  addSite({.History = &History,
           .Point = Point,
           .Kind = CreationKind::ReturnedToCaller,
           .Reason = "it is returned or stored for the caller"});
  if (!isSession(History))
    classifyIndirectCalls(History);
}

std::vector<CreationSite> CreationSiteClassifier::takeSites() {
  erase_if(Sites, [&](const CreationSite &Site) {
    return !Site.Repeats && EagerHistories.contains(Site.History);
  });
  return std::move(Sites);
}

/// Returns true if \p History creates a connection or a raw session.
static bool isCreation(const ResourceHistory &History) {
  const auto *Acquire =
      History.Origin->Endpoint.getInstruction().getIf<ir::AcquireInst>();
  if (!Acquire)
    return false;
  // A channel counts only once it has a stub.
  if (isConnection(History.Kind))
    return any_of(History.Events, [](const auto *Event) {
      return Event->getSubject().State != Typestate::Unused;
    });
  // A user-defined session may be borrowed from a pool.
  return isSession(History) && !Acquire->IsUserDefined;
}

std::vector<CreationSite> classifyCreationSites(AnalysisManager &Analyses) {
  CreationSiteClassifier Classifier(Analyses);
  for (const ResourceHistory &History : Analyses.getHistories())
    if (isCreation(History))
      Classifier.classify(History);
  return Classifier.takeSites();
}

std::optional<FixRequest> planConnectionSharing(AnalysisManager &Analyses,
                                                const CreationSite &Creation) {
  const ResourceHistory &History = *Creation.History;
  const ProgramPoint Acquisition = History.Origin->Endpoint;
  // Code that stores a connection may be replacing it deliberately.
  if (History.outlivesFunction() || Creation.Cache || Creation.Handoff ||
      Acquisition.getInstruction().isUserDefinedResource())
    return std::nullopt;

  // A factory may have another caller that reconnects or fills a pool.
  const auto NeedsOwnConnection = [&](const ResourceHistory &Other) {
    return Other.Origin->Endpoint == Acquisition &&
           (isInContainer(Other) ||
            Analyses.Conditions.isControlledBy(Other.Origin,
                                               BranchCondition::Failure));
  };
  if (History.Origin->CalleeTrace &&
      any_of(Analyses.getHistories(), NeedsOwnConnection))
    return std::nullopt;

  if (isRepeatedBy(Creation, Repetition::Kind::Loop) &&
      Creation.Repeats->Cause == Acquisition &&
      !Analyses.Frequency.hasUnknownFrequency(Acquisition))
    return HoistConnectionFix{Acquisition.getPosition()};
  return ShareConnectionFix{Acquisition.getPosition()};
}

} // namespace spanner_tidy
