spanner_tidy_add_library(SpannerTidyDriverSupport
  PCH Llvm
  DEPENDS SpannerTidyModule
  SOURCES
    Files.cpp
    Heap.cpp
    Process.cpp
    ProgressBar.cpp
    WorkerPool.cpp)
target_link_libraries(SpannerTidyDriverSupport PUBLIC clangTidy clang-cpp LLVM)
