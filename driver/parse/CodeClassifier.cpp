//===--- CodeClassifier.cpp - Code that may use Spanner -------------------===//

#include "driver/parse/CodeClassifier.h"
#include "llvm/ADT/DenseSet.h"

namespace spanner_tidy::driver {

using namespace clang;

llvm::StringSet<> collectGenericHeaders(ArrayRef<HeaderVariant> Headers,
                                        ArrayRef<DependencyId> Files,
                                        const DependencyTable &Dependencies) {
  llvm::DenseSet<uint64_t> GenericFiles;
  for (const HeaderVariant &Header : Headers)
    if (!Header.UsesSpanner)
      GenericFiles.insert(Header.File);
  llvm::StringSet<> Paths;
  for (const Dependency &File : Dependencies.getUserFiles(Files))
    if (GenericFiles.contains(File.StateDigest))
      Paths.insert(File.RealPath);
  return Paths;
}

bool CodeClassifier::mayUseSpanner(const Decl &D) {
  const FileID File =
      Sources.getFileID(Sources.getExpansionLoc(D.getLocation()));
  const auto [It, IsNew] = MayUseSpannerByFile.try_emplace(File);
  if (IsNew) {
    const std::string Path = getCanonicalPath(File, Sources);
    It->second = isUserCode(D) ? !GenericHeaders.contains(Path)
                               : Config && getRules().isSpannerHeader(Path);
  }
  return It->second;
}

} // namespace spanner_tidy::driver
