//===--- FlagClassifier.cpp - What a compiler flag affects ----------------===//

#include "driver/compilation/FlagClassifier.h"
#include "driver/compilation/ClangDriver.h"
#include "llvm/Option/Arg.h"

namespace spanner_tidy::driver {

using namespace clang_options;
using llvm::StringRef;
using llvm::opt::Arg;

static bool matchesAnyOption(const Arg &Flag, llvm::ArrayRef<ID> Options) {
  return llvm::any_of(
      Options, [&](ID Option) { return Flag.getOption().matches(Option); });
}

static bool startsWithAny(StringRef Text, llvm::ArrayRef<StringRef> Prefixes) {
  return llvm::any_of(
      Prefixes, [&](StringRef Prefix) { return Text.starts_with(Prefix); });
}

static constexpr ID IrrelevantOptions[] = {
    OPT_INPUT,
    OPT_UNKNOWN,
    OPT__DASH_DASH,
    OPT_o,
    OPT_x,
    OPT_v,
    OPT_w,
    OPT_H,
    OPT_pipe,
    OPT_Action_Group,
    OPT_Diag_Group,
    OPT_pedantic_Group,
    OPT_DebugInfo_Group,
    OPT_M_Group,
    OPT_Link_Group,
    OPT_include_pch,
    OPT_clang_ignored_f_Group,
    OPT_clang_ignored_m_Group,
    OPT_clang_ignored_gcc_optimization_f_Group,
    OPT_Wa_COMMA,
    OPT_Xassembler,
    OPT_mllvm,
    OPT__param,
    OPT_coverage,
    OPT__serialize_diags,
    OPT_resource_dir,
    OPT_save_temps_EQ};

static constexpr StringRef IrrelevantPrefixes[] = {"-fcolor-",
                                                   "-fno-color-",
                                                   "-fdiagnostics-",
                                                   "-fno-diagnostics-",
                                                   "-fmessage-length",
                                                   "-fplugin",
                                                   "-fpass-plugin",
                                                   "-fprofile-",
                                                   "-fcoverage-",
                                                   "-ftest-coverage",
                                                   "-flto",
                                                   "-fmodule",
                                                   "-fimplicit-module",
                                                   "-fprebuilt-module",
                                                   "-fpch-",
                                                   "-ftime-",
                                                   "-fdebug-",
                                                   "-frandom-seed",
                                                   "-fuse-ld",
                                                   "-fsanitize-ignorelist",
                                                   "-fsanitize-blacklist",
                                                   "-ffunction-sections",
                                                   "-fdata-sections",
                                                   "-fomit-frame-",
                                                   "-fno-omit-frame-",
                                                   "-ferror-limit"};

/// These are compared in lowercase, so that they also match -fPIC and -fPIE.
static constexpr StringRef CodeGenPrefixes[] = {"-fpic",
                                                "-fpie",
                                                "-fno-pic",
                                                "-fno-pie",
                                                "-fstack-",
                                                "-fno-stack-",
                                                "-fvisibility",
                                                "-fcf-protection",
                                                "-fstrict-aliasing",
                                                "-fno-strict-aliasing",
                                                "-ffile-prefix-map",
                                                "-fmacro-prefix-map"};

static bool isIrrelevant(const Arg &Flag) {
  if (matchesAnyOption(Flag, {OPT_pthread, OPT_nostdlibinc}))
    return false;
  return Flag.getOption().hasFlag(Unsupported) ||
         Flag.getOption().hasFlag(LinkerInput) ||
         matchesAnyOption(Flag, IrrelevantOptions) ||
         startsWithAny(Flag.getSpelling(), IrrelevantPrefixes);
}

FlagKind classifyFlag(const Arg &Flag) {
  if (matchesAnyOption(Flag, {OPT_D, OPT_U}))
    return FlagKind::Macro;
  if (matchesAnyOption(Flag, {OPT_I, OPT_isystem, OPT_iquote, OPT_idirafter}))
    return FlagKind::SearchPath;
  if (matchesAnyOption(Flag, {OPT_include, OPT_imacros}))
    return FlagKind::ForcedInclude;
  if (matchesAnyOption(Flag, {OPT__sysroot_EQ, OPT_gcc_toolchain}))
    return FlagKind::ToolchainPath;
  if (isIrrelevant(Flag))
    return FlagKind::Irrelevant;
  if (matchesAnyOption(Flag, {OPT_O_Group, OPT_pthread}) ||
      startsWithAny(Flag.getSpelling().lower(), CodeGenPrefixes))
    return FlagKind::CodeGen;
  return FlagKind::Language;
}

} // namespace spanner_tidy::driver
