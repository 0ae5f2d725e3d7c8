//===--- IndirectStores.cpp - Stores that no path describes ---------------===//

#include "checks/frontend/IndirectStores.h"
#include "checks/frontend/TypeQueries.h"

using namespace clang;

namespace spanner_tidy {

static bool mayBeModified(const Expr &E, const ParentMap &Parents) {
  const auto *Cast =
      dyn_cast_or_null<ImplicitCastExpr>(Parents.getParentIgnoreParens(&E));
  return E.isLValue() && !E.getType().isConstQualified() &&
         !(Cast && Cast->getCastKind() == CK_LValueToRValue);
}

void invalidateNumbers(IRBuilder &Builder, Environment &Env,
                       const ir::AccessPath &Path, QualType Type) {
  if (Type->isArithmeticType() || Type->isEnumeralType())
    Builder.emit(ir::InvalidateInst{.Dest = Path,
                                    .Kind = ir::InvalidationKind::Shallow});
  else if (const ArrayType *Array = Type->getAsArrayTypeUnsafe())
    invalidateNumbers(Builder, Env, Path / ir::PathElement::Element,
                      Array->getElementType());
  else if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
           Class && Class->hasDefinition() && Class->isTriviallyCopyable())
    for (const FieldDecl *Field : Class->fields())
      invalidateNumbers(Builder, Env, Env.getField(Path, *Field),
                        Field->getType());
}

void invalidateUnionMembers(IRBuilder &Builder, Environment &Env,
                            const MemberExpr &Access,
                            const ir::AccessPath &Object,
                            const ParentMap &Parents) {
  const RecordDecl &Union =
      *cast<FieldDecl>(Access.getMemberDecl())->getParent();
  if (!Union.isUnion())
    return;
  // In `u.point.x`, the use of `x` decides.
  const Expr *Subobject = &Access;
  while (const auto *Parent = dyn_cast_or_null<MemberExpr>(
             Parents.getParentIgnoreParens(Subobject)))
    Subobject = Parent;
  if (!mayBeModified(*Subobject, Parents))
    return;
  for (const FieldDecl *Field : Union.fields())
    if (Field != Access.getMemberDecl())
      invalidateNumbers(Builder, Env, Env.getField(Object, *Field),
                        Field->getType());
}

void invalidateMemberPointees(IRBuilder &Builder, Environment &Env,
                              const BinaryOperator &Access,
                              const ParentMap &Parents) {
  const auto *Class =
      dyn_cast_or_null<CXXRecordDecl>(getTagDecl(Access.getLHS()->getType()));
  if (!Class || !Class->hasDefinition() || !mayBeModified(Access, Parents))
    return;
  const ExprValue Base = Env.getValue(*Access.getLHS());
  const ir::AccessPath Object = Access.getOpcode() == BO_PtrMemI
                                    ? Builder.dereference(Base)
                                    : Builder.materialize(Base);
  for (const CXXRecordDecl *Part : getClassAndBases(*Class))
    for (const FieldDecl *Field : Part->fields())
      if (Class->getASTContext().hasSameUnqualifiedType(Field->getType(),
                                                        Access.getType()))
        invalidateNumbers(Builder, Env, Env.getField(Object, *Field),
                          Field->getType());
}

void invalidateBitField(IRBuilder &Builder, Environment &Env,
                        const Expr &Target, const Expr *Source) {
  // A bit-field is assumed to be wide enough for its constants and enumerators.
  if (Target.refersToBitField() &&
      !(Source && (Source->getType()->isEnumeralType() ||
                   Source->isKnownToHaveBooleanValue() ||
                   Env.getValue(*Source).isInteger())))
    invalidateNumbers(Builder, Env, Env.materialize(Target), Target.getType());
}

} // namespace spanner_tidy
