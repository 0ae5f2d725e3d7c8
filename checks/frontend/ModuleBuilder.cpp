//===--- ModuleBuilder.cpp - State of one translation unit ----------------===//

#include "checks/frontend/ModuleBuilder.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/SearchKeys.h"
#include "checks/frontend/TypeQueries.h"
#include "checks/frontend/UserCode.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Index/USRGeneration.h"

using namespace clang;

namespace spanner_tidy {

ModuleBuilder::ModuleBuilder(ASTContext &AST, const ProjectConfig &Config)
    : AST(AST), Rules(AST, Config), Errors(AST, Rules) {
  // The main file must be the first path.
  getPathIndex(AST.getSourceManager().getMainFileID());
  if (const auto &Workload = Rules.getRules().Workload)
    Module.Workload = *Workload;
}

uint32_t ModuleBuilder::getPathIndex(FileID File) {
  const auto [FileEntry, IsNewFile] = PathIndexByFile.try_emplace(File, 0);
  if (!IsNewFile)
    return FileEntry->second;
  const auto [PathEntry, IsNewPath] = PathIndexByPath.try_emplace(
      getCanonicalPath(File, AST.getSourceManager()), Module.Paths.size());
  if (IsNewPath)
    Module.Paths.push_back(PathEntry->first().str());
  return FileEntry->second = PathEntry->second;
}

ir::DebugLoc ModuleBuilder::getDebugLoc(SourceLocation Loc) {
  if (Loc.isInvalid())
    return {};
  const SourceManager &Sources = AST.getSourceManager();
  const auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Loc));
  return {.File = getPathIndex(File),
          .Line = Sources.getLineNumber(File, Offset),
          .Column = Sources.getColumnNumber(File, Offset)};
}

uint64_t ModuleBuilder::hashFile(FileID File) {
  const auto [Entry, IsNew] = FileHashes.try_emplace(File);
  if (IsNew)
    Entry->second = ir::hashName(
        AST.getSourceManager().getBufferDataOrNone(File).value_or(""));
  return Entry->second;
}

uint64_t
ModuleBuilder::hashLambdaArguments(uint64_t Hash,
                                   ArrayRef<TemplateArgument> Arguments) {
  for (const TemplateArgument &Argument : Arguments) {
    const auto *Class = dyn_cast_or_null<CXXRecordDecl>(
        Argument.getKind() == TemplateArgument::Type
            ? getTagDecl(Argument.getAsType())
            : nullptr);
    if (Argument.getKind() == TemplateArgument::Pack)
      Hash = hashLambdaArguments(Hash, Argument.pack_elements());
    else if (Class && Class->isLambda() && Class->getLambdaCallOperator())
      Hash = ir::combineHashes(Hash, hashDecl(*Class->getLambdaCallOperator()));
    else if (Class && !Class->isInStdNamespace())
      Hash = hashLambdaArguments(Hash, getTemplateArguments(*Class));
  }
  return Hash;
}

uint64_t ModuleBuilder::hashDecl(const NamedDecl &Declaration) {
  const auto *Canonical = cast<NamedDecl>(Declaration.getCanonicalDecl());
  if (const uint64_t CachedHash = DeclHashes.lookup(Canonical))
    return CachedHash;
  SmallString<256> USR;
  if (index::generateUSRForDecl(Canonical, USR))
    USR = Rules.getCachedName(*Canonical);
  uint64_t Hash = ir::hashName(USR);
  // A USR does not distinguish the lambdas of one function.
  for (const Decl *Enclosing = Canonical; Enclosing;
       Enclosing = dyn_cast_or_null<Decl>(Enclosing->getDeclContext()))
    Hash = hashLambdaArguments(Hash, getTemplateArguments(*Enclosing));

  // The USR of a local entity has only the base name of its file, and for a
  // macro only the offset of the expansion. Neither is unique.
  const auto *Parent = dyn_cast<CXXRecordDecl>(Canonical->getDeclContext());
  const bool IsLambdaMember = Parent && Parent->isLambda();
  if (IsLambdaMember || !Canonical->isExternallyVisible()) {
    const SourceManager &Sources = AST.getSourceManager();
    const SourceLocation Loc = Canonical->getLocation();
    const ir::DebugLoc Position = getDebugLoc(Loc);
    Hash = ir::combineHashes(
        Hash, hashFile(Sources.getFileID(Sources.getFileLoc(Loc))));
    Hash = ir::combineHashes(Hash,
                             (uint64_t(Position.Line) << 32) | Position.Column);
    if (IsLambdaMember && Loc.isMacroID())
      Hash = ir::combineHashes(
          Hash, Sources.getFileOffset(Sources.getSpellingLoc(Loc)));
  }
  return DeclHashes[Canonical] = Hash;
}

