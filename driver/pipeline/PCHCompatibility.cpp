//===--- PCHCompatibility.cpp - Which units may use a shared PCH ----------===//

#include "driver/pipeline/PCHCompatibility.h"

namespace spanner_tidy::driver {

bool ThirdPartyFileSet::conflictsWith(
    const ScanResult &Scan, const DependencyTable &Dependencies) const {
  return llvm::any_of(
      Dependencies.getThirdPartyFiles(Scan.Dependencies),
      [&](const Dependency &File) {
        if (File.IncludeName.empty())
          return false;
        const auto It = FilesByIncludeName.find(File.IncludeName);
        return It != FilesByIncludeName.end() && It->second != File.StateDigest;
      });
}

uint64_t ThirdPartyFileSet::computeMissingBytes(
    const ScanResult &Scan, const DependencyTable &Dependencies) const {
  uint64_t Bytes = 0;
  for (const Dependency &File :
       Dependencies.getThirdPartyFiles(Scan.Dependencies))
    if (!contains(File.StateDigest))
      Bytes += File.Size;
  return Bytes;
}

PCHCompatibility::PCHCompatibility(const SharedPCH &PCH,
                                   const DependencyTable &Dependencies)
    : PCH(PCH), Dependencies(Dependencies),
      MacroDigests(PCH.Macros.begin(), PCH.Macros.end()) {
  for (const Dependency &File :
       Dependencies.getThirdPartyFiles(PCH.Dependencies))
    Files.insert(File);
  for (const HeaderVariant &Header : PCH.Headers)
    HeaderDigests[Header.File] = Header.Digest;
}

bool PCHCompatibility::hasEquivalentFlags(const Command &CompileCommand) const {
  return llvm::equal(
      llvm::make_filter_range(CompileCommand.Macros,
                              [&](llvm::StringRef Flag) {
                                return PCH.containsIdentifier(
                                    hashIdentifier(getMacroName(Flag)));
                              }),
      PCH.MacroFlags);
}

/// Returns true if the unit of \p Scan includes the PCH's variant of each user
/// header, and its other files use no macro of those before its definition.
bool PCHCompatibility::hasEquivalentHeaders(const ScanResult &Scan) const {
  return llvm::all_of(Scan.Headers,
                      [&](const HeaderVariant &Header) {
                        return !containsHeader(Header.File) ||
                               HeaderDigests.at(Header.File) == Header.Digest;
                      }) &&
         llvm::all_of(Scan.MacrosDefinedAfterUse, [&](const auto &Use) {
           return containsHeader(Use.first) ||
                  !MacroDigests.contains(Use.second);
         });
}

bool PCHCompatibility::hasEquivalentMacros(const ScanResult &Scan) const {
  llvm::DenseMap<IdentifierHash, uint64_t> UnitMacroDigests;
  for (const ReferencedMacro &Macro : Scan.ReferencedMacros) {
    UnitMacroDigests[Macro.Name] = Macro.Digest;
    const bool MustComeFromPCH =
        Macro.Origin == ReferencedMacro::CompilerOrigin ||
        Files.contains(Macro.Origin) || containsHeader(Macro.Origin);
    if (MustComeFromPCH && !MacroDigests.contains(Macro.Name))
      return false;
  }
  for (const Dependency &File : Dependencies.getUserFiles(Scan.Dependencies)) {
    // The file is in the PCH if another unit includes it as a system header.
    if (Files.contains(File.StateDigest))
      return false;
    if (containsHeader(File.StateDigest))
      continue;
    for (const IdentifierHash Name : File.Identifiers.Referenced)
      if (const auto It = MacroDigests.find(Name);
          It != MacroDigests.end() &&
          UnitMacroDigests.lookup(Name) != It->second)
        return false;
  }
  return true;
}

bool PCHCompatibility::isCompatible(const ScannedUnit &Candidate) const {
  const Command &CompileCommand = Candidate.Unit->CompileCommand;
  const ScanResult &Scan = *Candidate.Scan;
  if (!PCH.hasCompiled() || !Scan.CanUseSharedPCH ||
      CompileCommand.LanguageFlags != PCH.LanguageFlags)
    return false;
  const bool IsSameEnvironment =
      PCH.isProjectPCH()
          ? Candidate.Unit->Settings->ModuleDigest == PCH.SettingsDigest &&
                hasEquivalentHeaders(Scan)
          : hasEquivalentFlags(CompileCommand) &&
                llvm::none_of(Scan.MacrosChangedBeforeInclude,
                              [&](IdentifierHash Name) {
                                return PCH.containsIdentifier(Name);
                              });
  return IsSameEnvironment && !Files.conflictsWith(Scan, Dependencies) &&
         hasEquivalentMacros(Scan);
}

} // namespace spanner_tidy::driver
