spanner_tidy_add_library(SpannerTidyAnalysis
  PCH Llvm
  DEPENDS SpannerTidyIR
  SOURCES
    BranchClassifier.cpp
    BranchConditions.cpp
    CallGraph.cpp
    CallableFlow.cpp
    ContainerQueries.cpp
    ControlFlowGraph.cpp
    DependencyRecorder.cpp
    DominatorTree.cpp
    ExecutionFrequency.cpp
    FunctionDigests.cpp
    GlobalWrites.cpp
    Liveness.cpp
    LoopInfo.cpp
    LoopQueries.cpp
    MemoryRoots.cpp
    Program.cpp
    ProgramPoint.cpp
    ReleaseQueries.cpp
    RetryQueries.cpp
    SideEffects.cpp
    TestCode.cpp
    UseIndex.cpp)
