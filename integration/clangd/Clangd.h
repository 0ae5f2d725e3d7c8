//===--- Clangd.h - Declarations from clangd's libraries --------*- C++ -*-===//
//
// LLVM installs these libraries without their headers. A wrong parameter type
// here fails to link, but a wrong return type or virtual method does not.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_INTEGRATION_CLANGD_CLANGD_H
#define SPANNER_TIDY_INTEGRATION_CLANGD_CLANGD_H

#include "WrappedSymbols.inc"
#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/ADT/FunctionExtras.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"
#include <cstdio>

namespace clang::clangd {

class ThreadsafeFS;

/// Adds one source of settings to the options for a file.
using TidyProvider = llvm::unique_function<void(tidy::ClangTidyOptions &,
                                                llvm::StringRef) const>;

/// The type in which clangd returns a provider that has no state.
#if LLVM_VERSION_MAJOR >= 22
using StatelessProvider =
    llvm::unique_function<void(tidy::ClangTidyOptions &, llvm::StringRef)>;
#else
using StatelessProvider =
    llvm::function_ref<void(tidy::ClangTidyOptions &, llvm::StringRef)>;
#endif

/// The connection to the client. The order of the virtual methods matters.
class Transport {
public:
  /// Receives the client's messages. A result of false ends the loop.
  class MessageHandler {
  public:
    virtual ~MessageHandler() = default;
    virtual bool onNotify(llvm::StringRef Method, llvm::json::Value Params) = 0;
    virtual bool onCall(llvm::StringRef Method, llvm::json::Value Params,
                        llvm::json::Value ID) = 0;
    virtual bool onReply(llvm::json::Value ID,
                         llvm::Expected<llvm::json::Value> Result) = 0;
  };

  virtual ~Transport() = default;
  virtual void notify(llvm::StringRef Method, llvm::json::Value Params) = 0;
  virtual void call(llvm::StringRef Method, llvm::json::Value Params,
                    llvm::json::Value ID) = 0;
  virtual void reply(llvm::json::Value ID,
                     llvm::Expected<llvm::json::Value> Result) = 0;
  virtual llvm::Error loop(MessageHandler &Handler) = 0;
};

int clangdMain(int Argc, char **Argv);
StatelessProvider provideClangdConfig();
StatelessProvider provideDefaultChecks();

} // namespace clang::clangd

namespace spanner_tidy {

/// Returns clangd's command-line option \p Name, which must have the type
/// \p OptionType, or null if there is no such option.
template <typename OptionType = llvm::cl::opt<std::string>>
OptionType *findClangdOption(llvm::StringRef Name) {
  return static_cast<OptionType *>(
      llvm::cl::getRegisteredOptions().lookup(Name));
}

/// Writes \p Message to the server's log. clangd buffers llvm::errs(), and only
/// its own logger may use that stream.
inline void logMessage(const std::string &Message) {
  std::fprintf(stderr, "spanner-clangd: %s\n", Message.c_str());
}

/// Returns the values of clangd's own --query-driver.
inline std::vector<std::string> getQueryDriverGlobs() {
  const auto *Option =
      findClangdOption<llvm::cl::list<std::string>>("query-driver");
  if (!Option)
    return {};
  return {Option->begin(), Option->end()};
}

} // namespace spanner_tidy

#endif // SPANNER_TIDY_INTEGRATION_CLANGD_CLANGD_H
