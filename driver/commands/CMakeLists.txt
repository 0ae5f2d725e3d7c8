spanner_tidy_add_library(SpannerTidyDriverCommands
  PCH Llvm
  DEPENDS SpannerTidyDriverOutput
  SOURCES
    Analyze.cpp
    BuildSteps.cpp
    CommandInputs.cpp
    Describe.cpp
    Size.cpp)

# The options are static objects, which only this executable may register.
add_executable(spanner-tidy CommandLine.cpp Main.cpp)
spanner_tidy_configure_target(spanner-tidy Llvm)
target_link_libraries(spanner-tidy PRIVATE SpannerTidyDriverCommands SpannerTidyModule)
