#!/bin/sh
# Writes the C that embedded.h declares, and a depfile for it.
# usage: embed.sh PROJECT_ROOT OUTPUT DEPFILE
set -eu
root=$1 output=$2 depfile=$3
export LC_ALL=C

# $1: the name of the list. $2: a sed script that makes a name from a path. The paths come on the standard input.
write_list() {
  echo "const Embedded $1[] = {"
  sort | while read -r file; do
    echo "{\"$(echo "${file#*/}" | sed "$2")\", \"@$file\", \"\""
    od -An -v -to1 "$root/$file" | sed -e 's/  *\([0-7]\)/\\\1/g' -e 's/ //g' -e 's/.*/"&"/'
    echo ", $(wc -c <"$root/$file")},"
  done
  echo '{0}};'
}

list_modules() { (cd "$root" && find lua -name '[!.]*.lua' ! -name '*.d.lua' ! -path 'lua/topple/types/*'); }
list_demo_files() { (cd "$root" && find demos -type f -name '[!.]*[!~]' ! -path 'demos/embed/*'); }

{
  echo '#include "runner/embedded.h"'
  list_modules | write_list EMBEDDED_MODULES 's/\.lua$//; s|/init$||; s|/|.|g'
  list_demo_files | write_list EMBEDDED_DEMOS ''
} >"$output"

# The directories are listed too, so that a new file is noticed.
{
  printf '%s: ' "$output"
  find "$root/lua" "$root/demos" -name '[!.]*[!~]' | sed -e 's/[ #]/\\&/g' -e 's/\$/$$/g' | tr '\n' ' '
  echo
} >"$depfile"
