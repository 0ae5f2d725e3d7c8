//===--- OverloadResolution.cpp - Constructor selection -------------------===//

#include "checks/frontend/OverloadResolution.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace spanner_tidy {

constexpr int NotViable = -1;

/// Returns how well \p Constructor accepts \p Arguments, or NotViable. A higher
/// rank is a better match.
static int computeOverloadRank(const CXXConstructorDecl &Constructor,
                               ArrayRef<TypedValue> Arguments) {
  constexpr int ClassConversionRank = 1;
  constexpr int SameTypeCategoryRank = 2;
  constexpr int DerivedToBaseRank = 3;
  constexpr int SameTypeRank = 4;
  constexpr int SameTypeAndValueCategoryRank = 5;

  if (Constructor.isDeleted() ||
      Arguments.size() > Constructor.getNumParams() ||
      Arguments.size() < Constructor.getMinRequiredArguments())
    return NotViable;
  int Rank = 0;
  for (const auto [Parameter, Argument] :
       llvm::zip(Constructor.parameters(), Arguments)) {
    const QualType ParameterType = Parameter->getType().getNonReferenceType();
    const CXXRecordDecl *ParameterClass = getClassDefinition(ParameterType);
    const CXXRecordDecl *ArgumentClass = getClassDefinition(Argument.Type);
    if (Constructor.getASTContext().hasSameUnqualifiedType(ParameterType,
                                                           Argument.Type))
      Rank +=
          Parameter->getType()->isRValueReferenceType() == Argument.IsExpiring
              ? SameTypeAndValueCategoryRank
              : SameTypeRank;
    else if (Constructor.isCopyOrMoveConstructor())
      return NotViable;
    else if (ArgumentClass && ParameterClass)
      Rank +=
          llvm::is_contained(getClassAndBases(*ArgumentClass), ParameterClass)
              ? DerivedToBaseRank
              : ClassConversionRank;
    else if (ParameterType->isScalarType() == Argument.Type->isScalarType())
      Rank += SameTypeCategoryRank;
  }
  return Rank;
}

const CXXConstructorDecl *selectConstructor(const CXXRecordDecl &Class,
                                            ArrayRef<TypedValue> Arguments) {
  const CXXConstructorDecl *BestConstructor = nullptr;
  int BestRank = NotViable;
  const auto AddCandidate = [&](const Decl *Candidate) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Candidate);
    if (!Constructor || Constructor->isImplicit())
      return;
    if (const int Rank = computeOverloadRank(*Constructor, Arguments);
        Rank > BestRank) {
      BestConstructor = Constructor;
      BestRank = Rank;
    }
  };
  for (const Decl *Member : Class.decls()) {
    if (const auto *Inherited = dyn_cast<ConstructorUsingShadowDecl>(Member))
      Member = Inherited->getTargetDecl();
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
      llvm::for_each(Template->specializations(), AddCandidate);
    else
      AddCandidate(Member);
  }
  return BestConstructor;
}

} // namespace spanner_tidy
