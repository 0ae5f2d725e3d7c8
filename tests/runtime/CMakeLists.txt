# The C++ tests of the runtime library. integration/runtime/CMakeLists.txt adds this directory.
find_package(GTest CONFIG REQUIRED)

# Optimizing the tests would take longer than running them.
add_compile_options(-O0)

# Registers COMMAND... as the test runtime-sdkMAJOR/NAME, with the given test PROPERTIES.
function(add_runtime_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;PROPERTIES")
  set(test runtime-sdk${sdk_major_version}/${name})
  add_test(NAME ${test} COMMAND ${arg_COMMAND})
  # Without SPANNER_EMULATOR_HOST the SDK contacts Google. Fixtures override it with their own port.
  set_tests_properties(${test} PROPERTIES
    LABELS runtime TIMEOUT 600 ENVIRONMENT SPANNER_EMULATOR_HOST=127.0.0.1:1 ${arg_PROPERTIES})
endfunction()

# Builds the GoogleTest program TARGET, and registers it as the test NAME, with ARGUMENTS.
function(add_gtest_suite name target)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;LIBRARIES;ARGUMENTS")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} GTest::gmock_main)
  add_dependencies(runtime-tests ${target})
  add_runtime_test(${name} COMMAND ${target} --gtest_brief=1 ${arg_ARGUMENTS})
endfunction()

add_gtest_suite(grpc grpc_test
  SOURCES activity_test.cc client_test.cc contract_test.cc pool_fault_test.cc protocol_test.cc
          recorder_test.cc sdk_fault_test.cc shared_connection_test.cc
  LIBRARIES spanner_runtime::net spanner_runtime::testing spanner_verify_emulator)
# Some tests use private headers, and one lists the options in the SDK's headers.
target_include_directories(grpc_test PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/testing)
find_path(SDK_INCLUDE_DIRECTORY google/cloud/spanner/client.h REQUIRED)
target_compile_definitions(grpc_test PRIVATE SDK_INCLUDE_DIRECTORY="${SDK_INCLUDE_DIRECTORY}")

# The program that tests/verify runs under spanner-verify.
add_executable(workload ../verify/workload.cc)
target_link_libraries(workload PRIVATE spanner_runtime::pool)
add_dependencies(runtime-tests workload)

# The remaining tests do not depend on the SDK's version, so they run with the newest only.
if(sdk_major_version LESS 3)
  return()
endif()

add_gtest_suite(pool pool_test
  SOURCES allocation_test.cc pool_stress_test.cc pool_test.cc
  LIBRARIES spanner_runtime::core)

if(SPANNER_RUNTIME_SANITIZERS)
  get_target_property(core_sources spanner_runtime_core SOURCES)
  get_target_property(pool_sources spanner_runtime_pool SOURCES)
  list(TRANSFORM core_sources PREPEND ${PROJECT_SOURCE_DIR}/)
  list(TRANSFORM pool_sources PREPEND ${PROJECT_SOURCE_DIR}/)
  foreach(sanitizer thread address)
    # The instrumented sources replace the libraries core and pool.
    set(target pool_${sanitizer}_sanitizer_test)
    add_gtest_suite(pool-${sanitizer}-sanitizer ${target}
      SOURCES ${core_sources} ${pool_sources} pool_fault_test.cc pool_stress_test.cc
      LIBRARIES spanner_runtime::testing ARGUMENTS --gtest_filter=-*Fault*)
    # TSan sees none of the synchronization in the prebuilt gRPC, so it must ignore the accesses of
    # functions such as memcpy() and free(). It still checks those of the instrumented code.
    add_runtime_test(pool-faults-${sanitizer}-sanitizer
      COMMAND ${CMAKE_COMMAND} -E env TSAN_OPTIONS=halt_on_error=1:ignore_interceptors_accesses=1
        $<TARGET_FILE:${target}> --gtest_brief=1 --gtest_filter=*Fault*)
    set(flags -fsanitize=${sanitizer},undefined -fno-sanitize-recover=all)
    if(sanitizer STREQUAL thread)
      # GCC's vptr check opens pipes, which TSan reports as a data race inside libubsan.
      list(APPEND flags -fno-sanitize=vptr)
    endif()
    target_compile_options(${target} PRIVATE ${flags} -g1
      -include ${CMAKE_CURRENT_SOURCE_DIR}/uninstrumented_libraries.h)
    target_link_options(${target} PRIVATE ${flags})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0 EXPORT_COMPILE_COMMANDS OFF)
  endforeach()
endif()

# The fixture runtime-install installs the package in an empty prefix. tests/e2e/runtime uses it too.
set(prefix ${PROJECT_BINARY_DIR}/prefix)
add_dependencies(runtime-tests spanner-verify)
add_runtime_test(remove-prefix
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${prefix}
  PROPERTIES FIXTURES_SETUP runtime-empty-prefix)
add_runtime_test(install
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix}
  PROPERTIES FIXTURES_REQUIRED runtime-empty-prefix FIXTURES_SETUP runtime-install)

list(JOIN CMAKE_PREFIX_PATH $<SEMICOLON> sdk_prefixes)
file(GENERATE OUTPUT consumer-cache.cmake CONTENT "\
set(CMAKE_PREFIX_PATH [[${prefix};${sdk_prefixes}]] CACHE STRING [[]] FORCE)
set(CMAKE_C_COMPILER [[${CMAKE_C_COMPILER}]] CACHE FILEPATH [[]])
set(CMAKE_CXX_COMPILER [[${CMAKE_CXX_COMPILER}]] CACHE FILEPATH [[]])
set(CMAKE_CXX_COMPILER_LAUNCHER [[${CMAKE_CXX_COMPILER_LAUNCHER}]] CACHE STRING [[]] FORCE)
")
add_runtime_test(consumer
  COMMAND ${CMAKE_CTEST_COMMAND}
    --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/consumer ${PROJECT_BINARY_DIR}/consumer
    --build-generator ${CMAKE_GENERATOR} --build-noclean
    --build-options -C ${CMAKE_CURRENT_BINARY_DIR}/consumer-cache.cmake
    --test-command consumer_test --gtest_brief=1
  PROPERTIES FIXTURES_REQUIRED runtime-install)

# This target is never built. It puts the consumer's source in compile_commands.json, for clang-tidy.
add_library(consumer_compile_command OBJECT EXCLUDE_FROM_ALL consumer/consumer_test.cc)
target_link_libraries(consumer_compile_command PRIVATE spanner_runtime::testing)
set_target_properties(consumer_compile_command PROPERTIES CXX_STANDARD 17)
