spanner_tidy_add_library(SpannerTidyDriverScan
  PCH Clang
  DEPENDS SpannerTidyDriverCompilation
  SOURCES
    DependencyTable.cpp
    DirectiveFilter.cpp
    DirectiveGroups.cpp
    FileCache.cpp
    HeaderVariantTracker.cpp
    IdentifierIndex.cpp
    MacroHasher.cpp
    RawTokens.cpp
    RecordingFileSystem.cpp
    RoleClassifier.cpp
    ScanCallbacks.cpp
    ScanUpdate.cpp
    Scanner.cpp
    SourceInfoCache.cpp)
