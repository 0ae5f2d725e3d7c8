//===--- ConnectionAccessor.cpp - A static for several calls --------------===//

#include "checks/fixits/ConnectionAccessor.h"
#include "checks/fixits/ConnectionSharing.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/StatementQueries.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "checks/support/Format.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include <functional>
#include <set>

using namespace clang;

namespace spanner_tidy {

static bool refersToLocal(const Expr &Call) {
  return containsNode(&Call, [](const Stmt &Node) {
    const VarDecl *Variable = getNamedVariable(Node);
    return isa<CXXThisExpr, LambdaExpr>(Node) ||
           (Variable && Variable->isLocalVarDeclOrParm());
  });
}

/// Returns true if \p Candidate only returns a static that an expression equal
/// to
/// \p Call initializes.
static bool isAccessorFor(const FunctionBodyIndex &Function,
                          const FunctionDecl &Candidate, const Expr &Call) {
  const QualType Result = Candidate.getReturnType();
  const auto *Body = dyn_cast<CompoundStmt>(Candidate.getBody());
  if (isa<CXXMethodDecl>(Candidate) || !Candidate.param_empty() ||
      Candidate.isTemplateInstantiation() || !Body || Body->size() != 2 ||
      getClassDefinition(Result) != getClassDefinition(Call.getType()) ||
      (Result->isReferenceType() &&
       !Result->getPointeeType().isConstQualified()))
    return false;
  const VarDecl *Static = getDeclaredVariable(Body->body_front());
  const auto *Return = dyn_cast<ReturnStmt>(Body->body_back());
  if (!Static || !Static->isStaticLocal() ||
      Static->getTLSKind() != VarDecl::TLS_None || !Return ||
      !refersTo(Return, *Static))
    return false;
  // Another function could wrap the connection, or move it out of the static.
  const auto IsOtherCall = [&](const Stmt &Node) {
    return isa<CallExpr>(Node) && !isa<CXXOperatorCallExpr>(Node);
  };
  const Expr *Factory = nullptr;
  containsNode(Static->getInit(), [&](const Stmt &Node) {
    Factory = dyn_cast<CallExpr>(&Node);
    return Factory != nullptr;
  });
  return Factory && Function.isSameExpression(*Factory, Call) &&
         !containsNode(Return, IsOtherCall) &&
         Function.isSameInAllBuilds(Candidate.getSourceRange());
}

bool callExistingAccessor(const FixContext &Context, const Expr &Call) {
  const FunctionBodyIndex &Function = Context.Function;
  if (Context.Editor.getFile() !=
          Function.AST.getSourceManager().getMainFileID() ||
      refersToLocal(Call))
    return false;
  for (const FunctionDecl *Candidate : Function.Index.getFunctions())
    if (isAccessorFor(Function, *Candidate, Call) &&
        Function.precedes(Candidate->getEndLoc(),
                          Function.Outermost.getBeginLoc())) {
      const std::string Name = Context.Names.spellShortName(*Candidate);
      replaceWithVariable(Context, Call, Name + "()");
      Context.Title = std::format("call '{}'", Name);
      return true;
    }
  return false;
}

namespace {

struct PeerCall {
  const Expr *Call;
  /// The outermost function around the call.
  const FunctionDecl *Function;
};

} // namespace

/// Returns the calls at \p Peers that use no local name, in groups of two or
/// more equal calls. The groups and their calls are in source order.
static std::vector<SmallVector<PeerCall>>
groupEqualCalls(const FunctionBodyIndex &Function,
                ArrayRef<SourcePosition> Peers) {
  std::set<SourceLocation> Locations;
  for (const SourcePosition &Position : Peers)
    Locations.insert(getSourceLocation(Position, Function.AST));
  SmallVector<PeerCall> Calls;
  for (const FunctionDecl *Other : Function.Index.getFunctions())
    if (!Other->getParentFunctionOrMethod() &&
        !Other->isTemplateInstantiation())
      walkPreorder(Other->getBody(), [&](const Stmt &Node) {
        if (const auto *Call = dyn_cast<CallExpr>(&Node);
            Call && !refersToLocal(*Call) &&
            Locations.erase(Call->getExprLoc()))
          Calls.push_back({Call, Other});
        return true;
      });
  llvm::sort(Calls, [](const PeerCall &LHS, const PeerCall &RHS) {
    return LHS.Call->getExprLoc() < RHS.Call->getExprLoc();
  });
  std::vector<SmallVector<PeerCall>> Groups;
  for (const PeerCall &Peer : Calls) {
    const auto Group = llvm::find_if(Groups, [&](const auto &Members) {
      return Function.isSameExpression(*Members.front().Call, *Peer.Call);
    });
    (Group == Groups.end() ? Groups.emplace_back() : *Group).push_back(Peer);
  }
  llvm::erase_if(Groups, [](const auto &Group) { return Group.size() < 2; });
  return Groups;
}

/// Returns the declaration at namespace scope that is or contains \p Function.
static const Decl &getTopLevelDecl(const FunctionDecl &Function) {
  const Decl *Declaration = &Function;
  while (!Declaration->getLexicalDeclContext()->isFileContext())
    Declaration = cast<Decl>(Declaration->getLexicalDeclContext());
  return *Declaration;
}

/// Returns true if the text of \p Peer means the same before the top-level
/// declaration around it.
static bool canMoveToNamespace(const FunctionBodyIndex &Function,
                               const PeerCall &Peer) {
  bool IsMovable = getTopLevelDecl(*Peer.Function)
                       .getLexicalDeclContext()
                       ->Equals(Peer.Function->getEnclosingNamespaceContext());
  forEachDeclaration(Peer.Function->getBody(), [&](const NamedDecl &Local) {
    IsMovable &= isa<ValueDecl>(Local);
  });
  for (const DeclContext *Scope = Peer.Function; Scope;
       Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope))
      for (const CXXRecordDecl *Base : getClassAndBases(*Class))
        for (const RawToken &Token :
             Function.Index.getTokens(Peer.Call->getSourceRange()))
          IsMovable &=
              !Token.IsUnqualifiedName ||
              Base->lookup(&Function.AST.Idents.get(Token.Text)).empty();
  return IsMovable && Function.isInAllBuilds(Peer.Call->getExprLoc());
}

