//===--- FunctionDigests.h - Cache keys for functions -----------*- C++ -*-===//
//
// The symbolic execution of a function depends only on its IR and on that of
// the functions that it can run. Its digest is a hash of all of those, without
// their source locations. An edit therefore changes the digests of only the
// functions that depend on it.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_ANALYSIS_FUNCTIONDIGESTS_H
#define SPANNER_TIDY_CHECKS_ANALYSIS_FUNCTIONDIGESTS_H

#include "checks/analysis/CallGraph.h"
#include "checks/analysis/GlobalWrites.h"
#include "checks/analysis/Program.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace spanner_tidy {

class FunctionDigests {
public:
  /// Computes the digest of each relevant function of \p Calls.
  FunctionDigests(const Program &Prog, const CallGraph &Calls,
                  GlobalWrites &Writes);

  uint64_t getDigest(const LinkedFunction &Function) const {
    return Digests[Function.Index];
  }

  /// Returns a key that identifies \p Function in this program and in edited
  /// versions of it.
  uint64_t getKey(const LinkedFunction &Function) const {
    return Keys[Function.Index];
  }
  /// Returns the function that has \p Key, or null.
  const LinkedFunction *findFunction(uint64_t Key) const {
    // DenseMap reserves the two largest keys, which no function has.
    return Key >> 63 ? nullptr : FunctionsByKey.lookup(Key);
  }

private:
  void assignKeys(const Program &Prog);

  /// These are indexed by LinkedFunction::Index.
  std::vector<uint64_t> Keys;
  std::vector<uint64_t> Digests;
  llvm::DenseMap<uint64_t, const LinkedFunction *> FunctionsByKey;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_ANALYSIS_FUNCTIONDIGESTS_H
