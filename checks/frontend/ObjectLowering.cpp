//===--- ObjectLowering.cpp - Lowering of object lifetimes ----------------===//

#include "checks/frontend/ObjectLowering.h"
#include "checks/frontend/CallLowering.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/IndirectStores.h"
#include "checks/frontend/OverloadResolution.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace spanner_tidy {

//===----------------------------------------------------------------------===//
// Initialization
//===----------------------------------------------------------------------===//

void ObjectLowering::emitInitialization(const ir::AccessPath &Dest,
                                        QualType Type, const Expr &Init,
                                        AssignmentKind Kind) {
  if (Type->isReferenceType())
    Builder.emit(
        ir::AddressOfInst{.Dest = Dest,
                          .Source = Env.materialize(Init),
                          .IsCapture = Kind == AssignmentKind::Capture});
  else if (!Type->isVoidType())
    Builder.emitAssignment(Dest, Env.getTypedValue(Init), Kind);
}

void ObjectLowering::lowerInitializer(const ValueDecl &Target,
                                      const Expr &Init) {
  Builder.setLocation(Target.getLocation());
  ir::AccessPath Storage = isa<VarDecl>(Target)
                               ? Env.getOrCreateVariable(Target)
                               : Env.getField(Env.getThisObject(), Target);
  // The initializer binds the reference itself, and not the referenced object.
  if (Target.getType()->isReferenceType())
    Storage.Elements.pop_back();
  emitInitialization(Storage, Target.getType(), Init);
}

void ObjectLowering::lowerVarDecl(const VarDecl &Variable) {
  Builder.setLocation(Variable.getLocation());
  const ir::AccessPath Storage = Env.getOrCreateVariable(Variable);
  if (Variable.hasLocalStorage())
    return lowerLocalVariable(Variable, Storage);
  // The initial value of a static number does not hold in later calls.
  if (!Variable.getInit() || !Variable.isStaticLocal() ||
      Variable.getType()->isArithmeticType())
    return;
  lowerInitializer(Variable, *Variable.getInit());
  Builder.emit(
      ir::SetInst{.Dest = Module.getInitializedFlag(Variable), .Integer = 1});
}

void ObjectLowering::lowerLocalVariable(const VarDecl &Variable,
                                        const ir::AccessPath &Storage) {
  const QualType Type = Variable.getType();
  const Expr *Init = Variable.getInit();
  const ExprValue InitialValue = Init ? Env.getValue(*Init) : ExprValue();
  // As with guaranteed copy elision, a variable takes over the storage of the
  // temporary that initializes it.
  const bool IsAlias =
      Type->isReferenceType() ||
      (Type->isRecordType() && Init && Init->isPRValue() &&
       InitialValue.isStored() && Builder.isTemporary(InitialValue.getPath()));
  Builder.emit(ir::BindInst{.Dest = Storage,
                            .Source = IsAlias
                                          ? Builder.materialize(InitialValue)
                                          : ir::AccessPath()},
               Variable.getName().str());
  if (Init && !IsAlias)
    emitInitialization(Storage, Type, *Init);
  // Like a cast to void, the attribute discards a row stream or a status on
  // purpose.
  if (Type.getNonReferenceType()->isRecordType() &&
      Variable.hasAttr<UnusedAttr>())
    Builder.emit(ir::AbandonInst{.Resource = Storage,
                                 .Kind = ir::ResourceKind::RowStream});
  if (const auto *Cleanup = Variable.getAttr<CleanupAttr>();
      Cleanup && Cleanup->getFunctionDecl())
    emitCleanupGuard(Variable, *Cleanup->getFunctionDecl());
}

void ObjectLowering::emitCleanupGuard(const VarDecl &Variable,
                                      const FunctionDecl &Cleanup) {
  const ir::AccessPath Guard(
      Builder.getFunction().addVariable(ir::VariableKind::Local));
  CleanupGuards[&Variable] = Guard;
  const ir::AccessPath Address =
      Builder.materialize(ExprValue::makeAddress(Env.findVariable(Variable)));
  const ExprValue Callee =
      Builder.emitCallable(Builder.createTemporary(), Cleanup);
  const ir::AccessPath Bound = Builder.createTemporary();
  Builder.emit(ir::CaptureInst{
      .Dest = Bound, .Callee = Callee.getPath(), .Arguments = {Address}});
  Builder.emit(ir::BindInst{.Dest = Guard}, Variable.getName().str());
  Builder.emit(ir::DeferInst{.Guard = Guard, .Callee = Bound});
}

