//===--- SourceEditor.cpp - The textual edits of one fix-it ---------------===//

#include "checks/fixits/SourceEditor.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace spanner_tidy {

SourceEditor::SourceEditor(const FunctionBodyIndex &Function)
    : Function(Function), Sources(Function.AST.getSourceManager()),
      File(Sources.getFileID(Sources.getFileLoc(Function.Body.getBeginLoc()))),
      Code(Sources.getBufferData(File)) {
  const auto *Block = dyn_cast<CompoundStmt>(&Function.Body);
  if (!Block || Block->body_empty())
    return;
  const auto GetIndentation = [&](SourceLocation Loc) {
    const auto [LocFile, Offset] = Sources.getDecomposedExpansionLoc(Loc);
    return LocFile == File ? getIndentation(Offset) : StringRef();
  };
  StringRef Indentation = GetIndentation(Block->body_front()->getBeginLoc());
  if (Indentation.consume_front(GetIndentation(Block->getRBracLoc())) &&
      !Indentation.empty())
    IndentUnit = Indentation;
}

std::pair<size_t, size_t> SourceEditor::getOffsets(CharSourceRange Range) {
  Range = Lexer::makeFileCharRange(Range, Sources, Function.AST.getLangOpts());
  failIf(Range.isInvalid() || Sources.getFileID(Range.getBegin()) != File);
  if (HasFailed)
    return {0, 0};
  return {Sources.getFileOffset(Range.getBegin()),
          Sources.getFileOffset(Range.getEnd())};
}

std::pair<size_t, size_t>
SourceEditor::getExpansionOffsets(const Stmt &Statement) {
  const CharSourceRange Tokens =
      Sources.getExpansionRange(Statement.getSourceRange());
  auto [Begin, End] = getOffsets(Tokens);
  // tooling::maybeExtendRange uses Lexer::getRawToken, which returns a comment
  // as a token, so it would miss the semicolon in `Call() /*comment*/;`.
  const std::optional<Token> NextToken = Lexer::findNextToken(
      Tokens.getEnd(), Sources, Function.AST.getLangOpts());
  if (!HasFailed && NextToken && NextToken->is(tok::semi) &&
      Code[End - 1] != ';')
    End = Sources.getFileOffset(NextToken->getEndLoc());
  return {Begin, End};
}

bool SourceEditor::sharesExpansion(const Stmt &Statement, int Step) const {
  const CompoundStmt *Block = Function.getParentBlock(Statement);
  if (!Block ||
      &Statement == (Step < 0 ? Block->body_front() : Block->body_back()))
    return false;
  const Stmt *Sibling = llvm::find(Block->body(), &Statement)[Step];
  const Stmt &First = Step < 0 ? *Sibling : Statement;
  const Stmt &Second = Step < 0 ? Statement : *Sibling;
  return Sources.getExpansionLoc(First.getEndLoc()) ==
         Sources.getExpansionLoc(Second.getBeginLoc());
}

std::pair<size_t, size_t>
SourceEditor::getStatementOffsets(const Stmt &Statement) {
  failIf(sharesExpansion(Statement, -1) || sharesExpansion(Statement, 1));
  return getExpansionOffsets(Statement);
}

std::string addDelimiters(StringRef Header) {
  return Header.starts_with("<") || Header.starts_with("\"")
             ? Header.str()
             : ("\"" + Header + "\"").str();
}

void SourceEditor::addInclude(StringRef Header) {
  Includes.insert(addDelimiters(Header));
}

StringRef SourceEditor::getIndentation(size_t Offset) const {
  return Code.substr(Code.rfind('\n', Offset) + 1)
      .take_while(
          [](char Character) { return Character == ' ' || Character == '\t'; });
}

std::string SourceEditor::getText(SourceRange Tokens) {
  const auto [Begin, End] = getOffsets(CharSourceRange::getTokenRange(Tokens));
  std::string Text = Code.slice(Begin, End).str();
  llvm::erase(Text, '\r');
  return Text;
}

bool SourceEditor::hasToken(StringRef Name) const {
  return llvm::any_of(
      Function.Index.getFileTokens(File).getTokens(
          {.Begin = 0, .End = static_cast<unsigned>(Code.size())}),
      [&](const RawToken &Token) { return Token.Text == Name; });
}

