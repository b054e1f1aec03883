# Installs what a script needs and the machine lacks, and says so. Source it from the project's root.

cache="${XDG_CACHE_HOME:-$HOME/.cache}/ttft"
# Debian keeps servers such as nginx in /usr/sbin, off an ordinary user's PATH.
PATH="$PATH:/usr/sbin:$cache/bin"

say() { printf '==> %s\n' "$*" >&2; }

fail() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

# install_packages PACKAGE...
install_packages() {
  if has apt-get; then
    say "Installing $* with apt-get"
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    if [ "$(id -u)" != 0 ]; then
      has sudo || fail "run 'apt-get install $*' as root, and then this again."
      as_root=(sudo "${as_root[@]}")
    fi
    [ -n "${apt_is_updated:-}" ] || "${as_root[@]}" apt-get update -qq
    apt_is_updated=yes
    "${as_root[@]}" apt-get install -y -qq "$@" >/dev/null
  elif [ "$(uname)" = Darwin ] && has brew; then
    say "Installing $* with Homebrew"
    brew install "$@"
  else
    fail "install $* with your package manager, and run this again."
  fi
}

# need_programs PROGRAM[:DEBIAN_PACKAGE]...
need_programs() {
  local wanted missing=()
  for wanted; do
    has "${wanted%:*}" || missing+=("${wanted#*:}")
  done
  [ ${#missing[@]} = 0 ] || install_packages "${missing[@]}"
}

need_build_tools() {
  has cargo || fail "Rust is missing. Install 1.94 or later with rustup and run this again."
  need_programs cc:build-essential npm
}

# It is installed for the whole system, since ttft runs it as another user when started by root.
need_postgres() {
  local initdb
  for initdb in "$(command -v initdb)" /usr/{lib/postgresql/,pgsql-}*/bin/initdb /{opt/homebrew,usr/local}/opt/postgresql*/bin/initdb; do
    [ ! -x "$initdb" ] || return 0
  done
  if has apt-get; then
    say "Postgres's package also starts a service, which ttft does not use. To end it: systemctl disable --now postgresql"
  fi
  install_packages postgresql
}

# need_npm_packages FOLDER
need_npm_packages() {
  local installed_from="$1/node_modules/.installed-from"
  cmp -s "$1/package-lock.json" "$installed_from" && return
  say "Installing the npm packages of $1"
  npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund --loglevel=error
  cp "$1/package-lock.json" "$installed_from"
}

# need_python_packages FOLDER PIP_ARGUMENT..., in a virtual environment of their own.
need_python_packages() {
  [ ! -e "$1/installed" ] || return 0
  python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
  say "Installing Python packages in $1"
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
  touch "$1/installed"
}