void ObjectLowering::lowerCtorInitializer(
    const CXXCtorInitializer &Initializer) {
  if (Initializer.isWritten())
    Builder.setLocation(Initializer.getSourceLocation());
  const Expr &Init = *Initializer.getInit();
  if (Initializer.isIndirectMemberInitializer())
    return Builder.emitEscape(Env.materialize(Init));

  const FieldDecl *Field = Initializer.getMember();
  if (Field && isa<CXXDefaultInitExpr>(Init))
    return Builder.emitInitializerCall(Env.getThisObject(), *Field);
  if (Field)
    return emitInitialization(Env.getThisObject() /
                                  Module.getMemberElement(*Field),
                              Field->getType(), Init);
  // A base that was constructed in a temporary is not tracked any further.
  if (const ExprValue Base = Env.getValue(Init);
      Builder.isTemporary(Base.getPath()))
    Builder.emitEscape(Base.getPath());
}

void ObjectLowering::lowerDefaultConstruction(const CXXRecordDecl &Class) {
  const ir::AccessPath &Object = Env.getThisObject();
  for (const CXXBaseSpecifier &Specifier : Class.bases())
    if (const CXXRecordDecl *Base = getClassDefinition(Specifier.getType());
        Base && Rules.isUserCode(*Base))
      emitEmplacement(Object, Specifier.getType(), {});
  for (const FieldDecl *Field : Class.fields()) {
    Builder.setLocation(Field->getLocation());
    initializeByDefault(Object, *Field);
  }
}

void ObjectLowering::initializeByDefault(const ir::AccessPath &Object,
                                         const FieldDecl &Field) {
  if (Field.getInClassInitializer())
    Builder.emitInitializerCall(Object, Field);
  else if (Field.getType()->isRecordType())
    emitEmplacement(Env.getField(Object, Field), Field.getType(), {});
}

ExprValue ObjectLowering::lowerInitList(const Expr &List,
                                        ArrayRef<Expr *> Initializers) {
  const QualType Type = List.getType();
  const CXXRecordDecl *Class = getClassDefinition(Type);
  const auto *Braces = dyn_cast<InitListExpr>(&List);
  const Expr *FirstInit = Initializers.empty() ? nullptr : Initializers.front();
  if ((Braces && Braces->isSemanticForm() && Braces->isTransparent()) ||
      (!Class && !Type->isArrayType()))
    return FirstInit ? Env.getValue(*FirstInit) : ExprValue::makeInteger(0);

  const ir::AccessPath Object = Builder.createTemporary();
  if (!Class) {
    // The value of an array, like that of a container, is its size.
    const auto *Array = Module.getASTContext().getAsConstantArrayType(Type);
    Builder.emit(
        ir::SetInst{.Dest = Object,
                    .Integer = static_cast<int64_t>(
                        Array ? Array->getZExtSize() : Initializers.size())});
    for (const Expr *Init : Initializers)
      if (Init && !Init->getType()->isArithmeticType())
        emitInitialization(Object / ir::PathElement::Element, Init->getType(),
                           *Init);
    return ExprValue::makeStored(Object);
  }
  // A std::array is represented by its only field.
  if (Class->isInStdNamespace() && Initializers.size() == 1 && FirstInit &&
      FirstInit->getType()->isArrayType())
    return Env.getValue(*FirstInit);
  initializeAggregate(Object, *Class, Initializers);
  emitDynamicClass(Object, Type);
  return ExprValue::makeStored(Object);
}

