//===--- FixConditions.cpp - Whole-program conditions on fixes ------------===//

#include "checks/checkers/FixConditions.h"
#include "checks/support/Overloaded.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include <algorithm>
#include <map>
#include <set>

using namespace llvm;

namespace spanner_tidy {

/// One function as one translation unit has lowered it.
using FunctionCopy = std::pair<const ir::Module *, const ir::Function *>;

/// Returns the request of \p Report if it has the type \p RequestT, or null.
template <typename RequestT> static RequestT *getRequestIf(Finding &Report) {
  return Report.Fix ? std::get_if<RequestT>(&*Report.Fix) : nullptr;
}

/// Returns a position in the function that the fix of \p Report edits.
static const SourcePosition &getEditPosition(const Finding &Report) {
  return *std::visit(
      Overloaded{
          [](const ShareConnectionFix &Fix) { return &Fix.Creation; },
          [](const HoistConnectionFix &Fix) { return &Fix.Creation; },
          [](const ReuseConnectionFix &Fix) { return &Fix.FirstCreation; },
          [](const ReleaseInDestructorFix &Fix) { return &Fix.ConstructorEnd; },
          [](const ChangeOptionFix &Fix) { return &Fix.Assignment; },
          [&](const auto &) { return &Report.Position; }},
      *Report.Fix);
}

/// Returns true if the translation unit of \p MainFile has every variant of the
/// functions around \p Line. A fix is built from the AST of that unit alone.
static bool hasEveryVariant(ArrayRef<FunctionCopy> Copies, uint32_t Line,
                            StringRef MainFile) {
  std::set<uint64_t> LocalHashes;
  std::set<uint64_t> OtherHashes;
  for (const auto &[Module, Body] : Copies)
    if (Body->Loc.Line <= Line && Line <= Body->EndLoc.Line)
      (Module->getMainFile() == MainFile ? LocalHashes : OtherHashes)
          .insert(hashInstructions(*Body));
  return std::ranges::includes(LocalHashes, OtherHashes);
}

/// Lets the guard of a session yield to the suggestion to borrow that session,
/// since the two edits must not both be applied.
static void linkAlternatives(MutableArrayRef<Finding> Findings) {
  std::map<SourcePosition, const BorrowSessionFix *> Borrowings;
  for (Finding &Report : Findings)
    if (const auto *Borrowing = getRequestIf<BorrowSessionFix>(Report))
      Borrowings.emplace(Report.Position, Borrowing);
  for (Finding &Report : Findings)
    if (auto *Guard = getRequestIf<AddGuardFix>(Report);
        Guard && Borrowings.contains(Report.Position))
      Guard->Alternative = *Borrowings[Report.Position];
}

/// Returns true if \p History is a connection that a global keeps.
static bool isProcessWideConnection(const ResourceHistory &History) {
  return History.Kind == ir::ResourceKind::Connection &&
         History.hasEvent<EscapedToGlobalEvent>();
}

/// Tells each request to share a connection about the program's other
/// connections, so that the fixes do not leave several to one database.
static void linkConnections(const AnalysisManager &Analyses,
                            MutableArrayRef<Finding> Findings) {
  StringMap<std::set<SourcePosition>> SharedByFile;
  for (Finding &Report : Findings)
    if (const auto *Sharing = getRequestIf<ShareConnectionFix>(Report))
      SharedByFile[Sharing->Creation.File].insert(Sharing->Creation);

  std::map<SourcePosition, std::string> DatabaseByCreation;
  StringSet<> Databases;
  for (const auto &[Point, Names] : Analyses.Symbolic.Databases) {
    Databases.insert(Names.begin(), Names.end());
    if (Names.size() == 1)
      DatabaseByCreation[Point.getPosition()] = *Names.begin();
  }
  // An existing connection takes precedence over one that a fix will add.
  StringMap<SourcePosition> FirstByDatabase;
  const auto AddCreation = [&](const SourcePosition &Creation) {
    const auto Entry = DatabaseByCreation.find(Creation);
    return Entry == DatabaseByCreation.end()
               ? Creation
               : FirstByDatabase.try_emplace(Entry->second, Creation)
                     .first->second;
  };
  for (const ResourceHistory &History : Analyses.getHistories())
    if (isProcessWideConnection(History))
      AddCreation(History.Origin->Endpoint.getPosition());

  for (Finding &Report : Findings) {
    auto *Sharing = getRequestIf<ShareConnectionFix>(Report);
    if (!Sharing)
      continue;
    const auto &Peers = SharedByFile[Sharing->Creation.File];
    Sharing->Peers.assign(Peers.begin(), Peers.end());
    Sharing->HasSeveralDatabases = Databases.size() > 1;
    if (SourcePosition First = AddCreation(Sharing->Creation);
        First != Sharing->Creation)
      Sharing->Duplicate = std::move(First);
  }
}

void applyProgramConditions(AnalysisManager &Analyses,
                            MutableArrayRef<Finding> Findings) {
  StringMap<std::vector<FunctionCopy>> CopiesByFile;
  for (const Finding &Report : Findings)
    if (Report.Fix)
      CopiesByFile.try_emplace(getEditPosition(Report).File);
  if (CopiesByFile.empty())
    return;

  bool ChangesInputs = false;
  bool ParsesFlagsLate = false;
  for (const ir::Module *Module : Analyses.Prog.getModules()) {
    ChangesInputs |= Module->ChangesInputs;
    ParsesFlagsLate |= Module->ParsesFlagsLate;
    for (const ir::Function &Body : Module->Functions)
      if (const auto Entry = CopiesByFile.find(Module->Paths[Body.Loc.File]);
          Entry != CopiesByFile.end())
        Entry->second.emplace_back(Module, &Body);
  }

  for (Finding &Report : Findings) {
    if (!Report.Fix)
      continue;
    Report.Conditions.IsWholeProgram = Analyses.isWholeProgram();
    if (sharesConnection(*Report.Fix)) {
      // A file that does not use Spanner can still change the inputs.
      Analyses.Dependencies.requestInputWriters();
      Report.Conditions.MayChangeInputs = ChangesInputs;
      Report.Conditions.MayParseFlagsLate = ParsesFlagsLate;
    }
    if (const SourcePosition &Position = getEditPosition(Report);
        !hasEveryVariant(CopiesByFile[Position.File], Position.Line,
                         Report.MainFile))
      Report.Fix.reset();
  }
  linkAlternatives(Findings);
  linkConnections(Analyses, Findings);
}

} // namespace spanner_tidy
