# shellcheck shell=bash
# What the plugins, the templates and the DeepSeek Harness bundle are tried with.
conda_install nodejs=24
pip_install ruff mypy
"$TOOLS/python/bin/pip" install --quiet fastapi httpx
[ -x "$TOOLS/types/node_modules/.bin/tsc" ] ||
  npm install --prefix "$TOOLS/types" --no-audit --no-fund typescript @types/node@24 @types/react pnpm@10
PATH=$PATH:$TOOLS/types/node_modules/.bin

# Without the pins in that file, this release of dsh crashes as it starts.
if [ ! -x "$TOOLS/dsh/node_modules/.bin/dsh" ]; then
  install -D -m 644 .ci/setup.d/dsh-package.json "$TOOLS/dsh/package.json"
  pnpm install --dir "$TOOLS/dsh" --ignore-scripts --config.node-linker=hoisted
fi
PATH=$PATH:$TOOLS/dsh/node_modules/.bin
