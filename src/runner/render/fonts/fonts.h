// The font files that embed.sh builds into the runner: regular, bold and monospaced.
#pragma once

typedef struct {
  const char *bytes;
  int size;
} FontFile;

extern const FontFile FONT_FILES[3];
