//===--- TestCode.cpp - Tests and their mocks -----------------------------===//

#include "checks/analysis/TestCode.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace spanner_tidy {

TestCode::TestCode(const Program &Prog, const GlobalWrites &Writes)
    : Prog(Prog), Writes(Writes), IsTestCode(Prog.getFunctions().size()) {
  DenseMap<const ir::Module *, std::vector<const LinkedFunction *>> Functions;
  for (const LinkedFunction &Function : Prog.getFunctions())
    if (Function.Body.Loc.File == 0 && Prog.hasTests(Function.Module))
      Functions[&Function.Module].push_back(&Function);
  for (const auto &[Module, ModuleFunctions] : Functions)
    addTestFile(*Module, ModuleFunctions);
}

/// \p Functions are those in the main file of \p Module.
void TestCode::addTestFile(const ir::Module &Module,
                           ArrayRef<const LinkedFunction *> Functions) {
  TestFile &File = Files[&Module];
  for (const ir::Class &Class : Module.Classes)
    if (Class.IsMock) {
      File.MockedClasses.push_back(Class.Id);
      append_range(File.MockedClasses, Class.Bases);
    }
  llvm::sort(File.MockedClasses);

  DenseSet<ir::ClassId> Fixtures;
  for (const LinkedFunction *Function : Functions)
    if (const ir::Class *Class = Prog.findClass(Function->Body.ParentClass);
        Class && Function->Body.Kind == ir::FunctionKind::Test) {
      Fixtures.insert(Class->Id);
      Fixtures.insert(Class->Bases.begin(), Class->Bases.end());
    }
  std::vector<const LinkedFunction *> Worklist;
  for (const LinkedFunction *Function : Functions)
    if (Function->Body.Kind == ir::FunctionKind::Test ||
        Fixtures.contains(Function->Body.ParentClass))
      Worklist.push_back(Function);

  while (!Worklist.empty()) {
    const LinkedFunction &Function = *Worklist.back();
    Worklist.pop_back();
    if (IsTestCode[Function.Index])
      continue;
    IsTestCode.set(Function.Index);
    File.MayConnect |= Writes.mayConnect(Function);
    for (const ir::Instruction &Inst : Function.Body.Instructions)
      if (const auto *Callable = Inst.getIf<ir::CallableInst>())
        if (const LinkedFunction *Lambda =
                Prog.resolveFunction(Callable->Function, Function);
            Lambda && Lambda->Body.Kind == ir::FunctionKind::Lambda &&
            &Lambda->Module == &Module)
          Worklist.push_back(Lambda);
  }
}

ArrayRef<ir::ClassId>
TestCode::getMockedClasses(const LinkedFunction &Function) const {
  if (!IsTestCode[Function.Index])
    return {};
  return Files.at(&Function.Module).MockedClasses;
}

bool TestCode::runsOnMocks(const LinkedFunction &Function) const {
  const auto ConstructsMock = [&](const ir::Instruction &Inst) {
    const auto *Construct = Inst.getIf<ir::ConstructInst>();
    const ir::Class *Class =
        Construct ? Prog.findClass(Construct->Class) : nullptr;
    return Class && Class->IsMock;
  };
  return !getMockedClasses(Function).empty() && !Writes.mayConnect(Function) &&
         (!Files.at(&Function.Module).MayConnect ||
          any_of(Function.Body.Instructions, ConstructsMock));
}

} // namespace spanner_tidy
