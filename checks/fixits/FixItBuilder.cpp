//===--- FixItBuilder.cpp - Builds the fix-it for a finding ---------------===//

#include "checks/fixits/FixItBuilder.h"
#include "checks/fixits/AddGuard.h"
#include "checks/fixits/BorrowSession.h"
#include "checks/fixits/CancelFirst.h"
#include "checks/fixits/ChangeOption.h"
#include "checks/fixits/CommitMutations.h"
#include "checks/fixits/CopyClient.h"
#include "checks/fixits/HoistConnection.h"
#include "checks/fixits/KeepStatusCode.h"
#include "checks/fixits/MoveContextBeforeReader.h"
#include "checks/fixits/MoveContextIntoLoop.h"
#include "checks/fixits/NarrowScope.h"
#include "checks/fixits/PassTransaction.h"
#include "checks/fixits/ReleaseInDestructor.h"
#include "checks/fixits/RemoveMove.h"
#include "checks/fixits/RemoveOption.h"
#include "checks/fixits/ReturnStatus.h"
#include "checks/fixits/ReuseConnection.h"
#include "checks/fixits/ShareConnection.h"
#include "checks/fixits/SourceLocations.h"
#include "checks/support/Overloaded.h"

using namespace clang;

namespace spanner_tidy {

namespace {

/// The properties of a fix request that do not depend on the source code.
struct RequestInfo {
  /// What the edit does, for the note that offers it as a suggestion.
  StringRef Description;
  /// The position of the edit, if it may be in another function than the
  /// finding.
  const SourcePosition *EditPosition = nullptr;
  /// True if the edit changes the program's behavior on purpose.
  bool ChangesBehavior = false;
  bool ShouldFormat = true;
  /// The edit is in a class, and needs a function only for access to its file.
  bool EditsClass = false;
};

} // namespace

static RequestInfo getRequestInfo(const FixRequest &Request) {
  return std::visit<RequestInfo>(
      Overloaded{
          [](const ShareConnectionFix &Fix) {
            return RequestInfo{.Description = "share one connection",
                               .EditPosition = &Fix.Creation};
          },
          [](const HoistConnectionFix &Fix) {
            return RequestInfo{.Description = "share one connection",
                               .EditPosition = &Fix.Creation};
          },
          [](const ReuseConnectionFix &) {
            return RequestInfo{.Description = "use the first connection"};
          },
          [](const BorrowSessionFix &) {
            return RequestInfo{.Description = "borrow a session from the pool"};
          },
          [](const AddGuardFix &) {
            return RequestInfo{.Description = "release it on every path"};
          },
          [](const ReleaseInDestructorFix &Fix) {
            return RequestInfo{.Description = "release it in the destructor",
                               .EditPosition = &Fix.ConstructorEnd};
          },
          [](const NarrowScopeFix &) {
            return RequestInfo{.Description =
                                   "destroy the stream before the wait"};
          },
          [](const CancelFirstFix &) {
            return RequestInfo{.Description =
                                   "cancel the call where the loop is left; "
                                   "Finish() then says CANCELLED",
                               .ChangesBehavior = true};
          },
          [](const PassTransactionFix &) {
            return RequestInfo{.Description = "pass the transaction",
                               .ChangesBehavior = true};
          },
          [](const ReturnStatusFix &) {
            return RequestInfo{.Description = "return the status",
                               .ChangesBehavior = true};
          },
          [](const KeepStatusCodeFix &) {
            return RequestInfo{.Description = "keep the code",
                               .ChangesBehavior = true};
          },
          [](const CommitMutationsFix &) {
            return RequestInfo{.Description = "commit only the mutations"};
          },
          [](const RemoveMoveFix &) {
            return RequestInfo{.Description = "copy the value"};
          },
          [](const RemoveOptionFix &) {
            return RequestInfo{.Description = "remove the option",
                               .ChangesBehavior = true,
                               .ShouldFormat = false};
          },
          [](const ChangeOptionFix &Fix) {
            return RequestInfo{.Description =
                                   "use the least value that is enough",
                               .EditPosition = &Fix.Assignment,
                               .ChangesBehavior = true};
          },
          [](const MoveContextIntoLoopFix &) {
            return RequestInfo{.Description =
                                   "declare the context in the loop"};
          },
          [](const MoveContextBeforeReaderFix &) {
            return RequestInfo{.Description =
                                   "declare the context before the reader",
                               .ShouldFormat = false,
                               .EditsClass = true};
          },
          [](const CopyClientFix &) {
            return RequestInfo{.Description = "call a copy of the client"};
          }},
      Request);
}

/// Returns the note for a fix-it, or "" if it can be applied automatically.
static std::string formatSuggestion(const RequestInfo &Info, StringRef Title,
                                    StringRef Assumption) {
  if (!Assumption.empty())
    return (Title + "; this assumes that " + Assumption).str();
  return Info.ChangesBehavior ? Info.Description.str() : "";
}

FixItBuilder::FixItBuilder(ASTContext &AST, const HeaderSearch &Headers,
                           const ProjectConfig &Config, FixStyle Style,
                           bool IsSelfContained,
                           ArrayRef<const NamedDecl *> PrecompiledDefinitions)
    : AST(AST), Style(Style),
      IsSelfContained(IsSelfContained || Style != FixStyle::Best),
      Index(AST, Config, PrecompiledDefinitions),
      Emitter(AST.getSourceManager(), Headers, Style, this->IsSelfContained) {}

std::vector<const FunctionDecl *>
FixItBuilder::findEnclosingFunctions(const SourcePosition &Position) {
  const SourceLocation Loc = getSourceLocation(Position, AST);
  std::vector<const FunctionDecl *> Functions;
  SourceLocation InnermostBegin;
  for (const FunctionDecl *Function : Index.getFunctions()) {
    const SourceRange Body = Function->getBody()->getSourceRange();
    if (Body.getBegin().isMacroID() || Loc < Body.getBegin() ||
        Body.getEnd() < Loc || Body.getBegin() < InnermostBegin)
      continue;
    if (Body.getBegin() != InnermostBegin)
      Functions.clear();
    InnermostBegin = Body.getBegin();
    Functions.push_back(Function);
  }
  return Functions;
}

/// Returns one function in the file of \p Position, if that has any.
static std::vector<const FunctionDecl *>
findFunctionInFile(SyntaxIndex &Index, const SourcePosition &Position) {
  const SourceManager &Sources = Index.AST.getSourceManager();
  const FileID File = Sources.getFileID(getSourceLocation(Position, Index.AST));
  for (const FunctionDecl *Function : Index.getFunctions())
    if (Sources.getFileID(Function->getBody()->getBeginLoc()) == File)
      return {Function};
  return {};
}

/// Returns true if \p Function is, or is in, a method of a local class.
static bool isInLocalClass(const FunctionDecl &Function) {
  for (const DeclContext *Scope = &Function; Scope; Scope = Scope->getParent())
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope);
        Class && !Class->isLambda() && Class->isLocalClass())
      return true;
  return false;
}

