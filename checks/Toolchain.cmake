# Checks the compiler, and finds LLVM, yaml-cpp and ccache.

include(CheckSourceCompiles)
check_source_compiles(CXX [[
  #include <version>
  #if _GLIBCXX_RELEASE < 16 || (defined(__clang__) && __clang_major__ < 22)
  #error unsupported
  #endif
  int main() {}
]] SPANNER_TIDY_COMPILER_IS_SUPPORTED)
if(NOT SPANNER_TIDY_COMPILER_IS_SUPPORTED)
  unset(SPANNER_TIDY_COMPILER_IS_SUPPORTED CACHE)
  message(FATAL_ERROR
    "spanner-tidy needs GCC 16, or Clang 22 with the libstdc++ of GCC 16, but ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX and use a new build directory.")
endif()

set(SPANNER_TIDY_LLVM_MAJOR 22 CACHE STRING "The major version of LLVM to build against")
find_package(LLVM ${SPANNER_TIDY_LLVM_MAJOR}.1 REQUIRED CONFIG HINTS /usr/lib/llvm-${SPANNER_TIDY_LLVM_MAJOR})
find_package(Clang REQUIRED CONFIG PATHS ${LLVM_LIBRARY_DIR}/cmake/clang NO_DEFAULT_PATH)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

find_program(CCACHE_PROGRAM ccache)
# Without this setting, ccache caches nothing that uses a precompiled header.
set(SPANNER_TIDY_CCACHE_SETTING CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime)
if(CCACHE_PROGRAM AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER env ${SPANNER_TIDY_CCACHE_SETTING} ${CCACHE_PROGRAM})
endif()