ir::FunctionId ModuleBuilder::getFunctionId(const NamedDecl &Declaration) {
  return ir::FunctionId(hashDecl(Declaration));
}

ir::FunctionId ModuleBuilder::getGlobalInitializerId() {
  return ir::FunctionId(
      ir::combineHashes(hashFile(AST.getSourceManager().getMainFileID()), 0));
}

ir::FunctionId ModuleBuilder::enqueueDefinition(const NamedDecl &Declaration) {
  const ir::FunctionId Id = getFunctionId(Declaration);
  if (!ReferencedDecls.insert(Declaration.getCanonicalDecl()).second ||
      !Rules.isUserCode(Declaration))
    return Id;
  Worklist.push_back(&Declaration);
  if (const auto *Function = dyn_cast<FunctionDecl>(&Declaration))
    FunctionIdentifiers.emplace(Id, getFunctionSearchKey(*Function, Rules));
  return Id;
}

const NamedDecl *ModuleBuilder::dequeueDefinition() {
  if (Worklist.empty())
    return nullptr;
  const NamedDecl *Declaration = Worklist.front();
  Worklist.pop_front();
  return Declaration;
}

ir::PathElement ModuleBuilder::getMemberElement(const ValueDecl &Member) {
  const auto *Field = dyn_cast<FieldDecl>(&Member);
  const auto *Class = dyn_cast<CXXRecordDecl>(Member.getDeclContext());
  if (Field && Class && Class->isLambda())
    return ir::PathElement::getMember(ir::FieldId(
        ir::combineHashes(ir::hashName("capture"), Field->getFieldIndex())));
  // Rules name the public fields of a value type, even in the library's own
  // repository.
  if (Field && (!Rules.isUserCode(*Field) ||
                (Field->getAccess() == AS_public &&
                 Rules.isInNameList(NameList::ValueTypes, Class))))
    return ir::PathElement::getField(Field->getName());

  const bool IsFileLocal = (Field || !Member.isExternallyVisible() ||
                            cast<VarDecl>(Member).isStaticLocal()) &&
                           AST.getSourceManager().isInMainFile(
                               Member.getCanonicalDecl()->getLocation());
  const ir::PathElement Element =
      ir::PathElement::getMember(ir::FieldId(hashDecl(Member)), IsFileLocal);
  if (!IsFileLocal && Member.getIdentifier() && Rules.isUserCode(Member))
    if (const auto [Entry, IsNew] = MemberIdentifiers.try_emplace(Element);
        IsNew)
      Entry->second = getMemberSearchKey(Member, Rules);
  return Element;
}

ir::AccessPath ModuleBuilder::getInitializedFlag(const VarDecl &StaticLocal) {
  return ir::AccessPath(ir::GlobalsVariable) /
         ir::PathElement::getInitializedFlag(
             ir::FieldId(hashDecl(StaticLocal)));
}

