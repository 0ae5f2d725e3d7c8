spanner_tidy_add_library(SpannerTidyIR
  PCH Llvm
  DEPENDS SpannerTidySupport
  SOURCES
    Function.cpp
    Instruction.cpp
    Module.cpp
    Opcode.cpp
    Printer.cpp
    Verifier.cpp)