void ObjectLowering::initializeAggregate(const ir::AccessPath &Object,
                                         const CXXRecordDecl &Class,
                                         ArrayRef<Expr *> Initializers) {
  const size_t BaseCount =
      std::min<size_t>(Class.getNumBases(), Initializers.size());
  for (const Expr *Init : Initializers.take_front(BaseCount))
    if (Init)
      Builder.emitEscape(Env.materialize(*Init));
  for (const auto [Field, Init] :
       llvm::zip(Class.fields(), Initializers.drop_front(BaseCount))) {
    if (!Init)
      continue;
    if (Class.isUnion())
      Builder.emitEscape(Env.materialize(*Init));
    else if (!isa<CXXDefaultInitExpr>(Init))
      emitInitialization(Object / Module.getMemberElement(*Field),
                         Field->getType(), *Init);
    // A library's initializer is opaque, so the other fields would escape.
    else if (Rules.isUserCode(*Field))
      Builder.emitInitializerCall(Object, *Field);
  }
}

void ObjectLowering::emplaceAggregate(const ir::AccessPath &Object,
                                      const CXXRecordDecl &Class,
                                      ArrayRef<TypedValue> Arguments) {
  for (const TypedValue &Base : Arguments.take_front(Class.getNumBases()))
    Builder.emitEscape(Builder.materialize(Base.Value));
  size_t Index = Class.getNumBases();
  for (const FieldDecl *Field : Class.fields())
    if (Index < Arguments.size())
      emplaceMember(Object / Module.getMemberElement(*Field), Field->getType(),
                    Arguments[Index++]);
    else
      initializeByDefault(Object, *Field);
}

ExprValue ObjectLowering::lowerNewExpr(const CXXNewExpr &New) {
  const ir::AccessPath Pointer = Builder.createTemporary();
  const Expr *Init = New.getInitializer();
  const ExprValue InitialValue = Init ? Env.getValue(*Init) : ExprValue();
  const bool AdoptsTemporary =
      InitialValue.isStored() && Builder.isTemporary(InitialValue.getPath());
  Builder.emit(ir::AllocateInst{
      .Dest = Pointer,
      .Source = AdoptsTemporary ? InitialValue.getPath() : ir::AccessPath()});
  if (Init && !AdoptsTemporary)
    emitInitialization(Pointer / ir::PathElement::Deref, New.getAllocatedType(),
                       *Init);
  if (New.getNumPlacementArgs() != 0)
    Builder.emitEscape(Pointer);
  if (New.getOperatorNew() &&
      New.getOperatorNew()->isReservedGlobalPlacementOperator())
    invalidateNumbers(
        Builder, Env,
        Builder.dereference(Env.getValue(*New.getPlacementArg(0))),
        New.getAllocatedType());
  return ExprValue::makeStored(Pointer);
}

//===----------------------------------------------------------------------===//
// Construction
//===----------------------------------------------------------------------===//

void ObjectLowering::registerBaseInitializers(
    const CXXConstructorDecl &Constructor) {
  for (const CXXCtorInitializer *Initializer : Constructor.inits())
    if (!Initializer->isAnyMemberInitializer())
      BaseInitializers.insert(&ignoreImplicitNodes(*Initializer->getInit()));
}

void ObjectLowering::emitDynamicClass(const ir::AccessPath &Object,
                                      QualType Type) {
  if (const CXXRecordDecl *Class = getClassDefinition(Type))
    if (const ir::ClassId Id = Module.getDynamicClassId(*Class))
      Builder.emit(ir::ConstructInst{.Object = Object, .Class = Id});
}

bool ObjectLowering::isElided(const CXXConstructExpr &Construction) const {
  if (!Construction.getConstructor()->isCopyOrMoveConstructor())
    return false;
  if (Construction.isElidable())
    return true;
  const auto *Return = dyn_cast_or_null<ReturnStmt>(
      getParentIgnoringImplicit(Construction, Parents));
  const VarDecl *Candidate = Return ? Return->getNRVOCandidate() : nullptr;
  return Candidate && Candidate->isNRVOVariable();
}

