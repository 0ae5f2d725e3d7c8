spanner_tidy_add_library(SpannerTidySyntactic
  PCH Clang
  DEPENDS SpannerTidyFrontend
  SOURCES
    BuildModule.cpp
    DiscardedStatus.cpp
    LiteralDmlCheck.cpp
    MemberOrderCheck.cpp
    SyntacticCheck.cpp)
