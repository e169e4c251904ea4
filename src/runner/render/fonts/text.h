// UTF-8 text in the built-in fonts.
#pragma once

#include "runner/render/canvas.h"

typedef enum { FONT_REGULAR, FONT_BOLD, FONT_MONO, FONT_COUNT } Font;
typedef enum { ANCHOR_TOP, ANCHOR_MIDDLE, ANCHOR_BASELINE, ANCHOR_BOTTOM } Anchor;

// Lengths are in canvas pixels.
typedef struct {
  const char *bytes;
  size_t length;
  Font font;
  double size;  // of the em
  double wrap;  // the widest that a line may be; infinite for no limit
  double align; // the share of each line that lies left of the anchor
  Anchor anchor;
} Text;

// Call it before the others. The reason for a failure is in SDL_GetError().
bool text_open(void);
void text_close(void);

Point text_measure(const Text *text);
// `direction` is a unit vector along the lines.
void text_paint(Canvas *canvas, const Text *text, Point at, Point direction, SDL_Color color);
