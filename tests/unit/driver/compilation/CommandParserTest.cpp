//===--- CommandParserTest.cpp - Tests of parseCommand --------------------===//

#include "driver/compilation/CommandParser.h"
#include "tests/unit/TempDirectory.h"
#include "llvm/ADT/StringExtras.h"
#include "gmock/gmock.h"

namespace spanner_tidy::driver {
namespace {

using namespace testing;
using llvm::StringRef;

llvm::Expected<std::optional<Command>>
parseLine(StringRef Line, StringRef File = "a.cc",
          StringRef Directory = "/build") {
  std::vector<std::string> Arguments;
  for (const StringRef Argument : llvm::split(Line, ' '))
    Arguments.push_back(Argument.str());
  return parseCommand(Directory, File, Arguments);
}

Command parseValidLine(StringRef Line) {
  return llvm::cantFail(parseLine(Line)).value();
}

TEST(CommandParser, GroupsFlagsByKind) {
  const Command Parsed =
      parseValidLine("/opt/g++ -std=c++20 -O2 -fPIC -DA=1 -U B -Iinc "
                     "-isystem /sdk -include x.h -c a.cc");
  EXPECT_EQ(Parsed.File, "/build/a.cc");
  EXPECT_THAT(Parsed.LanguageFlags, ElementsAre("/opt/g++", "-std=c++20"));
  EXPECT_THAT(Parsed.CodeGenFlags, ElementsAre("-O2", "-fPIC"));
  EXPECT_THAT(Parsed.Macros, ElementsAre("-DA=1", "-UB"));
  EXPECT_THAT(Parsed.SearchPath,
              ElementsAre(Pair("-I", "/build/inc"), Pair("-isystem", "/sdk")));
  EXPECT_THAT(Parsed.ForcedIncludes, Contains("x.h"));
}

TEST(CommandParser, DropsLaunchersAndIrrelevantFlags) {
  const std::vector<std::string> Expected =
      parseValidLine("/opt/g++ a.cc").getArguments();
  EXPECT_EQ(parseValidLine("ccache distcc /opt/g++ a.cc").getArguments(),
            Expected);
  for (const std::string Flags :
       {"-Wall -Werror -Wno-maybe-uninitialized -pedantic-errors",
        "-fno-gnu-unique -fconcepts-diagnostics-depth=3 "
        "-fno-var-tracking-assignments",
        "-o a.o -c -MD -MT a.o -MF a.o.d", "-g3 -gsplit-dwarf -flto=auto",
        "-include-pch old.pch -Winvalid-pch",
        "-Xclang -include-pch -Xclang old.pch",
        "-Xclang -load -Xclang plugin.so -fplugin=plugin.so",
        "-fmodules-ts -fmodule-mapper=a.modmap @a.modmap",
        "--param max-inline-insns=1 -Wl,-z,now -lfoo"})
    EXPECT_EQ(parseValidLine("/opt/g++ " + Flags + " a.cc").getArguments(),
              Expected)
        << Flags;
}

TEST(CommandParser, ExtractsMacrosFromPreprocessorFlag) {
  EXPECT_THAT(
      parseValidLine("g++ -Wp,-U_FORTIFY_SOURCE,-D_FORTIFY_SOURCE=3 a.cc")
          .Macros,
      ElementsAre("-U_FORTIFY_SOURCE", "-D_FORTIFY_SOURCE=3"));
}

TEST(CommandParser, InsertsExtraArgumentsInOrderBeforeDoubleDash) {
  const std::vector<std::string> CommandLine = {"g++", "-DC", "--", "a.cc"};
  const std::vector<std::string> Before = {"-DA", "-DB"},
                                 After = {"-DD", "-DE"};
  EXPECT_THAT(
      llvm::cantFail(parseCommand("/build", "a.cc", CommandLine, Before, After))
          .value()
          .Macros,
      ElementsAre("-DA", "-DB", "-DC", "-DD", "-DE"));
}

TEST(CommandParser, SupportsOnlyCxx) {
  const auto IsSupported = [](StringRef Line, StringRef File) {
    const std::optional<Command> Parsed = llvm::cantFail(parseLine(Line, File));
    return Parsed && Parsed->UnsupportedLanguage.empty();
  };
  EXPECT_FALSE(IsSupported("gcc -c a.c", "a.c"));
  EXPECT_FALSE(IsSupported("g++ -c a.S", "a.S"));
  EXPECT_FALSE(IsSupported("g++ -x c -c a.cc", "a.cc"));
  EXPECT_TRUE(IsSupported("g++ -c a.c", "a.c"));
  EXPECT_TRUE(IsSupported("gcc -x c++ -c a.inc", "a.inc"));
}

TEST(CommandParser, ExpandsResponseFilesRelativeToCommandDirectory) {
  const TempDirectory Directory;
  Directory.writeFile("outer.rsp", "-DOUTER @inner.rsp");
  Directory.writeFile("inner.rsp", "'-DINNER=a b'\r\n");
  EXPECT_THAT(
      llvm::cantFail(parseLine("g++ @outer.rsp", "a.cc", Directory.getRoot()))
          .value()
          .Macros,
      ElementsAre("-DOUTER", "-DINNER=a b"));
}

TEST(CommandParser, MissingResponseFileIsAnError) {
  const TempDirectory Directory;
  EXPECT_THAT(
      toString(parseLine("g++ @missing.rsp", "a.cc", Directory.getRoot())
                   .takeError()),
      HasSubstr("'missing.rsp' cannot be read; build the project first"));
}

} // namespace

} // namespace spanner_tidy::driver
