# Builds the analyzer against the libraries of the oldest supported LLVM, and runs the lit and host tests on it.
# This build uses Clang, no optimization and assertions, so the tests also cover the other compiler and the invariants.

set(older_llvm_major 19)
if(LLVM_VERSION_MAJOR EQUAL older_llvm_major)
  return()
endif()
set(older_build ${PROJECT_BINARY_DIR}/llvm-${older_llvm_major})
set(SPANNER_TIDY_OLDER_LLVM_PREFIX /usr/lib/llvm-${older_llvm_major} CACHE PATH "The prefix of the older LLVM")

ExternalProject_Add(older-llvm
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${older_build}
  PREFIX ${PROJECT_BINARY_DIR}/external
  CMAKE_CACHE_ARGS
    -DCMAKE_BUILD_TYPE:STRING=None
    -DCMAKE_C_COMPILER:FILEPATH=${LLVM_TOOLS_BINARY_DIR}/clang
    -DCMAKE_CXX_COMPILER:FILEPATH=${LLVM_TOOLS_BINARY_DIR}/clang++
    -DCMAKE_LINKER_TYPE:STRING=LLD
    -DCMAKE_PREFIX_PATH:PATH=${SPANNER_TIDY_OLDER_LLVM_PREFIX}
    -DCMAKE_COMPILE_WARNING_AS_ERROR:BOOL=${CMAKE_COMPILE_WARNING_AS_ERROR}
    -DSPANNER_TIDY_LLVM_MAJOR:STRING=${older_llvm_major}
  BUILD_ALWAYS ON
  USES_TERMINAL_BUILD ON
  INSTALL_COMMAND ""
  EXCLUDE_FROM_ALL ON)
add_dependencies(integrations-tests older-llvm)

block()
  list(APPEND test_environment SPANNER_TIDY_BUILD=${older_build} SPANNER_LLVM_BIN=${SPANNER_TIDY_OLDER_LLVM_PREFIX}/bin)
  spanner_tidy_add_lit_tests(llvm-${older_llvm_major}/lit "lit;integrations")
  spanner_tidy_add_test(llvm-${older_llvm_major}/hosts "e2e;integrations"
    ${CMAKE_COMMAND} -E chdir tests/e2e/integrations
    ${Python3_EXECUTABLE} -m unittest test_clangd.SettingsTest test_clangd.BackgroundIndexTest test_clang_tidy)
endblock()
