# The rules and the checks' pages are compiled in. Where two rules match one
# function, that of the earlier file holds.
set(rules spanner grpc runtime status blocking frameworks standard)
list(TRANSFORM rules REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/rules/\\1.yaml")
spanner_tidy_embed(${CMAKE_CURRENT_BINARY_DIR}/Rules.inc ${rules})
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
spanner_tidy_embed(${CMAKE_CURRENT_BINARY_DIR}/Pages.inc ${pages})

# All that needs no AST.
add_library(
  SpannerTidyAnalysis STATIC
  Analysis.cpp
  Catalog.cpp
  Evidence.cpp
  Finding.cpp
  FixScope.cpp
  GuardRepair.cpp
  Leaks.cpp
  clients/Creations.cpp
  clients/NonSingletonClient.cpp
  clients/PerRequestClient.cpp
  clients/PerRequestSession.cpp
  clients/SharedClient.cpp
  facts/Facts.cpp
  index/Index.cpp
  lifetime/Blocks.cpp
  lifetime/Callbacks.cpp
  lifetime/Calls.cpp
  lifetime/Heap.cpp
  lifetime/Invalidation.cpp
  lifetime/Liveness.cpp
  lifetime/Memory.cpp
  lifetime/Numbers.cpp
  lifetime/Objects.cpp
  lifetime/Options.cpp
  lifetime/Resources.cpp
  lifetime/Sql.cpp
  lifetime/StateSet.cpp
  lifetime/Streams.cpp
  lifetime/Tracer.cpp
  lifetime/Values.cpp
  model/GitIndex.cpp
  model/Model.cpp
  model/Project.cpp
  model/RuleReader.cpp
  model/SourceTree.cpp
  model/Spelling.cpp
  model/UnityFile.cpp
  pool/PoolConfig.cpp
  program/CallGraph.cpp
  program/Callables.cpp
  program/ControlFlow.cpp
  program/Effects.cpp
  program/Frequency.cpp
  program/GlobalWrites.cpp
  program/Guards.cpp
  program/Program.cpp
  program/Storage.cpp
  streams/QueryInLoop.cpp
  streams/StreamMisuse.cpp
  streams/UnstoppedIterator.cpp
  transactions/LongTransaction.cpp
  transactions/MissingDefer.cpp
  transactions/NestedTransaction.cpp
  transactions/RetryUnsafe.cpp
  transactions/UseAfterFinish.cpp)
spanner_tidy_configure(SpannerTidyAnalysis Llvm)
target_include_directories(SpannerTidyAnalysis PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(
  Catalog.cpp PROPERTIES COMPILE_DEFINITIONS SPANNER_TIDY_VERSION="${PROJECT_VERSION}")
target_link_libraries(SpannerTidyAnalysis PUBLIC yaml-cpp::yaml-cpp LLVM)

# The clang-tidy module. Whatever links it supplies clang-tidy and Clang.
add_library(
  SpannerTidyChecks OBJECT
  ClangVersion.cpp
  Host.cpp
  Module.cpp
  facts/ErrorDetector.cpp
  facts/Extract.cpp
  facts/LowerCall.cpp
  facts/LowerExpr.cpp
  facts/LowerFlow.cpp
  facts/LowerObject.cpp
  facts/LowerRule.cpp
  facts/Names.cpp
  facts/RuleBook.cpp
  facts/SkippedTokens.cpp
  facts/Syntax.cpp
  facts/Unit.cpp
  facts/UserCode.cpp
  fixes/Connection.cpp
  fixes/ConnectionOptions.cpp
  fixes/Editor.cpp
  fixes/FileTokens.cpp
  fixes/Fixes.cpp
  fixes/Guard.cpp
  fixes/GuardSafety.cpp
  fixes/Invariance.cpp
  fixes/Mutations.cpp
  fixes/NarrowScope.cpp
  fixes/NonLocalWrites.cpp
  fixes/Nullability.cpp
  fixes/ReachableCode.cpp
  fixes/Release.cpp
  fixes/ReleaseMethods.cpp
  fixes/RemoveMove.cpp
  fixes/Scope.cpp
  fixes/Small.cpp
  fixes/Source.cpp
  fixes/SyntaxIndex.cpp
  fixes/Types.cpp)
spanner_tidy_configure(SpannerTidyChecks Clang)
target_link_libraries(SpannerTidyChecks PUBLIC SpannerTidyAnalysis)

add_library(SpannerTidy MODULE)
target_link_libraries(SpannerTidy PRIVATE SpannerTidyChecks)
