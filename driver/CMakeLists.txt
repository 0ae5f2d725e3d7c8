# The spanner-tidy command. Directories depend on each other one way:
# commands -> review -> engine -> parse -> scan -> project -> report -> support.

add_library(
  SpannerTidyDriverCore OBJECT
  commands/Describe.cpp
  commands/Inventory.cpp
  commands/Lint.cpp
  commands/LoadUnits.cpp
  commands/Size.cpp
  commands/Steps.cpp
  engine/Cache.cpp
  engine/FixVerifier.cpp
  engine/Relevance.cpp
  engine/Run.cpp
  engine/Scheduler.cpp
  engine/Sharing.cpp
  engine/Solve.cpp
  engine/Survey.cpp
  engine/UnusedRules.cpp
  project/Command.cpp
  project/CommandAdjuster.cpp
  project/CompilerQuery.cpp
  project/Database.cpp
  project/QueryPolicy.cpp
  project/Settings.cpp
  project/Toolchain.cpp
  project/Units.cpp
  report/Deliver.cpp
  report/Diagnostic.cpp
  report/Fixer.cpp
  report/Patch.cpp
  review/Baseline.cpp
  review/BuildFiles.cpp
  review/Change.cpp
  review/Checkout.cpp
  review/Comment.cpp
  review/Earlier.cpp
  review/Export.cpp
  review/Formats.cpp
  review/Review.cpp
  review/Sarif.cpp
  review/Since.cpp
  scan/Disk.cpp
  support/Files.cpp
  support/Process.cpp
  support/Progress.cpp
  support/Workers.cpp)
spanner_tidy_configure(SpannerTidyDriverCore Llvm)

# The sources that need Clang's frontend, and so its precompiled header.
add_library(
  SpannerTidyDriver STATIC
  parse/Convert.cpp
  parse/Parse.cpp
  parse/Pruner.cpp
  parse/SharedHeader.cpp
  parse/TypeTables.cpp
  parse/Visibility.cpp
  project/Compiler.cpp
  report/Text.cpp
  scan/Macros.cpp
  scan/Scan.cpp
  scan/Words.cpp
  support/ClangVersion.cpp
  $<TARGET_OBJECTS:SpannerTidyDriverCore>)
spanner_tidy_configure(SpannerTidyDriver Clang)
target_link_libraries(SpannerTidyDriver PUBLIC SpannerTidyAnalysis clangTidy clang-cpp LLVM)
set_source_files_properties(support/ClangVersion.cpp
                            PROPERTIES COMPILE_DEFINITIONS ${SPANNER_TIDY_RESOURCE_DIR})

add_executable(spanner-tidy Main.cpp commands/Options.cpp)
spanner_tidy_configure(spanner-tidy Llvm)
target_link_libraries(spanner-tidy PRIVATE SpannerTidyDriver SpannerTidyChecks)
