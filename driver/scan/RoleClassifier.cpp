//===--- RoleClassifier.cpp - The roles of identifiers --------------------===//

#include "driver/scan/RoleClassifier.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace spanner_tidy::driver {

using clang::Token;
using llvm::StringRef;
namespace tok = clang::tok;

static bool containsWord(TokenRange Tokens, StringRef Word) {
  return llvm::any_of(
      Tokens, [&](const Token &Tok) { return getIdentifier(Tok) == Word; });
}

/// Returns true if \p Tok is spelled as macros are by convention.
static bool mayBeMacro(const Token &Tok) {
  const StringRef Name = getIdentifier(Tok);
  return Name.size() > 1 && llvm::none_of(Name, llvm::isLower);
}

/// Returns the indices of the tokens that no bracket encloses. A bracketed
/// group is represented by its opening bracket.
static llvm::SmallVector<size_t, 32> findTopLevelTokens(TokenRange Tokens) {
  llvm::SmallVector<size_t, 32> Indices;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    Indices.push_back(I);
    if (getDepthChange(Tokens[I]) > 0)
      I = findMatchingBracket(Tokens, I);
  }
  return Indices;
}

/// Returns the change in the depth of template argument lists at \p Tok.
static int getAngleDepthChange(const Token &Tok) {
  return Tok.is(tok::less) - Tok.is(tok::greater) -
         2 * Tok.is(tok::greatergreater);
}

/// Returns true if \p Next, which follows a closing brace, is part of the same
/// declaration, as after a member initializer.
static bool continuesDeclaration(const Token &Next) {
  return getIdentifier(Next) == "catch" ||
         !Next.isOneOf(tok::raw_identifier, tok::l_square, tok::tilde,
                       tok::coloncolon);
}

/// Returns true if the token at \p Index precedes a parameter list and follows
/// a return type.
static bool isFunctionDeclarator(TokenRange Tokens, size_t Index) {
  return Index > 0 && Index + 1 < Tokens.size() &&
         Tokens[Index + 1].is(tok::l_paren) &&
         Tokens[Index - 1].isOneOf(tok::raw_identifier, tok::greater,
                                   tok::greatergreater, tok::star, tok::amp,
                                   tok::ampamp, tok::coloncolon);
}

static bool isMemberAccess(TokenRange Tokens, size_t Index) {
  return Index > 0 && Tokens[Index - 1].isOneOf(tok::period, tok::arrow);
}

/// Returns the roles of \p Tokens as parts of a statement in a template.
static std::vector<IdentifierRoles> getDefaultRoles(TokenRange Tokens) {
  using enum IdentifierRoles;
  std::vector Roles(Tokens.size(), UsedInIncluders | UsedAsType);
  for (size_t I = 0; I < Tokens.size(); ++I)
    if (isFunctionDeclarator(Tokens, I) &&
        Tokens[I - 1].isNot(tok::coloncolon) &&
        getIdentifier(Tokens[I - 1]) != "return")
      Roles[I] |= DeclaresFreeFunction;
  return Roles;
}

namespace {

/// The parts of `class Name : Bases`.
struct ClassHead {
  const Token *Name = nullptr;
  TokenRange Bases;
};

struct DeclarationScope {
  /// The name of the class, or null in a namespace.
  const Token *ClassName = nullptr;
  bool MayBeTemplate = false;
  /// Whether it is a class that has no base.
  bool IsRootClass = false;

  /// Returns the roles of the name of a function that is defined in the scope.
  IdentifierRoles getDefinitionRoles(bool IsPlainFunction) const {
    using enum IdentifierRoles;
    return (IsPlainFunction && !MayBeTemplate ? DefinedInFile
                                              : DefinedInIncluders) |
           (IsRootClass ? None : MayOverride);
  }
};

class RoleClassifier {
  using enum IdentifierRoles;

public:
  explicit RoleClassifier(TokenRange AllTokens)
      : AllTokens(AllTokens), Roles(getDefaultRoles(AllTokens)) {}

