# Finds an installation of the Spanner SDK. As a script, it prints the prefix of one version, or an empty line:
#
#   cmake -DSDK_MAJOR=3 -P integration/FindSpannerSdk.cmake

if(DEFINED ENV{XDG_CACHE_HOME})
  set(SPANNER_DEV_HOME $ENV{XDG_CACHE_HOME}/spanner-tidy-dev)
else()
  set(SPANNER_DEV_HOME $ENV{HOME}/.cache/spanner-tidy-dev)
endif()

# Sets SPANNER_SDK<MAJOR> to the prefix of that version, or to an empty string. It searches the environment variable
# of the same name, CMAKE_PREFIX_PATH, the system's prefixes, and the directory in which ./dev installs the SDK.
function(spanner_tidy_find_sdk major)
  cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST environment_prefixes)
  foreach(prefix IN ITEMS $ENV{SPANNER_SDK${major}} ${CMAKE_PREFIX_PATH} ${environment_prefixes} /usr/local /usr
                          ${SPANNER_DEV_HOME}/sdk${major})
    if(EXISTS ${prefix}/include/google/cloud/spanner/client.h)
      file(STRINGS ${prefix}/include/google/cloud/internal/version_info.h match REGEX "_VERSION_MAJOR ${major}$")
      if(match)
        set(SPANNER_SDK${major} ${prefix} PARENT_SCOPE)
        return()
      endif()
    endif()
  endforeach()
  set(SPANNER_SDK${major} "" PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  spanner_tidy_find_sdk(${SDK_MAJOR})
  execute_process(COMMAND ${CMAKE_COMMAND} -E echo "${SPANNER_SDK${SDK_MAJOR}}")
endif()
