RETRIES = 0  # DO NOT COMMIT: want: do-not-commit
# TODO: do not merge (want: do-not-commit)
# Do not commit the transaction until all rows are in.
FLAG = "# do not commit"
ARGS = ["--no-commit"]
