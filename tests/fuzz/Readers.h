//===--- Readers.h - The parsers of untrusted input -------------*- C++ -*-===//
//
// Each reader returns true if it accepts the bytes, and must not crash or hang
// on any input. libFuzzer runs the readers under sanitizers, and a unit test
// runs them on seeded mutations.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_TESTS_FUZZ_READERS_H
#define SPANNER_TIDY_TESTS_FUZZ_READERS_H

#include "checks/index/Index.h"
#include "checks/ir/Module.h"
#include "checks/rules/RuleSet.h"
#include "checks/support/Serialization.h"
#include "driver/compilation/CommandParser.h"
#include "driver/compilation/CompilationDatabase.h"
#include "driver/pipeline/ScanCache.h"
#include "driver/review/Baseline.h"

namespace spanner_tidy::fuzz {

template <typename ValueType> bool isSuccess(llvm::Expected<ValueType> Result) {
  return !llvm::errorToBool(Result.takeError());
}

inline bool readConfiguration(llvm::StringRef Bytes) {
  return isSuccess(
      RuleSet::getBuiltin().extendWith(Bytes, "/.spanner-tidy.yaml"));
}

inline bool readDatabase(llvm::StringRef Bytes) {
  const auto Database = llvm::expectedToOptional(
      driver::parseDatabase("/compile_commands.json", Bytes));
  if (!Database)
    return false;
  // A response file, whose '@' may be escaped, would be read from disk.
  if (!Bytes.contains('@') && !Bytes.contains("\\u"))
    for (const auto &Entry : Database->Commands->getAllCompileCommands())
      llvm::consumeError(driver::parseCommand(Entry.Directory, Entry.Filename,
                                              Entry.CommandLine)
                             .takeError());
  return true;
}

/// Returns the format name and the payload of \p Bytes without verifying the
/// checksum, which would reject every mutation.
inline std::pair<llvm::StringRef, llvm::StringRef>
splitChecksumHeader(llvm::StringRef Bytes) {
  const llvm::StringRef FormatName = Bytes.take_front(Bytes.find('\n') + 1);
  return {FormatName, Bytes.substr(FormatName.size() + sizeof(uint64_t))};
}

/// An index that is accepted must also be safe to analyze.
inline bool readIndex(llvm::StringRef Bytes) {
  const auto [FormatName, Payload] = splitChecksumHeader(Bytes);
  auto ProgramIndex = llvm::expectedToOptional(
      Index::parse(addChecksumHeader(FormatName, Payload)));
  if (ProgramIndex)
    ProgramIndex->analyzeModule({.Paths = {"/edited.cc"}},
                                Index::Validation::None);
  return ProgramIndex.has_value();
}

/// Reads a cache entry of any kind.
inline bool readCache(llvm::StringRef Bytes) {
  const llvm::StringRef Payload = splitChecksumHeader(Bytes).second;
  std::vector<driver::Diagnostic> Diagnostics;
  IndexEntry Entry;
  return driver::ScanManifest::parse(Payload) ||
         fromBytes(Payload, Diagnostics) ||
         isSuccess(deserializeAnalysisResult(Payload)) ||
         (fromBytes(Payload, Entry) &&
          isSuccess(ir::deserializeModule(Entry.SerializedModule)));
}

inline bool readBaseline(llvm::StringRef Bytes) {
  return isSuccess(driver::parseBaseline("/baseline", Bytes));
}

using Reader = bool (*)(llvm::StringRef);

inline constexpr std::pair<llvm::StringRef, Reader> Readers[] = {
    {"configuration", readConfiguration},
    {"database", readDatabase},
    {"baseline", readBaseline},
    {"index", readIndex},
    {"cache", readCache}};

} // namespace spanner_tidy::fuzz

#endif // SPANNER_TIDY_TESTS_FUZZ_READERS_H
