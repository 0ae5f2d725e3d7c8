# Builds the runtime library and spanner-verify. They are an external project, because the SDK and LLVM bring
# different builds of gRPC.

include(ExternalProject)
include(${CMAKE_CURRENT_LIST_DIR}/FindSpannerSdk.cmake)

# Defines the target NAME, which configures integration/runtime in the directory NAME against version SDK_MAJOR of
# the SDK, and builds its target BUILD_TARGET. Further arguments are passed to CMake.
function(spanner_tidy_add_runtime_project name sdk_major build_target)
  spanner_tidy_find_sdk(${sdk_major})
  if(NOT SPANNER_SDK${sdk_major})
    message(FATAL_ERROR "Version ${sdk_major} of the Spanner SDK was not found. "
                        "Run './dev setup', or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
  set(SPANNER_SDK${sdk_major} ${SPANNER_SDK${sdk_major}} PARENT_SCOPE)
  ExternalProject_Add(${name}
    SOURCE_DIR ${PROJECT_SOURCE_DIR}/integration/runtime
    BINARY_DIR ${PROJECT_BINARY_DIR}/${name}
    PREFIX ${PROJECT_BINARY_DIR}/external
    CMAKE_CACHE_ARGS
      -DCMAKE_CXX_COMPILER_LAUNCHER:STRING=${CMAKE_CXX_COMPILER_LAUNCHER}
      -DCMAKE_BUILD_TYPE:STRING=${CMAKE_BUILD_TYPE}
      -DCMAKE_C_COMPILER:FILEPATH=${CMAKE_C_COMPILER}
      -DCMAKE_CXX_COMPILER:FILEPATH=${CMAKE_CXX_COMPILER}
      -DCMAKE_PREFIX_PATH:PATH=${SPANNER_SDK${sdk_major}}
      -DSPANNER_RUNTIME_TESTS:BOOL=${SPANNER_TIDY_TESTS}
      -DSPANNER_RUNTIME_WERROR:BOOL=${CMAKE_COMPILE_WARNING_AS_ERROR}
      ${ARGN}
    BUILD_COMMAND ${CMAKE_COMMAND} --build <BINARY_DIR> --target ${build_target}
    BUILD_ALWAYS ON
    USES_TERMINAL_BUILD ON
    INSTALL_COMMAND ""
    EXCLUDE_FROM_ALL ON)
endfunction()

spanner_tidy_add_runtime_project(runtime 3 spanner-verify
  -DSPANNER_RUNTIME_SANITIZERS:BOOL=${SPANNER_TIDY_TESTS}
  -DSPANNER_VERIFY_OUTPUT_DIR:PATH=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
set_target_properties(runtime PROPERTIES EXCLUDE_FROM_ALL OFF)

# A component of its own keeps it out of the analyzer's Debian package.
install(CODE "execute_process(COMMAND \"${CMAKE_COMMAND}\" --install \"${PROJECT_BINARY_DIR}/runtime\"
                                      --prefix \"\${CMAKE_INSTALL_PREFIX}\" COMMAND_ERROR_IS_FATAL ANY)"
        COMPONENT runtime EXCLUDE_FROM_ALL)
