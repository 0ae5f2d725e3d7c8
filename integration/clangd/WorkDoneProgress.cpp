//===--- WorkDoneProgress.cpp - Progress reports over LSP -----------------===//

#include "integration/clangd/WorkDoneProgress.h"
#include "checks/support/Format.h"

using llvm::json::Object;

namespace spanner_tidy {

void WorkDoneProgress::send(const std::string &Token, Object Report) {
  if (const auto Queue = QueuedReports.find(Token);
      Queue != QueuedReports.end())
    Queue->second.push_back(std::move(Report));
  else if (IsSupported)
    Client.notify("$/progress",
                  Object{{"token", Token}, {"value", std::move(Report)}});
}

void WorkDoneProgress::report(std::string Message, unsigned Percentage) {
  if (!IsSupported)
    return;
  Object Report{{"kind", "report"},
                {"message", std::move(Message)},
                {"percentage", Percentage}};
  if (CurrentToken.empty()) {
    CurrentToken = std::format("spanner-tidy/{}", ++OperationCount);
    QueuedReports.try_emplace(CurrentToken);
    Client.call("window/workDoneProgress/create",
                Object{{"token", CurrentToken}}, CurrentToken);
    Report["kind"] = "begin";
    Report["title"] = Title;
  }
  send(CurrentToken, std::move(Report));
}

void WorkDoneProgress::end(std::string Message) {
  if (!CurrentToken.empty())
    send(std::exchange(CurrentToken, ""),
         Object{{"kind", "end"}, {"message", std::move(Message)}});
}

bool WorkDoneProgress::isOwnRequest(const llvm::json::Value &ID) const {
  return QueuedReports.contains(ID.getAsString().value_or(""));
}

void WorkDoneProgress::handleReply(const llvm::json::Value &ID,
                                   bool IsAccepted) {
  const std::string Token = ID.getAsString()->str();
  std::vector<Object> Reports = std::move(QueuedReports[Token]);
  QueuedReports.erase(Token);
  IsSupported &= IsAccepted;
  for (Object &Report : Reports)
    send(Token, std::move(Report));
}

} // namespace spanner_tidy
