spanner_tidy_add_library(SpannerTidySupport
  PCH Llvm
  SOURCES
    Paths.cpp
    SqlText.cpp
    Version.cpp)
set_source_files_properties(Version.cpp PROPERTIES COMPILE_DEFINITIONS SPANNER_TIDY_VERSION="${PROJECT_VERSION}")
target_link_libraries(SpannerTidySupport PUBLIC LLVM)