  void classifyScope(TokenRange Tokens, DeclarationScope Scope);
  std::vector<IdentifierRoles> takeRoles() { return std::move(Roles); }

private:
  IdentifierRoles &getRoles(const Token &Tok) {
    return Roles[&Tok - AllTokens.data()];
  }

  bool tryClassifyNestedScope(TokenRange Head, TokenRange Body,
                              DeclarationScope Scope);
  void classifyDeclaration(TokenRange Tokens, DeclarationScope Scope);
  void classifyDefinition(TokenRange Head, TokenRange Body,
                          DeclarationScope Scope);
  void markFunctionNames(TokenRange Tokens, IdentifierRoles Role);
  void markQualifiers(TokenRange Head);
  void markFreeFunctions(TokenRange Head, DeclarationScope Scope);
  void markMacroArguments(TokenRange Tokens, DeclarationScope Scope);
  void unmarkDeclarator(TokenRange Tokens, size_t Index,
                        DeclarationScope Scope);
  void unmarkClassNameInSpecialMember(TokenRange Head, DeclarationScope Scope);

  /// The limit on recursion. Deeper code gets every role.
  static constexpr unsigned MaxScopeDepth = 256;

  TokenRange AllTokens;
  std::vector<IdentifierRoles> Roles;
  unsigned ScopeDepth = 0;
};

} // namespace

/// Returns the parts of \p Head if it begins the definition of a class.
static std::optional<ClassHead> parseClassHead(TokenRange Head) {
  ClassHead Result;
  bool HasClassKey = false, EndsInName = false;
  int AngleDepth = 0;
  for (const size_t I : findTopLevelTokens(Head)) {
    const StringRef Word = getIdentifier(Head[I]);
    AngleDepth += getAngleDepthChange(Head[I]);
    if (AngleDepth != 0 || getAngleDepthChange(Head[I]) != 0 || Word == "final")
      continue;
    if (Head[I].is(tok::equal) || Word == "enum")
      return std::nullopt;
    if (!HasClassKey) {
      HasClassKey = llvm::is_contained({"class", "struct", "union"}, Word);
    } else if (Head[I].is(tok::colon)) {
      Result.Bases = Head.drop_front(I + 1);
      break;
    } else if (Head[I].is(tok::l_paren) && !mayBeMacro(Head[I - 1]) &&
               getIdentifier(Head[I - 1]) != "alignas") {
      return std::nullopt; // It is a function that returns `struct Name`.
    } else {
      EndsInName = !Word.empty();
      Result.Name = &Head[I];
    }
  }
  return EndsInName ? std::optional(Result) : std::nullopt;
}

/// Classifies \p Body if \p Head opens a namespace or a class.
bool RoleClassifier::tryClassifyNestedScope(TokenRange Head, TokenRange Body,
                                            DeclarationScope Scope) {
  const bool IsLinkage = Head.size() >= 2 &&
                         Head.back().is(tok::string_literal) &&
                         getIdentifier(Head[Head.size() - 2]) == "extern";
  if (IsLinkage || containsWord(Head, "namespace")) {
    markMacroArguments(Head, Scope);
    classifyScope(Body, {});
    return true;
  }
  const std::optional<ClassHead> Class = parseClassHead(Head);
  if (!Class)
    return false;
  markMacroArguments(Head, Scope);
  getRoles(*Class->Name) &= ~UsedAsType;
  int AngleDepth = 0;
  for (const size_t I : findTopLevelTokens(Class->Bases))
    if (AngleDepth += getAngleDepthChange(Class->Bases[I]); AngleDepth == 0)
      getRoles(Class->Bases[I]) &= ~UsedAsType;
  const TokenRange Specifiers = Head.take_front(Class->Name - Head.data());
  classifyScope(
      Body,
      {.ClassName = Class->Name,
       .MayBeTemplate = Scope.MayBeTemplate || containsWord(Head, "template") ||
                        llvm::any_of(Specifiers, mayBeMacro),
       .IsRootClass = Class->Bases.empty() && llvm::none_of(Head, mayBeMacro)});
  return true;
}

