add_executable(spanner-clang-tidy Main.cpp)
spanner_tidy_configure_target(spanner-clang-tidy Clang)

# The constructor of ClangTool, which Main.cpp wraps.
string(CONCAT tool_constructor
       _ZN5clang7tooling9ClangToolC1ERKNS0_19CompilationDatabaseE
       N4llvm8ArrayRefINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEEE
       St10shared_ptrINS_22PCHContainerOperationsEE
       NS5_18IntrusiveRefCntPtrINS5_3vfs10FileSystemEEENSH_INS_11FileManagerEEE)
set_source_files_properties(Main.cpp PROPERTIES COMPILE_DEFINITIONS "TOOL_CONSTRUCTOR=\"${tool_constructor}\"")
target_link_options(spanner-clang-tidy PRIVATE LINKER:--wrap=${tool_constructor})
target_link_libraries(spanner-clang-tidy PRIVATE SpannerTidyModule SpannerTidyDriverCompilation clangTidyMain clang-cpp)
