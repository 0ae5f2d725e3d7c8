//===--- ReviewComment.h - A finding in a code review -----------*- C++ -*-===//
//
// A review comment adds two things to a finding: an identity that is stable
// when lines move, and an edit that a reviewer can accept. Baselines, --since
// and fingerprints all use the same identity.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_REVIEW_REVIEWCOMMENT_H
#define SPANNER_TIDY_DRIVER_REVIEW_REVIEWCOMMENT_H

#include "checks/support/SourcePosition.h"
#include "driver/diagnostics/Diagnostic.h"
#include "driver/review/Checkout.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>
#include <string>
#include <vector>

namespace spanner_tidy::driver {

struct FindingIdentity {
  /// Not a CheckId, since a baseline may name a check that no longer exists.
  std::string CheckName;
  std::string Path; ///< Relative to the root of the repository.
  std::string FunctionName;
  /// The source line of the finding, without whitespace and `//` comment.
  std::string LineText;
  /// For a leak, the source line of each of Diagnostic::LeakingExits, in the
  /// form of LineText. These are not part of the fingerprint.
  std::vector<std::string> ExitLineTexts;

  /// Returns a key that is unchanged when the code moves to another file.
  std::string getPathIndependentKey() const;
};

/// One contiguous edit that compiles if it is accepted alone.
struct SuggestedEdit {
  SourcePosition Begin, End;
  std::string Text;
  std::string Description;
  /// False if the edit is known to be outside the diff, where a review service
  /// accepts no suggestion.
  bool IsInDiff = true;
};

struct ReviewComment {
  Diagnostic Finding;
  FindingIdentity Identity;
  /// Unique in a run, even among findings with equal identities.
  std::string Fingerprint;
  std::optional<SuggestedEdit> Suggestion;

  const SourcePosition &getPosition() const { return Finding.Message.Position; }

  /// Adds a note at Finding.LeakingExits[ExitIndex], unless one is there.
  void addNewExitNote(size_t ExitIndex);
};

/// Sorts and deduplicates \p Findings, and returns a comment for each.
std::vector<ReviewComment> createComments(std::vector<Diagnostic> Findings,
                                          Checkout &Sources);

std::vector<Diagnostic> getFindings(llvm::ArrayRef<ReviewComment> Comments);

/// Sets the suggestions of \p Comments from \p ContiguousFindings, which are
/// the same findings with fixes of FixStyle::Contiguous.
void addSuggestions(llvm::MutableArrayRef<ReviewComment> Comments,
                    llvm::ArrayRef<Diagnostic> ContiguousFindings,
                    Checkout &Sources);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_REVIEW_REVIEWCOMMENT_H
