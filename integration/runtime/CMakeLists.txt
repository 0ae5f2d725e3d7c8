# The runtime library and spanner-verify. They need the Spanner SDK and nothing of LLVM.
cmake_minimum_required(VERSION 4.4)
project(spanner_runtime VERSION 0.1.0 LANGUAGES C CXX)

option(SPANNER_RUNTIME_VERIFY "Build spanner-verify" ${PROJECT_IS_TOP_LEVEL})
option(SPANNER_RUNTIME_TESTS "Build the tests and benchmarks" OFF)
option(SPANNER_RUNTIME_SANITIZERS "Also test the pool under TSan, ASan and UBSan" OFF)
option(SPANNER_RUNTIME_WERROR "Enable -Wall and -Wextra, and treat warnings as errors" OFF)
if(SPANNER_RUNTIME_TESTS AND NOT SPANNER_RUNTIME_VERIFY)
  message(FATAL_ERROR "SPANNER_RUNTIME_TESTS requires SPANNER_RUNTIME_VERIFY")
endif()

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/CheckToolchain.cmake)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Most of the cost of a source file is that of gRPC's headers, so each target is one unity file.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

spanner_runtime_check_compiler()
find_package(google_cloud_cpp_spanner CONFIG REQUIRED)
find_package(Threads REQUIRED)
spanner_runtime_check_libstdcxx()
# An SDK that includes its own libstdc++, as conda-forge's does, must be linked with that one.
link_directories($<TARGET_FILE_DIR:google-cloud-cpp::spanner>)

string(REGEX MATCH "^[0-9]+" sdk_major_version "${google_cloud_cpp_spanner_VERSION}")
if(SPANNER_RUNTIME_WERROR)
  # A designated initializer may omit members that have a suitable default.
  add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers)
endif()
if(sdk_major_version LESS 3)
  # SDK 2's Abseil includes <ciso646>, which has a #warning since C++20.
  add_compile_options(-Wno-cpp)
endif()

# The testing library and spanner-verify spend their time in gRPC, and -O3 is slow to compile.
set(tool_optimization $<$<CONFIG:Release>:-O1>)

# sizing.h is shared with the analyzer, and installed with this library's headers.
cmake_path(SET sizing_include_dir NORMALIZE ${PROJECT_SOURCE_DIR}/../../checks/support/include)

# Declares spanner_runtime_NAME, exported as spanner_runtime::NAME, from the given sources. Without
# sources it is header-only. Its sources are C++23, but its users need only C++17.
function(spanner_runtime_add_library name)
  set(target spanner_runtime_${name})
  if(ARGN)
    add_library(${target} STATIC ${ARGN})
    set(scope PUBLIC)
  else()
    add_library(${target} INTERFACE)
    set(scope INTERFACE)
  endif()
  add_library(spanner_runtime::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} INTERFACE cxx_std_17)
  target_include_directories(${target} ${scope}
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${sizing_include_dir}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  install(TARGETS ${target} EXPORT spanner_runtime)
endfunction()

# The pool without gRPC, so that sanitizers can instrument all of it.
spanner_runtime_add_library(core
  src/multiplexed_session.cc src/pool_borrowing.cc src/pool_maintenance.cc src/pool_options.cc
  src/session_pool.cc)
target_link_libraries(spanner_runtime_core PUBLIC google-cloud-cpp::common Threads::Threads)

spanner_runtime_add_library(pool
  src/result_stream.cc src/retry.cc src/row_iterator.cc src/stub_channel.cc src/transaction.cc
  src/transaction_attempt.cc)
target_link_libraries(spanner_runtime_pool PUBLIC spanner_runtime::core google-cloud-cpp::spanner)

spanner_runtime_add_library(shared_connection)
target_link_libraries(spanner_runtime_shared_connection INTERFACE google-cloud-cpp::spanner)

# Socket and gRPC utilities for the testing library and spanner-verify. They are not public API, so
# their headers are not installed.
spanner_runtime_add_library(net testing/net/loopback.cc)
target_include_directories(spanner_runtime_net PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/testing/net/include>)
target_link_libraries(spanner_runtime_net INTERFACE google-cloud-cpp::spanner)

# fixture.h is header-only, so the user chooses the version of GoogleTest and GoogleMock.
spanner_runtime_add_library(testing
  testing/activity.cc testing/call_log.cc testing/connection_count.cc testing/embedded_backend.cc
  testing/fault_schedule.cc testing/recorder.cc testing/relay.cc testing/replay.cc
  testing/result_script.cc testing/session_store.cc testing/stream_counter.cc)
target_include_directories(spanner_runtime_testing PRIVATE src)
target_link_libraries(spanner_runtime_testing
  PUBLIC spanner_runtime::pool PRIVATE spanner_runtime::net)
target_compile_options(spanner_runtime_testing PRIVATE ${tool_optimization})

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/spanner_runtime)
write_basic_package_version_file(spanner_runtime-config-version.cmake
  COMPATIBILITY SameMinorVersion)
configure_file(cmake/spanner_runtime-config.cmake.in spanner_runtime-config.cmake @ONLY)
install(DIRECTORY include/ ${sizing_include_dir}/ TYPE INCLUDE)
install(EXPORT spanner_runtime NAMESPACE spanner_runtime::
  FILE spanner_runtime-targets.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/spanner_runtime-config.cmake
  ${PROJECT_BINARY_DIR}/spanner_runtime-config-version.cmake DESTINATION ${package_dir})

if(SPANNER_RUNTIME_VERIFY)
  add_subdirectory(../verify verify)
endif()

if(SPANNER_RUNTIME_TESTS)
  enable_testing()
  add_custom_target(runtime-tests)
  add_subdirectory(../../tests/runtime tests)
  add_subdirectory(../../tests/benchmarks/runtime benchmarks)
endif()
