//===--- SyntaxIndex.cpp - Lookups in one translation unit ----------------===//

#include "checks/fixits/SyntaxIndex.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/UserDefinitions.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace spanner_tidy {

ArrayRef<const FunctionDecl *> SyntaxIndex::getFunctions() {
  if (!Functions.empty())
    return Functions;
  const auto AddFunction = [&](const Decl *Declaration) {
    if (const auto *Function = dyn_cast<FunctionDecl>(Declaration);
        Function && Function->getBody() && !Function->isTemplated())
      Functions.push_back(Function);
  };
  const auto AddLambdas = [&](const Stmt &Node) {
    const auto *Lambda = dyn_cast<LambdaExpr>(&Node);
    if (Lambda && Lambda->isGenericLambda())
      llvm::for_each(Lambda->getDependentCallOperator()->specializations(),
                     AddFunction);
    else if (Lambda)
      AddFunction(Lambda->getCallOperator());
    return !Lambda;
  };
  llvm::SetVector<const NamedDecl *> Definitions(PrecompiledDefinitions.begin(),
                                                 PrecompiledDefinitions.end());
  forEachUserDefinition(AST, Rules, [&](const NamedDecl &Definition) {
    Definitions.insert(&Definition);
  });
  for (const NamedDecl *Definition : Definitions) {
    if (isa<VarDecl, FieldDecl>(Definition))
      walkPreorder(Initializers.emplace_back(getBodyOrInitializer(*Definition)),
                   AddLambdas);
    AddFunction(Definition);
  }
  // The list grows during this loop, which thereby reaches nested lambdas.
  // NOLINTNEXTLINE(modernize-loop-convert)
  for (size_t NextIndex = 0; NextIndex != Functions.size(); ++NextIndex)
    walkPreorder(Functions[NextIndex]->getBody(), AddLambdas);
  return Functions;
}

ArrayRef<const VarDecl *> SyntaxIndex::getVariablesWithLambda() {
  if (VariablesWithLambda)
    return *VariablesWithLambda;
  auto &Variables = VariablesWithLambda.emplace();
  const auto IsLambda = [](const Stmt &Node) { return isa<LambdaExpr>(Node); };
  for (const FunctionDecl *Function : getFunctions())
    walkPreorder(Function->getBody(), [&](const Stmt &Node) {
      if (const VarDecl *Variable = getDeclaredVariable(&Node);
          Variable && containsNode(Variable->getInit(), IsLambda))
        Variables.push_back(Variable);
      return true;
    });
  return Variables;
}

ArrayRef<const DeclRefExpr *>
SyntaxIndex::getReferences(const FunctionDecl &Function) {
  if (!FunctionReferences) {
    auto &References = FunctionReferences.emplace();
    const auto AddReference = [&](const Stmt &Node) {
      if (const auto *Reference = dyn_cast<DeclRefExpr>(&Node);
          Reference && isa<FunctionDecl>(Reference->getDecl()))
        References[Reference->getDecl()->getCanonicalDecl()].push_back(
            Reference);
      return true;
    };
    for (const FunctionDecl *Caller : getFunctions())
      for (const Stmt *Root : getRootStatements(*Caller))
        walkPreorder(Root, AddReference);
    for (const Stmt *Root : Initializers)
      walkPreorder(Root, AddReference);
  }
  return (*FunctionReferences)[Function.getCanonicalDecl()];
}

std::vector<const DeclRefExpr *>
SyntaxIndex::findReferences(const VarDecl &Variable) {
  const auto *Function =
      dyn_cast_or_null<FunctionDecl>(Variable.getParentFunctionOrMethod());
  if (!Function)
    return {};
  return findReferencesIn(getRootStatements(*Function), Variable);
}

SmallVector<const Stmt *, 1>
SyntaxIndex::getRootStatements(const FunctionDecl &Function) {
  SmallVector<const Stmt *, 1> Statements;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
    for (const CXXCtorInitializer *Initializer : Constructor->inits())
      Statements.push_back(Initializer->getInit());
  if (const Stmt *Body = Function.getBody())
    Statements.push_back(Body);
  for (const Stmt *Root : Statements)
    addRoot(*Root);
  return Statements;
}

void SyntaxIndex::addRoot(const Stmt &Root) {
  if (Roots.insert(&Root).second)
    Parents.addStmt(const_cast<Stmt *>(&Root));
}

const FunctionDecl *SyntaxIndex::findDefinition(const FunctionDecl *Callee) {
  if (!Callee || !Rules.isUserCode(*Callee) || Callee->hasAttr<WeakAttr>())
    return nullptr;
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (Method && Method->isVirtual() && !isa<CXXDestructorDecl>(Method))
    return nullptr;
  if (Callee->isTrivial())
    return Callee;
  const FunctionDecl *Definition = nullptr;
  return Callee->hasBody(Definition) && Definition->getBody() ? Definition
                                                              : nullptr;
}

const FileTokens &SyntaxIndex::getFileTokens(FileID File) {
  return TokensByFile
      .try_emplace(File, AST.getSourceManager().getBufferData(File),
                   AST.getLangOpts())
      .first->second;
}

std::pair<FileID, OffsetRange> SyntaxIndex::decomposeRange(SourceRange Range) {
  const SourceManager &Sources = AST.getSourceManager();
  const CharSourceRange Expansion = Sources.getExpansionRange(Range);
  const auto [File, Begin] = Sources.getDecomposedLoc(Expansion.getBegin());
  const auto [EndFile, LastToken] =
      Sources.getDecomposedLoc(Expansion.getEnd());
  return {File == EndFile ? File : FileID(), {Begin, LastToken + 1}};
}

ArrayRef<RawToken> SyntaxIndex::getTokens(SourceRange Range) {
  const auto [File, Offsets] = decomposeRange(Range);
  return File.isValid() ? getFileTokens(File).getTokens(Offsets)
                        : ArrayRef<RawToken>();
}

bool SyntaxIndex::hasDirective(SourceRange Range) {
  const auto [File, Offsets] = decomposeRange(Range);
  return File.isInvalid() || getFileTokens(File).hasDirective(Offsets);
}

bool SyntaxIndex::isCompiledWith(SourceLocation Loc, SourceLocation EditLoc) {
  const SourceManager &Sources = AST.getSourceManager();
  const auto [EditFile, EditOffset] =
      Sources.getDecomposedExpansionLoc(EditLoc);
  if (const SourceLocation SpellingLoc = Sources.getSpellingLoc(Loc);
      Rules.isUserCode(SpellingLoc)) {
    const auto [File, Offset] = Sources.getDecomposedLoc(SpellingLoc);
    const OffsetRange *Branch = getFileTokens(File).findBranch(Offset);
    if (Branch && (File != EditFile || !Branch->contains(EditOffset)))
      return false;
  }
  return Loc.isFileID() ||
         isCompiledWith(Sources.getImmediateExpansionRange(Loc).getBegin(),
                        EditLoc);
}

bool SyntaxIndex::isSameInAllBuilds(SourceRange Range, SourceLocation EditLoc) {
  if (!Rules.isUserCode(Range.getBegin()))
    return true;
  if (hasDirective(Range) || !isCompiledWith(Range.getBegin(), EditLoc))
    return false;
  const SourceManager &Sources = AST.getSourceManager();
  const FileID File = decomposeRange(Range).first;
  for (const RawToken &Token : getTokens(Range))
    for (const unsigned Offset :
         getFileTokens(File).getConditionalAliases(Token.Text))
      if (!isCompiledWith(Sources.getComposedLoc(File, Offset), EditLoc))
        return false;
  return true;
}

} // namespace spanner_tidy
