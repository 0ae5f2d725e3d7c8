//===--- ModuleComponents.cpp - Independent parts of a program ------------===//

#include "checks/index/ModuleComponents.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

/// Calls \p Callback with the ID of each user function, field and global that
/// \p Module defines, overrides or refers to.
static void forEachSymbol(const ir::Module &Module,
                          function_ref<void(uint64_t)> Callback) {
  for (const ir::Function &Body : Module.Functions) {
    // Each executable has its own, and no function calls it.
    if (Body.Kind != ir::FunctionKind::Main)
      Callback(Body.Id.getValue());
    for (const ir::FunctionId Overridden : Body.Overrides)
      Callback(Overridden.getValue());
  }
  for (const ir::Class &Class : Module.Classes) {
    Callback(Class.Id.getValue());
    for (const ir::FunctionId Destructor : Class.Destructors)
      Callback(Destructor.getValue());
  }
  for (const auto &[Id, Identifier] : Module.FunctionIdentifiers)
    if (Identifier != "main")
      Callback(Id.getValue());
  for (const auto &[Member, Identifier] : Module.MemberIdentifiers)
    Callback(Member.getOpaqueValue());
}

void ModuleComponents::addModule(const ir::Module &Module) {
  const unsigned Index = AffectsAll.size();
  const auto MayCallAnyFunction = [](const ir::Function &Body) {
    return !Body.SpelledIdentifiers.empty();
  };
  AffectsAll.push_back(Module.ChangesInputs || Module.ParsesFlagsLate ||
                       any_of(Module.Functions, MayCallAnyFunction));
  Components.grow(Index + 1);
  forEachSymbol(Module, [&](uint64_t Symbol) {
    Components.join(FirstModules.try_emplace(Symbol, Index).first->second,
                    Index);
  });
}

BitVector ModuleComponents::findRelatedModules(const ir::Module &Module) const {
  BitVector IsRelatedLeader(AffectsAll.size());
  forEachSymbol(Module, [&](uint64_t Symbol) {
    if (const auto Entry = FirstModules.find(Symbol);
        Entry != FirstModules.end())
      IsRelatedLeader.set(Components.findLeader(Entry->second));
  });
  BitVector Related = AffectsAll;
  for (unsigned Index = 0; Index != Related.size(); ++Index)
    if (IsRelatedLeader[Components.findLeader(Index)])
      Related.set(Index);
  return Related;
}

} // namespace spanner_tidy