FixIt FixItBuilder::buildFixIt(const Finding &Target) {
  if (!Target.Fix)
    return {};
  const auto *Sharing = std::get_if<ShareConnectionFix>(&*Target.Fix);
  if (!IsSelfContained || !Sharing)
    return buildUncachedFixIt(Target, *Target.Fix);
  const auto [Entry, IsNew] =
      SharedConnectionFixIts.try_emplace(Sharing->Creation);
  if (IsNew)
    Entry->second = buildUncachedFixIt(Target, *Target.Fix);
  return Entry->second;
}

FixIt FixItBuilder::buildUncachedFixIt(const Finding &Target,
                                       const FixRequest &Request) {
  // An AST with errors lacks statements, so nothing can be proven about it.
  if (AST.getDiagnostics().hasUncompilableErrorOccurred())
    return {};
  const RequestInfo Info = getRequestInfo(Request);
  std::optional<FunctionBodyIndex> Function;
  std::optional<SourceEditor> Editor;
  std::optional<NameSpeller> Names;
  std::string Assumption;
  std::string Title = Info.Description.split(';').first.str();
  SourceLocation ExclusiveDeclaration;
  const auto GetDeclaredNames = [&]() -> llvm::StringSet<> & {
    return DeclaredNames[Function->Outermost.getBody()->getBeginLoc()];
  };
  for (const FunctionDecl *Definition :
       Info.EditsClass
           ? findFunctionInFile(Index, Target.Position)
           : findEnclosingFunctions(Info.EditPosition ? *Info.EditPosition
                                                      : Target.Position)) {
    // The proofs search the outermost function, but not its local classes.
    if (isInLocalClass(*Definition))
      return {};
    const std::optional<tooling::Replacements> PreviousEdits =
        Editor ? std::optional(Editor->getEdits()) : std::nullopt;
    Function.emplace(*Definition, Index);
    // Another build may compile statements that this AST does not have.
    if (Index.hasDirective(Function->Outermost.getSourceRange()))
      return {};
    const auto CanInclude = [&](StringRef Header) {
      return Emitter.canInclude(*Editor, addDelimiters(Header));
    };
    const FixContext Context{.FindingPosition = Target.Position,
                             .Conditions = Target.Conditions,
                             .Style = Style,
                             .Function = *Function,
                             .Editor = Editor.emplace(*Function),
                             .Names =
                                 Names.emplace(*Function, GetDeclaredNames()),
                             .Assumption = Assumption,
                             .Title = Title,
                             .ExclusiveDeclaration = ExclusiveDeclaration,
                             .CanInclude = CanInclude};
    if (!std::visit([&](const auto &Fix) { return buildEdits(Context, Fix); },
                    Request) ||
        Editor->hasFailed())
      return {};
    // All instantiations of a template must need the same edits.
    if (PreviousEdits && *PreviousEdits != Editor->getEdits())
      return {};
  }
  if (!Editor || !Emitter.canFindIncludes(*Editor) ||
      (ExclusiveDeclaration.isValid() &&
       !ExclusiveDeclarations.insert(ExclusiveDeclaration).second))
    return {};
  if (!Target.Conditions.IsWholeProgram &&
      Function->Outermost.isTemplateInstantiation() &&
      Editor->getFile() != AST.getSourceManager().getMainFileID())
    Assumption += Assumption.empty()
                      ? "it suits the instantiations in other files"
                      : ", and that it suits their instantiations";
  GetDeclaredNames() = Names->getDeclaredNames();
  return {.Hints = Emitter.emitHints(*Editor, Info.ShouldFormat),
          .Title = Title,
          .Suggestion = formatSuggestion(Info, Title, Assumption)};
}

} // namespace spanner_tidy
