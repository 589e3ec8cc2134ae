spec:
  inputs:
    image:
      description: The image that was built from vetdiff's Dockerfile.
    stage:
      description: The job's stage. The job waits for no other.
      default: test
    args:
      description: Further arguments of `vetdiff ci`.
      default: ""
---
vetdiff:
  stage: $[[ inputs.stage ]]
  image:
    name: $[[ inputs.image ]]
    entrypoint: [""]
  # The project's default scripts would run the request's code beside the token.
  inherit:
    default: [tags]
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  interruptible: true
  # Two jobs that post at once could double a comment.
  resource_group: vetdiff-$CI_MERGE_REQUEST_IID
  timeout: 15 minutes
  variables:
    VETDIFF_CACHE_DIR: $CI_PROJECT_DIR/.vetdiff-cache
  cache:
    - key: vetdiff-$CI_MERGE_REQUEST_IID
      paths: [.vetdiff-cache/llm]
      when: always
    - key: vetdiff-advisories
      paths: [.vetdiff-cache/advisories]
      when: always
  before_script:
    # GitLab caches only inside the checkout, where a request could commit advisories of its own.
    - git rm -rfq --ignore-unmatch .vetdiff-cache
  script:
    - vetdiff ci $[[ inputs.args ]]
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

# GitLab shows a request's Code Quality report only beside one from its target branch.
# vetdiff reports only what a request introduced, so that one is empty.
vetdiff-baseline:
  stage: $[[ inputs.stage ]]
  image:
    name: $[[ inputs.image ]]
    entrypoint: [""]
  inherit:
    default: [tags]
  needs: []
  rules:
    - if: $CI_COMMIT_BRANCH && $CI_COMMIT_REF_PROTECTED == "true"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_STRATEGY: none
  script:
    - echo '[]' > gl-code-quality-report.json
  artifacts:
    reports:
      codequality: gl-code-quality-report.json
