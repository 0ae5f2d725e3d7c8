spanner_tidy_add_library(SpannerTidyDiagnostics
  PCH Llvm
  DEPENDS SpannerTidySupport
  SOURCES
    AnalysisResult.cpp
    CheckRegistry.cpp
    Finding.cpp)

file(GLOB check_pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
spanner_tidy_embed_files(SpannerTidyDiagnostics Pages.inc ${check_pages})
