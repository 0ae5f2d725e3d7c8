//===--- CheckSelection.cpp - Selecting checks by globs -------------------===//

#include "driver/compilation/CheckSelection.h"
#include "checks/diagnostics/CheckRegistry.h"
#include "checks/rules/Keyword.h"
#include "clang-tidy/GlobList.h"
#include "driver/support/Files.h"
#include "llvm/ADT/StringExtras.h"

namespace spanner_tidy::driver {

using llvm::StringRef;

std::vector<StringRef> splitGlobs(StringRef Globs) {
  llvm::SmallVector<StringRef> Parts;
  llvm::SplitString(Globs, Parts, ",\n");
  std::vector<StringRef> Result;
  for (const StringRef Part : Parts)
    if (const StringRef Glob = Part.trim(); !Glob.empty())
      Result.push_back(Glob);
  return Result;
}

bool isSpannerGlob(StringRef Glob) { return Glob.contains("spanner"); }

bool matchesAnyCheck(StringRef Glob) {
  Glob.consume_front("-");
  const clang::tidy::GlobList Filter(Glob);
  return llvm::any_of(getAllChecks(), [&](const CheckInfo &Check) {
    return Filter.contains(Check.Name);
  });
}

std::vector<CheckId> selectChecks(StringRef ConfiguredGlobs,
                                  StringRef RequestedGlobs) {
  // This list is built in order of decreasing precedence.
  std::vector<StringRef> Globs = {RequestedGlobs};
  bool HasLaterSpannerGlob = false;
  const std::vector<StringRef> Configured = splitGlobs(ConfiguredGlobs);
  for (const StringRef Glob : llvm::reverse(Configured)) {
    const bool IsNegative = Glob.starts_with("-");
    HasLaterSpannerGlob |= !IsNegative && isSpannerGlob(Glob);
    if (HasLaterSpannerGlob || !IsNegative || isSpannerGlob(Glob))
      Globs.push_back(Glob);
  }
  for (const CheckInfo &Check : getAllChecks())
    if (Check.isEnabledByDefault())
      Globs.push_back(Check.Name);

  const std::string JoinedGlobs = llvm::join(llvm::reverse(Globs), ",");
  const clang::tidy::GlobList Filter(JoinedGlobs);
  std::vector<CheckId> Checks;
  for (const CheckInfo &Check : getAllChecks())
    if (Filter.contains(Check.Name))
      Checks.push_back(Check.Id);
  return Checks;
}

std::string joinCheckNames(llvm::ArrayRef<CheckId> Checks,
                           StringRef Separator) {
  return llvm::join(llvm::map_range(Checks, getCheckName), Separator);
}

llvm::Error makeUnknownCheckError(const llvm::Twine &Location, StringRef Name) {
  Name.consume_front("-");
  llvm::SmallVector<StringRef> CheckNames;
  for (const CheckInfo &Check : getAllChecks())
    CheckNames.push_back(Check.Name);
  const StringRef NearestName = findNearestWord(Name, CheckNames);
  return makeFileError(Location, "unknown check '" + Name +
                                     "'; the nearest is '" + NearestName + "'");
}

} // namespace spanner_tidy::driver
