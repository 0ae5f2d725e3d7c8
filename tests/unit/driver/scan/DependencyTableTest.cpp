//===--- DependencyTableTest.cpp - Tests of DependencyTable ---------------===//

#include "driver/scan/DependencyTable.h"
#include "gmock/gmock.h"

namespace spanner_tidy::driver {
namespace {

using namespace testing;

TEST(DependencyTable, ImporterTranslatesWorkerIdsToParentIds) {
  DependencyTable Parent;
  const DependencyId InheritedId = Parent.intern({.Path = "/inherited.h"});
  DependencyTable Worker = Parent;
  DependencyExporter Exporter(Worker);
  // The parent receives this one from another worker after the fork.
  const DependencyId CommonId = Parent.intern({.Path = "/common.h"});

  std::vector<DependencyId> Ids = {InheritedId,
                                   Worker.intern({.Path = "/new.h"}),
                                   Worker.intern({.Path = "/common.h"})};
  DependencyImporter(Parent).applyUpdate(Exporter.takeUpdate(), Ids);

  ASSERT_EQ(Parent.size(), 3U);
  ASSERT_THAT(Ids, ElementsAre(InheritedId, 2, CommonId));
  EXPECT_EQ(Parent[2].Path, "/new.h");
  EXPECT_THAT(Exporter.takeUpdate().Entries, IsEmpty());
}

} // namespace

} // namespace spanner_tidy::driver
