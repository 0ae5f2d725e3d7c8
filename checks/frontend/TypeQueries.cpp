//===--- TypeQueries.cpp - Queries on types and classes -------------------===//

#include "checks/frontend/TypeQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace spanner_tidy {

const TagDecl *getTagDecl(QualType Type) {
  if (Type.isNull())
    return nullptr;
  Type = Type.getNonReferenceType();
  return (Type->isPointerType() ? Type->getPointeeType() : Type)
      ->getAsTagDecl();
}

static const CXXRecordDecl *getClassDecl(QualType Type) {
  return Type.isNull() ? nullptr
                       : Type.getNonReferenceType()->getAsCXXRecordDecl();
}

const CXXRecordDecl *getClassDefinition(QualType Type) {
  const CXXRecordDecl *Class = getClassDecl(Type);
  return Class ? Class->getDefinition() : nullptr;
}

ArrayRef<TemplateArgument> getTemplateArguments(const Decl &D) {
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(&D))
    return Class->getTemplateArgs().asArray();
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  return Function && Function->getTemplateSpecializationArgs()
             ? Function->getTemplateSpecializationArgs()->asArray()
             : ArrayRef<TemplateArgument>();
}

QualType getTemplateArgumentType(QualType Type, unsigned Index) {
  const auto *Specialization =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(getClassDecl(Type));
  if (!Specialization || Index >= Specialization->getTemplateArgs().size())
    return {};
  const TemplateArgument &Argument = Specialization->getTemplateArgs()[Index];
  return Argument.getKind() == TemplateArgument::Type ? Argument.getAsType()
                                                      : QualType();
}

SmallVector<QualType, 4> getTemplateArgumentTypes(const CXXRecordDecl *Class) {
  SmallVector<QualType, 4> Types;
  if (const auto *Specialization =
          dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class))
    for (const TemplateArgument &Argument :
         Specialization->getTemplateArgs().asArray())
      for (const TemplateArgument &Element :
           Argument.getKind() == TemplateArgument::Pack
               ? Argument.pack_elements()
               : ArrayRef(Argument))
        if (Element.getKind() == TemplateArgument::Type)
          Types.push_back(Element.getAsType());
  return Types;
}

SmallVector<const CXXRecordDecl *, 4>
getClassAndBases(const CXXRecordDecl &Class) {
  SmallVector<const CXXRecordDecl *, 4> Classes{&Class};
  for (size_t Index = 0; Index != Classes.size(); ++Index)
    if (const CXXRecordDecl *Definition = Classes[Index]->getDefinition())
      for (const CXXBaseSpecifier &Specifier : Definition->bases())
        if (const CXXRecordDecl *Base = getClassDefinition(Specifier.getType());
            Base && !llvm::is_contained(Classes, Base))
          Classes.push_back(Base);
  return Classes;
}

SmallVector<const CXXMethodDecl *, 4>
getOverriddenMethods(const CXXMethodDecl &Method) {
  SmallVector<const CXXMethodDecl *, 4> Methods{Method.getCanonicalDecl()};
  for (size_t Index = 0; Index != Methods.size(); ++Index)
    for (const CXXMethodDecl *Base : Methods[Index]->overridden_methods())
      if (!llvm::is_contained(Methods, Base))
        Methods.push_back(Base);
  Methods.erase(Methods.begin());
  return Methods;
}

static DeclContextLookupResult lookupCallOperator(const CXXRecordDecl &Class) {
  return Class.lookup(
      Class.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call));
}

bool hasCallOperator(const CXXRecordDecl &Class) {
  return !lookupCallOperator(Class).empty();
}

SmallVector<const CXXMethodDecl *, 2>
getCallOperators(const CXXRecordDecl &Class) {
  SmallVector<const CXXMethodDecl *, 2> Operators;
  for (const NamedDecl *Overload : lookupCallOperator(Class)) {
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Overload))
      Operators.push_back(Method);
    else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Overload))
      for (const FunctionDecl *Specialization : Template->specializations())
        if (Specialization->hasBody())
          Operators.push_back(cast<CXXMethodDecl>(Specialization));
  }
  return Operators;
}

const CXXMethodDecl *findCallOperator(const CXXRecordDecl &Class,
                                      ArrayRef<QualType> LikelyArgumentTypes) {
  if (!lookupCallOperator(Class).isSingleResult())
    return nullptr;
  const auto Operators = getCallOperators(Class);
  for (const CXXMethodDecl *Operator : Operators) {
    const ArrayRef<ParmVarDecl *> Parameters =
        getNonObjectParameters(*Operator);
    const TagDecl *ParameterTag =
        Parameters.empty() ? nullptr
                           : getTagDecl(Parameters.front()->getType());
    if (ParameterTag && llvm::any_of(LikelyArgumentTypes, [&](QualType Type) {
          return getTagDecl(Type) == ParameterTag;
        }))
      return Operator;
  }
  return Operators.size() == 1 || (Class.isLambda() && !Operators.empty())
             ? Operators.front()
             : nullptr;
}

SmallVector<QualType, 4> getParameterTypes(QualType Callable) {
  SmallVector<QualType, 4> Types;
  if (Callable.isNull())
    return Types;
  if (const CXXRecordDecl *Class = getClassDefinition(Callable)) {
    if (const CXXMethodDecl *Operator = findCallOperator(*Class))
      for (const ParmVarDecl *Parameter : getNonObjectParameters(*Operator))
        Types.push_back(Parameter->getType());
  } else if (const auto *Function =
                 (Callable->isPointerType() ? Callable->getPointeeType()
                                            : Callable)
                     ->getAs<FunctionProtoType>()) {
    llvm::append_range(Types, Function->param_types());
  }
  return Types;
}

bool hasFullyDeducedType(const ParmVarDecl *Parameter) {
  return Parameter->getType().getNonReferenceType()->isTemplateTypeParmType();
}

const ParmVarDecl *getExplicitObjectParameter(const FunctionDecl &Function) {
  return Function.hasCXXExplicitFunctionObjectParameter()
             ? Function.getParamDecl(0)
             : nullptr;
}

bool hasConstObject(const CXXMethodDecl &Method) {
  const ParmVarDecl *Object = getExplicitObjectParameter(Method);
  if (!Object)
    return Method.isConst();
  return !Object->getType()->isReferenceType() ||
         Object->getType().getNonReferenceType().isConstQualified();
}

ArrayRef<ParmVarDecl *> getNonObjectParameters(const FunctionDecl &Function) {
  return Function.parameters().drop_front(
      getExplicitObjectParameter(Function) ? 1 : 0);
}

} // namespace spanner_tidy
