spanner_tidy_add_library(SpannerTidyDriverReview
  PCH Llvm
  DEPENDS SpannerTidyDriverPipeline
  SOURCES
    BaseBuild.cpp
    BaseOverlay.cpp
    BaseRevision.cpp
    Baseline.cpp
    BuildFiles.cpp
    Checkout.cpp
    Git.cpp
    GitDiff.cpp
    KeyMatcher.cpp
    NewFindingFilter.cpp
    Review.cpp
    ReviewComment.cpp
    UnusedSuppressions.cpp)
