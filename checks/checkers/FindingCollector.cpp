//===--- FindingCollector.cpp - The findings of one check -----------------===//

#include "checks/checkers/FindingCollector.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using namespace llvm;

namespace spanner_tidy {

using SourceExtent = std::pair<SourcePosition, SourcePosition>;

/// Returns the source text that \p Function occupies. The instantiations of a
/// template have equal extents. The functions that one macro defines, such as
/// those of a test, have the same start but different ends.
static SourceExtent getExtent(const LinkedFunction &Function) {
  return {Function.getPosition(Function.Body.Loc),
          Function.getPosition(Function.Body.EndLoc)};
}

Finding &FindingCollector::report(ProgramPoint Point, std::string Message) {
  const LinkedFunction &Function = *Point.Function;
  Reports.emplace_back(&Function,
                       Finding{.Check = Check,
                               .Position = Point.getPosition(),
                               .Message = std::move(Message),
                               .FunctionName = Function.Body.Name,
                               .MainFile = Function.Module.getMainFile()});
  return Reports.back().second;
}

void FindingCollector::appendTo(std::vector<Finding> &Findings) const {
  if (Reports.empty())
    return;

  struct MergedFinding {
    /// An index into Findings.
    size_t Index;
    /// The functions that request the same fix as that finding.
    SmallVector<const LinkedFunction *, 1> AgreeingFunctions;
  };
  std::map<SourcePosition, MergedFinding> ByPosition;
  for (const auto &[Function, Report] : Reports) {
    const auto [Entry, IsNew] = ByPosition.try_emplace(
        Report.Position, MergedFinding{.Index = Findings.size()});
    if (IsNew)
      Findings.push_back(Report);
    MergedFinding &Merged = Entry->second;
    if (Findings[Merged.Index].Fix == Report.Fix &&
        !is_contained(Merged.AgreeingFunctions, Function))
      Merged.AgreeingFunctions.push_back(Function);
  }

  std::map<SourceExtent, size_t> InstantiationCounts;
  for (const MergedFinding &Merged : make_second_range(ByPosition))
    InstantiationCounts[getExtent(*Merged.AgreeingFunctions.front())] = 0;
  for (const LinkedFunction &Function : Prog.getFunctions())
    if (const auto Count = InstantiationCounts.find(getExtent(Function));
        Count != InstantiationCounts.end())
      ++Count->second;
  for (const auto &[Index, Functions] : make_second_range(ByPosition))
    if (Functions.size() < InstantiationCounts[getExtent(*Functions.front())])
      Findings[Index].Fix.reset();
}

} // namespace spanner_tidy
