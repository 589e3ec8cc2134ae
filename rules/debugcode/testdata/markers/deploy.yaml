replicas: 0 # @nocommit - want: do-not-commit
label: ci/do not merge
