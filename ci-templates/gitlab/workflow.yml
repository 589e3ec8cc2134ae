# Add to .gitlab-ci.yml, and name your copy of vetdiff and its image.
include:
  - project: YOUR_ORG/vetdiff
    ref: main
    file: ci-templates/gitlab/include.yml
    inputs:
      image: registry.example.com/vetdiff:latest

# GitLab starts merge request pipelines only for a rule in .gitlab-ci.yml itself.
vetdiff:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
