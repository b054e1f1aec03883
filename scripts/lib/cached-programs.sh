# Puts programs in the cache folder, without root and without changing the system. Source it after setup.sh.

# need_servers PROGRAM[:DEBIAN_PACKAGE]...
# Installing a server's package would add a user, and enable and start a service. Unpacking runs none of its scripts.
need_servers() {
  local wanted program folder
  for wanted; do
    program=${wanted%:*} folder="$cache/debian/${wanted#*:}"
    has "$program" && continue
    has apt-get || fail "install $program with your package manager, and run this again."
    [ -d "$folder" ] || unpack_package "${wanted#*:}" "$folder"
    add_launcher "$program" "$folder"
  done
}

# unpack_package DEBIAN_PACKAGE FOLDER, with whichever of its dependencies the system lacks.
unpack_package() {
  say "Unpacking $1 in $2"
  local deb lists="$cache/debian/lists" work="$2.part"
  local apt=(apt-get -y -qq -o Debug::NoLocking=true -o APT::Sandbox::User="$(id -un)"
    -o Dir::State::Lists="$lists" -o Dir::Cache="$work/apt" -o Dir::Cache::Archives=archives)
  rm -rf "$work"
  mkdir -p "$lists/partial" "$work/apt/archives/partial"
  "${apt[@]}" update
  "${apt[@]}" install --download-only --reinstall --no-install-recommends "$1" >/dev/null
  for deb in "$work"/apt/archives/*.deb; do
    dpkg-deb --extract "$deb" "$work"
  done
  rm -rf "$work/apt"
  mv "$work" "$2"
}

# add_launcher PROGRAM FOLDER, so that this program alone sees the libraries that were unpacked with it.
add_launcher() {
  local path libraries
  path=$(PATH="$2/usr/bin:$2/usr/sbin" && command -v "$1") || fail "$2 has no $1"
  libraries=$(find "$2" -name 'lib*.so*' -printf '%h\n' | sort -u | paste -sd:)
  mkdir -p "$cache/bin"
  printf '#!/bin/bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "$libraries" "$path" >"$cache/bin/$1"
  chmod +x "$cache/bin/$1"
}

# Debian's build reads its templates from a fixed path, so the unpacked copy gets a relative one of the same length.
need_alertmanager() {
  has prometheus-alertmanager && return
  need_servers prometheus-alertmanager
  local folder="$cache/debian/prometheus-alertmanager"
  LC_ALL=C sed -i 's|/usr/share/prometheus/alertmanager|usr//share/prometheus/alertmanager|g' \
    "$folder/usr/bin/prometheus-alertmanager"
  sed -i "1a cd '$folder'" "$cache/bin/prometheus-alertmanager"
}

# install_from_conda PROGRAM PACKAGE
install_from_conda() {
  local folder="$cache/$2"
  if [ ! -x "$folder/bin/$1" ]; then
    say "Installing $2 in $folder"
    micromamba create --yes --quiet --prefix "$folder" --channel conda-forge "$2"
  fi
  mkdir -p "$cache/bin"
  ln -sf "$folder/bin/$1" "$cache/bin"
}

# want_conda_programs PROGRAM[:PACKAGE]..., for what Debian lacks. Without micromamba, their tests are skipped.
want_conda_programs() {
  local wanted program
  for wanted; do
    program=${wanted%:*}
    if has "$program"; then
      continue
    elif has micromamba; then
      install_from_conda "$program" "${wanted#*:}"
    else
      say "$program is missing, so its tests are skipped. Install it, or micromamba, to run them"
    fi
  done
}

# want_postgres FOLDER VERSION, off PATH, so that it is used only where a test names it.
want_postgres() {
  if has micromamba && [ ! -x "$1/bin/postgres" ]; then
    say "Installing Postgres $2 in $1"
    micromamba create --yes --quiet --prefix "$1" --channel conda-forge "postgresql=$2"
  fi
}

need_geckodriver() {
  if has geckodriver; then
    return
  elif has micromamba; then
    install_from_conda geckodriver geckodriver
  else
    say "Installing geckodriver in $cache/bin"
    cargo install --locked --root "$cache" geckodriver
  fi
}
