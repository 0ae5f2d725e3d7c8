//===--- CreationSites.h - Connection and session creations -----*- C++ -*-===//
//
// Determines how often each connection or raw session is created, and whether
// that is a defect. A creation is classified in the function in which the
// lifetime of the resource ends, which may be a caller of a factory function.
// Three checkers and the inventory use the result.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_CHECKERS_CREATIONSITES_H
#define SPANNER_TIDY_CHECKS_CHECKERS_CREATIONSITES_H

#include "checks/analysis/ExecutionFrequency.h"
#include "checks/checkers/CacheDefects.h"
#include "checks/checkers/ResourceHistory.h"
#include "checks/diagnostics/FixRequest.h"
#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace spanner_tidy {

class AnalysisManager;

enum class CreationKind : uint8_t {
  Benign,
  /// The function returns the resource, so its callers are classified instead.
  ReturnedToCaller,
  Repeated,
  /// A function of unknown frequency uses the resource and drops it, or
  /// hands it to opaque code that will.
  Dropped,
};

struct CreationSite {
  const ResourceHistory *History;
  /// The acquisition point of History, or a call of its function.
  ProgramPoint Point;
  CreationKind Kind;
  /// Set if Kind is Repeated.
  std::optional<Repetition> Repeats;
  /// If Kind is Benign or ReturnedToCaller, why this is not a defect.
  llvm::StringRef Reason;
  /// Set if a cache fails to prevent the creation.
  std::optional<CacheDefect> Cache;
  /// If Kind is Dropped, the call that passes the resource to opaque code
  /// together with its deleter, or null.
  ProgramPoint Handoff;
};

/// Returns true for an admin connection, or a channel with only admin stubs.
bool isAdminConnection(const ResourceHistory &History);

/// Computes the result that AnalysisManager::getCreationSites caches.
std::vector<CreationSite> classifyCreationSites(AnalysisManager &Analyses);

/// Returns a fix that makes \p Creation run only once, if that is safe.
std::optional<FixRequest> planConnectionSharing(AnalysisManager &Analyses,
                                                const CreationSite &Creation);

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_CHECKERS_CREATIONSITES_H
