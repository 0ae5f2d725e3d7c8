//===--- RuleQueries.cpp - What the rules say about a call ----------------===//

#include "checks/fixits/RuleQueries.h"
#include "llvm/ADT/STLExtras.h"

namespace spanner_tidy {

const Effect *findEffect(RuleMatcher &Rules, const CallParts &Call,
                         ir::Opcode ExpectedOpcode) {
  const FunctionRule *Rule = Rules.findRule(Call.getSignature());
  return Rule ? Rule->findEffect(ExpectedOpcode) : nullptr;
}

bool isReleaseCall(RuleMatcher &Rules, const CallParts &Call) {
  return Call.Callee &&
         (hasEffect(Rules, Call, ir::Opcode::Release) ||
          Rules.classifyResourceFunction(*Call.Callee, Call.Class).Action ==
              UserResourceFunction::Kind::Release);
}

bool isAccessor(RuleMatcher &Rules, const CallParts &Call) {
  const FunctionRule *Rule = Rules.findRule(Call.getSignature());
  if (!Rule || Rule->Effects.empty())
    return false;
  // An accessor may first mark its operand as moved from, test it, or read a
  // key.
  const auto PreservesOperands = [](const Effect &RuleEffect) {
    return (RuleEffect.emits(ir::Opcode::Append) &&
            RuleEffect.ConsumesTarget) ||
           RuleEffect.emits(ir::Opcode::ThrowIf) ||
           RuleEffect.emits(ir::Opcode::Unwrap) ||
           (RuleEffect.emits(ir::Opcode::Apply) &&
            RuleEffect.getTarget()->Kind == RuleOperand::Base::Temporary);
  };
  const Effect &LastEffect = Rule->Effects.back();
  return (LastEffect.Kind == EffectKind::Alias ||
          LastEffect.emits(ir::Opcode::AddressOf)) &&
         llvm::all_of(llvm::drop_end(Rule->Effects), PreservesOperands);
}

bool onlyUsesOperands(RuleMatcher &Rules, const CallParts &Call) {
  if (Call.Callee &&
      Rules.classifyResourceFunction(*Call.Callee, Call.Class).Action !=
          UserResourceFunction::Kind::None)
    return true;
  const FunctionRule *Rule = Rules.findRule(Call.getSignature());
  return Rule && llvm::all_of(Rule->Effects, [](const Effect &RuleEffect) {
           using enum ir::Opcode;
           if (RuleEffect.Kind != EffectKind::Instruction)
             return RuleEffect.Kind == EffectKind::NoEscapeCall;
           return llvm::is_contained({Acquire, Use, Release, Advance, Cancel,
                                      Query, Wait, Invalidate, StartCall,
                                      Request, Require, Replay, Recommit},
                                     RuleEffect.Prototype.getOpcode());
         });
}

} // namespace spanner_tidy
