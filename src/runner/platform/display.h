// Where frames go: a window, or a picture in memory that needs no screen. The process has one display, which outlives
// any Lua state. A call that fails leaves its reason in SDL_GetError().
#pragma once

#include "runner/render/canvas.h"

// Frames go to this window from now on. It stays the caller's, to destroy after display_close.
bool display_attach(SDL_Window *window);
// Frames have this size in window pixels from now on, unless there is a window.
void display_open_picture(int width, int height, double density);
// Frees everything that drawing and sound hold.
void display_close(void);

// Brings the canvas's size up to date with the window's. False if nothing is open.
bool display_measure(void);
// Starts a frame, at the size that was last measured, with a background that blends from one colour to the other.
void display_begin(SDL_Color top, SDL_Color bottom);
Canvas *display_canvas(void);

// Pixels for the caller to fill, which are stretched over all that the frame has so far. There is one such layer in a
// frame. NULL if there is no memory.
Pixel *display_layer(int width, int height);

// The frame so far, which lasts until the next call. NULL on failure.
const Texture *display_picture(void);

// Shows the frame, and waits until the screen is ready for another.
bool display_present(void);