void RoleClassifier::classifyScope(TokenRange Tokens, DeclarationScope Scope) {
  if (ScopeDepth == MaxScopeDepth)
    return markFunctionNames(Tokens, ~None);
  ++ScopeDepth;
  const bool IsTemplateScope = Scope.MayBeTemplate;
  size_t Start = 0;
  std::optional<size_t> FirstBrace;
  for (const size_t I : findTopLevelTokens(Tokens)) {
    size_t End = I + 1;
    if (Tokens[I].is(tok::l_brace)) {
      End = findMatchingBracket(Tokens, I) + 1;
      if (!FirstBrace &&
          tryClassifyNestedScope(Tokens.slice(Start, I - Start),
                                 Tokens.slice(I, End - I).drop_back().slice(1),
                                 Scope)) {
        Start = End;
        continue;
      }
      FirstBrace = FirstBrace.value_or(I);
      if (End < Tokens.size() && continuesDeclaration(Tokens[End]))
        continue;
    } else if (Tokens[I].isNot(tok::semi)) {
      continue;
    }
    const TokenRange Declaration = Tokens.slice(Start, End - Start);
    if (FirstBrace)
      classifyDefinition(Declaration.take_front(*FirstBrace - Start),
                         Declaration.drop_front(*FirstBrace - Start), Scope);
    else
      classifyDeclaration(Declaration, Scope);
    // The braces may have been those of a requires-expression.
    Scope.MayBeTemplate =
        IsTemplateScope || containsWord(Declaration, "requires");
    Start = End;
    FirstBrace.reset();
  }
  markMacroArguments(Tokens.drop_front(Start), Scope);
  --ScopeDepth;
}

/// Adds \p Role to each identifier whose next token allows it to be the name of
/// a function.
void RoleClassifier::markFunctionNames(TokenRange Tokens,
                                       IdentifierRoles Role) {
  // An operator is requested by the name of its class or of a parameter's.
  const bool HasOperator = containsWord(Tokens, "operator");
  for (size_t I = 0; I + 1 < Tokens.size(); ++I)
    if (!isMemberAccess(Tokens, I) &&
        (HasOperator || Tokens[I + 1].isOneOf(tok::l_paren, tok::r_paren,
                                              tok::comma, tok::less)))
      getRoles(Tokens[I]) |= Role;
}

void RoleClassifier::markQualifiers(TokenRange Head) {
  for (const size_t I : findTopLevelTokens(Head))
    if (I + 1 < Head.size() && Head[I + 1].isOneOf(tok::coloncolon, tok::less))
      getRoles(Head[I]) |= QualifiesDefinition;
}

/// Marks each name in \p Head if that may declare a function in a namespace.
void RoleClassifier::markFreeFunctions(TokenRange Head,
                                       DeclarationScope Scope) {
  if (!Scope.ClassName || containsWord(Head, "friend"))
    for (const Token &Tok : Head)
      getRoles(Tok) |= DeclaresFreeFunction;
}

/// Marks the arguments of each macro in \p Tokens as possible definitions. A
/// name without a type before it may be a macro.
void RoleClassifier::markMacroArguments(TokenRange Tokens,
                                        DeclarationScope Scope) {
  // In a class, a macro is assumed to define no class template.
  const IdentifierRoles Role =
      Scope.getDefinitionRoles(/*IsPlainFunction=*/Scope.ClassName != nullptr) |
      (Scope.ClassName ? None : QualifiesDefinition | DeclaresFreeFunction);
  for (const size_t I : findTopLevelTokens(Tokens))
    if (I > 0 && Tokens[I].is(tok::l_paren) &&
        (mayBeMacro(Tokens[I - 1]) || !isFunctionDeclarator(Tokens, I - 1)))
      markFunctionNames(
          Tokens.take_front(findMatchingBracket(Tokens, I) + 1).drop_front(I),
          Role);
}

