# shellcheck shell=bash
# Each built-in template's output must satisfy its language's own tools.
generated=$(mktemp -d)
trap 'rm -rf "$generated"' EXIT
go build -o "$generated/vetdiff" ./cmd/vetdiff
cp -r integrations/dsh "$generated/dsh"
cd "$generated" || exit
ln -s "$TOOLS/types/node_modules" node_modules
generate() { ./vetdiff template generate "$@" >/dev/null; }

generate python_plugin --set name=python
generate python_fastapi_module --set name=line_items
generate team_rule --set id=example
./vetdiff plugin test python
ruff check --quiet --extend-select I python line_items .vetdiff
ruff format --quiet --check python line_items .vetdiff
mypy --strict python/*.py line_items
"$TOOLS/python/bin/python" - <<'PYTHON'
from fastapi import FastAPI
from fastapi.testclient import TestClient
from line_items import router

app = FastAPI()
app.include_router(router)
client = TestClient(app)
created = client.post("/line-items", json={"name": "tea"}).json()
assert client.get(f"/line-items/{created['id']}").json() == created
PYTHON

generate typescript_plugin --set name=typescript
generate react_component --set name=Card
./vetdiff plugin test typescript
tsc --project typescript
echo 'declare module "*.module.css" { const names: Record<string, string>; export default names; }' >css.d.ts
tsc --strict --noEmit --jsx react-jsx --module preserve css.d.ts Card/index.ts
tsc --strict --noEmit --allowJs --checkJs --module nodenext --types node dsh/index.js

generate github_ci --set source=shop/vetdiff
generate gitea_ci
actionlint .github/workflows/vetdiff.yml .gitea/workflows/vetdiff.yml
