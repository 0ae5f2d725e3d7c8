//===--- ModuleCatalog.cpp - The named modules of a build -----------------===//

#include "driver/compilation/ModuleCatalog.h"
#include "checks/support/Serialization.h"
#include "clang/Basic/TokenKinds.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include <algorithm>

namespace spanner_tidy::driver {

using llvm::StringRef;

void ModuleCatalog::addInterface(const std::string &Name, Command Interface) {
  // A sum does not depend on the order of the database.
  Digest += computeDigest(Name, Interface);
  Interfaces.emplace(Name, std::move(Interface));
}

std::optional<Command>
ModuleCatalog::findInterface(StringRef Name, const Command &Importer) const {
  const auto [Begin, End] = Interfaces.equal_range(Name.str());
  if (Begin == End)
    return std::nullopt;
  const auto GetProximity = [&](const auto &Entry) {
    const std::string &File = Entry.second.File;
    return std::pair(std::ranges::mismatch(File, Importer.File).in1 -
                         File.begin(),
                     computeDigest(Entry.second));
  };
  Command Interface =
      std::ranges::max_element(Begin, End, {}, GetProximity)->second;
  Interface.LanguageFlags = Importer.LanguageFlags;
  Interface.CodeGenFlags = Importer.CodeGenFlags;
  return Interface;
}

bool isStandardModule(StringRef Name) {
  return Name == "std" || Name == "std.compat";
}

bool hasModuleExtension(StringRef File) {
  return llvm::is_contained(
      {".cppm", ".ccm", ".cxxm", ".c++m", ".ixx", ".mpp", ".mxx"},
      llvm::sys::path::extension(File));
}

bool mayCompileModule(StringRef File, llvm::ArrayRef<std::string> CommandLine) {
  return hasModuleExtension(File) ||
         llvm::any_of(CommandLine, [](StringRef Argument) {
           return Argument.starts_with("-fmodule") ||
                  Argument.ends_with("c++-module") || Argument.starts_with("@");
         });
}

std::string findProvidedModule(StringRef Source) {
  namespace scan = clang::dependency_directives_scan;
  llvm::SmallVector<scan::Token> Tokens;
  llvm::SmallVector<scan::Directive> Directives;
  if (!Source.contains("module") ||
      clang::scanSourceForDependencyDirectives(Source, Tokens, Directives))
    return "";
  for (const scan::Directive &Declaration : Directives) {
    const bool IsExported = Declaration.Kind == scan::cxx_export_module_decl;
    if (!IsExported && Declaration.Kind != scan::cxx_module_decl)
      continue;
    std::string Name;
    for (const scan::Token &Part :
         Declaration.Tokens.drop_front(IsExported ? 2 : 1)) {
      if (!Part.isOneOf(clang::tok::raw_identifier, clang::tok::period,
                        clang::tok::colon))
        break;
      Name += Source.substr(Part.Offset, Part.Length);
    }
    // `module;` and `module :private;` have no name. Of the units without
    // `export`, only a partition can be imported.
    if (!Name.empty() && !Name.starts_with(':'))
      return IsExported || Name.contains(':') ? Name : "";
  }
  return "";
}

} // namespace spanner_tidy::driver
