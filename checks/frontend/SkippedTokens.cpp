//===--- SkippedTokens.cpp - Source text that the AST omits ---------------===//

#include "checks/frontend/SkippedTokens.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include <set>

using namespace clang;

namespace spanner_tidy {

/// Returns the file location of the token at \p Loc, or an invalid location if
/// the token comes from the definition of a macro.
static SourceLocation getWrittenLocation(SourceLocation Loc,
                                         const SourceManager &Sources) {
  const SourceLocation FileLoc = Sources.getFileLoc(Loc);
  return FileLoc == Sources.getSpellingLoc(Loc) ? FileLoc : SourceLocation();
}

/// Returns the characters of \p Range. If it covers only part of a macro
/// expansion, returns those of the whole invocation.
static CharSourceRange getFileRange(SourceRange Range, const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  const CharSourceRange ExactRange = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), Sources, AST.getLangOpts());
  return ExactRange.isValid()
             ? ExactRange
             : Lexer::getAsCharRange(Sources.getExpansionRange(Range), Sources,
                                     AST.getLangOpts());
}

static bool isConditionalDirective(StringRef Directive) {
  return Directive.starts_with("if") || Directive.starts_with("el") ||
         Directive == "endif";
}

/// Appends the tokens in [\p Begin, \p End) to \p Tokens. It omits directives
/// and the text between two conditional directives, which may be disabled.
static void appendTokens(SourceLocation Begin, SourceLocation End,
                         const ASTContext &AST,
                         SmallVectorImpl<Token> &Tokens) {
  const SourceManager &Sources = AST.getSourceManager();
  const auto [File, Offset] = Sources.getDecomposedLoc(Begin);
  const StringRef Text = Sources.getBufferData(File);
  Lexer RawLexer(Sources.getLocForStartOfFile(File), AST.getLangOpts(),
                 Text.begin(), Text.begin() + Offset, Text.end());
  std::optional<size_t> SizeAtFirstDirective;
  bool InDirective = false;
  bool FollowsHash = false;
  Token Tok;
  for (RawLexer.LexFromRawLexer(Tok);
       Tok.isNot(tok::eof) && Tok.getLocation() < End;
       RawLexer.LexFromRawLexer(Tok)) {
    const bool IsDirectiveName =
        std::exchange(FollowsHash, false) && Tok.is(tok::raw_identifier);
    if (Tok.isAtStartOfLine())
      FollowsHash = InDirective = Tok.is(tok::hash);
    if (!InDirective) {
      Tokens.push_back(Tok);
    } else if (IsDirectiveName &&
               isConditionalDirective(Tok.getRawIdentifier())) {
      SizeAtFirstDirective = SizeAtFirstDirective.value_or(Tokens.size());
      Tokens.truncate(*SizeAtFirstDirective);
    }
  }
}

/// Returns the tokens strictly between the first and the last token of
/// \p Outer that are in none of the ranges \p CoveredRanges.
static SmallVector<Token>
findUncoveredTokens(SourceRange Outer, ArrayRef<SourceRange> CoveredRanges,
                    const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  SourceLocation Cursor = getWrittenLocation(Outer.getBegin(), Sources);
  const SourceLocation End = getWrittenLocation(Outer.getEnd(), Sources);
  if (Cursor.isInvalid() || End.isInvalid() ||
      !Sources.isWrittenInSameFile(Cursor, End))
    return {};
  Cursor = Cursor.getLocWithOffset(static_cast<int>(
      Lexer::MeasureTokenLength(Cursor, Sources, AST.getLangOpts())));

  SmallVector<std::pair<SourceLocation, SourceLocation>> Ranges{{End, End}};
  for (const SourceRange Range : CoveredRanges)
    if (const CharSourceRange Characters = getFileRange(Range, AST);
        Characters.isValid() &&
        Sources.isWrittenInSameFile(Characters.getBegin(), End) &&
        Characters.getBegin() < End)
      Ranges.emplace_back(Characters.getBegin(), Characters.getEnd());
  llvm::sort(Ranges);
  SmallVector<Token> Tokens;
  for (const auto &[RangeBegin, RangeEnd] : Ranges) {
    if (Cursor < RangeBegin)
      appendTokens(Cursor, RangeBegin, AST, Tokens);
    Cursor = std::max(Cursor, RangeEnd);
  }
  return Tokens;
}

