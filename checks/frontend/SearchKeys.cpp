//===--- SearchKeys.cpp - Search keys of declarations ---------------------===//

#include "checks/frontend/SearchKeys.h"
#include "checks/frontend/DeclNames.h"
#include "checks/frontend/TypeQueries.h"
#include "checks/support/SearchKey.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace clang;

namespace spanner_tidy {

/// Returns true if the language calls functions named \p Name implicitly, as a
/// range-based for loop, a structured binding and a coroutine do.
static bool isCalledByLanguage(StringRef Name) {
  static constexpr StringRef Names[] = {"begin",
                                        "end",
                                        "get",
                                        "await_ready",
                                        "await_resume",
                                        "await_suspend",
                                        "await_transform",
                                        "final_suspend",
                                        "initial_suspend",
                                        "get_return_object",
                                        "return_value",
                                        "return_void",
                                        "yield_value",
                                        "unhandled_exception"};
  return llvm::is_contained(Names, Name);
}

/// Returns the name of \p Class if it is written in a user file, and otherwise
/// "". A macro may form a name that occurs nowhere.
static StringRef getWrittenClassName(const TagDecl &Class, RuleMatcher &Rules) {
  const bool IsWritten = Class.getIdentifier() &&
                         Class.getLocation().isFileID() &&
                         Rules.isUserCode(Class);
  return IsWritten ? Class.getName() : "";
}

/// Returns the element of SearchKey::Classes for \p Class, or "" if a scan
/// cannot tell whether a unit declares it.
static StringRef getClassKey(const TagDecl &Class, RuleMatcher &Rules) {
  const TagDecl *Definition = Class.getDefinition();
  if (Rules.isUserCode(Class) || !Definition || !Class.getIdentifier() ||
      isa<ClassTemplateSpecializationDecl>(Class))
    return getWrittenClassName(Class, Rules);
  const ASTContext &AST = Class.getASTContext();
  const StringRef Header = llvm::sys::path::filename(
      AST.getSourceManager().getFilename(Definition->getLocation()));
  if (Header.empty() || Header.contains(' '))
    return "";
  return llvm::StringSaver(AST.getAllocator())
      .save(Class.getName() + "@" + Header);
}

static void addClass(StringRef Name, SearchKey &Key) {
  if (!Name.empty() && !llvm::is_contained(Key.Classes, Name))
    Key.Classes.push_back(Name);
}

/// Adds to \p Key the classes among \p Arguments, and among their own template
/// arguments down to \p MaxDepth.
static void addArgumentClasses(const TemplateArgumentList &Arguments,
                               RuleMatcher &Rules, SearchKey &Key,
                               unsigned MaxDepth = 2) {
  for (const TemplateArgument &Argument : Arguments.asArray()) {
    const TagDecl *Class = Argument.getKind() == TemplateArgument::Type
                               ? getTagDecl(Argument.getAsType())
                               : nullptr;
    if (!Class)
      continue;
    addClass(getClassKey(*Class, Rules), Key);
    if (const auto *Specialization =
            dyn_cast<ClassTemplateSpecializationDecl>(Class);
        Specialization && MaxDepth != 0)
      addArgumentClasses(Specialization->getTemplateArgs(), Rules, Key,
                         MaxDepth - 1);
  }
}

/// Adds to \p Key the classes that enclose \p Member, and the classes among
/// their template arguments.
static void addEnclosingClasses(const Decl &Member, RuleMatcher &Rules,
                                SearchKey &Key) {
  for (const auto *Class = dyn_cast<CXXRecordDecl>(Member.getDeclContext());
       Class; Class = dyn_cast<CXXRecordDecl>(Class->getDeclContext())) {
    addClass(getWrittenClassName(*Class, Rules), Key);
    if (const auto *Specialization =
            dyn_cast<ClassTemplateSpecializationDecl>(Class))
      addArgumentClasses(Specialization->getTemplateArgs(), Rules, Key);
  }
}

/// Adds to \p Key the base classes that have a method that \p Method overrides.
static void addBaseClasses(const CXXMethodDecl &Method, RuleMatcher &Rules,
                           SearchKey &Key) {
  const auto OverriddenMethods = getOverriddenMethods(Method);
  for (const CXXRecordDecl *Base : getClassAndBases(*Method.getParent())) {
    const auto IsInherited = [&](const CXXMethodDecl *Overridden) {
      return llvm::is_contained(getClassAndBases(*Base),
                                Overridden->getParent());
    };
    if (Base == Method.getParent() ||
        llvm::none_of(OverriddenMethods, IsInherited))
      continue;
    // No scan finds the uses of a class whose name is not written.
    if (const StringRef Name = getWrittenClassName(*Base, Rules); Name.empty())
      Key.OverridesThirdPartyMethod = true;
    else
      Key.Bases.push_back(Name);
  }
}

std::string getFunctionSearchKey(const FunctionDecl &Function,
                                 RuleMatcher &Rules) {
  const std::string Identifier = getCallIdentifier(Function);
  SearchKey Key{.Identifier = Identifier,
                .IsImplicit = !Function.getIdentifier() ||
                              isCalledByLanguage(Identifier)};
  addEnclosingClasses(Function, Rules, Key);
  if (const auto *Arguments = Function.getTemplateSpecializationArgs())
    addArgumentClasses(*Arguments, Rules, Key);
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  const FunctionDecl *Template = Function.getTemplateInstantiationPattern();
  Key.IsInline =
      Template ? Function.isImplicitlyInstantiable() && Template->hasBody()
               : Function.hasBody() && Function.isInlined();
  Key.IsFreeFunction =
      !Method && !Key.IsImplicit &&
      llvm::all_of(Function.redecls(), [&](const FunctionDecl *Declaration) {
        return Rules.isUserCode(*Declaration);
      });
  Key.IsVirtual = Method && Method->isVirtual();
  if (Key.IsVirtual && !isa<CXXDestructorDecl>(Method)) {
    addBaseClasses(*Method, Rules, Key);
    return Key.toString();
  }
  Key.IsFileLocal = !Function.isExternallyVisible() &&
                    Function.getASTContext().getSourceManager().isInMainFile(
                        Function.getCanonicalDecl()->getLocation());
  return Key.toString();
}

std::string getMemberSearchKey(const ValueDecl &Member, RuleMatcher &Rules) {
  // Aggregate initialization and structured bindings name no field.
  SearchKey Key{.Identifier = Member.getName(), .IsImplicit = true};
  addEnclosingClasses(Member, Rules, Key);
  return Key.toString();
}

} // namespace spanner_tidy