/// Returns the start of the comments and attributes above \p Declaration, or an
/// invalid location unless a blank line or another declaration precedes them.
static SourceLocation findInsertionPoint(const FixContext &Context,
                                         const Decl &Declaration) {
  const SourceManager &Sources = Context.Function.AST.getSourceManager();
  const SourceLocation Begin =
      Sources.getExpansionLoc(Declaration.getBeginLoc());
  StringRef Prefix =
      Context.Editor.getCode().take_front(Sources.getFileOffset(Begin));
  while (Prefix.ends_with("\n")) {
    const StringRef Above =
        Prefix.take_front(Prefix.drop_back().rfind('\n') + 1);
    const StringRef Line = Prefix.drop_front(Above.size()).trim();
    if (Line.starts_with("//") || Line.starts_with("[[")) {
      Prefix = Above;
      continue;
    }
    if (Line.empty() || Line.starts_with("#include") ||
        StringRef(";{}").contains(Line.back()))
      return Sources.getComposedLoc(Context.Editor.getFile(), Prefix.size());
    break;
  }
  return {};
}

/// Returns the unused name for the accessor of the group at \p GroupIndex.
static std::string createAccessorName(const FixContext &Context,
                                      const Expr &Call, const DeclContext &Home,
                                      size_t GroupIndex) {
  const StringRef BaseName = opensChannel(Context.Function.Rules, Call)
                                 ? "GetSpannerChannel"
                                 : "GetSpannerConnection";
  for (unsigned Suffix = 1;; ++Suffix) {
    std::string Name =
        BaseName.str() + (Suffix == 1 ? "" : std::to_string(Suffix));
    if (!Context.Editor.hasToken(Name) &&
        Home.lookup(&Context.Function.AST.Idents.get(Name)).empty() &&
        GroupIndex-- == 0)
      return Name;
  }
}

SmallVector<const Expr *> callNewAccessor(const FixContext &Context,
                                          const Expr &Call,
                                          ArrayRef<SourcePosition> Peers) {
  const FunctionBodyIndex &Function = Context.Function;
  SourceEditor &Editor = Context.Editor;
  if (Peers.size() < 2 ||
      Editor.getFile() != Function.AST.getSourceManager().getMainFileID())
    return {};
  const auto Groups = groupEqualCalls(Function, Peers);
  const auto GetCalls = [](ArrayRef<PeerCall> Group) {
    return llvm::map_to_vector<6>(Group, std::mem_fn(&PeerCall::Call));
  };
  const auto Group = llvm::find_if(Groups, [&](ArrayRef<PeerCall> Members) {
    return llvm::is_contained(GetCalls(Members), &Call);
  });
  if (Group == Groups.end())
    return {};
  const PeerCall &First = Group->front();
  const Decl &Following = getTopLevelDecl(*First.Function);
  const DeclContext &Home = *Following.getLexicalDeclContext();
  const SourceLocation Loc = findInsertionPoint(Context, Following);
  if (Loc.isInvalid() || !Home.Encloses(&Function.Definition) ||
      !canMoveToNamespace(Function, First))
    return {};

  const std::string Name =
      createAccessorName(Context, Call, Home, Group - Groups.begin());
  const StaticConnection Static(Context);
  const std::string Initializer = Editor.getText(*First.Call);
  std::string Variable = "shared";
  while (Function.containsIdentifier(First.Call->getSourceRange(), Variable))
    Variable += "_value";
  const std::string Body =
      Static.spellDeclaration(Variable, Initializer) +
      std::format("\n  return {};", Static.spellValue(Variable));
  Editor.insertText(
      Loc, std::format("static auto const& {}() {{\n  {}\n}}\n\n", Name, Body));
  replaceWithVariable(Context, Call, Name + "()");
  return GetCalls(*Group);
}

} // namespace spanner_tidy
