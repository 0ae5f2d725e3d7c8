//===--- RuleMatcher.cpp - The rules applied to one AST -------------------===//

#include "checks/frontend/RuleMatcher.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/STLExtras.h"
#include <utility>

using namespace clang;
using llvm::any_of;

namespace spanner_tidy {

//===----------------------------------------------------------------------===//
// Declarations and types
//===----------------------------------------------------------------------===//

bool RuleMatcher::isUserCode(const Decl &Declaration) {
  const auto *Function = dyn_cast<FunctionDecl>(&Declaration);
  const Decl *Definition = Function ? Function->getDefinition() : nullptr;
  return isUserCode((Definition ? *Definition : Declaration).getLocation());
}

const std::string &RuleMatcher::getCachedName(const NamedDecl &Declaration) {
  std::unique_ptr<std::string> &Name = NameCache[&Declaration];
  if (!Name)
    Name = std::make_unique<std::string>(getQualifiedName(Declaration));
  return *Name;
}

bool RuleMatcher::isInNameList(NameList List, const NamedDecl *Declaration) {
  if (!Declaration)
    return false;
  const auto [Entry, IsNew] =
      NameListCache.try_emplace({Declaration, std::to_underlying(List)}, false);
  if (IsNew)
    Entry->second = Rules.isInNameList(List, getCachedName(*Declaration));
  return Entry->second;
}

bool RuleMatcher::isInNameList(NameList List, QualType Type) {
  return !Type.isNull() &&
         isInNameList(List, Type.getNonReferenceType()->getAsTagDecl());
}

bool RuleMatcher::matchesType(const Pattern &Name, QualType Type) {
  const TagDecl *Tag = getTagDecl(Type);
  if (!Tag || !StringRef(Name.getText()).ends_with(">"))
    return Tag && Name.matches(getCachedName(*Tag));
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Tag);
  if (!Class ||
      Class->getTemplateArgs()[0].getKind() != TemplateArgument::Integral)
    return false;
  const uint64_t Argument =
      Class->getTemplateArgs()[0].getAsIntegral().getLimitedValue();
  return Name.matches(getCachedName(*Tag) + "<" + std::to_string(Argument) +
                      ">");
}

bool RuleMatcher::matchesAnyType(const PatternList &Names, QualType Type) {
  return any_of(Names,
                [&](const Pattern &Name) { return matchesType(Name, Type); });
}

bool RuleMatcher::wrapsAnyType(const PatternList &Names, const TagDecl *Tag) {
  const auto WrapsArgument = [&](QualType Argument) {
    return wrapsAnyType(Names, getTagDecl(Argument));
  };
  for (; Tag; Tag = dyn_cast<TagDecl>(Tag->getDeclContext()))
    if (matchesAny(Names, getCachedName(*Tag)) ||
        (isInNameList(NameList::RangeAdaptors, Tag) &&
         any_of(getTemplateArgumentTypes(dyn_cast<CXXRecordDecl>(Tag)),
                WrapsArgument)))
      return true;
  return false;
}

bool RuleMatcher::carriesStatus(QualType Type) {
  if (isInNameList(NameList::StatusTypes, Type))
    return true;
  // An optional is a wrapper too, but an empty one does not indicate a failure.
  const CXXRecordDecl *Wrapper = isInNameList(NameList::Wrappers, Type)
                                     ? getClassDefinition(Type)
                                     : nullptr;
  return Wrapper &&
         any_of(Rules.getNameList(NameList::StatusAccessors),
                [&](const Pattern &Accessor) {
                  return !Wrapper->lookup(&AST.Idents.get(Accessor.getText()))
                              .empty();
                });
}

bool RuleMatcher::declaresMockTypes() const {
  return any_of(Rules.getNameList(NameList::MockTypes),
                [&](const Pattern &Name) {
                  return !lookupQualifiedName(Name.getText()).empty();
                });
}

bool RuleMatcher::isMock(const CXXRecordDecl &Class) {
  const auto IsMockedMethod = [&](const FieldDecl *Field) {
    return isInNameList(NameList::MockTypes, Field->getType());
  };
  return any_of(getClassAndBases(Class), [&](const CXXRecordDecl *Base) {
    return isInNameList(NameList::MockTypes, Base) ||
           any_of(Base->fields(), IsMockedMethod);
  });
}

UnwrappedType RuleMatcher::unwrapType(QualType Type) {
  const bool HasWrapper = isInNameList(NameList::Wrappers, Type);
  if (HasWrapper)
    Type = getTemplateArgumentType(Type, 0);
  const bool IsRawPointer = !Type.isNull() && Type->isPointerType();
  const bool HasPointer =
      IsRawPointer || isInNameList(NameList::Pointers, Type);
  if (HasPointer)
    Type = IsRawPointer ? Type->getPointeeType()
                        : getTemplateArgumentType(Type, 0);
  return {.Type = Type, .HasWrapper = HasWrapper, .HasPointer = HasPointer};
}

