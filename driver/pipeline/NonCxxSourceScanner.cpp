//===--- NonCxxSourceScanner.cpp - setenv and fork outside C++ ------------===//

#include "driver/pipeline/NonCxxSourceScanner.h"
#include "driver/scan/IdentifierIndex.h"

namespace spanner_tidy::driver {

using llvm::StringRef;

bool NonCxxSourceScanner::referencesAny(
    StringRef File, llvm::ArrayRef<std::string> Identifiers) {
  const llvm::MemoryBuffer *Buffer = Files.getBuffer(Files.getFile(File));
  if (!Buffer)
    return false;
  const StringRef Text = Buffer->getBuffer();
  // The substring search avoids lexing most files.
  return llvm::any_of(Identifiers, [&](StringRef Identifier) {
    return Text.contains(Identifier) &&
           indexIdentifiers(Text).isReferenced(Identifier);
  });
}

bool NonCxxSourceScanner::mayChangeProcessInputs(const RuleSet &Rules) {
  const auto [It, IsNew] = ResultsByRules.try_emplace(Rules.Digest);
  if (IsNew) {
    const std::vector<std::string> Writers = Rules.getInputWriterIdentifiers();
    It->second = llvm::any_of(SourceFiles, [&](StringRef File) {
      return referencesAny(File, Writers);
    });
  }
  return It->second;
}

} // namespace spanner_tidy::driver
