# shellcheck shell=bash
shellcheck --external-sources .ci/run .ci/install.sh .ci/setup.d/*.sh .ci/check.d/*.sh
