# shellcheck shell=bash
# The linter, and the programs that the hook and the import fixes are tested against.
conda_install golangci-lint
pip_install pre-commit ruff isort
