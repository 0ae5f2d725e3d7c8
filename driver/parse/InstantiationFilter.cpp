//===--- InstantiationFilter.cpp - Templates to instantiate ---------------===//

#include "driver/parse/InstantiationFilter.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/TypeQueries.h"
#include "driver/parse/GenericComparators.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include <algorithm>

namespace spanner_tidy::driver {

using namespace clang;

bool InstantiationFilter::shouldInstantiate(const FunctionDecl &Function) {
  const FunctionDecl *Pattern = Function.getTemplateInstantiationPattern();
  if (Code.isUserCode(Function) || (Pattern && Code.isUserCode(*Pattern)))
    return true;
  if (FreeTemplates.update())
    NeedsByDecl.clear();
  const ArrayRef<TemplateArgument> Arguments = getTemplateArguments(Function);
  const auto HasNeed = [Needs = computeNeed(Function)](Need Condition) {
    return (Needs & Condition) != Need::Never;
  };
  return HasNeed(Need::Always) ||
         (HasNeed(Need::IfConstructing) &&
          std::ranges::contains(Arguments, TemplateArgument::Pack,
                                &TemplateArgument::getKind)) ||
         (HasNeed(Need::IfComparingUserTypes) &&
          (isa<CXXMethodDecl>(Function) ||
           mayCompareWithUserCode(Function, Code))) ||
         (HasNeed(Need::UnlessInspecting) &&
          !Code.getRules().isInNameList(
              NameList::Inspectors, getScopeName(Function.getDeclContext())));
}

/// Returns true if one of \p Arguments is, points to or has as its own argument
/// a class that may use Spanner.
bool InstantiationFilter::hasSpannerArgument(
    ArrayRef<TemplateArgument> Arguments) {
  return llvm::any_of(Arguments, [&](const TemplateArgument &Argument) {
    if (Argument.getKind() == TemplateArgument::Pack)
      return hasSpannerArgument(Argument.getPackAsArray());
    const CXXRecordDecl *Class = Argument.getKind() == TemplateArgument::Type
                                     ? Argument.getAsType()
                                           .getNonReferenceType()
                                           ->getPointeeOrArrayElementType()
                                           ->getAsCXXRecordDecl()
                                     : nullptr;
    return Class && (Code.mayUseSpanner(*Class) ||
                     hasSpannerArgument(getTemplateArguments(*Class)));
  });
}

InstantiationFilter::Need InstantiationFilter::getNeed(const Decl *D) {
  if (!D || isa<TranslationUnitDecl, NamespaceDecl>(D))
    return Need::Never;
  // The provisional value ends the recursion on a cycle.
  if (const auto [It, IsNew] = NeedsByDecl.try_emplace(D, Need::Never); !IsNew)
    return It->second;
  const Need Result = computeNeed(*D);
  return NeedsByDecl[D] = Result;
}

/// Returns true if \p Member is a function template other than a constructor.
static bool isMethodOrFriendTemplate(const Decl *Member) {
  if (const auto *Friend = dyn_cast<FriendDecl>(Member))
    return isa_and_nonnull<FunctionTemplateDecl>(Friend->getFriendDecl());
  return isa<FunctionTemplateDecl>(Member) &&
         !isa<CXXConstructorDecl>(Member->getAsFunction());
}

/// Returns the need that the members and the bases of \p Class cause.
InstantiationFilter::Need
InstantiationFilter::computeUserClassNeed(const CXXRecordDecl &Class) {
  const auto *Specialization =
      dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  const CXXRecordDecl *Definition = Class.getDefinition();
  if (!Definition && Specialization)
    Definition = Specialization->getSpecializedTemplate()
                     ->getTemplatedDecl()
                     ->getDefinition();
  if (!Definition)
    return Need::Always;

  // Third-party code alone may call a template's virtual methods and its call
  // operator. One that can name Spanner may have a finding in any member.
  const bool IsTemplate = Definition->isDependentContext() ||
                          Definition->getTemplateInstantiationPattern();
  if (IsTemplate &&
      (Definition->isPolymorphic() || Definition->hasAnyDependentBases() ||
       Code.mayUseSpanner(*Definition)))
    return Need::Always;
  Need Result = IsTemplate ? Need::IfConstructing : Need::Never;
  if ((IsTemplate && hasSpannerArgument(getTemplateArguments(Class))) ||
      (llvm::any_of(Definition->decls(), isMethodOrFriendTemplate) &&
       Code.mayUseSpanner(*Definition)))
    Result |= Code.getRules().isInNameList(NameList::ValueTypes,
                                           getQualifiedName(Class))
                  ? Need::UnlessInspecting
                  : Need::Always;
  for (const Decl *Member : Definition->decls()) {
    const FunctionDecl *Method = Member->getAsFunction();
    if (!Method || !(IsTemplate || isa<FunctionTemplateDecl>(Member)))
      continue;
    if (Method->getOverloadedOperator() == OO_Call)
      return Need::Always;
    if (isa<CXXConstructorDecl>(Method))
      Result |= Need::IfConstructing;
  }
  for (const CXXBaseSpecifier &Base : Definition->bases())
    Result |= getNeed(Base.getType());
  return Result;
}

InstantiationFilter::Need
InstantiationFilter::computeLambdaNeed(const CXXRecordDecl &Closure) {
  if (!Closure.isGenericLambda())
    return getNeed(Closure.getLambdaCallOperator()->getType());
  return isGenericComparator(Closure, Code) ? Need::IfComparingUserTypes
                                            : Need::Always;
}

InstantiationFilter::Need InstantiationFilter::computeNeed(const Decl &D) {
  const auto *Class = dyn_cast<CXXRecordDecl>(&D);
  const bool IsUserCode = Code.isUserCode(D);
  if (IsUserCode && Class && Class->isLambda())
    return computeLambdaNeed(*Class);
  const auto *Tag = dyn_cast<TagDecl>(&D);
  if ((IsUserCode && isa<TemplateDecl>(D)) ||
      (Tag && FreeTemplates.contains(*Tag)))
    return Need::Always;
  if (isa<EnumDecl>(D))
    return Need::Never;
  const Need OwnNeed =
      IsUserCode && Class ? computeUserClassNeed(*Class) : Need::Never;
  // A friend depends on the class in which it is written.
  return OwnNeed | getNeed(getTemplateArguments(D)) |
         getNeed(cast<Decl>(D.getLexicalDeclContext())) |
         getNeed(cast<Decl>(D.getDeclContext()));
}

InstantiationFilter::Need InstantiationFilter::getNeed(QualType T) {
  const Type *Element = T.getCanonicalType()->getBaseElementTypeUnsafe();
  Need Result = Need::Never;
  if (const auto *MemberPointer = dyn_cast<MemberPointerType>(Element))
    Result = getNeed(MemberPointer->getMostRecentCXXRecordDecl());
  if (const QualType Pointee = Element->getPointeeType(); !Pointee.isNull())
    return Result | getNeed(Pointee);
  const auto *Prototype = dyn_cast<FunctionProtoType>(Element);
  if (!Prototype)
    return getNeed(Element->getAsTagDecl());
  for (const QualType Parameter : Prototype->param_types())
    Result |= getNeed(Parameter);
  return Result | getNeed(Prototype->getReturnType());
}

InstantiationFilter::Need
InstantiationFilter::getNeed(ArrayRef<TemplateArgument> Arguments) {
  const auto GetArgumentNeed = [&](const TemplateArgument &Argument) {
    switch (Argument.getKind()) {
    case TemplateArgument::Type:
      return getNeed(Argument.getAsType());
    case TemplateArgument::Declaration:
      return getNeed(Argument.getAsDecl());
    case TemplateArgument::Template:
      return getNeed(Argument.getAsTemplate().getAsTemplateDecl());
    case TemplateArgument::Pack:
      // These are the arguments of a constructor, and not its class.
      return getNeed(Argument.getPackAsArray()) & ~Need::IfConstructing;
    case TemplateArgument::Integral:
    case TemplateArgument::NullPtr:
      return Need::Never;
    default:
      return Need::Always;
    }
  };
  Need Result = Need::Never;
  for (const TemplateArgument &Argument : Arguments)
    Result |= GetArgumentNeed(Argument);
  return Result;
}

} // namespace spanner_tidy::driver
