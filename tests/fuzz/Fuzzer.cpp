//===--- Fuzzer.cpp - The libFuzzer entry point ---------------------------===//
//
// Passes each input to the reader that the environment variable READER names.
//
//===----------------------------------------------------------------------===//

#include "tests/fuzz/Readers.h"
#include "llvm/Support/ErrorHandling.h"
#include <cstdlib>

using namespace spanner_tidy::fuzz;

static Reader getSelectedReader() {
  const llvm::StringRef SelectedName = std::getenv("READER");
  for (const auto &[Name, Read] : Readers)
    if (Name == SelectedName)
      return Read;
  llvm::report_fatal_error("READER is not the name of a reader");
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static const Reader Read = getSelectedReader();
  Read({Data, Size});
  return 0;
}
