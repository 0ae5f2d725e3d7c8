//===--- MemberOrderCheck.cpp - A context after its reader ----------------===//

#include "checks/syntactic/MemberOrderCheck.h"
#include "checks/frontend/CallMembers.h"
#include "checks/frontend/Matchers.h"
#include "checks/support/Format.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace spanner_tidy {

/// Returns true if the destructor of its class may destroy \p Reader before the
/// other members. A translation unit that lacks its body cannot tell.
static bool mayBeDestroyedEarly(const FieldDecl &Reader) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Reader.getParent());
  const CXXDestructorDecl *Destructor =
      Class ? Class->getDestructor() : nullptr;
  if (!Destructor || !Destructor->isUserProvided())
    return false;
  const FunctionDecl *Definition = Destructor->getDefinition();
  if (!Definition || Definition->hasSkippedBody())
    return true;
  // Only `->` leaves the pointer alone. Another method may reset it too.
  bool MayReset = false;
  walkPreorder(Definition->getBody(), [&](const Stmt &Node) {
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Node);
    const auto *Member = dyn_cast<MemberExpr>(&Node);
    if (Operator && Operator->getOperator() == OO_Arrow)
      return false;
    if (Member && isa<CXXConversionDecl>(Member->getMemberDecl()))
      return false;
    MayReset |= Member &&
                (Member->getMemberDecl() == &Reader ||
                 (isa<CXXMethodDecl>(Member->getMemberDecl()) &&
                  isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())));
    return true;
  });
  return MayReset;
}

void MemberOrderCheck::registerMatchers(MatchFinder &Finder,
                                        RuleMatcher &Rules) {
  // The matchers see only functions, so a class is found by a use of its
  // reader.
  const auto Reader =
      fieldDecl(isReaderOwner(&Rules), isUserCode(&Rules)).bind("reader");
  Finder.addMatcher(memberExpr(member(Reader)), this);
  Finder.addMatcher(
      cxxConstructorDecl(forEachConstructorInitializer(forField(Reader))),
      this);
}

void MemberOrderCheck::run(const MatchFinder::MatchResult &Result) {
  const FieldDecl &Reader = *Result.Nodes.getNodeAs<FieldDecl>("reader");
  const FieldDecl *Context = findLaterContext(Reader, getRules());
  if (!Context || mayBeDestroyedEarly(Reader))
    return;
  reportFindingIn(
      *Reader.getParent(), Context->getLocation(),
      std::format("the client context '{}' is destroyed before the reader "
                  "'{}', which points to it",
                  Context->getNameAsString(), Reader.getNameAsString()),
      {{Reader.getLocation(), "members are destroyed in reverse order; declare "
                              "the context before the reader"}},
      MoveContextBeforeReaderFix{});
}

} // namespace spanner_tidy
