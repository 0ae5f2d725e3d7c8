# The analyzer. The runtime library needs the SDK instead of LLVM, and is a
# project of its own in integration/runtime.
cmake_minimum_required(VERSION 4.4)
project(SpannerTidy VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
# The same objects go into the plugin and into the executables.
add_compile_options(-fPIC -fno-semantic-interposition)

option(SPANNER_TIDY_TESTS "Define the unit tests, as the target unit-tests" OFF)
option(SPANNER_TIDY_FUZZ "Build with sanitizers, and for libFuzzer" OFF)
if(SPANNER_TIDY_FUZZ)
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

include(GNUInstallDirs)
include(cmake/Analyzer.cmake)
# Clang's own headers, which each program would otherwise look for beside itself.
set(SPANNER_TIDY_RESOURCE_DIR
    SPANNER_TIDY_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
# Installed programs go on using the LLVM that they were built against.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
add_subdirectory(checks)
add_subdirectory(driver)
add_subdirectory(integration)
if(SPANNER_TIDY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
