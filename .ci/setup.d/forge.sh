# shellcheck shell=bash
# What the tests of the forges, the pipeline job and the webhook service run against.
conda_install gitea actionlint shellcheck
apt_install postgresql chromium chromium-driver
for postgres_bin in /usr/lib/postgresql/*/bin; do PATH=$PATH:$postgres_bin; done

export GITHUB_WEBHOOK_EXAMPLES=$TOOLS/npm/node_modules/@octokit/webhooks-examples/api.github.com/index.json
[ -f "$GITHUB_WEBHOOK_EXAMPLES" ] || npm install --prefix "$TOOLS/npm" --no-audit --no-fund @octokit/webhooks-examples
if [ -d ../shared/schemas ]; then export VETDIFF_SCHEMAS=$PWD/../shared/schemas; fi
