// Gathers coloured triangles, in pixels, and hands them to SDL in batches.
#pragma once

#include <SDL.h>
#include <stdbool.h>

enum { CANVAS_BATCH = 3 * 4096 };

typedef struct {
  double x, y;
} Point;

typedef struct {
  Point at;
  SDL_Color color;
} Vertex;

typedef struct {
  SDL_Renderer *renderer;
  int width, height;
  double density; // canvas pixels to one pixel of the window or picture
  bool feathered; // edges fade out over a pixel; not needed where the canvas is shrunk afterwards
  int count;
  SDL_Vertex batch[CANVAS_BATCH];
} Canvas;

void canvas_clear(Canvas *canvas, SDL_Color color);
void canvas_triangle(Canvas *canvas, Vertex a, Vertex b, Vertex c);
void canvas_flush(Canvas *canvas);