DeclContextLookupResult RuleMatcher::lookupQualifiedName(StringRef Name) const {
  const DeclContext *Scope = AST.getTranslationUnitDecl();
  Name.consume_front("::");
  while (true) {
    const auto [Component, Remainder] = Name.split("::");
    const DeclContextLookupResult Result =
        Scope->lookup(&AST.Idents.get(Component));
    if (Remainder.empty() || Result.empty())
      return Result;
    const Decl *InnerScope = Result.front()->getUnderlyingDecl();
    if (!isa<NamespaceDecl, CXXRecordDecl>(InnerScope))
      return {};
    Scope = cast<DeclContext>(InnerScope)->getPrimaryContext();
    Name = Remainder;
  }
}

//===----------------------------------------------------------------------===//
// Function rules
//===----------------------------------------------------------------------===//

ArrayRef<const FunctionRule *>
RuleMatcher::getCandidateRules(const CallSignature &Call) {
  const auto [Entry, IsNew] =
      CandidateCache.try_emplace(CalleeKey(Call.Callee, Call.Class));
  if (!IsNew)
    return Entry->second;

  const std::string Name =
      Call.Callee ? getSimpleName(*Call.Callee) : "(constructor)";
  // The context of a hidden friend is the enclosing namespace.
  const DeclContext *Context =
      Call.Callee ? Call.Callee->getDeclContext() : Call.Class;
  const auto *DeclaringClass = dyn_cast<CXXRecordDecl>(Context);
  const std::string Scope = getScopeName(Context);
  const StringRef ObjectScope =
      Call.Class ? StringRef(getCachedName(*Call.Class)) : Scope;
  const bool IsUserCallee =
      Call.Callee ? isUserCode(*Call.Callee) : isUserCode(*Call.Class);

  const auto IsCandidate = [&](const FunctionRule &Rule) {
    if ((Rule.IsFallback && IsUserCallee) ||
        !matchesAny(Rule.NamePatterns, Name))
      return false;
    if (!Rule.BaseClassPatterns.empty())
      return DeclaringClass &&
             any_of(getClassAndBases(*DeclaringClass),
                    [&](const CXXRecordDecl *Base) {
                      return matchesAny(Rule.BaseClassPatterns,
                                        getCachedName(*Base));
                    });
    if (Rule.ScopePatterns.empty())
      return Scope.empty() && !IsUserCallee;
    // A library class may inherit the method from an internal base.
    return matchesAny(Rule.ScopePatterns, Scope) ||
           (!IsUserCallee && ObjectScope != Scope &&
            matchesAny(Rule.ScopePatterns, ObjectScope));
  };
  for (const FunctionRule &Rule : Rules.Functions)
    if (IsCandidate(Rule))
      Entry->second.push_back(&Rule);
  return Entry->second;
}

bool RuleMatcher::matchesTypes(const FunctionRule &Rule,
                               const CallSignature &Call) {
  if (!Rule.Taking.empty() &&
      llvm::none_of(Call.ArgumentTypes, [&](QualType Type) {
        return matchesAnyType(Rule.Taking, Type);
      }))
    return false;
  const auto *Function = dyn_cast_or_null<FunctionDecl>(Call.Callee);
  if (!Rule.Returning.empty() &&
      !(Function && matchesAnyType(Rule.Returning, Function->getReturnType())))
    return false;
  return Rule.Wrapping.empty() || wrapsAnyType(Rule.Wrapping, Call.Class) ||
         any_of(Call.ArgumentTypes, [&](QualType Type) {
           return wrapsAnyType(Rule.Wrapping, getTagDecl(Type));
         });
}

const FunctionRule *RuleMatcher::findRule(const CallSignature &Call) {
  if (!Call.Callee && !Call.Class)
    return nullptr;
  for (const FunctionRule *Rule : getCandidateRules(Call))
    if ((!Rule->Arity || *Rule->Arity == Call.ExplicitArgumentCount) &&
        matchesTypes(*Rule, Call)) {
      MatchedPatterns.insert(Rule->Location);
      return Rule;
    }
  return nullptr;
}

bool RuleMatcher::matchesMemberInHierarchy(const Pattern &Name,
                                           const CXXRecordDecl &Class,
                                           StringRef Member) {
  const std::string Suffix = "::" + Member.str();
  return any_of(getClassAndBases(Class), [&](const CXXRecordDecl *Base) {
    return Name.matches(getCachedName(*Base) + Suffix);
  });
}

