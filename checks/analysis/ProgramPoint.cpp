//===--- ProgramPoint.cpp - Locations in a linked program -----------------===//

#include "checks/analysis/ProgramPoint.h"

namespace spanner_tidy {

SourcePosition LinkedFunction::getPosition(ir::DebugLoc Loc) const {
  return {Module.Paths[Loc.File], Loc.Line, Loc.Column};
}

std::string LinkedFunction::getDisplayName() const {
  return Body.Kind == ir::FunctionKind::Lambda ? "a lambda"
                                               : "'" + Body.Name + "'";
}

const ir::Instruction &ProgramPoint::getExitInstruction() {
  static const ir::Instruction Exit = ir::EndScopeInst{};
  return Exit;
}

SourcePosition ProgramPoint::getPosition() const {
  if (const ir::DebugLoc Loc = getInstruction().Loc; Loc.Line != 0)
    return Function->getPosition(Loc);
  return Function->getPosition(isExit() ? Function->Body.EndLoc
                                        : Function->Body.Loc);
}

} // namespace spanner_tidy