/// If the token at \p Index is the name that \p Tokens declare as a function,
/// removes the roles that only a use has.
void RoleClassifier::unmarkDeclarator(TokenRange Tokens, size_t Index,
                                      DeclarationScope Scope) {
  if (!isFunctionDeclarator(Tokens, Index))
    return;
  IdentifierRoles &NameRoles = getRoles(Tokens[Index]);
  NameRoles &= ~UsedInIncluders;
  // A free function has an unqualified declaration before any qualified one.
  if (Scope.ClassName ? !containsWord(Tokens, "friend")
                      : Tokens[Index - 1].is(tok::coloncolon))
    NameRoles &= ~DeclaresFreeFunction;
}

/// A constructor, a destructor or an assignment operator gives no other code an
/// expression of the type of its class.
void RoleClassifier::unmarkClassNameInSpecialMember(TokenRange Head,
                                                    DeclarationScope Scope) {
  if (!Scope.ClassName)
    return;
  const StringRef ClassName = getIdentifier(*Scope.ClassName);
  const auto IsSpecialName = [&](size_t I) {
    const StringRef Word = getIdentifier(Head[I]);
    return I + 1 < Head.size() &&
           ((Word == ClassName && Head[I + 1].is(tok::l_paren)) ||
            (Word == "operator" && Head[I + 1].is(tok::equal)));
  };
  if (llvm::any_of(findTopLevelTokens(Head), IsSpecialName))
    for (const Token &Tok : Head)
      if (getIdentifier(Tok) == ClassName)
        getRoles(Tok) &= ~UsedAsType;
}

/// Classifies a declaration that has no braces.
void RoleClassifier::classifyDeclaration(TokenRange Tokens,
                                         DeclarationScope Scope) {
  if (Tokens.size() == 3 &&
      llvm::is_contained({"class", "struct"}, getIdentifier(Tokens[0])))
    getRoles(Tokens[1]) &= ~UsedAsType;
  markFreeFunctions(Tokens, Scope);
  for (const size_t I : findTopLevelTokens(Tokens)) {
    if (Tokens[I].is(tok::equal))
      break;
    unmarkDeclarator(Tokens, I, Scope);
  }
  markMacroArguments(Tokens, Scope);
  markQualifiers(Tokens);
  unmarkClassNameInSpecialMember(Tokens, Scope);
  if (containsWord(Tokens, "default"))
    markFunctionNames(Tokens,
                      Scope.getDefinitionRoles(/*IsPlainFunction=*/false));
}

/// Returns true if \p Head certainly begins a function that is not a template.
static bool isPlainFunctionHead(TokenRange Head) {
  if (containsWord(Head, "template") || containsWord(Head, "auto"))
    return false;
  bool HasParameters = false;
  for (const size_t I : findTopLevelTokens(Head)) {
    if (HasParameters && Head[I].is(tok::colon))
      break;
    if (Head[I].is(tok::equal) || (!HasParameters && mayBeMacro(Head[I])))
      return false;
    HasParameters |= Head[I].is(tok::l_paren);
  }
  return HasParameters;
}

/// Returns \p Head without the member initializers of a constructor.
static TokenRange dropMemberInitializers(TokenRange Head) {
  bool FollowsParameters = false;
  for (const size_t I : findTopLevelTokens(Head)) {
    if (FollowsParameters && Head[I].is(tok::colon))
      return Head.take_front(I + 1);
    FollowsParameters =
        Head[I].is(tok::l_paren) || getIdentifier(Head[I]) == "noexcept";
  }
  return Head;
}

