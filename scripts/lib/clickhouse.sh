# Debian's ClickHouse server, and the current engine as a Python library. Source it after cached-programs.sh.

chdb_version=26.11.1
chdb_folder="$cache/chdb-$chdb_version"
export CHDB_PYTHON="$chdb_folder/bin/python"

need_clickhouse() {
  if has apt-get; then
    need_servers clickhouse-server
  fi
  # Its dependencies are for data frames, which are not used.
  need_python_packages "$chdb_folder" --no-deps "chdb-core==$chdb_version"
}