ExprValue
ObjectLowering::lowerConstructExpr(const CXXConstructExpr &Construction) {
  LoweredCall Call{.SourceExpr = &Construction,
                   .Callee = Construction.getConstructor(),
                   .ObjectType = Construction.getType()};
  for (const Expr *Argument : Construction.arguments())
    Call.Arguments.push_back(Env.getTypedValue(*Argument));
  const bool IsBase = BaseInitializers.contains(&Construction);
  Call.Object =
      IsBase ? ir::AccessPath(ir::ThisVariable) : Builder.createTemporary();

  if (isElided(Construction)) {
    Builder.emit(ir::MoveInst{
        .Dest = Call.Object,
        .Source = Builder.materialize(Call.Arguments.front().Value),
        .IsElided = true});
    return ExprValue::makeStored(Call.Object);
  }
  // The constructor of a library base would overwrite the whole derived object.
  if (IsBase && !Rules.isUserCode(*Call.Callee))
    Call.Object = Builder.createTemporary();
  emitConstruction(Call);
  if (!IsBase)
    emitDynamicClass(Call.Object, Call.ObjectType);
  return ExprValue::makeStored(Call.Object);
}

/// Returns true if the programmer wrote the code of \p Constructor. That is not
/// so for a copy or move constructor that is defaulted outside its class.
static bool hasUserProvidedBody(const CXXConstructorDecl &Constructor) {
  const FunctionDecl *Definition = Constructor.getDefinition();
  return Constructor.isUserProvided() &&
         !(Definition && Definition->isDefaulted() &&
           Constructor.isCopyOrMoveConstructor());
}

void ObjectLowering::emitConstruction(LoweredCall &Call) {
  Call.IsConstruction = true;
  Call.Class = getClassDefinition(
      Module.getASTContext().getBaseElementType(Call.ObjectType));
  if (!Call.Class)
    return;
  const auto *Constructor = cast_or_null<CXXConstructorDecl>(Call.Callee);
  const CallSignature Signature = Call.getSignature();
  const bool IsUserClass =
      Rules.isUserCode(*Call.Class) && !Rules.findRule(Signature);
  const auto InitializeFields = [&] {
    Builder.emitInitializerCall(Call.Object, *Call.Class,
                                getDisplayName(*Call.Class));
  };

  if (Constructor && Constructor->isInheritingConstructor()) {
    if (IsUserClass)
      InitializeFields();
    const CXXConstructorDecl *Inherited =
        Constructor->getInheritedConstructor().getConstructor();
    Call.Callee = Inherited;
    Call.Class = Inherited->getParent();
  } else if (!IsUserClass || !Constructor ||
             !hasUserProvidedBody(*Constructor)) {
    if (Constructor && Constructor->isCopyOrMoveConstructor())
      return Builder.emitAssignment(Call.Object, Call.Arguments.front());
    const bool IsDefaultConstruction = Signature.ExplicitArgumentCount == 0;
    if (IsDefaultConstruction && IsUserClass)
      return InitializeFields();
    // A default-constructed library object is empty. A wrapper or a declared
    // resource is left to its rule.
    if (IsDefaultConstruction &&
        !Rules.isInNameList(NameList::Wrappers, Call.ObjectType) &&
        !(Constructor &&
          Rules.classifyResourceFunction(*Constructor, Call.Class).IsDeclared))
      return Builder.emit(ir::SetInst{.Dest = Call.Object});
  }
  Calls.lowerCall(Call);
}

void ObjectLowering::emitEmplacement(const ir::AccessPath &Dest, QualType Type,
                                     ArrayRef<TypedValue> Arguments) {
  const CXXRecordDecl *Class = getClassDefinition(Type);
  if (Arguments.size() == 1 && Class &&
      Class == getClassDefinition(Arguments.front().Type))
    return Builder.emitAssignment(Dest, Arguments.front());
  SmallVector<TypedValue, 4> Unwrapped;
  for (const TypedValue &Argument : Arguments)
    Unwrapped.push_back(Rules.isInNameList(NameList::References, Type)
                            ? Argument
                            : Builder.unwrapReference(Argument));
  if (!Class) {
    if (Unwrapped.size() == 1)
      Builder.emitAssignment(Dest, Unwrapped.front());
    else if (Unwrapped.empty() && !Type.isNull() && Type->isScalarType())
      Builder.emit(ir::SetInst{.Dest = Dest});
    return;
  }

  // A base, and an object behind a new pointer, are constructed in place.
  const bool IsBase = Dest == Env.getThisObject();
  const bool IsInPlace = IsBase || Dest.endsWith(ir::PathElement::Deref);
  const bool IsUserClass = Rules.isUserCode(*Class);
  LoweredCall Call{.Callee = IsUserClass ? selectConstructor(*Class, Unwrapped)
                                         : nullptr,
                   .Object = IsInPlace ? Dest : Builder.createTemporary(),
                   .ObjectType = Type,
                   .Arguments = std::move(Unwrapped)};
  if (IsUserClass && Class->isAggregate() && !Class->isUnion() &&
      !Arguments.empty())
    emplaceAggregate(Call.Object, *Class, Call.Arguments);
  else
    emitConstruction(Call);
  if (!IsBase)
    emitDynamicClass(Call.Object, Type);
  if (!IsInPlace)
    Builder.emit(
        ir::MoveInst{.Dest = Dest, .Source = Call.Object, .IsElided = true});
}

