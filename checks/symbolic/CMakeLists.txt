spanner_tidy_add_library(SpannerTidySymbolic
  PCH Llvm
  DEPENDS SpannerTidyAnalysis
  SOURCES
    ArithmeticTransfer.cpp
    BoundCallable.cpp
    CallEvaluator.cpp
    CallableTransfer.cpp
    Constraints.cpp
    Destructors.cpp
    Footprint.cpp
    FunctionExecutor.cpp
    FunctionInfoCache.cpp
    Memory.cpp
    Model.cpp
    ObjectTransfer.cpp
    OpaqueCallEvaluator.cpp
    ProgramState.cpp
    ProgramStateJoin.cpp
    ProgramStatePrinter.cpp
    StateSet.cpp
    SummaryCache.cpp
    SymbolicExecutor.cpp
    TransferFunctions.cpp
    ValueTransfer.cpp)
