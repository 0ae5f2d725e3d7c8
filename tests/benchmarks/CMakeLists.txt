# The target bench prints the figures of docs/performance.md. Its parts run one at a time.
set(run_python ${CMAKE_COMMAND} -E env ${test_environment} ${Python3_EXECUTABLE})

add_custom_target(bench-analyzer
  COMMAND ${run_python} driver_bench.py --build ${PROJECT_BINARY_DIR} --sdk ${SPANNER_SDK3} --llvm ${LLVM_TOOLS_BINARY_DIR}
  COMMAND ${run_python} limits_bench.py --build ${PROJECT_BINARY_DIR}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} USES_TERMINAL VERBATIM)
add_custom_target(bench-integrations
  COMMAND ${run_python} clangd_bench.py
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} USES_TERMINAL VERBATIM)
add_custom_target(bench-runtime
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}/runtime-sdk2 --target runtime-bench
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR}/runtime --target runtime-bench
  USES_TERMINAL VERBATIM)

add_custom_target(bench)
foreach(part IN ITEMS analyzer runtime integrations)
  # A compilation that runs beside a benchmark would disturb it.
  add_dependencies(bench-${part} analyzer runtime runtime-sdk2)
  add_dependencies(bench bench-${part})
endforeach()
