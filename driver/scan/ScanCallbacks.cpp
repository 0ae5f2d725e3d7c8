//===--- ScanCallbacks.cpp - Observing the preprocessor -------------------===//

#include "driver/scan/ScanCallbacks.h"
#include "driver/scan/MacroHasher.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

namespace spanner_tidy::driver {

using namespace clang;

static IdentifierHash hashMacroName(const Token &Name) {
  return hashIdentifier(Name.getIdentifierInfo()->getName());
}

bool ScanCallbacks::isInUserFile() const {
  return !IncludeStack.empty() && IncludeStack.back().IsUserCode;
}

bool ScanCallbacks::isInThirdPartyFile() const {
  return !IncludeStack.empty() && IncludeStack.back().File && !isInUserFile();
}

uint32_t ScanCallbacks::getFileOffset(SourceLocation Loc) const {
  return PP.getSourceManager().getFileOffset(Loc);
}

uint64_t ScanCallbacks::computeStateDigest(FileEntryRef Entry) {
  return SourceInfos.getFileCache().computeStateDigest(
      DependencyKind::ThirdPartyFile, FileSystem.accessFile(Entry.getName()));
}

void ScanCallbacks::InclusionDirective(
    SourceLocation HashLoc, const Token &Keyword, StringRef Name, bool IsAngled,
    CharSourceRange, OptionalFileEntryRef File, StringRef SearchPath, StringRef,
    const clang::Module *, bool, SrcMgr::CharacteristicKind) {
  // The header may be missing if the search path is for another language.
  Result.UsesSpanner |=
      !File && Settings.Config.getRules().isSpannerHeader(("/" + Name).str());
  // A name such as <omp.h> belongs to another compiler, or to the system.
  Result.HasMissingInput |= !File && (!IsAngled || Name.contains('/'));
  const CachedFile *Includer = IncludeStack.back().File;
  const bool IsRelativeToIncluder =
      !IsAngled &&
      SearchPath ==
          (Includer ? llvm::sys::path::parent_path(Includer->Path) : ".");
  if (!IsRelativeToIncluder && IncludeStack.size() > 1)
    Result.HeaderSearchDirectories.push_back(hashSearchDirectory(SearchPath));
  const bool IsOnSearchPath =
      !IsRelativeToIncluder && !SearchPath.empty() &&
      Keyword.getIdentifierInfo()->getPPKeywordID() == tok::pp_include;
  PendingIncludeName = IsOnSearchPath ? Name : "";
  IsPendingIncludeAngled = IsAngled;
  if (File && isInUserFile())
    Variants.handleInclude(getFileOffset(HashLoc), computeStateDigest(*File));
}

void ScanCallbacks::FileSkipped(const FileEntryRef &File, const Token &,
                                SrcMgr::CharacteristicKind) {
  IncludeStack.back().UsesSpanner |=
      FilesUsingSpanner.contains(&File.getFileEntry());
  if (isInUserFile())
    Variants.handleSkippedFile(computeStateDigest(File));
}

void ScanCallbacks::LexedFileChanged(FileID Id, LexedFileChangeReason Reason,
                                     SrcMgr::CharacteristicKind Kind, FileID,
                                     SourceLocation) {
  if (Reason == LexedFileChangeReason::ExitFile)
    exitFile();
  else if (const OptionalFileEntryRef File =
               PP.getSourceManager().getFileEntryRefForID(Id))
    enterFile(*File, SrcMgr::isSystem(Kind));
  else
    IncludeStack.emplace_back();
}

/// Returns an operand for #include that finds \p File, which is being entered,
/// from any other file.
std::string ScanCallbacks::getIncludeOperand(const CachedFile &File) const {
  if (PendingIncludeName.empty())
    return '"' + File.Path.str() + '"';
  return IsPendingIncludeAngled ? '<' + PendingIncludeName + '>'
                                : '"' + PendingIncludeName + '"';
}

void ScanCallbacks::enterFile(FileEntryRef Entry, bool IsSystemHeader) {
  CachedFile &File = FileSystem.accessFile(Entry.getName());
  const SourceInfo &Info =
      SourceInfos.getSourceInfo(File, IsSystemHeader, Settings);
  Result.UsesSpanner |= Info.UsesSpanner;
  if (Info.IsUserCode) {
    FileSystem.recordAccess(File, DependencyKind::UserFile);
    Result.CanUseSharedPCH &=
        !isInThirdPartyFile() && !Info.Identifiers.LeaksPragmaPack;
    Variants.enterUserFile(computeStateDigest(Entry), Info.Identifiers);
  } else {
    FileSystem.recordAccess(File, DependencyKind::ThirdPartyFile,
                            PendingIncludeName);
    llvm::append_range(Result.MacrosChangedBeforeInclude,
                       std::exchange(ChangedMacros, {}));
    if (!isInThirdPartyFile())
      DirectIncludes.emplace_back(Entry, getIncludeOperand(File));
  }
  IncludeStack.push_back({.File = &File,
                          .Entry = Entry,
                          .IsUserCode = Info.IsUserCode,
                          .UsesSpanner = Info.UsesSpanner});
}

void ScanCallbacks::exitFile() {
  const IncludeFrame Exited = IncludeStack.pop_back_val();
  if (Exited.IsUserCode)
    Variants.exitUserFile(
        !IncludeStack.empty() &&
            PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(
                *Exited.Entry),
        Exited.UsesSpanner);
  if (Exited.UsesSpanner && Exited.Entry && !IncludeStack.empty()) {
    FilesUsingSpanner.insert(&Exited.Entry->getFileEntry());
    IncludeStack.back().UsesSpanner = true;
  }
}

void ScanCallbacks::MacroDefined(const Token &Name,
                                 const MacroDirective *Directive) {
  const IdentifierHash Hash = hashMacroName(Name);
  Variants.addMacroName(Hash, *Name.getIdentifierInfo());
  if (isInThirdPartyFile()) {
    // With a shared PCH, the macro would also expand in the user code that
    // precedes its definition.
    if (!Directive->getPrevious() && Variants.isReferenced(Hash))
      Result.CanUseSharedPCH = false;
  } else if (isInUserFile()) {
    Variants.handleDefine(getFileOffset(Name.getLocation()), Hash);
    ChangedMacros.push_back(Hash);
    UserMacros[Directive->getMacroInfo()] = MacroSource::UserFile;
  } else if (PP.getSourceManager().isWrittenInCommandLineFile(
                 Name.getLocation())) {
    UserMacros[Directive->getMacroInfo()] = MacroSource::CommandLine;
  }
}

void ScanCallbacks::MacroUndefined(const Token &Name, const MacroDefinition &,
                                   const MacroDirective *) {
  if (isInUserFile()) {
    Variants.handleUndef(getFileOffset(Name.getLocation()));
    ChangedMacros.push_back(hashMacroName(Name));
  } else if (!isInThirdPartyFile()) {
    Result.TestedMacros.push_back(hashMacroName(Name));
  }
}

void ScanCallbacks::recordMacroUse(const Token &Name,
                                   const MacroDefinition &Macro) {
  const auto It = UserMacros.find(Macro.getMacroInfo());
  if (It == UserMacros.end() || !isInThirdPartyFile())
    return;
  if (It->second == MacroSource::UserFile)
    Result.CanUseSharedPCH = false;
  else
    Result.TestedMacros.push_back(hashMacroName(Name));
}

/// Returns the value for ReferencedMacro::Origin.
uint64_t ScanCallbacks::getMacroOrigin(const MacroInfo &Macro) {
  const SourceManager &Sources = PP.getSourceManager();
  const OptionalFileEntryRef File =
      Sources.getFileEntryRefForID(Sources.getFileID(Macro.getDefinitionLoc()));
  if (File)
    return computeStateDigest(*File);
  return UserMacros.contains(&Macro) ? ReferencedMacro::CommandLineOrigin
                                     : ReferencedMacro::CompilerOrigin;
}

void ScanCallbacks::finalizeResult() {
  while (!IncludeStack.empty())
    exitFile();
  Variants.finalizeResult();
  for (auto &[File, Operand] : DirectIncludes)
    if (PP.getHeaderSearchInfo().isFileMultipleIncludeGuarded(File))
      Result.ThirdPartyIncludes.push_back(std::move(Operand));

  MacroHasher Hasher(PP);
  for (const auto &Entry : PP.macros()) {
    const IdentifierHash Name = hashIdentifier(Entry.first->getName());
    SourceInfos.addMacroName(Name);
    if (!Variants.isReferenced(Name))
      continue;
    if (const MacroInfo *Macro = PP.getMacroInfo(Entry.first))
      Result.ReferencedMacros.push_back({.Name = Name,
                                         .Digest = Hasher.hashMacro(*Macro),
                                         .Origin = getMacroOrigin(*Macro)});
  }
  sortAndUnique(Result.HeaderSearchDirectories);
  sortAndUnique(Result.TestedMacros);
  sortAndUnique(Result.MacrosChangedBeforeInclude);
}

} // namespace spanner_tidy::driver
