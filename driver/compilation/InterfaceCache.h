//===--- InterfaceCache.h - Compiled module interfaces ----------*- C++ -*-===//
//
// Clang imports a module from a binary module interface (BMI) that the same
// version of Clang has written with the same language flags. Those of the build
// rarely qualify, so each is compiled here when it is first imported. A
// manifest in the cache lists the files and the BMIs from which it was built.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_INTERFACECACHE_H
#define SPANNER_TIDY_DRIVER_COMPILATION_INTERFACECACHE_H

#include "driver/compilation/Command.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"
#include <map>

namespace spanner_tidy::driver {

/// Provides the BMIs that one translation unit imports, directly or not.
class InterfaceCache {
public:
  using PathMap = std::map<std::string, std::string>;

  /// \p Importer must have a module catalog.
  InterfaceCache(Command Importer,
                 llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> FileSystem)
      : Importer(std::move(Importer)), FileSystem(std::move(FileSystem)) {}

  /// Provides an up-to-date BMI for the module \p Name and for its imports. The
  /// source of a standard module is looked up from \p IncludeDirectories.
  llvm::Error loadInterface(const std::string &Name,
                            llvm::ArrayRef<std::string> IncludeDirectories);

  /// Returns the path of the BMI of each module that has been loaded.
  const PathMap &getPaths() const { return Paths; }

private:
  struct Manifest;

  std::optional<Command>
  findInterface(const std::string &Name,
                llvm::ArrayRef<std::string> IncludeDirectories) const;
  uint64_t computeFileDigest(llvm::StringRef Path, bool IsSystemHeader) const;
  bool isUpToDate(const Manifest &Cached,
                  llvm::ArrayRef<std::string> IncludeDirectories);
  llvm::Expected<Manifest> compileInterface(const Command &Interface,
                                            llvm::StringRef PathPrefix);

  Command Importer;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> FileSystem;
  PathMap Paths;
  /// The modules for which loadInterface has not returned yet.
  llvm::StringSet<> ActiveNames;
};

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_INTERFACECACHE_H
