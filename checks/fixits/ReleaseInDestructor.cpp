//===--- ReleaseInDestructor.cpp - Adds a destructor ----------------------===//

#include "checks/fixits/ReleaseInDestructor.h"
#include "checks/fixits/MutationAnalysis.h"
#include "checks/fixits/ReachableCode.h"
#include "checks/fixits/ResourceUses.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/fixits/UserDefinedRelease.h"
#include "checks/frontend/Syntax.h"
#include "checks/support/Format.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace spanner_tidy {

/// Returns the initializer of \p Constructor that consists of the call at
/// \p Position, or null.
static const CXXCtorInitializer *
findAcquiringInitializer(const CXXConstructorDecl &Constructor,
                         const SourcePosition &Position) {
  const SourceLocation Loc =
      getSourceLocation(Position, Constructor.getASTContext());
  for (const CXXCtorInitializer *Initializer : Constructor.inits())
    if (const auto *Call =
            dyn_cast<CallExpr>(&ignoreImplicitNodes(*Initializer->getInit()));
        Call && Call->getExprLoc() == Loc && Initializer->getMember())
      return Initializer;
  return nullptr;
}

/// Returns true if every object of the class of \p Constructor is created by
/// it, has no destructor yet, and is only accessed by methods that are visible.
static bool isSimpleOwner(const FunctionBodyIndex &Function,
                          const CXXConstructorDecl &Constructor) {
  const CXXRecordDecl &Class = *Constructor.getParent();
  const auto IsAllowedMember = [&](const Decl *Member) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Member);
    if (!Method)
      return Member->isImplicit() ||
             !isa<FriendDecl, CXXRecordDecl, TemplateDecl>(Member);
    if (Method->isImplicit())
      return isa<CXXDestructorDecl>(Method) || !Method->isReferenced();
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(Method))
      return Method == Constructor.getCanonicalDecl();
    return Method->getOverloadedOperator() != OO_Equal &&
           Function.Index.findDefinition(Method);
  };
  return Constructor.getAccess() == AS_public && Class.getNumBases() == 0 &&
         !Constructor.isTemplateInstantiation() &&
         !Function.Index.hasDirective(Class.getSourceRange()) &&
         llvm::all_of(Class.decls(), IsAllowedMember);
}

/// Returns the only field of \p Class that is a client, or a reference to one.
static const FieldDecl *findClientField(RuleMatcher &Rules,
                                        const CXXRecordDecl &Class) {
  SmallVector<const FieldDecl *, 1> Clients;
  for (const FieldDecl *Field : Class.fields())
    if (Rules.isInNameList(NameList::CopyableClients, Field->getType()))
      Clients.push_back(Field);
  return Clients.size() == 1 &&
                 !Clients[0]->getType().getNonReferenceType().isConstQualified()
             ? Clients[0]
             : nullptr;
}

/// Returns the statement that releases \p Field, which \p Acquisition
/// initializes, or "" if none is known to be safe in a destructor.
static std::string spellMemberRelease(SyntaxIndex &Index,
                                      const FieldDecl &Field,
                                      const Expr &Acquisition,
                                      const FieldDecl *Client) {
  RuleMatcher &Rules = Index.Rules;
  if (isNullable(Rules, Field.getType()))
    return "";
  if (const FunctionRule *Rule =
          Rules.findRule(decomposeCall(Acquisition)->getSignature())) {
    if (!Rule->Release || !Client)
      return "";
    std::string Text = Rule->Release->Statements;
    const auto Substitute = [&](StringRef Placeholder,
                                const NamedDecl &Member) {
      if (const size_t Offset = Text.find(Placeholder);
          Offset != std::string::npos)
        Text.replace(Offset, Placeholder.size(), Member.getName());
    };
    Substitute("$client", *Client);
    Substitute("$resource", Field);
    return StringRef(Text).contains('$') ? "" : Text;
  }
  const CXXMethodDecl *Method = findReleaseMethod(Rules, Field.getType());
  if (!Method || Field.getType().isConstQualified())
    return "";
  ReachableCode ReleaseCode(Index);
  ReleaseCode.addFunction(*Method);
  return ReleaseCode.callsAnyOf(NameList::Locks) ||
                 ReleaseCode.containsNode(llvm::IsaPred<CXXThrowExpr>)
             ? ""
             : spellReleaseCall(Rules, Field, *Method);
}

