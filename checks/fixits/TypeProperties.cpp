//===--- TypeProperties.cpp - Properties of types for proofs --------------===//

#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <functional>

using namespace clang;

namespace spanner_tidy {

static void appendTypes(ArrayRef<TemplateArgument> Arguments,
                        SmallVectorImpl<QualType> &Types) {
  for (const TemplateArgument &Argument : Arguments)
    if (Argument.getKind() == TemplateArgument::Pack)
      appendTypes(Argument.pack_elements(), Types);
    else if (Argument.getKind() == TemplateArgument::Type)
      Types.push_back(Argument.getAsType());
}

/// Returns the bases and fields of a class of user code, and the template
/// arguments of any other class.
static SmallVector<QualType> getComponentTypes(RuleMatcher &Rules,
                                               const CXXRecordDecl &Class) {
  SmallVector<QualType> Types;
  if (!Rules.isUserCode(Class)) {
    if (const auto *Specialization =
            dyn_cast<ClassTemplateSpecializationDecl>(&Class))
      appendTypes(Specialization->getTemplateArgs().asArray(), Types);
  } else if (const CXXRecordDecl *Definition = Class.getDefinition()) {
    for (const CXXBaseSpecifier &Base : Definition->bases())
      Types.push_back(Base.getType());
    for (const FieldDecl *Field : Definition->fields())
      Types.push_back(Field->getType());
  }
  return Types;
}

/// Returns true if \p Class is copied, moved and destroyed member by member.
static bool hasMemberwiseSemantics(const CXXRecordDecl &Class) {
  const auto IsMemberwise = [](const CXXMethodDecl *Method) {
    const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
    const bool IsSpecial =
        isa<CXXDestructorDecl>(Method) || Method->isCopyAssignmentOperator() ||
        Method->isMoveAssignmentOperator() ||
        (Constructor && Constructor->isCopyOrMoveConstructor());
    return !IsSpecial || (Method->isDefaulted() && !Method->isDeleted() &&
                          Method->getAccess() == AS_public);
  };
  const bool IsMoveOnly =
      Class.needsImplicitCopyConstructor() && !Class.hasSimpleCopyConstructor();
  return !IsMoveOnly && !Class.isPolymorphic() &&
         llvm::none_of(Class.fields(), std::mem_fn(&FieldDecl::isMutable)) &&
         llvm::all_of(Class.methods(), IsMemberwise);
}

static bool isValueType(RuleMatcher &Rules, QualType Type,
                        llvm::SmallPtrSetImpl<const Decl *> &Visited) {
  if (Type.isVolatileQualified())
    return false;
  const clang::Type *Element = Type->getBaseElementTypeUnsafe();
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  if (!Class)
    return Element->isArithmeticType() || Element->isEnumeralType() ||
           Element->isVoidType();
  if (!Visited.insert(Class->getCanonicalDecl()).second)
    return true;
  const CXXRecordDecl *Definition = Class->getDefinition();
  const auto IsListed = [&](const CXXRecordDecl *Candidate) {
    return Rules.isInNameList(NameList::ValueTypes, Candidate);
  };
  const bool HasValueSemantics =
      IsListed(Class) ||
      (Definition &&
       (Rules.isUserCode(*Definition)
            ? hasMemberwiseSemantics(*Definition)
            : llvm::any_of(getClassAndBases(*Definition), IsListed)));
  return HasValueSemantics &&
         llvm::all_of(getComponentTypes(Rules, *Class),
                      [&](QualType Component) {
                        return isValueType(Rules, Component, Visited);
                      });
}

bool isValueType(RuleMatcher &Rules, QualType Type) {
  llvm::SmallPtrSet<const Decl *, 8> Visited;
  return isValueType(Rules, Type, Visited);
}

bool isLibraryHandle(RuleMatcher &Rules, QualType Type) {
  return Rules.isInNameList(NameList::HandleTypes,
                            getTagDecl(Rules.unwrapType(Type).Type));
}

bool canRetainReference(RuleMatcher &Rules, QualType Type) {
  return !isValueType(Rules, Type) && !isLibraryHandle(Rules, Type);
}

bool isNullable(RuleMatcher &Rules, QualType Type) {
  return Type.getNonReferenceType()->isPointerType() ||
         Rules.isInNameList(NameList::Pointers, Type) ||
         Rules.isInNameList(NameList::Wrappers, Type);
}

const CXXRecordDecl *getUnwrappedClass(RuleMatcher &Rules, QualType Type) {
  return getClassDefinition(Rules.unwrapType(Type.getNonReferenceType()).Type);
}

bool containsClass(RuleMatcher &Rules, QualType Type,
                   llvm::function_ref<bool(const CXXRecordDecl &)> Predicate) {
  llvm::SmallPtrSet<const Decl *, 8> Visited;
  SmallVector<QualType> Worklist{Type};
  while (!Worklist.empty()) {
    const clang::Type *Element =
        Worklist.pop_back_val()->getBaseElementTypeUnsafe();
    if (const QualType Pointee = Element->getPointeeType(); !Pointee.isNull())
      Worklist.push_back(Pointee);
    const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
    if (!Class || !Visited.insert(Class->getCanonicalDecl()).second)
      continue;
    if (Predicate(*Class))
      return true;
    llvm::append_range(Worklist, getComponentTypes(Rules, *Class));
  }
  return false;
}

bool containsUserClass(RuleMatcher &Rules, QualType Type) {
  return containsClass(Rules, Type, [&](const CXXRecordDecl &Class) {
    return Rules.isUserCode(Class);
  });
}

} // namespace spanner_tidy
