# shellcheck shell=bash
# The toolchains that compile and run programs before and after a fix, and the sorter of JavaScript's imports.
apt_install ruby php-cli default-jdk-headless mono-mcs openssl
command -v rustc >/dev/null || apt_install rustc
conda_install kotlin
ln -sf "$TOOLS/conda/kotlin/libexec/kotlin/bin/kotlinc" "$TOOLS/bin/"
[ -x "$TOOLS/biome/node_modules/.bin/biome" ] || npm install --prefix "$TOOLS/biome" --no-audit --no-fund @biomejs/biome@2
ln -sf "$TOOLS/biome/node_modules/.bin/biome" "$TOOLS/bin/"
