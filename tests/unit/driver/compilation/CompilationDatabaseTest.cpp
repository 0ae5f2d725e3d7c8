//===--- CompilationDatabaseTest.cpp - Tests of parseDatabase -------------===//

#include "driver/compilation/CompilationDatabase.h"
#include "gmock/gmock.h"

namespace spanner_tidy::driver {
namespace {

using namespace testing;

TEST(CompilationDatabase, ReportsLineOfMalformedEntryAndKeepsValidEntries) {
  const LoadedDatabase Database =
      llvm::cantFail(parseDatabase("/b/db.json", R"([
    {"directory": ".", "file": "a,[\".cc", "command": "c++ -c a.cc"},
    {"directory": "/b",
     "command": "c++ -c b.cc"},

    7])"));
  EXPECT_THAT(Database.Commands->getAllFiles(), ElementsAre("/b/a,[\".cc"));
  EXPECT_THAT(Database.EntryErrors,
              ElementsAre("/b/db.json:3: this entry has no \"file\" string",
                          "/b/db.json:6: this entry is not an object"));
}

TEST(CompilationDatabase, RejectsDeepNesting) {
  EXPECT_THAT(
      toString(
          parseDatabase("db.json", std::string(1'000'000, '[')).takeError()),
      HasSubstr("nests more than 100 deep"));
}

} // namespace

} // namespace spanner_tidy::driver
