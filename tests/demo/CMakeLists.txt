# The target demo lints and fixes docs/example, and then runs it under spanner-verify before and after the fixes.
foreach(part IN ITEMS analyzer runtime)
  add_custom_target(demo-${part}
    COMMAND ${CMAKE_COMMAND} -E env SPANNER_TIDY_BUILD=${PROJECT_BINARY_DIR} SPANNER_SDK3=${SPANNER_SDK3}
            CMAKE_GENERATOR=${CMAKE_GENERATOR} bash ${CMAKE_CURRENT_SOURCE_DIR}/demo.sh ${part}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL VERBATIM)
endforeach()
add_dependencies(demo-analyzer spanner-tidy)
add_dependencies(demo-runtime demo-analyzer runtime)
add_custom_target(demo)
add_dependencies(demo demo-runtime)
