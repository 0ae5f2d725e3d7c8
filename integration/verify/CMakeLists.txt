# spanner-verify. integration/runtime/CMakeLists.txt adds this directory.
set(SPANNER_VERIFY_OUTPUT_DIR ${PROJECT_BINARY_DIR} CACHE PATH "The directory of spanner-verify")
find_path(JSON_INCLUDE_DIR nlohmann/json.hpp REQUIRED)
add_compile_options(${tool_optimization})

# Starts and prepares Google's emulator. The contract test uses it too.
add_library(spanner_verify_emulator STATIC database.cc emulator.cc process.cc)
target_include_directories(spanner_verify_emulator INTERFACE .)
target_link_libraries(spanner_verify_emulator PRIVATE spanner_runtime::net spanner_runtime::pool)

add_executable(spanner-verify arguments.cc comparison.cc files.cc html.cc main.cc report.cc)
target_include_directories(spanner-verify SYSTEM PRIVATE ${JSON_INCLUDE_DIR})
target_compile_definitions(spanner-verify PRIVATE SPANNER_VERIFY_VERSION="${PROJECT_VERSION}")
target_link_libraries(spanner-verify PRIVATE spanner_verify_emulator spanner_runtime::testing)
set_target_properties(spanner-verify PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${SPANNER_VERIFY_OUTPUT_DIR}
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS spanner-verify)
