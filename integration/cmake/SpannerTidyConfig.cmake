# find_package(SpannerTidy) defines
#
#   SpannerTidy::spanner-tidy, SpannerTidy::spanner-clang-tidy   the programs
#   SpannerTidy::plugin                                          for clang-tidy --load
#
#   spanner_tidy_lint(<target> [ALL] [ARGS <argument>...])
#
# The function adds the target <target>-spanner-tidy, which builds <target> and
# then reports on its sources. With ALL, it is part of the default build.

if(CMAKE_VERSION VERSION_LESS 3.20)
  set(SpannerTidy_FOUND FALSE)
  set(SpannerTidy_NOT_FOUND_MESSAGE "SpannerTidy needs CMake 3.20 or later.")
  return()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/SpannerTidyTargets.cmake)

cmake_policy(PUSH)
cmake_policy(VERSION 3.20)

function(spanner_tidy_lint target)
  cmake_parse_arguments(PARSE_ARGV 1 arg ALL "" ARGS)
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "spanner_tidy_lint: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT TARGET ${target})
    message(FATAL_ERROR "spanner_tidy_lint: there is no target '${target}'")
  endif()
  if(NOT CMAKE_GENERATOR MATCHES "Ninja|Makefiles")
    message(FATAL_ERROR "spanner_tidy_lint: the generator ${CMAKE_GENERATOR} writes no compilation database")
  endif()
  # A handler in one target may call a factory in another, so the database needs every target.
  cmake_language(DEFER DIRECTORY ${CMAKE_SOURCE_DIR} CALL _spanner_tidy_export_commands "${CMAKE_SOURCE_DIR}")

  # The call is deferred until the target has all its sources.
  set(sources ${CMAKE_CURRENT_BINARY_DIR}/${target}-spanner-tidy-$<CONFIG>.sources)
  cmake_language(EVAL CODE "cmake_language(DEFER DIRECTORY [[${CMAKE_SOURCE_DIR}]]
                            CALL _spanner_tidy_list_sources ${target} [[${sources}]])")
  if(arg_ALL)
    set(all ALL)
  else()
    set(all "")
  endif()
  get_target_property(source_dir ${target} SOURCE_DIR)
  add_custom_target(
    ${target}-spanner-tidy ${all}
    COMMAND SpannerTidy::spanner-tidy -p ${CMAKE_BINARY_DIR} ${arg_ARGS} @${sources}
    WORKING_DIRECTORY ${source_dir}
    COMMENT "Running spanner-tidy on ${target}"
    VERBATIM USES_TERMINAL)
  add_dependencies(${target}-spanner-tidy ${target})
endfunction()

# Writes the C++ sources of TARGET to the response file OUTPUT.
function(_spanner_tidy_list_sources target output)
  get_target_property(target_sources ${target} SOURCES)
  get_target_property(source_dir ${target} SOURCE_DIR)
  get_target_property(binary_dir ${target} BINARY_DIR)
  set(sources "")
  foreach(source IN LISTS target_sources)
    # A generated file may be named relative to the build directory.
    if(NOT source MATCHES "[<>]" AND NOT EXISTS "${source_dir}/${source}")
      get_source_file_property(generated "${binary_dir}/${source}" TARGET_DIRECTORY ${target} GENERATED)
      if(generated)
        set(source "${binary_dir}/${source}")
      endif()
    endif()
    list(APPEND sources "${source}")
  endforeach()
  set(cxx "$<FILTER:${sources},INCLUDE,\\.(C|cc|cpp|cxx|c\\+\\+|cppm|ixx|cu|hip|mm)$>")
  file(GENERATE OUTPUT "${output}" CONTENT "\"$<JOIN:${cxx},\"\n\">\"\n")
endfunction()

# Lists each target at or below DIRECTORY in the database, unless it has opted out.
function(_spanner_tidy_export_commands directory)
  get_directory_property(targets DIRECTORY ${directory} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(exported ${target} EXPORT_COMPILE_COMMANDS)
    if(exported MATCHES "^$|-NOTFOUND$" OR NOT CMAKE_EXPORT_COMPILE_COMMANDS)
      set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    endif()
  endforeach()
  get_directory_property(children DIRECTORY ${directory} SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _spanner_tidy_export_commands(${child})
  endforeach()
endfunction()

cmake_policy(POP)
