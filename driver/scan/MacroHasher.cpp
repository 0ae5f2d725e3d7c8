//===--- MacroHasher.cpp - Digests of macro definitions -------------------===//

#include "driver/scan/MacroHasher.h"
#include "checks/support/Serialization.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"

namespace spanner_tidy::driver {

uint64_t MacroHasher::hashDefinition(const clang::MacroInfo &Macro) {
  const auto [It, IsNew] = DefinitionDigests.try_emplace(&Macro);
  if (!IsNew)
    return It->second;
  ByteWriter Writer;
  Writer(Macro.isFunctionLike(), Macro.isVariadic(), Macro.getNumParams());
  for (const clang::IdentifierInfo *Parameter : Macro.params())
    Writer(Parameter->getName());
  llvm::SmallString<64> Buffer;
  for (const clang::Token &Tok : Macro.tokens())
    Writer(PP.getSpelling(Tok, Buffer));
  return It->second = llvm::xxh3_64bits(Writer.takeBytes());
}

uint64_t MacroHasher::hashMacro(const clang::MacroInfo &Macro) {
  llvm::SmallSetVector<const clang::MacroInfo *, 16> Worklist;
  Worklist.insert(&Macro);
  uint64_t Digest = 0;
  for (size_t I = 0; I < Worklist.size(); ++I) {
    const clang::MacroInfo &Current = *Worklist[I];
    Digest = computeDigest(Digest, hashDefinition(Current));
    for (const clang::Token &Tok : Current.tokens())
      if (const clang::IdentifierInfo *Name = Tok.getIdentifierInfo())
        if (const clang::MacroInfo *Referenced = PP.getMacroInfo(Name))
          Worklist.insert(Referenced);
  }
  return Digest;
}

} // namespace spanner_tidy::driver
