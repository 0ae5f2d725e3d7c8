spanner_tidy_add_library(
    SpannerTidyFixIts PCH Clang DEPENDS SpannerTidyFrontend SOURCES
        AddGuard.cpp AliasAnalysis.cpp ArgumentInvariance.cpp CancelFirst
            .cpp ChangeOption.cpp ConnectionSharing.cpp CopyClient
            .cpp EditFormatting.cpp FileTokens.cpp FixItBuilder
            .cpp FunctionBodyIndex.cpp GuardSafety.cpp GuardedRegion
            .cpp HintEmitter.cpp HoistConnection.cpp ImmutableParameters
            .cpp MutationAnalysis.cpp NameSpeller.cpp NarrowScope
            .cpp NonLocalWrites.cpp ObjectExpressions.cpp OptionAnalysis
            .cpp PassTransaction.cpp PointerNullability.cpp ReachableCode
            .cpp ReleaseMethodSafety.cpp ReleasePlan.cpp ReleasePlanner
            .cpp RemoveMove.cpp RemoveOption.cpp ReuseConnection.cpp RuleQueries
            .cpp ShareConnection.cpp SourceEditor.cpp SourceLocations
            .cpp StatementQueries.cpp SyntaxIndex.cpp TemplateExpander
            .cpp TypeProperties.cpp UserDefinedRelease.cpp)
