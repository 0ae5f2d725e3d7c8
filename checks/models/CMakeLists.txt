spanner_tidy_add_library(SpannerTidyModels
  PCH Llvm
  DEPENDS SpannerTidySymbolic
  SOURCES
    AbortModel.cpp
    ClientContextModel.cpp
    CommitCallbackModel.cpp
    CompletionQueueModel.cpp
    ConnectionInputs.cpp
    ConnectionModel.cpp
    EventRecorder.cpp
    Events.cpp
    ForkModel.cpp
    NodeAttributes.cpp
    OptionsModel.cpp
    ResourceLifetime.cpp
    ResourceModel.cpp
    RowContainerModel.cpp
    RowStreamModel.cpp
    SpannerModel.cpp
    SpannerModelCalls.cpp
    SqlQuery.cpp
    StatusModel.cpp
    SymbolicAnalysis.cpp
    SymbolicResults.cpp
    TransactionModeModel.cpp
    TransactionOptions.cpp)
