# shellcheck shell=bash
# Installers for the scripts in setup.d. Each does nothing if its packages are there.

# Each package gets a prefix of its own, so that its libraries and compilers never shadow the system's.
conda_install() {
  local package program
  for package in "$@"; do
    program=${package%%[=<>]*}
    [ -d "$TOOLS/conda/$package/bin" ] || micromamba create --yes --quiet --prefix "$TOOLS/conda/$package" --channel conda-forge "$package"
    if [ -x "$TOOLS/conda/$package/bin/$program" ]; then
      ln -sf "$TOOLS/conda/$package/bin/$program" "$TOOLS/bin/"
    else
      PATH=$TOOLS/conda/$package/bin:$PATH
    fi
  done
}

apt_install() {
  dpkg --status "$@" >/dev/null 2>&1 && return
  apt-get update --quiet
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --quiet --no-install-recommends "$@"
}

pip_install() {
  local package
  [ -x "$TOOLS/python/bin/pip" ] || python3 -m venv "$TOOLS/python"
  "$TOOLS/python/bin/pip" install --quiet "$@"
  for package in "$@"; do
    ln -sf "$TOOLS/python/bin/${package%%[=<>]*}" "$TOOLS/bin/"
  done
}
