# shellcheck shell=bash
# Sourced by every script: where the project and its build are.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${TOPPLE_BUILD:-build}
[[ $build == /* ]] || build=$root/$build

say() { printf '%s: %s\n' "scripts/${0##*/}" "$*" >&2; }

die() {
  say "$@"
  exit 1
}