void ObjectLowering::emplaceMember(const ir::AccessPath &Dest, QualType Type,
                                   const TypedValue &Argument) {
  if (!Type->isReferenceType())
    return emitEmplacement(Dest, Type, Argument);
  Builder.emit(ir::AddressOfInst{
      .Dest = Dest,
      .Source = Builder.materialize(Builder.unwrapReference(Argument).Value)});
}

//===----------------------------------------------------------------------===//
// Destruction
//===----------------------------------------------------------------------===//

void ObjectLowering::emitBlockingDestruction(const VarDecl &Variable) {
  const CXXRecordDecl *Class = Variable.getType()->getAsCXXRecordDecl();
  const CXXDestructorDecl *Destructor =
      Class && Class->hasDefinition() ? Class->getDestructor() : nullptr;
  const FunctionRule *Rule =
      Destructor ? Rules.findRule({.Callee = Destructor, .Class = Class})
                 : nullptr;
  if (Rule && Rule->hasEffect(ir::Opcode::Wait))
    Builder.emit(ir::WaitInst{}, getDisplayName(*Destructor));
}

void ObjectLowering::lowerLifetimeEnd(const VarDecl &Variable,
                                      const Stmt *Trigger) {
  // A return statement ends all scopes with one instruction of its own.
  const ir::AccessPath Guard = CleanupGuards.lookup(&Variable);
  if (isa_and_nonnull<ReturnStmt>(Trigger) ||
      (Variable.getType()->isArithmeticType() && !Guard))
    return;
  const ir::AccessPath Path = Env.findVariable(Variable);
  const ir::Function &Function = Builder.getFunction();
  if (!Path || !Path.Elements.empty() || !Function.isScoped(Path.Root))
    return;
  if (Trigger)
    Builder.setLocation(isa<CompoundStmt>(Trigger) || isLoop(*Trigger)
                            ? Trigger->getEndLoc()
                            : Trigger->getBeginLoc());
  if (Guard)
    Builder.emit(ir::EndScopeInst{.Variable = Guard});
  emitBlockingDestruction(Variable);
  Builder.emit(
      ir::EndScopeInst{.Variable = Path,
                       .SkipsDestructor = Function.getVariableKind(Path.Root) ==
                                          ir::VariableKind::Reference});
}

void ObjectLowering::trackTemporary(const MaterializeTemporaryExpr &E,
                                    const ir::AccessPath &Temporary) {
  constexpr unsigned MaxDepth = 32;
  const CXXRecordDecl *Class = getClassDefinition(E.getType());
  if (E.getStorageDuration() != SD_FullExpression || !Class ||
      Class->hasTrivialDestructor() || Class->isInStdNamespace())
    return;
  const Stmt *Ancestor = &E;
  for (unsigned Depth = 0;
       Ancestor && !isa<FullExpr>(Ancestor) && Depth != MaxDepth; ++Depth)
    Ancestor = Parents.getParent(Ancestor);
  if (const auto *FullExpression = dyn_cast_or_null<FullExpr>(Ancestor))
    TrackedTemporaries[&ignoreTransparentNodes(*FullExpression)].push_back(
        Temporary);
}

void ObjectLowering::lowerFullExpressionEnd(const Expr &E) {
  for (const ir::AccessPath &Temporary : TrackedTemporaries.lookup(&E))
    if (Builder.isTemporary(Temporary))
      Builder.emit(
          ir::EndScopeInst{.Variable = Temporary, .SkipsDestructor = true});
}

} // namespace spanner_tidy
