//===--- BaseRevision.cpp - Analyzing the base commit ---------------------===//

#include "driver/review/BaseRevision.h"
#include "checks/support/Paths.h"
#include "driver/pipeline/AnalysisPipeline.h"
#include "driver/review/BaseBuild.h"
#include "driver/review/BaseOverlay.h"
#include "driver/support/Files.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include <filesystem>
#include <unistd.h>

namespace spanner_tidy::driver {
namespace {

namespace fs = llvm::sys::fs;

/// The directory that holds the base commit during one run. Paths are part of
/// the cache keys, so with a cache every run uses the same directory, and a
/// lock file serializes the runs.
class BaseDirectory {
public:
  BaseDirectory() = default;
  BaseDirectory(const BaseDirectory &) = delete;
  BaseDirectory &operator=(const BaseDirectory &) = delete;
  ~BaseDirectory() {
    removeTree();
    if (LockDescriptor != -1)
      ::close(LockDescriptor);
  }

  llvm::Error open(const PipelineOptions &Options) {
    if (!Options.IsExhaustive &&
        !fs::openFileForWrite(Options.CacheDirectory + "/base.lock",
                              LockDescriptor) &&
        !fs::lockFile(LockDescriptor)) {
      Path = getCanonicalPath(Options.CacheDirectory) + "/base";
      removeTree();
      return llvm::Error::success();
    }
    llvm::SmallString<128> UniquePath;
    if (const std::error_code EC =
            fs::createUniqueDirectory("spanner-tidy", UniquePath))
      return makeFileError("cannot create a temporary directory", EC.message());
    Path = getCanonicalPath(UniquePath);
    return llvm::Error::success();
  }

  const std::string &getPath() const { return Path; }

private:
  /// Removes symbolic links without following them.
  void removeTree() const {
    std::error_code IgnoredError;
    std::filesystem::remove_all(Path, IgnoredError);
  }

  std::string Path;
  int LockDescriptor = -1;
};

} // namespace

llvm::Expected<std::vector<ReviewComment>>
analyzeBaseRevision(const TranslationUnitSet &UnitSet,
                    llvm::StringRef CheckGlobs, PipelineOptions Options,
                    const GitDiff &Diff, const Checkout &WorkingTree,
                    RunResult &Run) {
  BaseDirectory Directory;
  if (llvm::Error Err = Directory.open(Options))
    return Err;
  if (llvm::Error Err = Diff.checkOutBase(Directory.getPath()))
    return Err;
  std::optional<FileOverrides> Overlay = createBaseOverlay(
      UnitSet, Diff, WorkingTree.getRoot(), Directory.getPath());
  llvm::Expected<TranslationUnitSet> BaseBuild =
      createBaseBuild(UnitSet, CheckGlobs, Diff, WorkingTree,
                      Directory.getPath(), Overlay ? &*Overlay : nullptr);
  if (!BaseBuild)
    return BaseBuild.takeError();

  Options.IndexPath.clear();
  if (Overlay)
    Options.Overrides = std::move(*Overlay);
  RunResult Result = analyzeBuild(*BaseBuild, Options);
  Run.BaseStatistics = Result.Statistics;
  if (Result.Statistics.FailedCount != 0) {
    Diagnostic &Warning = Run.RunDiagnostics.emplace_back(
        makeWarning("some files could not be analyzed as they were before the "
                    "change, so old findings in them may be shown as new"));
    for (const Diagnostic &Cause : Result.RunDiagnostics)
      if (Cause.IsError)
        Warning.Notes.push_back({.Text = Cause.Message.Text});
  }
  Checkout BaseTree(Overlay ? WorkingTree.getRoot() : Directory.getPath(),
                    std::move(Options.Overrides));
  return createComments(std::move(Result.Findings), BaseTree);
}

} // namespace spanner_tidy::driver
