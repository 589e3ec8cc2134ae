# shellcheck shell=bash
go run ./cmd/vetdiff scan --fail-on warning