static SmallVector<Token> findUncoveredTokens(const Stmt &Statement,
                                              const ASTContext &AST) {
  SmallVector<SourceRange> Children;
  SourceLocation PreviousEnd = Statement.getBeginLoc();
  for (const Stmt *Child : Statement.children()) {
    if (!Child)
      continue;
    Children.push_back(Child->getSourceRange());
    // In `LOG(x);`, the range omits the macro if that expands to nothing.
    if (const auto *Empty = dyn_cast<NullStmt>(Child);
        Empty && Empty->hasLeadingEmptyMacro())
      Children.back().setBegin(PreviousEnd);
    PreviousEnd = Child->getEndLoc();
  }
  return findUncoveredTokens(Statement.getSourceRange(), Children, AST);
}

static bool containsIdentifier(ArrayRef<Token> Tokens, const ASTContext &AST) {
  return llvm::any_of(Tokens, [&](const Token &Tok) {
    return Tok.is(tok::raw_identifier) &&
           !AST.Idents.get(Tok.getRawIdentifier()).isKeyword(AST.getLangOpts());
  });
}

/// Returns true unless the token at \p Loc starts with \p Expected.
static bool isMissingToken(SourceLocation Loc, char Expected,
                           const ASTContext &AST) {
  return Loc.isValid() &&
         *AST.getSourceManager().getCharacterData(Loc) != Expected;
}

bool hasSkippedTokens(const Stmt &Statement, const ASTContext &AST) {
  if (const auto *Block = dyn_cast<CompoundStmt>(&Statement)) {
    // The body of a defaulted function has no braces.
    if (isMissingToken(Block->getLBracLoc(), '{', AST))
      return false;
    return isMissingToken(Block->getRBracLoc(), '}', AST) ||
           llvm::any_of(findUncoveredTokens(Statement, AST),
                        [](const Token &Tok) { return Tok.isNot(tok::semi); });
  }
  // The parser substitutes an empty statement for a branch that has an error.
  if (const auto *Empty = dyn_cast<NullStmt>(&Statement))
    return isMissingToken(Empty->getSemiLoc(), ';', AST);
  if (const auto *Declarations = dyn_cast<DeclStmt>(&Statement)) {
    const Decl *LastDecl = *std::prev(Declarations->decl_end());
    // The statement of a range-based loop's variable extends over the range.
    if (const auto *Variable = dyn_cast<VarDecl>(LastDecl);
        Variable && (Variable->isCXXForRangeDecl() || Variable->isImplicit()))
      return false;
    // The range of `int x(1)` ends before its closing parenthesis.
    return llvm::any_of(
        findUncoveredTokens({LastDecl->getEndLoc(), Statement.getEndLoc()}, {},
                            AST),
        [](const Token &Tok) { return Tok.isNot(tok::r_paren); });
  }
  return isa<IfStmt, ForStmt, WhileStmt, SwitchStmt>(Statement) &&
         containsIdentifier(findUncoveredTokens(Statement, AST), AST);
}

static bool hasSkippedInitializer(const CXXConstructorDecl &Constructor) {
  SmallVector<SourceRange> CoveredRanges{
      Constructor.getParametersSourceRange()};
  for (const CXXCtorInitializer *Initializer : Constructor.inits())
    if (Initializer->isWritten())
      CoveredRanges.push_back(Initializer->getSourceRange());
  const SmallVector<Token> Tokens = findUncoveredTokens(
      {Constructor.getLocation(), Constructor.getBody()->getBeginLoc()},
      CoveredRanges, Constructor.getASTContext());
  return containsIdentifier(ArrayRef(Tokens).drop_until([](const Token &Tok) {
    return Tok.is(tok::colon);
  }),
                            Constructor.getASTContext());
}

