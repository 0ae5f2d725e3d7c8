//===--- SourceEditor.h - The textual edits of one fix-it -------*- C++ -*-===//
//
// SourceEditor collects the edits of one fix-it to the file of one function. An
// edit that cannot be made, such as one inside a macro, fails the whole fix-it,
// so callers need not test each operation.
//
//===----------------------------------------------------------------------===//

#ifndef SPANNER_TIDY_CHECKS_FIXITS_SOURCEEDITOR_H
#define SPANNER_TIDY_CHECKS_FIXITS_SOURCEEDITOR_H

#include "checks/fixits/FunctionBodyIndex.h"
#include "clang/Tooling/Core/Replacement.h"
#include <set>
#include <string>

namespace spanner_tidy {

class SourceEditor {
public:
  explicit SourceEditor(const FunctionBodyIndex &Function);

  /// Returns the source text of \p Tokens, without carriage returns.
  std::string getText(clang::SourceRange Tokens);
  std::string getText(const clang::Stmt &Node) {
    return getText(Node.getSourceRange());
  }

  /// \name Edits of tokens
  /// @{
  void replaceTokens(clang::SourceRange Tokens, llvm::StringRef Text);
  void insertText(clang::SourceLocation Loc, llvm::StringRef Text);
  void removeTokens(clang::SourceRange Tokens);
  /// Inserts \p Lines below the line on which \p Member ends, with the
  /// indentation of \p Member.
  void insertAfterMember(const clang::Decl &Member, llvm::StringRef Lines);
  /// @}

  /// \name Edits of statements
  /// These insert whole lines and indent them like their neighbors.
  /// @{
  /// Adds braces if \p Statement is the whole body of a branch or a loop.
  void insertBefore(const clang::Stmt &Statement, llvm::StringRef Lines) {
    insertAround(Statement, Lines, "");
  }
  /// Like insertBefore, with lines after \p Statement too. Either may be empty.
  void insertAround(const clang::Stmt &Statement, llvm::StringRef LeadingLines,
                    llvm::StringRef TrailingLines);
  void insertAfter(const clang::Stmt &Statement, llvm::StringRef Lines);
  void insertAtEnd(const clang::CompoundStmt &Block, llvm::StringRef Lines);
  void removeStatement(const clang::Stmt &Statement);
  /// Returns the text of \p Statement as lines that can be inserted.
  std::string getLines(const clang::Stmt &Statement);
  /// Puts the statements from \p First to \p Last into a new block.
  void encloseInBraces(const clang::Stmt &First, const clang::Stmt &Last);
  /// @}

  /// Returns \p Lines, which use two spaces for each level, indented by one
  /// more level and in the indentation style of the function.
  std::string indentLines(llvm::StringRef Lines) const;

  /// Adds the edits of \p Other, which edits another function of the same file.
  void mergeEdits(const SourceEditor &Other);

  /// Records that the edits need \p Header.
  void addInclude(llvm::StringRef Header);

  /// Fails the fix-it if \p Condition is true.
  void failIf(bool Condition) { HasFailed |= Condition; }
  bool hasFailed() const { return HasFailed; }

  clang::FileID getFile() const { return File; }
  /// Returns true if the file has a token with the text \p Name.
  bool hasToken(llvm::StringRef Name) const;
  /// Returns the contents of the file before any edit.
  llvm::StringRef getCode() const { return Code; }
  const clang::tooling::Replacements &getEdits() const { return Edits; }
  const std::set<std::string> &getIncludes() const { return Includes; }

private:
  /// Returns an empty range after a failure.
  std::pair<size_t, size_t> getOffsets(clang::CharSourceRange Range);
  /// Returns the offsets of \p Statement, including its semicolon. For one of
  /// the statements of a macro, they are those of the whole macro.
  std::pair<size_t, size_t> getExpansionOffsets(const clang::Stmt &Statement);
  /// Like the above, but fails if the range has other statements too.
  std::pair<size_t, size_t> getStatementOffsets(const clang::Stmt &Statement);
  /// Returns true if one macro produces both \p Statement and its sibling at
  /// the distance \p Step, which is 1 or -1.
  bool sharesExpansion(const clang::Stmt &Statement, int Step) const;
  /// Returns the indentation of the line that contains \p Offset.
  llvm::StringRef getIndentation(size_t Offset) const;
  /// Removes a range, together with its line if that has nothing else.
  void addRemoval(size_t Begin, size_t End);
  void addEdit(size_t Begin, size_t End, llvm::StringRef Text);

  const FunctionBodyIndex &Function;
  const clang::SourceManager &Sources;
  const clang::FileID File;
  const llvm::StringRef Code;
  /// One level of indentation, as the function's body has it.
  std::string IndentUnit = "  ";
  clang::tooling::Replacements Edits;
  std::set<std::string> Includes;
  bool HasFailed = false;
};

/// Returns \p Header in quotes, unless it has quotes or angle brackets already.
std::string addDelimiters(llvm::StringRef Header);

/// The path in the replacements of a SourceEditor, whose file is implied.
inline constexpr llvm::StringLiteral EditedFilePath = "edited";

} // namespace spanner_tidy

#endif // SPANNER_TIDY_CHECKS_FIXITS_SOURCEEDITOR_H
