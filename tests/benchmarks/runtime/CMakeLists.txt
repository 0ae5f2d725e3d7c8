# The target runtime-bench. integration/runtime/CMakeLists.txt adds this directory.
find_package(benchmark CONFIG REQUIRED)

# Only SDK 2 has a session pool of its own to compare with.
if(sdk_major_version LESS 3)
  set(target pool_benchmark)
  set(arguments --benchmark_repetitions=9 --benchmark_enable_random_interleaving=true
    --benchmark_display_aggregates_only=true)
else()
  set(target proxy_benchmark)
  set(arguments "")
endif()
add_executable(${target} ${target}.cc)
target_include_directories(${target} PRIVATE ../../runtime)
target_link_libraries(${target} PRIVATE spanner_runtime::testing benchmark::benchmark_main)

# The tests build the benchmark so that it keeps compiling.
add_dependencies(runtime-tests ${target})
add_custom_target(runtime-bench COMMAND ${target} ${arguments} USES_TERMINAL)
