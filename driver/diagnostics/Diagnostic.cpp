//===--- Diagnostic.cpp - A finding or a run diagnostic -------------------===//

#include "driver/diagnostics/Diagnostic.h"
#include "checks/support/Serialization.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>

namespace spanner_tidy::driver {

llvm::StringRef Diagnostic::getCheckName() const {
  return Check ? spanner_tidy::getCheckName(*Check) : "";
}

Severity Diagnostic::getSeverity() const {
  if (IsError)
    return Severity::Error;
  return Check ? getCheckInfo(*Check).Level : Severity::Warning;
}

static bool hasFix(const DiagnosticMessage &Message) {
  return !Message.Fix.empty();
}

llvm::ArrayRef<TextEdit> Diagnostic::getFix(bool IncludeSuggestions) const {
  if (hasFix(Message) || !IncludeSuggestions)
    return Message.Fix;
  if (llvm::count_if(Notes, hasFix) != 1)
    return {};
  return llvm::find_if(Notes, hasFix)->Fix;
}

void Diagnostic::removeFix() {
  Message.Fix.clear();
  std::erase_if(Notes, hasFix);
}

Diagnostic makeError(const llvm::Twine &Text, SourcePosition Position) {
  return {.IsError = true, .Message = {std::move(Position), Text.str()}};
}

Diagnostic makeWarning(const llvm::Twine &Text, SourcePosition Position) {
  return {.IsError = false, .Message = {std::move(Position), Text.str()}};
}

bool hasErrors(llvm::ArrayRef<Diagnostic> Diagnostics) {
  return std::ranges::any_of(Diagnostics, &Diagnostic::IsError);
}

/// The position, the check name and the text. Using the name keeps the order of
/// the output independent of the order of the registry.
using SortKey =
    std::tuple<const SourcePosition &, std::string_view, const std::string &>;

static SortKey getSortKey(const Diagnostic &Diag) {
  return {Diag.Message.Position, Diag.getCheckName(), Diag.Message.Text};
}

void sortAndDeduplicate(std::vector<Diagnostic> &Diagnostics) {
  llvm::sort(Diagnostics, [](const Diagnostic &Left, const Diagnostic &Right) {
    const SortKey LeftKey = getSortKey(Left), RightKey = getSortKey(Right);
    return LeftKey != RightKey ? LeftKey < RightKey
                               : toBytes(Left) < toBytes(Right);
  });
  std::vector<Diagnostic> Unique;
  for (Diagnostic &Diag : Diagnostics) {
    if (Unique.empty() || getSortKey(Unique.back()) != getSortKey(Diag)) {
      Unique.push_back(std::move(Diag));
      continue;
    }
    // A file that is compiled in two ways needs a fix that is correct for both.
    Diagnostic &Original = Unique.back();
    if (Diag.Message.Fix != Original.Message.Fix ||
        Diag.getFix(/*IncludeSuggestions=*/true) !=
            Original.getFix(/*IncludeSuggestions=*/true))
      Original.removeFix();
  }
  Diagnostics = std::move(Unique);
}

} // namespace spanner_tidy::driver
