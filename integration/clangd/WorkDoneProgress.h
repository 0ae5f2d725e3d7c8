//===--- WorkDoneProgress.h - Progress reports over LSP ---------*- C++ -*-===//
//
// A server must ask the client to create a token before it reports progress
// with it. The reports are queued until the client has replied.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_INTEGRATION_CLANGD_WORKDONEPROGRESS_H
#define SPANNER_TIDY_INTEGRATION_CLANGD_WORKDONEPROGRESS_H

#include "integration/clangd/Clangd.h"
#include "llvm/ADT/StringMap.h"

namespace spanner_tidy {

/// Reports one operation at a time. The caller serializes all calls, together
/// with any other use of the transport.
class WorkDoneProgress {
public:
  WorkDoneProgress(clang::clangd::Transport &Client, llvm::StringLiteral Title)
      : Client(Client), Title(Title) {}

  /// Nothing is sent unless the client has declared the capability.
  void setSupported(bool Value) { IsSupported = Value; }

  /// Begins an operation, unless one is in progress.
  void report(std::string Message, unsigned Percentage);
  /// Ends the operation, if one is in progress.
  void end(std::string Message);

  /// Returns true if \p ID is that of a request of this object.
  bool isOwnRequest(const llvm::json::Value &ID) const;
  void handleReply(const llvm::json::Value &ID, bool IsAccepted);

private:
  void send(const std::string &Token, llvm::json::Object Report);

  clang::clangd::Transport &Client;
  const llvm::StringLiteral Title;
  bool IsSupported = false;
  unsigned OperationCount = 0;
  /// The token of the operation in progress, or empty. It is also the ID of the
  /// request that creates it.
  std::string CurrentToken;
  /// The reports for each token that the client has not created yet.
  llvm::StringMap<std::vector<llvm::json::Object>> QueuedReports;
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_INTEGRATION_CLANGD_WORKDONEPROGRESS_H
