spanner_tidy_add_library(SpannerTidyRules
  PCH Llvm
  DEPENDS SpannerTidyIR
  SOURCES
    Effect.cpp
    EffectParser.cpp
    GitIndex.cpp
    Keyword.cpp
    Pattern.cpp
    ProjectConfig.cpp
    RuleParser.cpp
    RuleSet.cpp
    SourceTree.cpp
    UnityFile.cpp)
target_link_libraries(SpannerTidyRules PUBLIC yaml-cpp::yaml-cpp)

# Where two rules match one function, the rule of the earlier file applies.
set(rule_files spanner grpc retry runtime status blocking frameworks ranges standard)
list(TRANSFORM rule_files REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/rules/\\1.yaml")
spanner_tidy_embed_files(SpannerTidyRules Rules.inc ${rule_files})