void SourceEditor::addEdit(size_t Begin, size_t End, StringRef Text) {
  if (!HasFailed)
    failIf(llvm::errorToBool(
        Edits.add({EditedFilePath, static_cast<unsigned>(Begin),
                   static_cast<unsigned>(End - Begin), Text})));
}

void SourceEditor::addRemoval(size_t Begin, size_t End) {
  StringRef Prefix = Code.take_front(Begin).rtrim(" \t");
  const StringRef Suffix = Code.substr(End).ltrim(" \t");
  const bool StartsLine =
      Prefix.consume_back("\r\n") || Prefix.consume_back("\n");
  // A whole line is removed with the line ending before it, not with its own,
  // because Clang extends a removal over a following space, which would be the
  // indentation of the next line.
  if (StartsLine && (Suffix.starts_with("\n") || Suffix.starts_with("\r\n")))
    addEdit(Prefix.size(), Code.size() - Suffix.size(), "");
  else if (StartsLine && Suffix.starts_with("//"))
    addEdit(Begin, Code.size() - Suffix.size(), "");
  else
    addEdit(Begin, End, "");
}

void SourceEditor::replaceTokens(SourceRange Tokens, StringRef Text) {
  // A macro may expand its argument twice, or stringize it.
  failIf(Tokens.getBegin().isMacroID() &&
         Sources.isMacroArgExpansion(Tokens.getBegin()));
  const auto [Begin, End] = getOffsets(CharSourceRange::getTokenRange(Tokens));
  addEdit(Begin, End, Text);
}

void SourceEditor::insertText(SourceLocation Loc, StringRef Text) {
  failIf(Loc.isMacroID());
  const size_t Offset =
      getOffsets(CharSourceRange::getCharRange(Loc, Loc)).first;
  addEdit(Offset, Offset, Text);
}

void SourceEditor::removeTokens(SourceRange Tokens) {
  failIf(Tokens.getBegin().isMacroID() || Tokens.getEnd().isMacroID());
  const auto [Begin, End] = getOffsets(CharSourceRange::getTokenRange(Tokens));
  addRemoval(Begin, End);
}

/// Returns \p Lines with a newline and \p Indentation before each line.
static std::string prefixLines(StringRef Lines, StringRef Indentation) {
  std::string Text;
  if (Lines.empty())
    return Text;
  for (const StringRef Line : llvm::split(Lines.rtrim('\n'), '\n'))
    Text += ("\n" + Indentation + Line).str();
  return Text;
}

std::string SourceEditor::indentLines(StringRef Lines) const {
  std::string Text;
  for (StringRef Line : llvm::split(Lines.rtrim('\n'), '\n')) {
    Text += IndentUnit;
    while (Line.consume_front("  "))
      Text += IndentUnit;
    Text += Line;
    Text += '\n';
  }
  return Text;
}

void SourceEditor::insertAround(const Stmt &Statement, StringRef LeadingLines,
                                StringRef TrailingLines) {
  const auto [Begin, End] = getExpansionOffsets(Statement);
  if (Function.getParentBlock(Statement)) {
    if (!TrailingLines.empty())
      insertAfter(Statement, TrailingLines);
    if (LeadingLines.empty())
      return;
    failIf(sharesExpansion(Statement, -1));
    // A `_Pragma`, or a macro that expands to one, applies to the next
    // statement, so nothing may be inserted between them.
    const ArrayRef<RawToken> PrecedingTokens =
        Function.Index.getFileTokens(File).getTokens(
            {.Begin = 0, .End = static_cast<unsigned>(Begin)});
    failIf(!PrecedingTokens.empty() &&
           !llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace},
                               PrecedingTokens.back().Kind));
    const std::string Indentation = getIndentation(Begin).str();
    addEdit(
        Begin, Begin,
        StringRef(prefixLines(LeadingLines, Indentation) + "\n" + Indentation)
            .ltrim());
    return;
  }

  // Braces would end the scope of a declaration that follows a label.
  failIf(isa<DeclStmt>(Statement));
  const size_t HeaderEnd = Code.take_front(Begin).rtrim().size();
  const StringRef HeaderLine =
      Code.slice(Code.rfind('\n', HeaderEnd) + 1, HeaderEnd);
  // A brace at the end of a comment or a directive would become a part of it.
  const size_t BraceOffset =
      HeaderLine.contains("//") || HeaderLine.ltrim().starts_with("#")
          ? Begin
          : HeaderEnd;
  const std::string OuterIndentation =
      getIndentation(HeaderEnd == 0 ? 0 : HeaderEnd - 1).str();
  const std::string InnerIndentation = OuterIndentation + IndentUnit;
  addEdit(BraceOffset, Begin,
          " {" + prefixLines(LeadingLines, InnerIndentation) + "\n" +
              InnerIndentation);
  addEdit(End, End,
          prefixLines(TrailingLines, InnerIndentation) + "\n" +
              OuterIndentation + "}");
}

