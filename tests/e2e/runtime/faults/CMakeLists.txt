# One function for each kind of automatic fix. ../test_fixes.py runs them before and after.
cmake_minimum_required(VERSION 4.4)
project(faults LANGUAGES C CXX)

# Fixes must compile as C++17, the oldest standard that the SDK supports.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(NDEBUG)
add_compile_options(-Wall -Wextra -Werror)

find_package(spanner_runtime CONFIG REQUIRED)
link_directories($<TARGET_FILE_DIR:google-cloud-cpp::spanner>)
link_libraries(spanner_runtime::testing absl::cleanup)

add_library(harness OBJECT harness.cc)
set_target_properties(harness PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(faults connections.cc releases.cc streams.cc $<TARGET_OBJECTS:harness>)
add_executable(job job.cc)
