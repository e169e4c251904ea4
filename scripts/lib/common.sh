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

# Shows the build's output only if it fails.
build_quietly() {
  local output
  [[ -f $build/topple.so ]] || say "building in $build"
  output=$("$root/scripts/build" 2>&1) || die "the build failed:"$'\n'"$output"
}

build_with_runner() {
  build_quietly
  [[ -x $build/topple ]] || die "this build has no runner; to see why, run: scripts/build -Drunner=enabled"
}
