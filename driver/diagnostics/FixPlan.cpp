//===--- FixPlan.cpp - Combining fixes into file changes ------------------===//

#include "driver/diagnostics/FixPlan.h"
#include "checks/fixits/EditFormatting.h"
#include "driver/support/Files.h"
#include "clang/Format/Format.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/xxhash.h"

namespace spanner_tidy::driver {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;
namespace tooling = clang::tooling;

/// The edits that have been accepted for one file.
struct PendingFileEdits {
  std::string Contents;
  uint64_t Digest = 0;
  std::string FormatStyle;
  std::vector<TextEdit> Edits;
};

/// Accepts or rejects one fix at a time, in the order of the findings.
class FixSelector {
public:
  /// Adds the files that cannot be read to \p Errors.
  explicit FixSelector(FileErrors &Errors) : Errors(Errors) {}

  /// Adds \p Fix, the edits of \p Finding, to the pending edits. If that is not
  /// possible, adds none of them and returns a diagnostic with the reason.
  std::optional<Diagnostic> tryAddFix(const Diagnostic &Finding,
                                      ArrayRef<TextEdit> Fix);

  const std::map<std::string, PendingFileEdits> &getPendingFiles() const {
    return PendingFiles;
  }

private:
  std::string findFileError(const TextEdit &Edit);

  FileErrors &Errors;
  std::map<std::string, PendingFileEdits> PendingFiles;
};

} // namespace

static bool areConflicting(const TextEdit &Left, const TextEdit &Right) {
  return Left != Right && tooling::Range(Left.Offset, Left.Length)
                              .overlapsWith({Right.Offset, Right.Length});
}

/// Splits an insertion of several `#include` lines into one edit for each, so
/// that a header that two fixes need is added once.
static llvm::SmallVector<TextEdit, 1> splitIncludes(TextEdit Edit) {
  llvm::SmallVector<TextEdit, 1> Parts;
  while (Edit.Text.starts_with("#include") && Edit.Text.contains('\n')) {
    const size_t LineSize = Edit.Text.find('\n') + 1;
    Parts.push_back({.File = Edit.File,
                     .Offset = Edit.Offset,
                     .Text = Edit.Text.substr(0, LineSize),
                     .FileDigest = Edit.FileDigest});
    Edit.Text.erase(0, LineSize);
  }
  if (Parts.empty() || Edit.Length != 0 || !Edit.Text.empty())
    Parts.push_back(std::move(Edit));
  return Parts;
}

/// Returns why the file of \p Edit cannot be changed, or an empty string.
std::string FixSelector::findFileError(const TextEdit &Edit) {
  if (const auto It = Errors.find(Edit.File); It != Errors.end())
    return It->second;
  const auto [It, IsNew] = PendingFiles.try_emplace(Edit.File);
  PendingFileEdits &Pending = It->second;
  if (IsNew) {
    auto Buffer = readFile(Edit.File);
    if (!Buffer)
      return Errors[Edit.File] = toString(Buffer.takeError());
    Pending.Contents = (*Buffer)->getBuffer();
    Pending.Digest = llvm::xxh3_64bits(Pending.Contents);
  }
  return Pending.Digest == Edit.FileDigest
             ? ""
             : toString(makeStaleFileError(Edit.File));
}

std::optional<Diagnostic> FixSelector::tryAddFix(const Diagnostic &Finding,
                                                 ArrayRef<TextEdit> Fix) {
  for (const TextEdit &Edit : Fix) {
    if (const std::string Cause = findFileError(Edit); !Cause.empty())
      return makeError("this fix was not applied: " + Cause,
                       Finding.Message.Position);
    if (llvm::any_of(PendingFiles[Edit.File].Edits, [&](const TextEdit &Other) {
          return areConflicting(Edit, Other);
        }))
      return makeWarning("this fix was not applied, because it overlaps "
                         "another; run again to apply it",
                         Finding.Message.Position);
  }
  for (const TextEdit &Edit : Fix) {
    PendingFileEdits &Pending = PendingFiles[Edit.File];
    Pending.FormatStyle = Finding.FormatStyle;
    for (const TextEdit &Part : splitIncludes(Edit))
      if (!llvm::is_contained(Pending.Edits, Part))
        Pending.Edits.push_back(Part);
  }
  return std::nullopt;
}

/// Applies the edits of \p Pending, and formats around them as clang-tidy does.
static llvm::Expected<FileChange>
buildFileChange(StringRef File, const PendingFileEdits &Pending) {
  llvm::Expected<clang::format::FormatStyle> Style =
      clang::format::getStyle(Pending.FormatStyle, File, "none");
  if (!Style)
    return Style.takeError();
  std::vector<tooling::Replacement> Replacements;
  for (const TextEdit &Edit : Pending.Edits)
    Replacements.emplace_back(File, Edit.Offset, Edit.Length, Edit.Text);
  llvm::Expected<tooling::Replacements> Combined =
      combineEdits(std::move(Replacements));
  if (!Combined)
    return Combined.takeError();

  FileChange Change{.File = File.str(), .OldContents = Pending.Contents};
  if (llvm::Error Err = formatEdits(Pending.Contents, *Combined, *Style,
                                    /*ShouldCleanUp=*/true)
                            .moveInto(Change.Replacements))
    return Err;
  if (llvm::Error Err =
          applyAllReplacements(Pending.Contents, Change.Replacements)
              .moveInto(Change.NewContents))
    return Err;
  return Change;
}

FixPlan planFixes(ArrayRef<Diagnostic> Findings, bool IncludeSuggestions,
                  FileErrors Errors) {
  FixPlan Plan;
  FixSelector Selector(Errors);
  for (const auto [Index, Finding] : llvm::enumerate(Findings)) {
    const ArrayRef<TextEdit> Fix = Finding.getFix(IncludeSuggestions);
    if (Fix.empty())
      continue;
    if (std::optional<Diagnostic> Rejection = Selector.tryAddFix(Finding, Fix))
      Plan.RunDiagnostics.push_back(std::move(*Rejection));
    else
      Plan.AppliedIndices.push_back(Index);
  }
  for (const auto &[File, Pending] : Selector.getPendingFiles()) {
    if (Pending.Edits.empty())
      continue;
    if (llvm::Error Err = buildFileChange(File, Pending)
                              .moveInto(Plan.Changes.emplace_back())) {
      // The fixes that edit this file may edit others too, so start again.
      Errors[File] = toString(makeFileError(File, toString(std::move(Err))));
      return planFixes(Findings, IncludeSuggestions, std::move(Errors));
    }
  }
  return Plan;
}

llvm::Error makeStaleFileError(StringRef File) {
  return makeFileError(File, "it has changed since it was analyzed");
}

} // namespace spanner_tidy::driver
