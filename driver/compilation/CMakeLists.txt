spanner_tidy_add_library(SpannerTidyDriverCompilation
  PCH Llvm
  DEPENDS SpannerTidyDriverDiagnostics
  SOURCES
    CheckSelection.cpp
    ClangDriver.cpp
    Command.cpp
    CommandAdjuster.cpp
    CommandParser.cpp
    CompilationDatabase.cpp
    CompilerFactory.cpp
    CompilerQuery.cpp
    FileSettings.cpp
    FlagClassifier.cpp
    ImportCollector.cpp
    ImportingCompiler.cpp
    InterfaceCache.cpp
    JSONDatabase.cpp
    Launchers.cpp
    ModuleCatalog.cpp
    QueryPolicy.cpp
    TidyOptionsReader.cpp
    ToolchainResolver.cpp
    TranslationUnit.cpp
    TranslationUnitLoader.cpp)
# Clang's own headers, which it would otherwise look for beside the executable.
set_source_files_properties(ClangDriver.cpp PROPERTIES COMPILE_DEFINITIONS
                            SPANNER_TIDY_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
