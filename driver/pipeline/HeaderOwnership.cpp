//===--- HeaderOwnership.cpp - One includer for each header ---------------===//

#include "driver/pipeline/HeaderOwnership.h"
#include "checks/support/Serialization.h"

namespace spanner_tidy::driver {

/// Returns a digest of what a header's IR depends on, apart from its variant.
static uint64_t computeEnvironmentDigest(const ScannedUnit &Candidate) {
  const Command &CompileCommand = Candidate.Unit->CompileCommand;
  uint64_t Digest = computeDigest(CompileCommand.LanguageFlags,
                                  Candidate.Unit->Settings->ModuleDigest);
  for (const std::string &Flag : CompileCommand.Macros)
    if (std::ranges::binary_search(Candidate.Scan->TestedMacros,
                                   hashIdentifier(getMacroName(Flag))))
      Digest = computeDigest(Digest, Flag);
  return Digest;
}

std::vector<uint64_t> HeaderOwnership::addUnit(const ScannedUnit &Candidate) {
  // Such a unit may have changed the meaning of third-party headers.
  if (!Candidate.Scan->CanUseSharedPCH)
    return {};
  const uint64_t Environment = computeEnvironmentDigest(Candidate);
  std::vector<uint64_t> ForeignHeaders;
  for (const HeaderVariant &Header : Candidate.Scan->Headers)
    if (!OwnedVariants.insert((Environment ^ Header.Digest) >> 1).second)
      ForeignHeaders.push_back(Header.File);
  llvm::sort(ForeignHeaders);
  return ForeignHeaders;
}

} // namespace spanner_tidy::driver