bool RuleMatcher::matchCallee(const Pattern &Name, const FunctionDecl &Callee,
                              const CXXRecordDecl *Class) {
  // A project's rule spells a constructor as `Class::Class`.
  const auto MatchesMember = [&] {
    return isa<CXXConstructorDecl>(Callee)
               ? Name.matches(getCachedName(*Class) +
                              "::" + getSimpleName(*Class))
               : matchesMemberInHierarchy(Name, *Class, getSimpleName(Callee));
  };
  if (!Name.matches(getCachedName(Callee)) && !(Class && MatchesMember()))
    return false;
  MatchedPatterns.insert(Name.getText());
  return true;
}

//===----------------------------------------------------------------------===//
// User-defined resources
//===----------------------------------------------------------------------===//

const CXXMethodDecl *RuleMatcher::findStopMethod(const CXXRecordDecl *Class) {
  if (!Class || !Class->getIdentifier() ||
      !Rules.isInNameList(NameList::IteratorTypes, Class->getName()))
    return nullptr;
  const auto Hierarchy = getClassAndBases(*Class);
  // A third-party destructor is never analyzed, and may stop the iterator.
  for (const CXXRecordDecl *Base : Hierarchy)
    if (const CXXDestructorDecl *Destructor = Base->getDestructor();
        Destructor && Destructor->isUserProvided() && !isUserCode(*Destructor))
      return nullptr;
  for (const CXXRecordDecl *Base : Hierarchy)
    for (const CXXMethodDecl *Method : Base->methods())
      if (Method->isInstance() &&
          Method->getMinRequiredExplicitArguments() == 0 &&
          Rules.isInNameList(NameList::IteratorStops, getSimpleName(*Method)))
        return Method;
  return nullptr;
}

bool RuleMatcher::returnsNewIterator(const FunctionDecl &Callee) {
  const QualType ReturnType = Callee.getReturnType();
  const UnwrappedType Unwrapped = unwrapType(ReturnType);
  const CXXRecordDecl *Class = getClassDefinition(Unwrapped.Type);
  if (ReturnType->isReferenceType() || !findStopMethod(Class) ||
      Callee.isOverloadedOperator() ||
      (!isUserCode(Callee) && Callee.isTemplateInstantiation()))
    return false;
  // A function without parameters that returns a raw pointer is probably a
  // getter.
  if (ReturnType->isPointerType() && Callee.getNumParams() == 0)
    return false;
  // The destructor of an unknown derived class may stop the iterator.
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  return !(Unwrapped.HasPointer && Destructor && Destructor->isVirtual());
}

UserResourceFunction
RuleMatcher::classifyResourceFunction(const FunctionDecl &Callee,
                                      const CXXRecordDecl *Class) {
  const auto [Entry, IsNew] =
      ResourceFunctionCache.try_emplace(CalleeKey(&Callee, Class));
  if (IsNew)
    Entry->second = computeResourceFunction(Callee, Class);
  return Entry->second;
}

UserResourceFunction
RuleMatcher::computeResourceFunction(const FunctionDecl &Callee,
                                     const CXXRecordDecl *Class) {
  using enum UserResourceFunction::Kind;
  constexpr ir::ResourceKind Iterator = ir::ResourceKind::Iterator;

  const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
  const auto MatchesCallee = [&](const Pattern &Name) {
    return matchCallee(Name, Callee, Class) ||
           (Method && any_of(getOverriddenMethods(*Method),
                             [&](const CXXMethodDecl *Overridden) {
                               return matchCallee(Name, *Overridden, nullptr);
                             }));
  };
  for (const ResourceRule &Rule : Rules.Resources) {
    if (any_of(Rule.Acquire, MatchesCallee))
      return {.Action = Acquire, .Resource = Rule.Kind, .IsDeclared = true};
    if (any_of(Rule.Release, MatchesCallee))
      return {.Action = Release, .Resource = Rule.Kind, .IsDeclared = true};
  }

  const bool IsIteratorClass = findStopMethod(Class) != nullptr;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Callee)) {
    const bool Acquires = IsIteratorClass && Constructor->getNumParams() != 0 &&
                          !Constructor->isCopyOrMoveConstructor();
    return {.Action = Acquires ? Acquire : None, .Resource = Iterator};
  }
  const std::string Name = getSimpleName(Callee);
  const bool IsStepMethod = Rules.isInNameList(NameList::IteratorSteps, Name);
  if (IsIteratorClass && Rules.isInNameList(NameList::IteratorStops, Name))
    return {.Action = Release, .Resource = Iterator};
  if (IsIteratorClass && IsStepMethod)
    return {.Action = Advance, .Resource = Iterator};
  if (returnsNewIterator(Callee))
    return {.Action = Acquire, .Resource = Iterator};

  // If a rule names a release method of the class, the class is the resource
  // type, and its other non-const methods use the resource.
  if (!Class || !Method || hasConstObject(*Method) ||
      Method->isOverloadedOperator())
    return {};
  const auto IsMemberOfClass = [&](const Pattern &ReleaseName) {
    return StringRef(ReleaseName.getText()).rsplit("::").first ==
           getCachedName(*Class);
  };
  for (const ResourceRule &Rule : Rules.Resources)
    if ((Rule.Kind != Iterator || IsStepMethod) &&
        any_of(Rule.Release, IsMemberOfClass))
      return {.Action = Rule.Kind == Iterator ? Advance : Use,
              .Resource = Rule.Kind};
  return {};
}

