# The target lint checks the formatting and runs the linters, one part at a time.
foreach(part IN ITEMS analyzer runtime integrations includes)
  add_custom_target(lint-${part}
    COMMAND ${CMAKE_COMMAND} -E env ${test_environment} bash ${CMAKE_CURRENT_SOURCE_DIR}/lint.sh ${part}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} USES_TERMINAL VERBATIM)
endforeach()
add_custom_target(lint)
add_dependencies(lint lint-analyzer lint-runtime lint-integrations)
