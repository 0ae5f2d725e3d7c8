# A user's C++17 project, built against the installed package alone.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

find_package(spanner_runtime 0.1 CONFIG REQUIRED)
# An SDK that includes its own libstdc++, as conda-forge's does, must be linked with that one.
link_directories($<TARGET_FILE_DIR:google-cloud-cpp::spanner>)
# A release build of Abseil, such as conda-forge's, links only with NDEBUG code.
add_compile_definitions(NDEBUG)
find_package(GTest CONFIG REQUIRED)

add_executable(consumer_test consumer_test.cc)
target_link_libraries(consumer_test PRIVATE
  spanner_runtime::shared_connection spanner_runtime::testing GTest::gmock_main)

# The rest is a test of the package, which a user's project does not need. It compiles each installed
# header as the only include of a source file, and rejects features of later standards.
get_target_property(include_dir spanner_runtime::core INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB_RECURSE headers RELATIVE ${include_dir} CONFIGURE_DEPENDS
  ${include_dir}/spanner_runtime/*.h)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT ${header}.cc CONTENT
    "#include <${header}>\nstatic_assert(__cplusplus == 201703L);\n")
  list(APPEND header_sources ${PROJECT_BINARY_DIR}/${header}.cc)
endforeach()
add_library(public_headers OBJECT ${header_sources})
target_link_libraries(public_headers PRIVATE spanner_runtime::testing GTest::gmock)
target_compile_options(public_headers PRIVATE -Werror=c++20-extensions -Werror=c++23-extensions)
# Compilers accept these extensions silently in system headers.
set_target_properties(spanner_runtime::core spanner_runtime::pool spanner_runtime::testing
  PROPERTIES SYSTEM OFF)
