//===--- DependencyRecorder.cpp - Code that a result depends on -----------===//

#include "checks/analysis/DependencyRecorder.h"
#include "checks/support/SearchKey.h"
#include <utility>

using namespace llvm;

namespace spanner_tidy {

/// Adds the search key \p Text to \p Requests, unless no other file can match
/// it.
static void addRequest(std::set<StringRef> &Requests, StringRef Text) {
  if (const SearchKey Key = SearchKey::parse(Text);
      !Key.Identifier.empty() && !Key.IsFileLocal)
    Requests.insert(Text);
}

DependencyRecorder::DependencyRecorder(const Program &Prog) : Prog(Prog) {
  for (const ir::Module *Module : Prog.getModules()) {
    for (const auto &[Id, Identifier] : Module->FunctionIdentifiers)
      FunctionIdentifiers.try_emplace(Id, Identifier);
    for (const auto &[Member, Identifier] : Module->MemberIdentifiers)
      MemberIdentifiers.try_emplace(Member, Identifier);
  }
}

void DependencyRecorder::requestDefinition(ir::FunctionId Id) {
  if (Log && Id)
    Log->Definitions.insert(Id);
  const StringRef Text = FunctionIdentifiers.lookup(Id);
  if (const SearchKey Key = SearchKey::parse(Text);
      Key.IsVirtual || !Key.IsInline)
    addRequest(RequestedDefinitions, Text);
}

void DependencyRecorder::requestOwnDefinition(ir::FunctionId Id) {
  if (!SearchKey::parse(FunctionIdentifiers.lookup(Id)).IsInline)
    requestDefinition(Id);
}

void DependencyRecorder::requestReferences(const LinkedFunction &Function) {
  const ir::Function &Body = Function.Body;
  if (Body.Kind == ir::FunctionKind::Main ||
      Body.Kind == ir::FunctionKind::Lambda)
    return;
  // Initializers and default arguments have no search key of their own.
  StringRef Text = FunctionIdentifiers.lookup(Body.Id);
  if (Text.empty()) {
    const SearchKey Key{.Identifier = Body.Identifier, .IsImplicit = true};
    Text = *ImplicitKeys.insert(Key.toString()).first;
  }
  addRequest(RequestedReferences, Text);
}

void DependencyRecorder::requestReferences(ir::PathElement Member) {
  if (Log)
    Log->Members.insert(Member);
  addRequest(RequestedReferences, MemberIdentifiers.lookup(Member));
}

void DependencyRecorder::requestInputWriters() {
  if (std::exchange(HasRequestedInputWriters, true))
    return;
  for (const ir::Module *Module : Prog.getModules())
    RequestedReferences.insert(Module->InputWriters.begin(),
                               Module->InputWriters.end());
}

void DependencyRecorder::requestForks() {
  for (const ir::Module *Module : Prog.getModules())
    RequestedReferences.insert(Module->ForkIdentifiers.begin(),
                               Module->ForkIdentifiers.end());
}

} // namespace spanner_tidy