ir::ClassId ModuleBuilder::addClass(const CXXRecordDecl &Record) {
  const ir::ClassId Id(hashDecl(Record));
  if (!AddedClasses.insert(Id).second)
    return Id;
  ir::Class Class{.Id = Id, .IsMock = Rules.isMock(Record)};
  for (const CXXRecordDecl *Base : getClassAndBases(Record)) {
    if (Base != &Record)
      Class.Bases.emplace_back(hashDecl(*Base));
    if (!Rules.isUserCode(*Base))
      continue;
    for (const CXXMethodDecl *Method : Base->methods()) {
      if (isa<CXXDestructorDecl>(Method)) {
        if (Method->isUserProvided())
          Class.Destructors.push_back(enqueueDefinition(*Method));
      } else if (Method->isVirtual()) {
        if (const CXXMethodDecl *Overrider =
                Method->getCorrespondingMethodInClass(&Record))
          Class.Overriders.push_back(
              {getFunctionId(*Method), enqueueDefinition(*Overrider)});
      }
    }
  }
  Module.Classes.push_back(std::move(Class));
  return Id;
}

ir::ClassId ModuleBuilder::getDynamicClassId(const CXXRecordDecl &Record) {
  const auto [Entry, IsNew] = DynamicClassIds.try_emplace(&Record);
  if (!IsNew || Record.isLambda())
    return Entry->second;
  const auto HasUserDestructor = [&](const CXXRecordDecl *Base) {
    const CXXDestructorDecl *Destructor = Base->getDestructor();
    return Destructor && Destructor->isUserProvided() &&
           Rules.isUserCode(*Base);
  };
  const bool IsDynamic =
      Rules.isUserCode(Record)
          ? Record.isPolymorphic() ||
                llvm::any_of(getClassAndBases(Record), HasUserDestructor)
          : Record.isPolymorphic() && Rules.isMock(Record);
  if (IsDynamic)
    Entry->second = addClass(Record);
  return Entry->second;
}

void ModuleBuilder::recordGlobal(const VarDecl &Variable) {
  const QualType Type = Variable.getType().getNonReferenceType();
  const bool IsConstant =
      AST.getBaseElementType(Type).isConstQualified() &&
      (!Type->isPointerType() || Type->getPointeeType().isConstQualified());
  // A bool or an enumerator cannot hold the name of a database.
  if (!IsConstant && !Type->isBooleanType() && !Type->isEnumeralType() &&
      Rules.isUserCode(Variable))
    MutableGlobals[getMemberElement(Variable)] |=
        Variable.getDefinition() != nullptr;
}

void ModuleBuilder::recordSdkVersion(const Decl &Callee) {
  for (const DeclContext *Scope = Callee.getDeclContext(); Scope;
       Scope = Scope->getParent()) {
    const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
    if (!Namespace || !Namespace->isInline())
      continue;
    // The inline namespace of version 3.3 is named v3_3.
    StringRef Name = Namespace->getName();
    if (uint32_t MajorVersion = 0;
        Name.consume_front("v") && !Name.consumeInteger(10, MajorVersion))
      Module.SdkMajorVersion = MajorVersion;
  }
}

void ModuleBuilder::addSyntacticFinding(ir::SyntacticFinding Finding) {
  const auto IsDuplicate = [&](const ir::SyntacticFinding &Other) {
    return Other.Loc == Finding.Loc && Other.CheckName == Finding.CheckName &&
           Other.Message == Finding.Message;
  };
  if (llvm::none_of(Module.SyntacticFindings, IsDuplicate))
    Module.SyntacticFindings.push_back(std::move(Finding));
}

ir::Module ModuleBuilder::takeModule() && {
  Module.FunctionIdentifiers.assign(FunctionIdentifiers.begin(),
                                    FunctionIdentifiers.end());
  Module.MemberIdentifiers.assign(MemberIdentifiers.begin(),
                                  MemberIdentifiers.end());
  for (const auto &[Member, HasDefinition] : MutableGlobals)
    Module.MutableGlobals.push_back(
        {.Member = Member, .HasDefinition = HasDefinition});
  Module.InputWriters = Rules.getRules().getInputWriterIdentifiers();
  Module.ForkIdentifiers = Rules.getRules().getForkIdentifiers();
  Module.MatchedRules.assign(Rules.getMatchedPatterns().begin(),
                             Rules.getMatchedPatterns().end());
  return std::move(Module);
}

} // namespace spanner_tidy