/// Classifies a function definition, or another declaration that has braces.
/// \p Body starts at the first of them.
void RoleClassifier::classifyDefinition(TokenRange Head, TokenRange Body,
                                        DeclarationScope Scope) {
  const bool IsPlain = !Scope.MayBeTemplate && isPlainFunctionHead(Head);
  const TokenRange Signature = dropMemberInitializers(Head);
  markMacroArguments(Signature, Scope);
  markQualifiers(Signature);
  markFreeFunctions(Signature, Scope);
  markFunctionNames(Signature, Scope.getDefinitionRoles(IsPlain));
  unmarkClassNameInSpecialMember(Head, Scope);
  // A method that has statements can make virtual calls on `this`.
  if (Scope.ClassName && llvm::any_of(Body, [](const Token &Tok) {
        return Tok.is(tok::raw_identifier);
      }))
    getRoles(*Scope.ClassName) |= UsedAsType;

  for (const size_t I : findTopLevelTokens(Head)) {
    if (Head[I].isOneOf(tok::equal, tok::l_paren))
      break;
    unmarkDeclarator(Head, I, Scope);
  }
  if (IsPlain)
    for (const Token &Tok : Body)
      getRoles(Tok) = (getRoles(Tok) & ~UsedInIncluders) | UsedInFile;
  else if (llvm::none_of(Head,
                         [](const Token &Tok) { return Tok.is(tok::l_paren); }))
    // It may be an unnamed class.
    markFunctionNames(Body, DefinedInIncluders | MayOverride);
}

std::vector<IdentifierRoles> classifyTokens(TokenRange Tokens) {
  RoleClassifier Classifier(Tokens);
  Classifier.classifyScope(Tokens, {});
  return Classifier.takeRoles();
}

/// Returns true if the token at \p Index of a macro may be the name in a
/// function definition, or be passed to a macro that has one.
static bool mayBeDefinedByMacro(TokenRange Tokens, size_t Index) {
  if (isMemberAccess(Tokens, Index))
    return false;
  if (Index + 1 == Tokens.size())
    return true;
  if (Tokens[Index + 1].isNot(tok::l_paren))
    return Tokens[Index + 1].isOneOf(tok::r_paren, tok::comma, tok::less) ||
           containsWord(Tokens.slice(Index).take_front(3), "operator");
  const TokenRange Rest =
      Tokens.drop_front(findMatchingBracket(Tokens, Index + 1) + 1);
  return Rest.empty() ||
         Rest.front().isOneOf(tok::raw_identifier, tok::l_brace, tok::colon,
                              tok::arrow, tok::amp, tok::ampamp, tok::equal);
}

/// If an `if`, a loop or a `switch` starts at \p Index, returns the index of
/// its last token that cannot be part of a function definition. Otherwise
/// returns
/// \p Index.
static size_t skipControlStatement(TokenRange Tokens, size_t Index) {
  if (!llvm::is_contained({"if", "for", "while", "do", "switch"},
                          getIdentifier(Tokens[Index])))
    return Index;
  for (const tok::TokenKind Bracket : {tok::l_paren, tok::l_brace}) {
    if (Index + 1 == Tokens.size() || Tokens[Index + 1].isNot(Bracket))
      continue;
    const size_t End = findMatchingBracket(Tokens, Index + 1);
    // A local class may override a method.
    if (const TokenRange Group = Tokens.slice(Index, End - Index);
        containsWord(Group, "class") || containsWord(Group, "struct"))
      break;
    Index = End;
  }
  return Index;
}

std::vector<IdentifierRoles> classifyMacroTokens(TokenRange Tokens) {
  using enum IdentifierRoles;
  std::vector<IdentifierRoles> Roles = getDefaultRoles(Tokens);
  for (size_t I = 0; I < Tokens.size(); ++I) {
    if (const size_t End = skipControlStatement(Tokens, I); End != I) {
      I = End;
      continue;
    }
    if (!isMemberAccess(Tokens, I))
      Roles[I] |= DeclaresFreeFunction;
    if (mayBeDefinedByMacro(Tokens, I))
      Roles[I] |= DefinedInIncluders | MayOverride;
    if (I + 1 < Tokens.size() && Tokens[I + 1].is(tok::coloncolon))
      Roles[I] |= QualifiesDefinition;
  }
  return Roles;
}

} // namespace spanner_tidy::driver
