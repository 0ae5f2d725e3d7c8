//===--- TemplateExpander.cpp - Expands the `fix` key of a rule -----------===//

#include "checks/fixits/TemplateExpander.h"
#include "checks/fixits/ObjectExpressions.h"
#include "checks/fixits/TypeProperties.h"
#include "checks/frontend/Syntax.h"
#include "checks/frontend/TypeQueries.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace spanner_tidy {

static StringRef takeIdentifier(StringRef Text) {
  return Text.take_while(
      [](char Character) { return isAsciiIdentifierContinue(Character); });
}

/// Removes the prefix of \p Text up to and including \p Delimiter, and returns
/// it without the delimiter.
static StringRef consumeUntil(StringRef &Text, char Delimiter) {
  const auto [Prefix, Suffix] = Text.split(Delimiter);
  Text = Suffix;
  return Prefix;
}

TemplateExpander::TemplateExpander(const FixContext &Context, ReleasePlan &Plan)
    : Context(Context), Rules(Context.Function.Rules), Plan(Plan),
      Acquisition(*decomposeCall(*Plan.Acquisition)) {}

std::optional<std::string>
TemplateExpander::expandTemplate(StringRef Template) {
  std::string Result;
  while (Template.contains('$')) {
    Result += consumeUntil(Template, '$');
    const std::optional<std::string> Expansion = consumePlaceholder(Template);
    if (!Expansion)
      return std::nullopt;
    Result += *Expansion;
  }
  return Result + Template.str();
}

std::optional<std::string>
TemplateExpander::consumePlaceholder(StringRef &Text) {
  if (Text.consume_front("["))
    return Context.Names.spellQualifier(consumeUntil(Text, ']'));
  if (Text.consume_front("(")) {
    const StringRef BaseName = consumeUntil(Text, ')');
    const auto [Entry, IsNew] = LocalNames.try_emplace(BaseName);
    if (IsNew)
      Entry->second = Context.Names.createUniqueName(BaseName, "cleanup");
    if (Entry->second.empty())
      return std::nullopt;
    return Entry->second;
  }
  const StringRef ObjectName = takeIdentifier(Text);
  Text = Text.drop_front(ObjectName.size());
  if (Text.consume_front("."))
    return expandMemberAccess(ObjectName, takeIdentifier(Text));
  if (ObjectName != "resource")
    return std::nullopt;
  Plan.CopiesVariable = true;
  // The variable may wrap what the acquisition has returned.
  const QualType Type = Plan.Variable->getType().getNonReferenceType();
  const QualType Result = Plan.Acquisition->getType();
  if (getUnwrappedClass(Rules, Type) != getUnwrappedClass(Rules, Result) ||
      getClassDefinition(Type) == getClassDefinition(Result))
    return Plan.Variable->getName().str();
  if (getClassDefinition(getTemplateArgumentType(Type, 0)) !=
      getClassDefinition(Result))
    return std::nullopt;
  return "*" + Plan.Variable->getName().str();
}

std::optional<std::string>
TemplateExpander::expandMemberAccess(StringRef ObjectName,
                                     StringRef MemberName) {
  if (ObjectName == "resource") {
    if (!Plan.addMethodCall(Context.Function, /*Object=*/nullptr, MemberName,
                            /*MayBeNull=*/false))
      return std::nullopt;
    return Plan.Variable->getName().str() +
           (isNullable(Rules, Plan.Variable->getType()) ? "->" : ".");
  }
  if (ObjectName == "client")
    return spellDependency(findClient(MemberName), MemberName,
                           /*MayBeNull=*/true);
  if (ObjectName == "this")
    return spellDependency(Acquisition.Object, MemberName, /*MayBeNull=*/false);
  if (unsigned ArgumentIndex = 0; ObjectName.consume_front("arg") &&
                                  !ObjectName.getAsInteger(10, ArgumentIndex) &&
                                  ArgumentIndex < Acquisition.Arguments.size())
    return spellDependency(Acquisition.Arguments[ArgumentIndex], MemberName,
                           /*MayBeNull=*/false);
  return std::nullopt;
}

std::optional<std::string>
TemplateExpander::spellDependency(const Expr *Object, StringRef MemberName,
                                  bool MayBeNull) {
  // A lambda cannot capture a structured binding before C++20.
  const Expr *Root = Object ? getMemberChainRoot(Rules, *Object) : nullptr;
  if (!Root || isa_and_nonnull<BindingDecl>(getReferencedDecl(*Root)))
    return std::nullopt;
  const Expr &Target = ignoreAddressOf(Rules, *Object);
  if (!Plan.addMethodCall(Context.Function, &Target, MemberName, MayBeNull))
    return std::nullopt;
  for (const Expr *Part = &Target; Part; Part = getBaseObject(Rules, *Part))
    if (const ValueDecl *Declaration = getReferencedDecl(*Part);
        Declaration && Plan.hidesName(*Declaration))
      return std::nullopt;
  return spellMemberAccess(Rules, Context.Editor, *Object);
}

/// Returns true if \p Method takes a struct of parameters, to which the
/// resource
/// \p Variable cannot be passed.
static bool takesParameterStruct(const NamedDecl *Method,
                                 const VarDecl &Variable) {
  const FunctionDecl *Function = Method->getAsFunction();
  if (!Function || Function->param_empty())
    return false;
  const CXXRecordDecl *Class =
      getClassDefinition(Function->getParamDecl(0)->getType());
  return Class && Class->isAggregate() &&
         Class != getClassDefinition(Variable.getType());
}

const Expr *TemplateExpander::findClient(StringRef MethodName) const {
  const FunctionBodyIndex &Function = Context.Function;
  SmallVector<const Expr *, 1> Clients;
  const auto AddIfClient = [&](const Expr *Operand) {
    if (!Operand)
      return;
    const Expr *Object = &ignoreAddressOf(Rules, *Operand);
    if (const auto *Unary = dyn_cast<UnaryOperator>(Object);
        Unary && Unary->getOpcode() == UO_Deref)
      Object = &ignoreImplicitNodes(*Unary->getSubExpr());
    const CXXRecordDecl *Class =
        getClassDefinition(Rules.unwrapType(Object->getType()).Type);
    if (Class && !Rules.isUserCode(*Class) &&
        !llvm::all_of(Class->lookup(&Function.AST.Idents.get(MethodName)),
                      [&](const NamedDecl *Method) {
                        return takesParameterStruct(Method, *Plan.Variable);
                      }) &&
        (Clients.empty() ||
         !Function.isSameExpression(*Clients.front(), *Object)))
      Clients.push_back(Object);
  };
  const auto UsesResource = [&](const Expr *Argument) {
    return refersTo(Argument, *Plan.Variable);
  };
  for (const Stmt *Statement : Plan.getGuardedStatements())
    walkPreorder(Statement, [&](const Stmt &Node) {
      if (const std::optional<CallParts> Call =
              decomposeIfCall(dyn_cast<CallExpr>(&Node));
          Call && llvm::any_of(Call->Arguments, UsesResource)) {
        AddIfClient(Call->Object);
        llvm::for_each(Call->Arguments, AddIfClient);
      }
      return true;
    });
  return Clients.size() == 1 ? Clients.front() : nullptr;
}

} // namespace spanner_tidy
