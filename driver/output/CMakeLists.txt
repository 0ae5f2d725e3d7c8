spanner_tidy_add_library(SpannerTidyDriverOutput
  PCH Llvm
  DEPENDS SpannerTidyDriverReview
  SOURCES
    ApplyFixes.cpp
    EmitResults.cpp
    ExportDatabase.cpp
    ExportFixes.cpp
    InventoryReport.cpp
    LineHashes.cpp
    Reports.cpp
    ReviewServices.cpp
    Sarif.cpp
    TextReport.cpp
    UnifiedDiff.cpp)
