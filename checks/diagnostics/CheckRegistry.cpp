//===--- CheckRegistry.cpp - The table of checks --------------------------===//

#include "checks/diagnostics/CheckRegistry.h"
#include "llvm/ADT/STLExtras.h"
#include <algorithm>
#include <utility>

using namespace llvm;

namespace spanner_tidy {

constexpr CheckInfo Checks[] = {
    {CheckId::PerRequestClient, "spanner-per-request-client", Severity::Warning,
     "A connection is made for each request, or in a loop",
     CheckId::NonSingletonClient},
    {CheckId::NonSingletonClient, "spanner-non-singleton-client",
     Severity::Warning,
     "A second connection to one database, or one that is used and dropped",
     CheckId::PerRequestClient},
    {CheckId::PerRequestSession, "spanner-per-request-session",
     Severity::Warning,
     "A raw session is created for each request, or in a loop"},
    {CheckId::MissingDefer, "spanner-missing-defer", Severity::Warning,
     "A session or a transaction is not released on some path"},
    {CheckId::UnstoppedIterator, "spanner-unstopped-iterator",
     Severity::Warning, "A row stream is left running"},
    {CheckId::StreamMisuse, "spanner-stream-misuse", Severity::Error,
     "A row stream is begun twice, outlived by its iterator, or never read"},
    {CheckId::QueryInLoop, "spanner-query-in-loop", Severity::Advice,
     "A statement runs for every row of another"},
    {CheckId::NestedTransaction, "spanner-nested-transaction", Severity::Error,
     "A Commit callback commits, or reads outside its transaction"},
    {CheckId::RetryUnsafe, "spanner-retry-unsafe", Severity::Error,
     "A Commit callback changes state that outlives its attempt"},
    {CheckId::UseAfterFinish, "spanner-use-after-finish", Severity::Error,
     "A transaction, a session or an iterator is used after its end"},
    {CheckId::LongTransaction, "spanner-long-transaction", Severity::Warning,
     "A transaction is held across a wait, over a whole table, or for ever"},
    {CheckId::PoolConfig, "spanner-pool-config", Severity::Warning,
     "Pool options that are ignored, contradictory or too small"},
    {CheckId::UncheckedStatus, "spanner-unchecked-status", Severity::Error,
     "The status of a call or of a row is not checked"},
    {CheckId::LostAbort, "spanner-lost-abort", Severity::Error,
     "A Commit callback hides an abort, or reports one that did not occur"},
    {CheckId::UnretriedTransaction, "spanner-unretried-transaction",
     Severity::Error, "An aborted transaction is not retried as a whole"},
    {CheckId::TransactionMode, "spanner-transaction-mode", Severity::Error,
     "A call or a statement does not suit the mode of its transaction"},
    {CheckId::ClientContext, "spanner-client-context", Severity::Error,
     "A gRPC client context is reused, or destroyed before its reader"},
    {CheckId::ForkAfterConnect, "spanner-fork-after-connect", Severity::Error,
     "A process forks while it has a connection, and the child uses Spanner"},
    {CheckId::SharedClient, "optin-spanner-shared-client", Severity::Warning,
     "One Client object is used by several threads at once"},
};

static_assert(std::size(Checks) == std::to_underlying(CheckId::Last) + 1 &&
                  std::ranges::adjacent_find(Checks, std::greater_equal(),
                                             &CheckInfo::Id) ==
                      std::end(Checks),
              "Checks must have one row for each CheckId, in order");

/// The file name and the text of each page in docs/checks.
static const std::pair<StringRef, StringRef> DocumentationPages[] = {
#include "Pages.inc"
    {}};

StringRef CheckInfo::getDocumentation() const {
  for (const auto &[FileName, Text] : DocumentationPages)
    if (FileName.rsplit('.').first == Name)
      return Text;
  return {};
}

ArrayRef<CheckInfo> getAllChecks() { return Checks; }

const CheckInfo &getCheckInfo(CheckId Id) {
  return getAllChecks()[std::to_underlying(Id)];
}

const CheckInfo *findCheck(StringRef Name) {
  const auto *Check = std::ranges::find(Checks, Name, &CheckInfo::Name);
  return Check == std::end(Checks) ? nullptr : Check;
}

} // namespace spanner_tidy
