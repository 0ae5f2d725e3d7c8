//===--- HeaderVariantTracker.cpp - Macros in user files ------------------===//

#include "driver/scan/HeaderVariantTracker.h"
#include "clang/Lex/Preprocessor.h"

namespace spanner_tidy::driver {

void HeaderVariantTracker::addToDigest(uint64_t Value) {
  if (OpenFiles.empty())
    return;
  uint64_t &Digest = OpenFiles.back().Digest;
  const std::array Words{Digest, Value};
  Digest = llvm::xxh3_64bits(llvm::StringRef(
      reinterpret_cast<const char *>(Words.data()), sizeof Words));
}

void HeaderVariantTracker::addReference(IdentifierHash Name) {
  ReferencedNames.insert(Name);
  const clang::IdentifierInfo *Identifier = MacroNames.lookup(Name);
  if (const clang::MacroInfo *Macro =
          Identifier ? PP.getMacroInfo(Identifier) : nullptr)
    addToDigest(Hasher.hashMacro(*Macro) + Name);
}

void HeaderVariantTracker::advanceTo(uint32_t Offset) {
  UserFile &Current = OpenFiles.back();
  if (Current.IsReentered)
    return;
  const auto &References = Current.Identifiers->EarlyReferences;
  for (size_t &I = Current.PassedCount;
       I < References.size() && References[I].first <= Offset; ++I)
    addReference(References[I].second);
}

void HeaderVariantTracker::enterUserFile(uint64_t File,
                                         const IdentifierIndex &Identifiers) {
  UserFile Entered{
      .File = File,
      .Identifiers = &Identifiers,
      .Digest = File,
      .HeaderIndex = Result.Headers.size(),
      .IsReentered = std::ranges::contains(OpenFiles, File, &UserFile::File),
      .IsNested = !OpenFiles.empty() && OpenFiles.back().IsLatestIncludeNested};
  // A header inside a namespace or a class is specific to its includer.
  if (Entered.IsNested)
    Entered.Digest += OpenFiles.back().Digest;
  OpenFiles.push_back(Entered);
  // The entry is removed later, unless the file has an include guard.
  Result.Headers.emplace_back();
}

void HeaderVariantTracker::exitUserFile(bool HasIncludeGuard,
                                        bool UsesSpanner) {
  if (OpenFiles.back().IsReentered) {
    OpenFiles.pop_back();
    return;
  }
  advanceTo(UINT32_MAX);
  for (const IdentifierHash Name : OpenFiles.back().Identifiers->Referenced)
    addReference(Name);
  const UserFile Exited = ExitedFiles.emplace_back(OpenFiles.back());
  OpenFiles.pop_back();
  addToDigest(Exited.Digest);
  if (HasIncludeGuard &&
      DigestsByFile.try_emplace(Exited.File, Exited.Digest).second)
    Result.Headers[Exited.HeaderIndex] = {.File = Exited.File,
                                          .Digest = Exited.Digest,
                                          .UsesSpanner = UsesSpanner};
}

void HeaderVariantTracker::handleInclude(uint32_t Offset, uint64_t File) {
  advanceTo(Offset);
  addToDigest(File);
  UserFile &Current = OpenFiles.back();
  Current.IsLatestIncludeNested =
      Current.IsNested ||
      llvm::is_contained(Current.Identifiers->NestedIncludeOffsets, Offset);
}

void HeaderVariantTracker::handleSkippedFile(uint64_t File) {
  if (const auto It = DigestsByFile.find(File); It != DigestsByFile.end())
    addToDigest(It->second);
}

void HeaderVariantTracker::handleDefine(uint32_t Offset, IdentifierHash Name) {
  if (isReferenced(Name)) {
    for (const UserFile &Other : ExitedFiles)
      if (std::ranges::binary_search(Other.Identifiers->Referenced, Name))
        Result.MacrosDefinedAfterUse.emplace_back(Other.File, Name);
    for (const UserFile &Other : llvm::drop_end(OpenFiles))
      if (llvm::is_contained(
              llvm::make_second_range(
                  llvm::ArrayRef(Other.Identifiers->EarlyReferences)
                      .take_front(Other.PassedCount)),
              Name))
        Result.MacrosDefinedAfterUse.emplace_back(Other.File, Name);
  }
  advanceTo(Offset);
  addToDigest(Name);
}

void HeaderVariantTracker::finalizeResult() {
  std::erase_if(Result.Headers,
                [](const HeaderVariant &Header) { return Header.File == 0; });
}

} // namespace spanner_tidy::driver