//===----------------------------------------------------------------------===//
// Request handlers
//===----------------------------------------------------------------------===//

bool RuleMatcher::registersHandlers(const FunctionDecl &Callee,
                                    const CXXRecordDecl *Class) {
  const auto [Entry, IsNew] =
      RegistersHandlersCache.try_emplace(CalleeKey(&Callee, Class), false);
  if (IsNew)
    Entry->second = any_of(Rules.Handlers, [&](const HandlerRule &Rule) {
      return Rule.Kind == HandlerKind::CallbackOf &&
             matchCallee(Rule.Name, Callee, Class);
    });
  return Entry->second;
}

bool RuleMatcher::overridesMatchingMethod(const Pattern &Name,
                                          const CXXMethodDecl &Method) {
  if (Method.size_overridden_methods() == 0)
    return false;
  const auto OverriddenMethods = getOverriddenMethods(Method);
  const auto MatchesOverridden = [&](const CXXMethodDecl *Overridden) {
    return matchesMemberInHierarchy(Name, *Overridden->getParent(),
                                    getSimpleName(*Overridden));
  };
  // The class that the pattern names may inherit the method without declaring
  // it.
  const auto MatchesInherited = [&](const CXXBaseSpecifier &Specifier) {
    const CXXRecordDecl *Base = getClassDefinition(Specifier.getType());
    return Base &&
           matchesMemberInHierarchy(Name, *Base, getSimpleName(Method)) &&
           any_of(OverriddenMethods, [&](const CXXMethodDecl *Overridden) {
             return llvm::is_contained(getClassAndBases(*Base),
                                       Overridden->getParent());
           });
  };
  return any_of(OverriddenMethods, MatchesOverridden) ||
         any_of(Method.getParent()->bases(), MatchesInherited);
}

bool RuleMatcher::matchHandler(const HandlerRule &Rule,
                               const FunctionDecl &Function) {
  const auto HasRequiredType = [&](const ParmVarDecl *Parameter) {
    return matchesAnyType(Rule.Taking, Parameter->getType());
  };
  if (Rule.Kind == HandlerKind::CallbackOf ||
      (!Rule.Taking.empty() && !any_of(Function.parameters(), HasRequiredType)))
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  const bool MatchesName =
      Rule.Kind == HandlerKind::Function
          ? Rule.Name.matches(getCachedName(Function))
          : Method && overridesMatchingMethod(Rule.Name, *Method);
  if (!MatchesName || (!Rule.RequiredDeclaration.empty() &&
                       lookupQualifiedName(Rule.RequiredDeclaration).empty()))
    return false;
  MatchedPatterns.insert(Rule.Name.getText());
  return true;
}

ir::FunctionKind RuleMatcher::classifyFunction(const FunctionDecl &Function) {
  if (Function.isMain())
    return ir::FunctionKind::Main;
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  if (Method &&
      any_of(Rules.getNameList(NameList::RunOnce), [&](const Pattern &Name) {
        return matchesMemberInHierarchy(Name, *Method->getParent(),
                                        getSimpleName(*Method));
      }))
    return ir::FunctionKind::Test;
  if (isa<CXXConstructorDecl>(Function))
    return ir::FunctionKind::Constructor;
  if (isa<CXXDestructorDecl>(Function))
    return ir::FunctionKind::Destructor;

  // A pattern such as `api::*` does not apply to the lambdas in those
  // functions. Every rule is tried, so that each one that matches is recorded.
  const bool IsLambda = Method && Method->getParent()->isLambda();
  bool IsHandler = false;
  for (const HandlerRule &Rule : Rules.Handlers)
    IsHandler |=
        (!IsLambda || !Rule.Taking.empty()) && matchHandler(Rule, Function);
  if (IsHandler)
    return ir::FunctionKind::Handler;
  return IsLambda ? ir::FunctionKind::Lambda : ir::FunctionKind::Plain;
}

} // namespace spanner_tidy
