# Configure-time checks that replace obscure compiler and loader errors with a remedy.

function(spanner_runtime_check_compiler)
  set(minimum_GNU 16)
  set(minimum_Clang 22)
  if(CMAKE_CXX_COMPILER_VERSION VERSION_LESS "${minimum_${CMAKE_CXX_COMPILER_ID}}")
    message(FATAL_ERROR "spanner_runtime requires GCC ${minimum_GNU} or Clang ${minimum_Clang}, "
      "but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
  endif()
endfunction()

# Sets `result` to the version in the name of the file that `library` links to, such as 6.0.36, or
# to an empty string.
function(spanner_runtime_get_library_version library result)
  set(version "")
  if(EXISTS "${library}")
    file(REAL_PATH "${library}" real_path)
    if(real_path MATCHES "\\.so\\.([0-9]+\\.[0-9.]+)$")
      set(version ${CMAKE_MATCH_1})
    endif()
  endif()
  set(${result} "${version}" PARENT_SCOPE)
endfunction()

# The SDK's library directory is on every program's run path. If it contains a libstdc++, as
# conda-forge's does, programs load that one, so it must be at least as new as the compiler's.
function(spanner_runtime_check_libstdcxx)
  get_target_property(sdk_library google-cloud-cpp::spanner LOCATION)
  cmake_path(GET sdk_library PARENT_PATH sdk_library_dir)
  if(sdk_library_dir IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    return()
  endif()
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so
    OUTPUT_VARIABLE compiler_library OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  spanner_runtime_get_library_version("${compiler_library}" compiler_version)
  spanner_runtime_get_library_version("${sdk_library_dir}/libstdc++.so.6" sdk_version)
  if(sdk_version AND sdk_version VERSION_LESS compiler_version)
    cmake_path(GET sdk_library_dir PARENT_PATH sdk_prefix)
    message(FATAL_ERROR "The SDK's libstdc++ (${sdk_version}) is older than the compiler's "
      "(${compiler_version}), so programs would not start. For conda-forge's SDK, run:\n"
      "  micromamba update -p ${sdk_prefix} -c conda-forge libstdcxx")
  endif()
endfunction()
