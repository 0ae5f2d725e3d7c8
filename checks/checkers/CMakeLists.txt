spanner_tidy_add_library(SpannerTidyCheckers
  PCH Llvm
  DEPENDS SpannerTidyModels SpannerTidyDiagnostics
  SOURCES
    AnalysisManager.cpp
    Analyze.cpp
    CacheDefects.cpp
    CreationSites.cpp
    FindingCollector.cpp
    FixConditions.cpp
    GuardPlanning.cpp
    Inventory.cpp
    LeakReport.cpp
    LongTransaction.cpp
    MissingDefer.cpp
    NestedTransaction.cpp
    NonSingletonClient.cpp
    Notes.cpp
    PerRequestClient.cpp
    PerRequestSession.cpp
    PoolConfig.cpp
    QueryInLoop.cpp
    ResourceHistory.cpp
    RetryUnsafe.cpp
    SharedClient.cpp
    StreamMisuse.cpp
    UnstoppedIterator.cpp
    UseAfterFinish.cpp)
