# One GoogleTest program for checks/ and one for driver/. Their directories mirror the sources.
find_package(GTest CONFIG REQUIRED)

# Optimizing the tests would only make their build slower.
add_compile_options(-O0)
spanner_tidy_add_pch(UnitTest ${SPANNER_TIDY_CLANG_HEADERS} <gmock/gmock.h>)
target_link_libraries(SpannerTidyUnitTestPch PRIVATE GTest::gmock_main)

add_custom_target(unit-tests)
foreach(suite IN ITEMS checks driver)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  add_executable(${suite}-tests EXCLUDE_FROM_ALL ${sources})
  spanner_tidy_configure_target(${suite}-tests UnitTest)
  target_link_libraries(${suite}-tests PRIVATE SpannerTidyModule SpannerTidyDriverOutput GTest::gmock_main)
  # Even an empty file takes seconds to compile with Clang's headers, so file-local names must be unique in a suite.
  set_target_properties(${suite}-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 24)
  add_dependencies(unit-tests ${suite}-tests)
  spanner_tidy_add_test(unit/${suite} "unit;analyzer" ${suite}-tests --gtest_brief=1)
endforeach()
