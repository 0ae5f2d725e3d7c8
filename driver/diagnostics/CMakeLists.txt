spanner_tidy_add_library(SpannerTidyDriverDiagnostics
  PCH Llvm
  DEPENDS SpannerTidyDriverSupport
  SOURCES
    Diagnostic.cpp
    FixPlan.cpp)
