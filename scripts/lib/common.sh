# shellcheck shell=bash
# Sourced by every script: where the project and its build are, and how to speak up.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${TOPPLE_BUILD:-build}
[[ $build == /* ]] || build=$root/$build

say() { printf '%s: %s\n' "$0" "$*" >&2; }

die() {
  say "$@"
  exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || die "this failed: $*"$'\n'"$output"
}

# A value for CC. Meson uses ccache by itself only for the default compiler.
cached() { if command -v ccache >/dev/null; then echo "ccache $1"; else echo "$1"; fi; }

build_quietly() {
  [[ -f $build/topple.so ]] || say "building in $build"
  quietly "$root/scripts/build"
}

build_with_runner() {
  build_quietly
  [[ -x $build/topple ]] || die "this build has no runner; to see why, run: scripts/build -Drunner=enabled"
}
