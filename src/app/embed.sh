#!/bin/sh
# Writes the C that embedded.h declares, and a depfile for it.
# usage: embed.sh PROJECT_ROOT OUTPUT DEPFILE
set -eu
root=$1 output=$2 depfile=$3
export LC_ALL=C

# $1: the name of the list. $2: its directory. Type definitions are left out.
write_list() {
  echo "const Embedded $1[] = {"
  (cd "$root" && find "$2" -name '[!.]*.lua' ! -name '*.d.lua' ! -path 'lua/topple/types/*') | sort | while read -r file; do
    name=$(echo "${file#*/}" | sed -e 's/\.lua$//' -e 's|/init$||' -e 's|/|.|g')
    echo "{\"$name\", \"@$file\", \"\""
    od -An -v -to1 "$root/$file" | sed -e 's/  *\([0-7]\)/\\\1/g' -e 's/ //g' -e 's/.*/"&"/'
    echo ", $(wc -c <"$root/$file")},"
  done
  echo '{0}};'
}

{
  echo '#include "app/embedded.h"'
  write_list EMBEDDED_MODULES lua
  write_list EMBEDDED_DEMOS demos
} >"$output"

# The directories are listed too, so that a new file is noticed.
{
  printf '%s: ' "$output"
  find "$root/lua" "$root/demos" -type d -o -name '[!.]*.lua' | sed -e 's/[ #]/\\&/g' -e 's/\$/$$/g' | tr '\n' ' '
  echo
} >"$depfile"
