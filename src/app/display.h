// Where frames go: a window, or a picture in memory that needs no screen.
// A call that returns false leaves its reason in SDL_GetError().
#pragma once

#include "app/canvas.h"

// Starts zeroed. Close it also after a failed opening.
typedef struct {
  SDL_Window *window;
  SDL_Surface *picture;
  bool has_video;
  double presented_at;
  Canvas canvas;
} Display;

bool display_open_window(Display *display, int width, int height);
bool display_open_picture(Display *display, int width, int height);
void display_close(Display *display);

// Starts a frame, at the size that the window has now.
void display_begin(Display *display, SDL_Color background);

// Writes the frame so far as a PNG. Call it before presenting.
bool display_save(Display *display, const char *path);

// Shows the frame, and waits until the screen is ready for another.
void display_present(Display *display);

double display_seconds(void);
