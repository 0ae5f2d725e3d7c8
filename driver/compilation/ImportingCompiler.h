//===--- ImportingCompiler.h - A compiler that finds modules ----*- C++ -*-===//

#ifndef SPANNER_TIDY_DRIVER_COMPILATION_IMPORTINGCOMPILER_H
#define SPANNER_TIDY_DRIVER_COMPILATION_IMPORTINGCOMPILER_H

#include "driver/compilation/InterfaceCache.h"
#include "clang/Frontend/CompilerInstance.h"
#include <functional>
#include <optional>

namespace spanner_tidy::driver {

/// Compiles the interface of a C++20 module when the source imports it.
class ImportingCompiler final : public clang::CompilerInstance {
public:
  using ImportCallback = std::function<void(const std::string &Name)>;

  using CompilerInstance::CompilerInstance;

  /// Makes this the compiler of a translation unit, with a cache of its own.
  void setInterfaceCache(InterfaceCache Cache) {
    Interfaces = &OwnedInterfaces.emplace(std::move(Cache));
  }
  /// Makes this the compiler of an interface that \p Cache needs. It passes the
  /// name of each module that it imports to \p Callback.
  void shareInterfaceCache(InterfaceCache &Cache, ImportCallback Callback) {
    Interfaces = &Cache;
    OnImport = std::move(Callback);
  }

  clang::ModuleLoadResult
  loadModule(clang::SourceLocation ImportLoc, clang::ModuleIdPath Path,
             clang::Module::NameVisibilityKind Visibility,
             bool IsInclusionDirective) override;

private:
  std::optional<InterfaceCache> OwnedInterfaces;
  InterfaceCache *Interfaces = nullptr;
  ImportCallback OnImport;
};

/// Returns the name of the C++20 module that \p Path denotes.
std::string getModuleName(clang::ModuleIdPath Path);

} // namespace spanner_tidy::driver

#endif // SPANNER_TIDY_DRIVER_COMPILATION_IMPORTINGCOMPILER_H
