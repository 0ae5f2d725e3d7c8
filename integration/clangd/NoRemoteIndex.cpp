//===--- NoRemoteIndex.cpp - clangd without gRPC --------------------------===//
//
// clangd's remote index client would make this program depend on the
// distribution's gRPC. This stub replaces it, as in LLVM's default build.
//
//===----------------------------------------------------------------------===//

#include "llvm/Support/raw_ostream.h"
#include <memory>

namespace clang::clangd::remote {

/// A placeholder for clangd's SymbolIndex. No instance is ever created.
struct Index {};

std::unique_ptr<Index> getClient(llvm::StringRef Address,
                                 llvm::StringRef /*IndexRoot*/) {
  llvm::errs() << "spanner-clangd cannot use the remote index at " << Address
               << '\n';
  return nullptr;
}

} // namespace clang::clangd::remote
