spanner_tidy_add_library(SpannerTidyDriverParse
  PCH Clang
  DEPENDS SpannerTidyDriverScan
  SOURCES
    AssociatedTemplates.cpp
    CodeClassifier.cpp
    ConstexprBodySkipper.cpp
    DeclPreloading.cpp
    DiagnosticConverter.cpp
    FunctionBodySkipper.cpp
    GenericComparators.cpp
    IncludeVisibility.cpp
    InstantiationFilter.cpp
    PCHLoading.cpp
    PCHLookups.cpp
    PCHWriter.cpp
    ParseAction.cpp
    ProjectPCH.cpp
    SharedPCH.cpp
    TypeTables.cpp
    UnitParser.cpp)