/// Clears \p Flag before each release of \p Field in \p Method.
/// \returns the number of releases. Fails the fix-it unless every other use of
/// \p Field and \p Client leaves them valid.
static unsigned clearFlagAtReleases(const FixContext &Context,
                                    const FunctionDecl &Method,
                                    const FieldDecl &Field,
                                    const FieldDecl *Client, StringRef Flag) {
  using enum ResourceUse;
  const FunctionBodyIndex Body(Method, Context.Function.Index);
  SourceEditor Editor(Body);
  unsigned ReleaseCount = 0;
  const auto VisitNode = [&](const Stmt &Node) {
    const auto *Member = dyn_cast<MemberExpr>(&Node);
    if (Member && Member->getMemberDecl() == Client)
      for (const Mutation &Change : findMutations(Body.Index, *Member))
        Editor.failIf(Change.Kind != MutationKind::MethodCall);
    if (!Member || Member->getMemberDecl() != &Field)
      return true;
    const ResourceUse Use = classifyResourceUse(Body.Index, *Member);
    if (Use == Test || Use == Borrow || Use == Derivation)
      return true;
    Editor.failIf(Use != Release || !Member->isImplicitAccess() ||
                  cast<CXXMethodDecl>(Method).isConst() ||
                  !Body.contains(Body.Body, Node) ||
                  Body.findOutermostLambda(Node) ||
                  !Body.isUnconditional(*Member));
    if (!Editor.hasFailed())
      Editor.insertBefore(Body.getEnclosingStatement(Node),
                          std::format("{} = false;", Flag));
    ++ReleaseCount;
    return true;
  };
  for (const Stmt *Root : Body.Index.getRootStatements(Method))
    walkPreorder(Root, VisitNode);
  Editor.failIf(Body.Index.hasDirective(Method.getSourceRange()));
  if (ReleaseCount != 0 || Editor.hasFailed())
    Context.Editor.mergeEdits(Editor);
  return ReleaseCount;
}

bool buildEdits(const FixContext &Context,
                const ReleaseInDestructorFix &Request) {
  const FunctionBodyIndex &Function = Context.Function;
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function.Definition);
  const CXXCtorInitializer *Initializer =
      Constructor ? findAcquiringInitializer(*Constructor, Request.Acquisition)
                  : nullptr;
  if (!Initializer || Initializer->getMember()->getAccess() != AS_private ||
      !isSimpleOwner(Function, *Constructor))
    return false;
  const CXXRecordDecl &Class = *Constructor->getParent();
  const FieldDecl &Field = *Initializer->getMember();
  const FieldDecl *Client = findClientField(Function.Rules, Class);
  std::string Release =
      spellMemberRelease(Function.Index, Field,
                         ignoreImplicitNodes(*Initializer->getInit()), Client);
  const StringRef Stem = Field.getName().rtrim('_');
  const std::string Flag =
      std::format("{}_open{}", Stem, Field.getName().substr(Stem.size()));
  if (Release.empty() || Context.Editor.hasToken(Flag))
    return false;

  unsigned ReleaseCount = 0;
  for (const CXXMethodDecl *Method : Class.methods())
    if (!Method->isImplicit())
      ReleaseCount += clearFlagAtReleases(Context, *Method->getDefinition(),
                                          Field, Client, Flag);
  if (ReleaseCount != 0) {
    Context.Editor.insertAfterMember(Field,
                                     std::format("bool {} = true;", Flag));
    Release = std::format("if ({}) {}", Flag, Release);
  }
  Context.Editor.insertAfterMember(
      *Constructor->getCanonicalDecl(),
      std::format("{0}({0} const&) = delete;\n"
                  "{0}& operator=({0} const&) = delete;\n"
                  "~{0}() {{ {1} }}",
                  Class.getName(), Release));
  Context.ExclusiveDeclaration = Class.getLocation();
  Context.addAssumption(std::format(
      "no '{}' is copied or moved, or outlives an object that it refers to",
      Class.getName()));
  return true;
}

} // namespace spanner_tidy
