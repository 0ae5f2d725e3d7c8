//===--- ModuleCatalog.h - The named modules of a build ---------*- C++ -*-===//
//
// Maps the name of each C++20 module to the command that compiles its
// interface. It is built from the sources, since a build tool writes its own
// module maps only during the build, and for one compiler.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_MODULECATALOG_H
#define SPANNER_TIDY_DRIVER_COMPILATION_MODULECATALOG_H

#include "driver/compilation/Command.h"
#include "llvm/ADT/ArrayRef.h"
#include <map>
#include <optional>

namespace spanner_tidy::driver {

class ModuleCatalog {
public:
  /// Compiled interfaces are stored in \p CacheDirectory.
  explicit ModuleCatalog(std::string CacheDirectory)
      : CacheDirectory(std::move(CacheDirectory)) {}

  const std::string &getCacheDirectory() const { return CacheDirectory; }

  void addInterface(const std::string &Name, Command Interface);

  /// Returns the command that compiles the interface of the module \p Name with
  /// the language flags of \p Importer, so that \p Importer can load it. If
  /// several programs define \p Name, it is that of the nearest file.
  std::optional<Command> findInterface(llvm::StringRef Name,
                                       const Command &Importer) const;

  /// Returns a digest of all interface commands, or 0 if there are none.
  uint64_t getDigest() const { return Digest; }

private:
  std::string CacheDirectory;
  std::multimap<std::string, Command, std::less<>> Interfaces;
  uint64_t Digest = 0;
};

/// Returns true if \p Name is a module that the standard library provides.
bool isStandardModule(llvm::StringRef Name);

/// Returns true if \p File has the extension of a module interface.
bool hasModuleExtension(llvm::StringRef File);

/// Returns true if \p CommandLine may compile \p File as a module unit.
bool mayCompileModule(llvm::StringRef File,
                      llvm::ArrayRef<std::string> CommandLine);

/// Returns the name by which other units import \p Source, such as "a.b:part",
/// or an empty string if they cannot import it.
std::string findProvidedModule(llvm::StringRef Source);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_MODULECATALOG_H
