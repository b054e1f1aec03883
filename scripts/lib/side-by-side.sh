# side_by_side COMMAND... runs them all at once, and fails if any does. It needs `set -o pipefail`.
# They are a pipeline that carries nothing, because background jobs would outlive Ctrl-C.
side_by_side() {
  [ $# -gt 0 ] || return 0
  { eval "$1" >&3 | side_by_side "${@:2}"; } 3>&1
}
