//===--- MoveContextBeforeReader.cpp - The order of members ---------------===//

#include "checks/fixits/MoveContextBeforeReader.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/CallMembers.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/SetVector.h"
#include <algorithm>
#include <utility>

using namespace clang;

namespace spanner_tidy {

/// Returns the first reader in the class that has a member at \p Loc, if a
/// function of the translation unit accesses or initializes a member of it.
static const FieldDecl *findFirstReader(SyntaxIndex &Index,
                                        SourceLocation Loc) {
  llvm::SmallSetVector<const RecordDecl *, 16> Classes;
  for (const FunctionDecl *Function : Index.getFunctions()) {
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
      Classes.insert(Method->getParent());
    walkPreorder(Function->getBody(), [&](const Stmt &Node) {
      if (const auto *Member = dyn_cast<MemberExpr>(&Node))
        if (const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl()))
          Classes.insert(Field->getParent());
      return true;
    });
  }
  for (const RecordDecl *Class : Classes)
    for (const FieldDecl *Field : Class->fields())
      if (ownsReader(*Field, Index.Rules))
        if (const FieldDecl *Later = findLaterContext(*Field, Index.Rules);
            Later && Later->getLocation() == Loc)
          return Field;
  return nullptr;
}

/// Returns true if some function depends on the positions of the members of the
/// aggregate \p Class.
static bool isUsedByPosition(SyntaxIndex &Index, const CXXRecordDecl &Class) {
  const auto UsesPositions = [&](const Stmt &Node) {
    if (const auto *Binding =
            dyn_cast_or_null<DecompositionDecl>(getDeclaredVariable(&Node)))
      return getClassDefinition(Binding->getType()) == &Class;
    const auto *List = dyn_cast<InitListExpr>(&Node);
    if (List && List->getSyntacticForm())
      List = List->getSyntacticForm();
    return (isa<CXXParenListInitExpr>(Node) ||
            (List && List->getNumInits() != 0)) &&
           getClassDefinition(cast<Expr>(Node).getType()) == &Class;
  };
  return llvm::any_of(Index.getFunctions(), [&](const FunctionDecl *Function) {
    return llvm::any_of(
        Index.getRootStatements(*Function),
        [&](const Stmt *Root) { return containsNode(Root, UsesPositions); });
  });
}

/// Returns true if only data members lie between \p Reader and \p Member, so
/// that the move passes no type and no access specifier.
static bool isInSameSection(const FieldDecl &Reader, const FieldDecl &Member) {
  const Decl *Next = &Reader;
  while (Next != &Member && isa<FieldDecl>(Next))
    Next = Next->getNextDeclInContext();
  return Next == &Member;
}

/// Returns true if \p Initializer may be evaluated before \p Other, which may
/// be null: it reads no member, and no variable that \p Other may use or move.
static bool isIndependentOf(const Expr *Initializer, const Expr *Other) {
  return !containsNode(Initializer, [&](const Stmt &Node) {
    const VarDecl *Variable = getNamedVariable(Node);
    return isa<CXXThisExpr>(Node) || (Variable && refersTo(Other, *Variable));
  });
}

/// Moves the initializer of \p Member in \p Constructor, if it has one, before
/// those of \p Reader and the later members.
static bool moveInitializer(const FixContext &Context,
                            const CXXConstructorDecl &Constructor,
                            const FieldDecl &Reader, const FieldDecl &Member) {
  SmallVector<const CXXCtorInitializer *> Passed;
  const CXXCtorInitializer *Moved = nullptr;
  for (const CXXCtorInitializer *Initializer : Constructor.inits()) {
    const FieldDecl *Field = Initializer->getMember();
    if (!Field || !Initializer->isWritten())
      continue;
    if (Field == &Member)
      Moved = Initializer;
    else if (!Moved && Field->getFieldIndex() >= Reader.getFieldIndex())
      Passed.push_back(Initializer);
  }
  if (!Moved)
    return true;
  if (!isIndependentOf(Moved->getInit(), nullptr) ||
      llvm::any_of(Passed, [&](const CXXCtorInitializer *Other) {
        return !isIndependentOf(Moved->getInit(), Other->getInit());
      }))
    return false;
  std::ranges::sort(Passed, {}, &CXXCtorInitializer::getSourceOrder);
  llvm::erase_if(Passed, [&](const CXXCtorInitializer *Other) {
    return Other->getSourceOrder() > Moved->getSourceOrder();
  });
  // Each initializer takes the position of the next, so the commas stay.
  SourceEditor &Editor = Context.Editor;
  const CXXCtorInitializer *Previous = Moved;
  if (!Passed.empty())
    Passed.push_back(Moved);
  for (const CXXCtorInitializer *Slot : Passed)
    Editor.replaceTokens(
        Slot->getSourceRange(),
        Editor.getText(std::exchange(Previous, Slot)->getSourceRange()));
  return !Context.Function.Index.hasDirective(Constructor.getSourceRange());
}