void SourceEditor::insertAfter(const Stmt &Statement, StringRef Lines) {
  failIf(sharesExpansion(Statement, 1));
  auto [Begin, End] = getExpansionOffsets(Statement);
  // A comment at the end of the line belongs to the statement.
  const StringRef LineSuffix = Code.substr(End).take_until(
      [](char Character) { return Character == '\n' || Character == '\r'; });
  if (LineSuffix.trim().empty() ||
      (LineSuffix.ltrim().starts_with("//") && !LineSuffix.ends_with("\\")))
    End += LineSuffix.size();
  addEdit(End, End, prefixLines(Lines, getIndentation(Begin)));
}

void SourceEditor::insertAfterMember(const Decl &Member, StringRef Lines) {
  const auto [Begin, End] =
      getOffsets(CharSourceRange::getTokenRange(Member.getSourceRange()));
  const StringRef LineSuffix = Code.substr(End).take_until(
      [](char Character) { return Character == '\n' || Character == '\r'; });
  const StringRef Remainder = LineSuffix.ltrim("; \t");
  failIf(!Remainder.empty() &&
         (!Remainder.starts_with("//") || Remainder.ends_with("\\")));
  const size_t LineEnd = End + LineSuffix.size();
  addEdit(LineEnd, LineEnd, prefixLines(Lines, getIndentation(Begin)));
}

void SourceEditor::mergeEdits(const SourceEditor &Other) {
  failIf(Other.HasFailed || Other.File != File);
  for (const tooling::Replacement &Edit : Other.Edits)
    addEdit(Edit.getOffset(), Edit.getOffset() + Edit.getLength(),
            Edit.getReplacementText());
}

void SourceEditor::insertAtEnd(const CompoundStmt &Block, StringRef Lines) {
  failIf(Block.body_empty());
  if (!HasFailed)
    insertAfter(*Block.body_back(), Lines);
}

void SourceEditor::removeStatement(const Stmt &Statement) {
  const auto [Begin, End] = getStatementOffsets(Statement);
  if (Function.getParentBlock(Statement))
    addRemoval(Begin, End);
  else
    addEdit(Begin, End, "{}");
}

/// Returns true if \p Text has a raw string or a continued line, so that
/// indenting it could change the value of a literal.
static bool dependsOnIndentation(StringRef Text) {
  return Text.contains("R\"") || Text.contains("\\\n") || Text.contains("\\\r");
}

std::string SourceEditor::getLines(const Stmt &Statement) {
  const auto [Begin, End] = getStatementOffsets(Statement);
  const StringRef Text = Code.slice(Begin, End);
  failIf(dependsOnIndentation(Text));
  std::string Lines;
  for (StringRef Line : llvm::split(Text, '\n')) {
    Line.consume_front(getIndentation(Begin));
    Lines += Line.rtrim('\r');
    Lines += '\n';
  }
  return Lines;
}

void SourceEditor::encloseInBraces(const Stmt &First, const Stmt &Last) {
  const size_t Begin = getStatementOffsets(First).first;
  const size_t End = getStatementOffsets(Last).second;
  addEdit(Begin, Begin, "{\n" + getIndentation(Begin).str() + IndentUnit);
  if (!dependsOnIndentation(Code.slice(Begin, End)))
    for (size_t Newline = Code.find('\n', Begin); Newline < End;
         Newline = Code.find('\n', Newline + 1))
      if (!getIndentation(Newline + 1).empty())
        addEdit(Newline + 1, Newline + 1, IndentUnit);
  insertAfter(Last, "}");
}

} // namespace spanner_tidy
