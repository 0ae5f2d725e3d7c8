//===--- Module.cpp - Serialization of the IR -----------------------------===//

#include "checks/ir/Module.h"
#include "checks/ir/InstructionFields.h"
#include "checks/ir/Verifier.h"
#include "checks/support/Serialization.h"

namespace spanner_tidy::ir {

/// Increment this whenever the layout or the meaning of the IR changes.
constexpr uint64_t FormatVersion = 0x5354'4641'000d;

std::string serializeModule(const Module &M) {
  return toBytes(FormatVersion, M);
}

static llvm::Expected<Module> decodeModule(llvm::StringRef Bytes) {
  ByteReader Reader(Bytes);
  uint64_t Version = 0;
  Reader(Version);
  if (Version != FormatVersion)
    return llvm::createStringError(
        "the IR was not written by this version of spanner-tidy");
  Module Result;
  Reader(Result);
  if (!Reader.hasSucceeded())
    return llvm::createStringError("the serialized IR is malformed");
  return Result;
}

llvm::Expected<Module> deserializeModule(llvm::StringRef Bytes) {
  llvm::Expected<Module> Result = decodeModule(Bytes);
  if (!Result)
    return Result;
  if (llvm::Error Err = verifyModule(*Result))
    return Err;
  return Result;
}

Module deserializeVerifiedModule(llvm::StringRef Bytes) {
  return llvm::cantFail(decodeModule(Bytes));
}

uint64_t hashInstructions(const Function &Func) {
  ByteWriter Writer;
  Writer(Func.Id);
  for (const Instruction &Inst : Func.Instructions) {
    Writer(Inst.getOpcode(), Inst.DisplayName);
    Inst.visit(Writer);
  }
  return llvm::xxh3_64bits(Writer.takeBytes());
}

} // namespace spanner_tidy::ir