/// Returns the declaration of \p Field with the comments that belong to it. The
/// range is invalid unless the declaration has its lines to itself.
static SourceRange getDeclarationLines(const FieldDecl &Field,
                                       const SourceEditor &Editor) {
  const SourceManager &Sources = Field.getASTContext().getSourceManager();
  const auto [File, Begin] = Sources.getDecomposedLoc(Field.getBeginLoc());
  const auto [EndFile, End] =
      Sources.getDecomposedLoc(Lexer::getLocForEndOfToken(
          Field.getEndLoc(), 0, Sources, Field.getASTContext().getLangOpts()));
  const StringRef Code = Editor.getCode();
  if (File != Editor.getFile() || EndFile != File)
    return {};
  StringRef Prefix = Code.take_front(Begin).rtrim(" \t");
  StringRef Suffix = Code.substr(End).split('\n').first.rtrim();
  if (!Prefix.consume_back("\n") || !Suffix.consume_front(";") ||
      (!Suffix.empty() && !Suffix.ltrim().starts_with("//")))
    return {};
  const char *First = Code.data() + Begin;
  while (Prefix.rsplit('\n').second.ltrim().starts_with("//")) {
    First = Prefix.rsplit('\n').second.ltrim().data();
    Prefix = Prefix.rsplit('\n').first;
  }
  const char *Last = Suffix.empty() ? Code.data() + End : Suffix.ltrim().data();
  return {Sources.getComposedLoc(File, First - Code.data()),
          Sources.getComposedLoc(File, Last - Code.data())};
}

bool buildEdits(const FixContext &Context, const MoveContextBeforeReaderFix &) {
  SyntaxIndex &Index = Context.Function.Index;
  const FieldDecl *Reader = findFirstReader(
      Index, getSourceLocation(Context.FindingPosition, Index.AST));
  if (!Reader)
    return false;
  const FieldDecl &Member = *findLaterContext(*Reader, Index.Rules);
  const auto &Class = cast<CXXRecordDecl>(*Member.getParent());
  if (Index.hasDirective(Class.getSourceRange()) ||
      !isInSameSection(*Reader, Member) ||
      !isIndependentOf(Member.getInClassInitializer(), nullptr) ||
      (Member.getAccess() == AS_public && isUsedByPosition(Index, Class)))
    return false;
  if (Class.isAggregate())
    Context.Assumption = "no other code initializes the members by position";
  for (const Decl *Declaration : Class.decls()) {
    const auto *Constructor =
        dyn_cast_or_null<CXXConstructorDecl>(Declaration->getAsFunction());
    if (!Constructor || !Constructor->isUserProvided())
      continue;
    const FunctionDecl *Definition = Constructor->getDefinition();
    if (!Definition || !Definition->getBody() || Definition->isTemplated() ||
        !moveInitializer(Context, cast<CXXConstructorDecl>(*Definition),
                         *Reader, Member))
      return false;
  }

  SourceEditor &Editor = Context.Editor;
  const SourceRange Target = getDeclarationLines(*Reader, Editor);
  const SourceRange Moved = getDeclarationLines(Member, Editor);
  if (Target.isInvalid() || Moved.isInvalid())
    return false;
  const StringRef Indentation = Lexer::getIndentationForLine(
      Target.getBegin(), Index.AST.getSourceManager());
  Editor.insertText(Target.getBegin(),
                    Editor.getText(Moved) + "\n" + Indentation.str());
  Editor.removeTokens(Moved);
  return true;
}

} // namespace spanner_tidy
