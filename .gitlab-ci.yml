stages: [check, build, publish]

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

# A tag such as v1.2.3 is a release. Everything goes to this project's own registries.
.release:
  rules:
    - if: $CI_COMMIT_TAG =~ /^v?\d+\.\d+\.\d+/
  variables:
    PACKAGES: $CI_API_V4_URL/projects/$CI_PROJECT_ID/packages

build-release:
  extends: [.go, .release]
  stage: build
  script:
    - apt-get update -qq && apt-get install -qq -y python3-venv
    - python3 -m venv /tmp/tools && /tmp/tools/bin/pip install -q ziglang
    - export PATH="$(/tmp/tools/bin/python -c 'import ziglang; print(ziglang.__path__[0])'):$PATH"
    - go run ./cmd/vetrelease -npm-scope "$CI_PROJECT_ROOT_NAMESPACE" "$CI_COMMIT_TAG"
    - /tmp/tools/bin/pip install --no-index --find-links dist --pre vetdiff && /tmp/tools/bin/vetdiff version
  artifacts:
    paths: [dist]
    expire_in: 1 day

publish-packages:
  extends: .release
  stage: publish
  image: node:24-bookworm
  variables:
    TWINE_USERNAME: gitlab-ci-token
    TWINE_PASSWORD: $CI_JOB_TOKEN
  script:
    - apt-get update -qq && apt-get install -qq -y twine
    - |
      for file in dist/vetdiff_*; do
        curl -fsS --header "JOB-TOKEN: $CI_JOB_TOKEN" --upload-file "$file" "$PACKAGES/generic/vetdiff/${CI_COMMIT_TAG#v}/${file#dist/}"
      done
    - twine upload --repository-url "$PACKAGES/pypi" dist/*.whl
    - echo "${PACKAGES#*:}/npm/:_authToken=$CI_JOB_TOKEN" > ~/.npmrc
    - case $CI_COMMIT_TAG in *-*) tag=next ;; *) tag=latest ;; esac
    - for file in dist/*.tgz; do npm publish --registry "$PACKAGES/npm/" --tag "$tag" "./$file"; done

publish-image:
  stage: publish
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