/// After a missing opening brace, the parser ends a function at the closing
/// brace of a nested block. Only the indentation of that brace shows it.
static bool endsInNestedBlock(const FunctionDecl &Function) {
  const SourceManager &Sources = Function.getASTContext().getSourceManager();
  const auto *Body = dyn_cast<CompoundStmt>(Function.getBody());
  if (!Body || !Body->getLBracLoc().isFileID() ||
      !Body->getRBracLoc().isFileID() || Body->getRBracLoc().isInvalid() ||
      Sources.getSpellingLineNumber(Body->getLBracLoc()) ==
          Sources.getSpellingLineNumber(Body->getRBracLoc()))
    return false;
  const auto GetIndentWidth = [&](SourceLocation Loc) {
    return Lexer::getIndentationForLine(Sources.getFileLoc(Loc), Sources)
        .size();
  };
  return GetIndentWidth(Body->getRBracLoc()) >
         std::max(GetIndentWidth(Function.getBeginLoc()),
                  GetIndentWidth(Function.getLocation()));
}

bool hasSkippedTokens(const FunctionDecl &Function) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function);
      Constructor && hasSkippedInitializer(*Constructor))
    return true;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return !(Method && Method->getParent()->isLambda()) &&
         endsInNestedBlock(Function);
}

bool hasSkippedDestructor(const CXXRecordDecl &Class) {
  if (Class.hasUserDeclaredDestructor())
    return false;
  SmallVector<SourceRange> ValidMembers;
  for (const Decl *Member : Class.decls())
    if (!Member->isImplicit() && !Member->isInvalidDecl())
      ValidMembers.push_back(Member->getSourceRange());
  return llvm::any_of(findUncoveredTokens(Class.getBraceRange(), ValidMembers,
                                          Class.getASTContext()),
                      [](const Token &Tok) { return Tok.is(tok::tilde); });
}

static std::vector<std::string> getIdentifiers(ArrayRef<Token> Tokens) {
  std::set<std::string> Identifiers;
  for (const Token &Tok : Tokens)
    if (Tok.is(tok::raw_identifier))
      Identifiers.emplace(Tok.getRawIdentifier());
  return {Identifiers.begin(), Identifiers.end()};
}

std::vector<std::string> findSpelledIdentifiers(const Decl &Definition) {
  const ASTContext &AST = Definition.getASTContext();
  const SourceRange Range = AST.getSourceManager()
                                .getExpansionRange(Definition.getSourceRange())
                                .getAsRange();
  return getIdentifiers(findUncoveredTokens(Range, {}, AST));
}

/// Appends to \p Ranges those of the main file's declarations in \p Context.
static void appendDeclarationRanges(const DeclContext &Context,
                                    SmallVectorImpl<SourceRange> &Ranges) {
  const SourceManager &Sources =
      Context.getParentASTContext().getSourceManager();
  for (const Decl *Declaration : Context.noload_decls()) {
    if (!Sources.isInMainFile(Declaration->getLocation()))
      continue;
    if (isa<NamespaceDecl, LinkageSpecDecl>(Declaration))
      appendDeclarationRanges(*cast<DeclContext>(Declaration), Ranges);
    else
      Ranges.push_back(Declaration->getSourceRange());
  }
}

SkippedDeclarations findSkippedDeclarations(const ASTContext &AST) {
  const SourceManager &Sources = AST.getSourceManager();
  SmallVector<SourceRange> Declarations;
  appendDeclarationRanges(*AST.getTranslationUnitDecl(), Declarations);
  const SmallVector<Token> Tokens = findUncoveredTokens(
      {Sources.getLocForStartOfFile(Sources.getMainFileID()),
       Sources.getLocForEndOfFile(Sources.getMainFileID())},
      Declarations, AST);
  const auto *Parenthesis = std::ranges::adjacent_find(
      Tokens, [](const Token &First, const Token &Second) {
        return First.is(tok::r_paren) && Second.is(tok::l_brace);
      });
  if (Parenthesis == Tokens.end())
    return {};
  return {std::next(Parenthesis)->getLocation(), getIdentifiers(Tokens)};
}

} // namespace spanner_tidy
