# Registers every suite with CTest. A test has the label of its kind (unit, lit, e2e or runtime) and that of its part
# (analyzer, runtime or integrations). The target <part>-tests builds what the tests of a part need.

set(Python3_FIND_UNVERSIONED_NAMES FIRST)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(LIT_PROGRAM lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

spanner_tidy_add_runtime_project(runtime-sdk2 2 runtime-tests)

# The tests, linters and benchmarks locate their tools through these variables.
set(test_environment
    SPANNER_TIDY_BUILD=${PROJECT_BINARY_DIR}
    SPANNER_LLVM_BIN=${LLVM_TOOLS_BINARY_DIR}
    SPANNER_SDK2=${SPANNER_SDK2}
    SPANNER_SDK3=${SPANNER_SDK3}
    SPANNER_DEV_HOME=${SPANNER_DEV_HOME}
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}
    PYTHONDONTWRITEBYTECODE=1
    # The tests that build a CMake project use the generator and the compiler cache of this build.
    CMAKE_GENERATOR=${CMAKE_GENERATOR})
if(CCACHE_PROGRAM)
  list(APPEND test_environment CMAKE_CXX_COMPILER_LAUNCHER=${CCACHE_PROGRAM} ${SPANNER_TIDY_CCACHE_SETTING})
endif()

# Registers the test NAME, which runs the command that follows with `test_environment`.
function(spanner_tidy_add_test name labels)
  add_test(NAME ${name} COMMAND ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS "${labels}" ENVIRONMENT "${test_environment}" TIMEOUT 1800)
endfunction()

# Registers a test for each test_*.py file in DIRECTORY. Further arguments are the fixtures that they require.
function(spanner_tidy_add_python_tests directory labels)
  file(GLOB files CONFIGURE_DEPENDS ${directory}/test_*.py)
  foreach(file IN LISTS files)
    cmake_path(GET file STEM stem)
    string(REGEX REPLACE "^test_" "" suite ${stem})
    spanner_tidy_add_test(${directory}/${suite} "${labels}"
                          ${Python3_EXECUTABLE} -m unittest discover -s tests/${directory} -p ${stem}.py)
    set_tests_properties(${directory}/${suite} PROPERTIES FIXTURES_REQUIRED "${ARGN}")
  endforeach()
endfunction()

# Registers a test for each directory in lit/, with the name PREFIX/<directory>.
function(spanner_tidy_add_lit_tests prefix labels)
  foreach(suite IN ITEMS checks config driver frameworks ir pages)
    # With one job, a directory's first test builds the precompiled header that the others reuse.
    spanner_tidy_add_test(${prefix}/${suite} "${labels}" ${LIT_PROGRAM} -sv --no-progress-bar -j1 tests/lit/${suite})
  endforeach()
endfunction()

add_subdirectory(unit)
add_subdirectory(benchmarks)
add_subdirectory(lint)

get_property(layers GLOBAL PROPERTY SPANNER_TIDY_LAYERS)
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/layers.txt CONTENT "${layers}")
spanner_tidy_add_python_tests(layering "unit;analyzer")

spanner_tidy_add_lit_tests(lit "lit;analyzer")
spanner_tidy_add_python_tests(e2e/driver "e2e;analyzer")
spanner_tidy_add_python_tests(e2e/properties "e2e;analyzer")
spanner_tidy_add_python_tests(e2e/service "e2e;analyzer")
spanner_tidy_add_python_tests(e2e/integrations "e2e;integrations")
spanner_tidy_add_python_tests(e2e/runtime "e2e;runtime" runtime-install)
spanner_tidy_add_python_tests(verify runtime)

# The runtime project registers its own C++ tests.
file(CONFIGURE OUTPUT RuntimeTests.cmake @ONLY CONTENT [[
foreach(directory IN ITEMS "@PROJECT_BINARY_DIR@/runtime" "@PROJECT_BINARY_DIR@/runtime-sdk2")
  if(EXISTS "${directory}/CTestTestfile.cmake")
    subdirs("${directory}")
  endif()
endforeach()
]])
set_directory_properties(PROPERTIES TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/RuntimeTests.cmake)

add_custom_target(analyzer-tests)
add_dependencies(analyzer-tests analyzer unit-tests)
add_custom_target(integrations-tests)
add_dependencies(integrations-tests analyzer)
add_custom_target(runtime-tests COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}/runtime --target runtime-tests
                  USES_TERMINAL VERBATIM)
add_dependencies(runtime-tests spanner-tidy runtime runtime-sdk2)
add_custom_target(build-tests)
add_dependencies(build-tests analyzer-tests integrations-tests runtime-tests)

include(OlderLlvm.cmake)

# The longest tests start first, so that no job is idle at the end.
get_directory_property(long_tests TESTS)
list(FILTER long_tests INCLUDE REGEX "lit/checks|/(clangd|differential|error_recovery|hosts)$")
set_tests_properties(${long_tests} PROPERTIES COST 300)
