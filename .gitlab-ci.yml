stages: [check, image]

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_TAG

.go:
  stage: check
  image: golang:1.26-bookworm
  interruptible: true
  variables:
    GOMODCACHE: $CI_PROJECT_DIR/.cache/modules
    GOCACHE: $CI_PROJECT_DIR/.cache/build
  cache:
    key:
      files: [go.sum]
      prefix: $CI_JOB_NAME
    paths: [.cache]

lint:
  extends: .go
  image: golangci/golangci-lint:latest
  script:
    - golangci-lint run ./...

# Tests that need Gitea, PostgreSQL or a browser skip here, and say so. .ci/run installs those.
test:
  extends: .go
  script:
    - env -u CI go test ./...

# A request could change the code that runs here, so give this project no VETDIFF_TOKEN that strangers' code may see.
review:
  extends: .go
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - go build -o /tmp/vetdiff ./cmd/vetdiff
    - /tmp/vetdiff ci
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json

publish-image:
  stage: image
  image: quay.io/buildah/stable:latest
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
    - if: $CI_COMMIT_TAG
  variables:
    STORAGE_DRIVER: vfs
    BUILDAH_ISOLATION: chroot
    IMAGE: $CI_REGISTRY_IMAGE:$CI_COMMIT_REF_SLUG
  script:
    - echo "$CI_REGISTRY_PASSWORD" | buildah login --username "$CI_REGISTRY_USER" --password-stdin "$CI_REGISTRY"
    - buildah build --format docker --tag "$IMAGE" .
    - buildah push "$IMAGE"
    - buildah push "$IMAGE" "$CI_REGISTRY_IMAGE:latest"
