//===--- LineHashes.cpp - GitHub's fingerprint of a line ------------------===//
//
// The hash of a line is a polynomial in the 100 UTF-16 code units from its
// start, not counting spaces and tabs. A suffix numbers the lines whose hashes
// are equal.
//
//===----------------------------------------------------------------------===//

#include "driver/output/LineHashes.h"
#include "checks/support/Encoding.h"
#include "checks/support/Format.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/ConvertUTF.h"
#include <map>

namespace spanner_tidy::driver {

std::vector<std::string> computeLineHashes(llvm::StringRef Text) {
  constexpr size_t WindowSize = 100;
  constexpr uint64_t Base = 37;
  constexpr llvm::UTF16 EndOfFile = 0xFFFF;

  llvm::SmallVector<llvm::UTF16> AllUnits;
  llvm::convertUTF8ToUTF16String(toValidUTF8(Text), AllUnits);
  std::vector<llvm::UTF16> Units;
  std::vector<size_t> LineStarts = {0};
  llvm::UTF16 Previous = 0;
  for (const llvm::UTF16 Unit : AllUnits) {
    if ((std::exchange(Previous, Unit) == '\r' && Unit == '\n') ||
        Unit == ' ' || Unit == '\t')
      continue;
    Units.push_back(Unit == '\r' ? '\n' : Unit);
    if (Units.back() == '\n')
      LineStarts.push_back(Units.size());
  }
  Units.push_back(EndOfFile);
  Units.resize(Units.size() + WindowSize);

  std::vector<std::string> Hashes;
  std::map<uint64_t, unsigned> OccurrenceCounts;
  for (const size_t Start : LineStarts) {
    uint64_t Hash = 0;
    for (size_t Index = Start; Index != Start + WindowSize; ++Index)
      Hash = Hash * Base + Units[Index];
    Hashes.push_back(std::format("{:x}:{}", Hash, ++OccurrenceCounts[Hash]));
  }
  return Hashes;
}

} // namespace spanner_tidy::driver
