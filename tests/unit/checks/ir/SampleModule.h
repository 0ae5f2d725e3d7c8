//===--- SampleModule.h - A module for tests of the IR ----------*- C++ -*-===//

#ifndef SPANNER_TIDY_TESTS_UNIT_CHECKS_IR_SAMPLEMODULE_H
#define SPANNER_TIDY_TESTS_UNIT_CHECKS_IR_SAMPLEMODULE_H

#include "checks/ir/Module.h"

namespace spanner_tidy::ir {

/// Returns a valid module whose one function is `Scan(Store *Parameter)`. It
/// acquires an iterator in a try block, and stops it if the result is not null.
inline Module createSampleModule() {
  Module M;
  M.Paths = {"/src/scan.cc"};
  Function &Func = M.Functions.emplace_back();
  Func.Id = FunctionId(hashName("Scan"));
  Func.Name = "Scan";
  Func.Loc = {.Line = 1, .Column = 6};
  Func.ParameterCount = 1;
  const AccessPath Store(Func.addVariable());
  const AccessPath Rows(Func.addVariable(VariableKind::Local));

  Func.Instructions = {
      CallInst{.Dest = Rows,
               .Object = Store / PathElement::Deref,
               .Callee = FunctionId(hashName("Query")),
               .IsUserCode = true},
      AcquireInst{.Dest = Rows, .Kind = ResourceKind::Iterator},
      ReleaseInst{.Resource = Rows, .Kind = ResourceKind::Iterator}};
  Func.Instructions[0].DisplayName = "Store::Query";
  Func.Instructions[0].TryIndex = 0;
  for (uint32_t Line = 2; Instruction &Inst : Func.Instructions)
    Inst.Loc = {.Line = Line++, .Column = 3};

  Func.Blocks = {
      {.Begin = 0, .End = 2, .Successors = {1, 2}, .Condition = Rows},
      {.Begin = 2, .End = 3, .Successors = {2}},
      {.Begin = 3, .End = 3}};
  Func.TryBlocks = {{.DispatchBlock = 1,
                     .FirstVariable = Rows.Root,
                     .CatchTypes = {"Error"}}};
  return M;
}

} // namespace spanner_tidy::ir

#endif // SPANNER_TIDY_TESTS_UNIT_CHECKS_IR_SAMPLEMODULE_H
