# Copy this into the project, and name it under `include` in .gitlab-ci.yml.
spanner-tidy:
  stage: test
  # An image with git, spanner-tidy and what the project needs to build.
  image: $SPANNER_TIDY_IMAGE
  variables:
    GIT_DEPTH: "0"
  cache:
    key: spanner-tidy
    paths: [.cache/spanner-tidy]
    when: always
  before_script:
    # Also build whatever generates headers, such as protoc's.
    - cmake -S . -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
  script:
    # GitLab compares this report with the target branch's, so it lists every finding.
    - spanner-tidy -p build --cache-dir .cache/spanner-tidy --format=gitlab:gl-code-quality-report.json --fail-on=never --quiet >/dev/null
    # A merge request fails only for what it introduces.
    - spanner-tidy -p build --cache-dir .cache/spanner-tidy ${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--since=$CI_MERGE_REQUEST_DIFF_BASE_SHA}
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
