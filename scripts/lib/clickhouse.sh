# Debian's ClickHouse server, and the current engine as a Python library. Source it after cached-programs.sh.

chdb_version=26.11.1
chdb_folder="$cache/chdb-$chdb_version"
export CHDB_PYTHON="$chdb_folder/bin/python"

need_clickhouse() {
  if has apt-get; then
    need_servers clickhouse-server
  fi
  [ ! -e "$chdb_folder/installed" ] || return 0
  python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
  say "Installing chdb in $chdb_folder"
  python3 -m venv "$chdb_folder"
  # Its dependencies are for data frames, which are not used.
  "$CHDB_PYTHON" -m pip install --quiet --disable-pip-version-check --no-deps "chdb-core==$chdb_version"
  touch "$chdb_folder/installed"
}
