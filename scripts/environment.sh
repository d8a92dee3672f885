# Sourced by the other scripts: installs the pinned versions into .venv and node_modules.
# Usage: use_environment [EXTRAS]

cd "$(dirname "$0")/.." || exit

is_supported_python() {
  "$1" -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null
}

find_python() {
  for python in python3.15 python3 python; do
    if is_supported_python "$python"; then
      echo "$python"
      return
    fi
  done
  echo "flagpca requires Python 3.15 or later, and none was found on PATH." >&2
  return 1
}

require_node() {
  node -e 'process.exit(parseInt(process.versions.node) >= 26 ? 0 : 1)' 2>/dev/null && return
  echo "This script requires Node.js 26 or later, but found $(node --version 2>/dev/null || echo none)." >&2
  return 1
}

use_environment() {
  if ! is_supported_python .venv/bin/python && ! is_supported_python .venv/Scripts/python.exe; then
    python=$(find_python)
    "$python" -m venv --clear .venv
  fi
  PATH="$PWD/.venv/bin:$PWD/.venv/Scripts:$PATH"
  export PATH
  stamp=".venv/installed${1:-}"
  if ! cat pyproject.toml constraints.txt | cmp -s - "$stamp"; then
    echo "Installing Python packages into .venv" >&2
    python -m pip install --quiet --disable-pip-version-check \
      --constraint constraints.txt --build-constraint constraints.txt --editable ".${1:+[$1]}"
    cat pyproject.toml constraints.txt >"$stamp"
  fi
}

use_node_tools() {
  require_node
  if ! cat package.json package-lock.json | cmp -s - node_modules/installed; then
    echo "Installing npm packages into node_modules" >&2
    npm ci --loglevel=error --no-audit --no-fund
    cat package.json package-lock.json >node_modules/installed
  fi
}

apt_install() {
  command -v apt-get >/dev/null || return 1
  [ "$(id -u)" = 0 ] && as_root="env" || as_root="sudo"
  echo "Installing $*" >&2
  $as_root apt-get update -qq && $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

use_chromium() {
  command -v chromium >/dev/null || command -v google-chrome >/dev/null ||
    { grep -qs '^ID=debian' /etc/os-release && apt_install chromium; } ||
    playwright install --with-deps chromium
}

use_firefox() {
  on_a_mac="/Applications/Firefox.app/Contents/MacOS/firefox"
  [ -x "$on_a_mac" ] && export FIREFOX="${FIREFOX:-$on_a_mac}"
  [ -n "${FIREFOX:-}" ] || command -v firefox-esr >/dev/null || command -v firefox >/dev/null ||
    apt_install firefox-esr || apt_install firefox || echo "One test needs Firefox, which was not found." >&2
}

use_genetics_tools() {
  { command -v plink2 && command -v convertf && command -v bgzip; } >/dev/null ||
    apt_install --no-install-recommends plink2 eigensoft tabix ||
    echo "The genotype tests need plink2, EIGENSOFT and bgzip, which were not found." >&2
}

use_webkit() {
  { command -v WebKitWebDriver && command -v xvfb-run && command -v xauth && command -v dbus-launch; } >/dev/null ||
    apt_install --no-install-recommends webkit2gtk-driver xvfb xauth dbus-x11 ||
    echo "A few tests need WebKitGTK's driver and Xvfb, which were not found." >&2
}
