#!/bin/sh
# Writes the C that fonts.h declares.
# usage: embed.sh OUTPUT REGULAR BOLD MONO
set -eu
output=$1
shift
export LC_ALL=C

{
  echo '#include "runner/render/fonts/fonts.h"'
  echo 'const FontFile FONT_FILES[] = {'
  for file in "$@"; do
    echo '{""'
    od -An -v -to1 "$file" | tr -s ' ' '\134' | sed -e 's/\\$//' -e 's/.*/"&"/'
    echo ", $(wc -c <"$file")},"
  done
  echo '};'
} >"$output"
