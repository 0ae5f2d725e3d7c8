//===--- SearchKey.h - How to find a symbol in source -----------*- C++ -*-===//
//
// The driver decides from the identifiers of a file, without parsing it,
// whether the file may reference or define a function or a variable. A search
// key states what such a file must contain. Modules and analysis results store
// it as text.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_SUPPORT_SEARCHKEY_H
#define SPANNER_TIDY_CHECKS_SUPPORT_SEARCHKEY_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace spanner_tidy {

struct SearchKey {
  /// The name of the symbol, or for a constructor or an operator, of its class.
  llvm::StringRef Identifier;
  /// Code can reference the symbol without containing Identifier, provided that
  /// it includes a file that does. Examples are constructors and fields.
  bool IsImplicit = false;
  /// Every translation unit that references the symbol also defines it.
  bool IsInline = false;
  /// The symbol is a virtual method, so a derived class may define it too.
  bool IsVirtual = false;
  /// The symbol is a function that is not a member of a class, and that only
  /// user code declares.
  bool IsFreeFunction = false;
  /// No other translation unit can reference or define the symbol.
  bool IsFileLocal = false;
  /// The symbol overrides a method of a third-party class.
  bool OverridesThirdPartyMethod = false;
  /// The classes that a translation unit must declare in order to name the
  /// symbol: those that enclose it, and all template arguments. One that is
  /// third-party code has the form `Class@header.h`.
  llvm::SmallVector<llvm::StringRef, 2> Classes;
  /// The base classes through which a virtual call can reach the symbol.
  llvm::SmallVector<llvm::StringRef, 2> Bases;

  /// Returns the text form, such as `Run -virtual Job :Task`.
  std::string toString() const {
    std::string Text = Identifier.str();
    for (const auto &[Spelling, Member] : Flags)
      if (this->*Member)
        Text.append(" ").append(Spelling);
    for (const llvm::StringRef Class : Classes)
      Text.append(" ").append(Class);
    for (const llvm::StringRef Base : Bases)
      Text.append(" :").append(Base);
    return Text;
  }

  /// Inverts toString. The result points into \p Text.
  static SearchKey parse(llvm::StringRef Text) {
    const auto [Name, Attributes] = Text.split(' ');
    SearchKey Key;
    Key.Identifier = Name;
    for (llvm::StringRef Word : llvm::split(Attributes, ' ')) {
      for (const auto &[Spelling, Member] : Flags)
        Key.*Member |= Word == Spelling;
      if (Word.consume_front(":"))
        Key.Bases.push_back(Word);
      else if (!Word.empty() && !Word.starts_with("-"))
        Key.Classes.push_back(Word);
    }
    return Key;
  }

private:
  static constexpr std::pair<const char *, bool SearchKey::*> Flags[] = {
      {"-implicit", &SearchKey::IsImplicit},
      {"-inline", &SearchKey::IsInline},
      {"-virtual", &SearchKey::IsVirtual},
      {"-free", &SearchKey::IsFreeFunction},
      {"-file-local", &SearchKey::IsFileLocal},
      {"-third-party", &SearchKey::OverridesThirdPartyMethod}};
};

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_SUPPORT_SEARCHKEY_H
