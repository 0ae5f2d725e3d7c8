spanner_tidy_add_library(SpannerTidyModule OBJECT
  PCH Clang
  DEPENDS SpannerTidyIndex SpannerTidySyntactic SpannerTidyFixIts
  SOURCES
    FindingProvider.cpp
    HeaderFilter.cpp
    NoLint.cpp
    TidyCommandLine.cpp
    TidyModule.cpp)

# The host process supplies clang-tidy and Clang.
add_library(SpannerTidy MODULE)
target_link_libraries(SpannerTidy PRIVATE SpannerTidyModule)
