# shellcheck shell=bash
actionlint ci-templates/github/workflow.yml ci-templates/gitea/workflow.yml
