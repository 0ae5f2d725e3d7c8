spanner_tidy_add_library(SpannerTidyDriverPipeline
  PCH Llvm
  DEPENDS SpannerTidyDriverParse
  SOURCES
    AnalysisJob.cpp
    AnalysisPipeline.cpp
    DiskCache.cpp
    EditedFileMap.cpp
    FixVerifier.cpp
    HeaderOwnership.cpp
    NonCxxSourceScanner.cpp
    PCHCompatibility.cpp
    PCHGrouping.cpp
    ParseLauncher.cpp
    ParseScheduler.cpp
    ParseWorker.cpp
    ProjectPCHGrouping.cpp
    RelevanceFilter.cpp
    ReportFilter.cpp
    ScanCache.cpp
    SingleUnitPipeline.cpp
    UnsupportedSources.cpp
    UserRules.cpp)
