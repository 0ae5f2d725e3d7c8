if(NOT TARGET clangdMain)
  message(WARNING "This LLVM has no clangd libraries, so spanner-clangd is not built.")
  return()
endif()

add_executable(spanner-clangd
  BackgroundIndexer.cpp
  CompileCommands.cpp
  Defaults.cpp
  EditorTransport.cpp
  GenericLambdas.cpp
  Main.cpp
  NoRemoteIndex.cpp
  WorkDoneProgress.cpp)
spanner_tidy_configure_target(spanner-clangd Clang)
# It runs the driver from its own directory.
add_dependencies(spanner-clangd spanner-tidy)

# Makes the linker redirect clangd's calls of SYMBOL, whose name WrappedSymbols.inc defines as MACRO.
function(wrap_clangd_function macro symbol)
  set(wrapped_symbols "${wrapped_symbols}#define ${macro} \"${symbol}\"\n" PARENT_SCOPE)
  target_link_options(spanner-clangd PRIVATE LINKER:--wrap=${symbol})
endfunction()
wrap_clangd_function(IS_FAST _ZN5clang6clangd15isFastTidyCheckEN4llvm9StringRefE)
wrap_clangd_function(TIDY_FILES _ZN5clang6clangd21provideClangTidyFilesERNS0_12ThreadsafeFSE)
wrap_clangd_function(COMMAND_MANGLER _ZNK5clang6clangd14CommandManglerclERNS_7tooling14CompileCommandEN4llvm9StringRefE)
wrap_clangd_function(JSON_TRANSPORT
                     _ZN5clang6clangd16newJSONTransportEP8_IO_FILERN4llvm11raw_ostreamEPS4_bNS0_15JSONStreamStyleE)
file(CONFIGURE OUTPUT WrappedSymbols.inc CONTENT "${wrapped_symbols}")
target_include_directories(spanner-clangd PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# By file, since one target would bring gRPC and the other a second copy of Clang.
# The refactorings register themselves, so nothing else would pull them in.
target_link_libraries(
  spanner-clangd
  PRIVATE SpannerTidyModule SpannerTidyDriverParse $<TARGET_FILE:clangdMain>
          -Wl,--whole-archive $<TARGET_FILE:clangDaemonTweaks> -Wl,--no-whole-archive
          clangDaemon)
install(TARGETS spanner-clangd)
