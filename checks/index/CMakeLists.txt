spanner_tidy_add_library(SpannerTidyIndex
  PCH Llvm
  DEPENDS SpannerTidyCheckers SpannerTidyRules
  SOURCES
    Index.cpp
    IndexLocation.cpp
    MemoryResultCache.cpp
    ModuleComponents.cpp)
