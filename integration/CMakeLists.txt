# The integrations with editors and builds, and the installation rules.
add_subdirectory(clang-tidy)
add_subdirectory(clangd)

add_custom_target(analyzer)
add_dependencies(analyzer SpannerTidy spanner-tidy spanner-clang-tidy)
if(TARGET spanner-clangd)
  add_dependencies(analyzer spanner-clangd)
endif()

include(CMakePackageConfigHelpers)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/SpannerTidy)
set_target_properties(SpannerTidy PROPERTIES EXPORT_NAME plugin)
install(TARGETS spanner-tidy spanner-clang-tidy SpannerTidy EXPORT SpannerTidyTargets
        LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(EXPORT SpannerTidyTargets NAMESPACE SpannerTidy:: DESTINATION ${package})
write_basic_package_version_file(SpannerTidyConfigVersion.cmake
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/SpannerTidyConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/SpannerTidyConfigVersion.cmake
        DESTINATION ${package})

set(data ${CMAKE_INSTALL_DATADIR}/spanner-tidy)
install(DIRECTORY bazel ci DESTINATION ${data} USE_SOURCE_PERMISSIONS)
# With a link to the program, the directory is a whole Bazel module.
file(RELATIVE_PATH program ${CMAKE_INSTALL_FULL_DATADIR}/spanner-tidy/bazel ${CMAKE_INSTALL_FULL_BINDIR}/spanner-tidy)
file(CREATE_LINK ${program} ${CMAKE_CURRENT_BINARY_DIR}/spanner-tidy SYMBOLIC)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/spanner-tidy DESTINATION ${data}/bazel)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/spanner-tidy
        PATTERN build EXCLUDE PATTERN .cache EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME spanner-tidy)
set(CPACK_PACKAGE_CONTACT "The spanner-tidy project" CACHE STRING "The maintainer of the package")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finds misuse of Cloud Spanner in C++")
set(CPACK_PACKAGE_DESCRIPTION "The spanner-tidy command, a clang-tidy plugin, and clangd and clang-tidy\nwith the checks built in.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Clang's own headers, which every parse needs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libclang-common-${LLVM_VERSION_MAJOR}-dev)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-tidy-${LLVM_VERSION_MAJOR}, git")
include(CPack)
