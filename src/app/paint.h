// Turns figures in the world into triangles with smooth edges.
#pragma once

#include "app/canvas.h"

typedef struct {
  Point center; // the world point in the middle of the canvas
  Point scale;  // canvas pixels to a unit along each axis; negative where the world's axis runs the other way
} View;

// Points in the world, in either winding, grown by a radius: one point is a circle, and two are a capsule.
typedef struct {
  const float *points; // x, y, x, y, ...
  int count;
  float radius;
} Figure;

typedef enum {
  EDGE_PLAIN,
  EDGE_SEAMLESS, // no background shows between figures that abut
  EDGE_RIMMED,   // darker, to tell neighbours of one colour apart
} Edge;

// The figure must be convex.
void paint_fill(Canvas *canvas, const View *view, Figure figure, SDL_Color color, Edge edge);

// The outline, `width` window pixels wide. With no radius, one point is a dot and two are a line.
void paint_stroke(Canvas *canvas, const View *view, Figure figure, SDL_Color color, double width);

// From red, green, blue and alpha in 0..1.
SDL_Color paint_color(const float channels[4]);

SDL_Color paint_darker(SDL_Color color);
