//===--- IncludeVisibility.cpp - Uses of unincluded declarations ----------===//

#include "driver/parse/IncludeVisibility.h"
#include "checks/frontend/UserCode.h"
#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

namespace spanner_tidy::driver {

using namespace clang;

/// Returns the template from which \p D was instantiated, or else \p D. An
/// instantiation has the location of only one of the template's declarations.
static const Decl *getInstantiationPattern(const Decl *D) {
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(D))
    return Class->isExplicitSpecialization() ? D
                                             : Class->getSpecializedTemplate();
  if (const auto *Function = dyn_cast<FunctionDecl>(D))
    if (const Decl *Pattern =
            Function->getTemplateInstantiationPattern(/*ForDefinition=*/false))
      return Pattern;
  return D;
}

namespace {

/// Aborts the traversal at the first use of a declaration that is not included.
class VisibilityChecker : public RecursiveASTVisitor<VisibilityChecker> {
public:
  explicit VisibilityChecker(IncludeVisibility &Visibility)
      : Visibility(Visibility) {}

  bool shouldVisitTemplateInstantiations() const { return true; }

  bool VisitDeclRefExpr(DeclRefExpr *E) {
    return isIncluded(E->getDecl()) && isIncluded(E->getFoundDecl());
  }
  bool VisitMemberExpr(MemberExpr *E) { return isIncluded(E->getMemberDecl()); }
  bool VisitCXXConstructExpr(CXXConstructExpr *E) {
    return isIncluded(E->getConstructor());
  }
  /// Ignores typedefs, since a C library defines each one in whichever of its
  /// headers is included first.
  bool VisitTypeLoc(TypeLoc Loc) {
    const TagDecl *Tag = Loc.getType()->getAsTagDecl();
    return !Tag || isIncluded(Tag);
  }

private:
  bool isIncluded(const Decl *D) {
    return !VisitedDecls.insert(D).second || Visibility.isIncluded(*D);
  }

  IncludeVisibility &Visibility;
  llvm::DenseSet<const Decl *> VisitedDecls;
};

} // namespace

bool IncludeVisibility::isIncluded(SourceLocation Loc) {
  Loc = Sources.getExpansionLoc(Loc);
  if (!Sources.isLoadedSourceLocation(Loc))
    return true;
  const FileID Id = Sources.getFileID(Loc);
  const auto [It, IsNew] = IsIncludedByFile.try_emplace(Id, true);
  if (IsNew && Sources.getFileEntryRefForID(Id))
    It->second = IncludedFiles.contains(getCanonicalPath(Id, Sources));
  return It->second;
}

bool IncludeVisibility::isIncluded(const Decl &D) {
  return llvm::any_of(
      getInstantiationPattern(&D)->redecls(),
      [&](const Decl *Redecl) { return isIncluded(Redecl->getLocation()); });
}

bool IncludeVisibility::usesOnlyIncludedDecls(ArrayRef<Decl *> UserDecls) {
  VisibilityChecker Checker(*this);
  return llvm::all_of(UserDecls,
                      [&](Decl *D) { return Checker.TraverseDecl(D); });
}

} // namespace spanner_tidy::driver
