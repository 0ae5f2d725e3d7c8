//===--- EditorTransport.cpp - Between clangd and the editor --------------===//
//
// With --wrap, the linker redirects clangd's call of newJSONTransport to
// createTransport, so every message passes through EditorTransport.
// CMakeLists.txt defines the mangled name.
//
//===----------------------------------------------------------------------===//

#include "checks/diagnostics/CheckRegistry.h"
#include "checks/support/Format.h"
#include "integration/clangd/BackgroundIndexer.h"
#include "integration/clangd/Clangd.h"
#include "integration/clangd/WorkDoneProgress.h"

using clang::clangd::Transport;
using llvm::StringRef;
using llvm::json::Value;

namespace spanner_tidy {

/// Returns the value that \p Keys select in the nested objects of \p Root, or
/// null.
static Value *findMember(Value &Root, std::initializer_list<StringRef> Keys) {
  Value *Member = &Root;
  for (const StringRef Key : Keys)
    Member = Member && Member->getAsObject() ? Member->getAsObject()->get(Key)
                                             : nullptr;
  return Member;
}

/// Lowers the warnings of advice-level checks in \p Params, those of
/// publishDiagnostics, to LSP's severity Information.
static void lowerAdviceSeverity(Value &Params) {
  constexpr int Warning = 2, Information = 3;
  Value *Diagnostics = findMember(Params, {"diagnostics"});
  if (!Diagnostics || !Diagnostics->getAsArray())
    return;
  for (Value &Diagnostic : *Diagnostics->getAsArray()) {
    llvm::json::Object &Fields = *Diagnostic.getAsObject();
    const CheckInfo *Check = findCheck(Fields.getString("code").value_or(""));
    if (Check && Check->Level == Severity::Advice &&
        Fields.getInteger("severity") == Warning)
      Fields["severity"] = Information;
  }
}

namespace {

/// Connects the background indexer to the client and to clangd.
class EditorTransport final : public Transport,
                              Transport::MessageHandler,
                              BackgroundIndexer::Listener {
public:
  explicit EditorTransport(std::unique_ptr<Transport> Base)
      : Client(std::move(Base)), Progress(*Client, "Indexing Spanner calls") {}

  void notify(StringRef Method, Value Params) override {
    if (Method == "textDocument/publishDiagnostics")
      lowerAdviceSeverity(Params);
    const std::scoped_lock Lock(ClientMutex);
    Client->notify(Method, std::move(Params));
  }
  void call(StringRef Method, Value Params, Value ID) override {
    const std::scoped_lock Lock(ClientMutex);
    Client->call(Method, std::move(Params), std::move(ID));
  }
  void reply(Value ID, llvm::Expected<Value> Result) override {
    const std::scoped_lock Lock(ClientMutex);
    Client->reply(std::move(ID), std::move(Result));
  }
  llvm::Error loop(Transport::MessageHandler &Handler) override {
    Server = &Handler;
    BackgroundIndexer::getInstance().start(*this);
    llvm::Error Err = Client->loop(*this);
    BackgroundIndexer::getInstance().stop();
    return Err;
  }

private:
  bool onNotify(StringRef Method, Value Params) override;
  bool onCall(StringRef Method, Value Params, Value ID) override;
  bool onReply(Value ID, llvm::Expected<Value> Result) override;

  void onProgress(StringRef Stage, unsigned CompletedSteps,
                  unsigned TotalSteps) override {
    const std::scoped_lock Lock(ClientMutex);
    Progress.report(std::format("{} {}/{}", Stage, CompletedSteps, TotalSteps),
                    100 * CompletedSteps / TotalSteps);
  }
  void onRunFinished(bool IsComplete) override {
    const std::scoped_lock Lock(ClientMutex);
    Progress.end(IsComplete ? "done"
                            : "some code was not analyzed; see the log");
  }
  void onIndexChanged() override;

  /// It guards Client's output and Progress, and is acquired after ServerMutex.
  std::mutex ClientMutex;
  const std::unique_ptr<Transport> Client;
  WorkDoneProgress Progress;

  /// clangd handles one message at a time. This guards the members below.
  std::mutex ServerMutex;
  Transport::MessageHandler *Server = nullptr;
  /// The URI of the document that was opened last, if any.
  std::optional<Value> DocumentURI;
};

} // namespace

bool EditorTransport::onNotify(StringRef Method, Value Params) {
  if (Method == "textDocument/didSave" ||
      Method == "workspace/didChangeWatchedFiles")
    BackgroundIndexer::getInstance().requestRefresh();
  const std::scoped_lock Lock(ServerMutex);
  if (const Value *URI = findMember(Params, {"textDocument", "uri"});
      URI && Method == "textDocument/didOpen")
    DocumentURI = *URI;
  return Server->onNotify(Method, std::move(Params));
}

bool EditorTransport::onCall(StringRef Method, Value Params, Value ID) {
  if (Method == "initialize") {
    const Value *Capability =
        findMember(Params, {"capabilities", "window", "workDoneProgress"});
    const std::scoped_lock Lock(ClientMutex);
    Progress.setSupported(Capability &&
                          Capability->getAsBoolean().value_or(false));
  }
  const std::scoped_lock Lock(ServerMutex);
  return Server->onCall(Method, std::move(Params), std::move(ID));
}

bool EditorTransport::onReply(Value ID, llvm::Expected<Value> Result) {
  if (const std::scoped_lock Lock(ClientMutex); Progress.isOwnRequest(ID)) {
    Progress.handleReply(ID,
                         /*IsAccepted=*/!llvm::errorToBool(Result.takeError()));
    return true;
  }
  const std::scoped_lock Lock(ServerMutex);
  return Server->onReply(std::move(ID), std::move(Result));
}

/// After any save, clangd checks every open file again whose compile command
/// has changed. CompileCommands.cpp makes each command depend on the index.
void EditorTransport::onIndexChanged() {
  using llvm::json::Object;
  const std::scoped_lock Lock(ServerMutex);
  if (DocumentURI)
    Server->onNotify("textDocument/didSave",
                     Object{{"textDocument", Object{{"uri", *DocumentURI}}}});
}

/// The last parameter is clangd's enumeration JSONStreamStyle.
using TransportFactory = std::unique_ptr<Transport>(std::FILE *,
                                                    llvm::raw_ostream &,
                                                    llvm::raw_ostream *, bool,
                                                    int);
TransportFactory createJSONTransport asm("__real_" JSON_TRANSPORT);
TransportFactory createTransport asm("__wrap_" JSON_TRANSPORT);

std::unique_ptr<Transport> createTransport(std::FILE *Input,
                                           llvm::raw_ostream &Output,
                                           llvm::raw_ostream *InputMirror,
                                           bool IsPretty, int Style) {
  return std::make_unique<EditorTransport>(
      createJSONTransport(Input, Output, InputMirror, IsPretty, Style));
}

} // namespace spanner_tidy
