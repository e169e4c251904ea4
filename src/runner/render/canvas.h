// A frame, as a list of triangles in pixels. display.c shows it.
#pragma once

#include "runner/render/grow.h"
#include "runner/render/images/atlas.h"

// Further than this outside the canvas, a triangle must be clipped: floats would lose its fractions of a pixel.
enum { CANVAS_GUARD_BAND = 4096 };

typedef struct {
  double x, y;
} Point;

// Its colour is premultiplied.
typedef struct {
  Point at;
  SDL_Color color;
  SDL_FPoint uv;
} Vertex;

// Triangles with one texture, up to the next batch. Those whose corners all have uv 0, 0 are plain.
typedef struct {
  Texture *texture;
  size_t first_index;
} Batch;

typedef struct {
  int width, height;
  double density; // canvas pixels to one pixel of the window
  SDL_Color background;
  LIST(SDL_Vertex) vertices;
  LIST(int) indices;
  LIST(Batch) batches;
  Texture *texture; // of the last batch
  bool is_full;     // something was skipped because memory ran out
} Canvas;

typedef struct {
  Point center; // a point in the world,
  Point middle; // and where it is on the canvas
  Point scale;  // canvas pixels to a unit along each axis; negative where the world's axis runs the other way
} View;

static inline Point view_pixel(const View *view, double x, double y) {
  return (Point){view->middle.x + (x - view->center.x) * view->scale.x,
                 view->middle.y + (y - view->center.y) * view->scale.y};
}

static inline Point point_along(Point from, Point direction, double distance) {
  return (Point){from.x + direction.x * distance, from.y + direction.y * distance};
}

static inline double point_length(Point point) { return __builtin_sqrt(point.x * point.x + point.y * point.y); }

// What the view shows, and `margin` canvas pixels round it: min x, min y, max x, max y.
void view_bounds(const Canvas *canvas, const View *view, double margin, double bounds[4]);

// A parallelogram in pixels: the corner where a picture's top left goes, and its top and left edges.
typedef struct {
  Point corner, across, down;
} Quadrangle;

void canvas_clear(Canvas *canvas, SDL_Color background);
void canvas_free(Canvas *canvas);

// A position in the canvas's lists, to roll back to.
typedef struct {
  size_t vertices, indices, batches;
} CanvasMark;

CanvasMark canvas_mark(const Canvas *canvas);
void canvas_roll_back(Canvas *canvas, CanvasMark mark);

bool canvas_prepare(Canvas *canvas, Texture *texture, size_t vertices, size_t indices);

// Makes room for triangles with a texture, or NULL for plain ones. If it returns false they must be left out.
static inline bool canvas_reserve(Canvas *canvas, Texture *texture, size_t vertices, size_t indices) {
  bool continues = texture == canvas->texture || (!texture && canvas->texture->has_white_corner);
  return (continues && canvas->vertices.count + vertices <= canvas->vertices.capacity &&
          canvas->indices.count + indices <= canvas->indices.capacity) ||
         canvas_prepare(canvas, texture, vertices, indices);
}

// These need room reserved, and points within the guard band.
static inline int canvas_add_vertex(Canvas *canvas, Vertex vertex) {
  canvas->vertices.at[canvas->vertices.count] =
      (SDL_Vertex){{(float)vertex.at.x, (float)vertex.at.y}, vertex.color, vertex.uv};
  return (int)canvas->vertices.count++;
}

static inline void canvas_add_triangle(Canvas *canvas, int a, int b, int c) {
  int *indices = canvas->indices.at + canvas->indices.count;
  indices[0] = a, indices[1] = b, indices[2] = c;
  canvas->indices.count += 3;
}

static inline void canvas_add_quad(Canvas *canvas, const Quadrangle *quad, const SDL_FRect *uv, SDL_Color color) {
  Point right = point_along(quad->corner, quad->across, 1);
  float u = uv->x, v = uv->y, far_u = u + uv->w, far_v = v + uv->h;
  // SDL refuses a batch in which rounding has taken one coordinate past 1.
  far_u = far_u < 1 ? far_u : 1;
  far_v = far_v < 1 ? far_v : 1;
  int first = canvas_add_vertex(canvas, (Vertex){quad->corner, color, {u, v}});
  canvas_add_vertex(canvas, (Vertex){right, color, {far_u, v}});
  canvas_add_vertex(canvas, (Vertex){point_along(right, quad->down, 1), color, {far_u, far_v}});
  canvas_add_vertex(canvas, (Vertex){point_along(quad->corner, quad->down, 1), color, {u, far_v}});
  canvas_add_triangle(canvas, first, first + 1, first + 2);
  canvas_add_triangle(canvas, first, first + 2, first + 3);
}

typedef enum { CANVAS_OUTSIDE, CANVAS_INSIDE, CANVAS_NEEDS_CLIPPING } Overlap;

// Whether a box is out of sight, within the guard band, or in need of clipping.
static inline Overlap canvas_overlap(const Canvas *canvas, Point min, Point max) {
  if (!(max.x >= 0 && max.y >= 0 && min.x <= canvas->width && min.y <= canvas->height)) return CANVAS_OUTSIDE;
  return min.x > -CANVAS_GUARD_BAND && min.y > -CANVAS_GUARD_BAND && max.x < canvas->width + CANVAS_GUARD_BAND &&
                 max.y < canvas->height + CANVAS_GUARD_BAND
             ? CANVAS_INSIDE
             : CANVAS_NEEDS_CLIPPING;
}

Overlap canvas_overlap_quad(const Canvas *canvas, const Quadrangle *quad);

// These take any points.
void canvas_triangle(Canvas *canvas, Texture *texture, Vertex a, Vertex b, Vertex c);
void canvas_quad(Canvas *canvas, Texture *texture, const Quadrangle *quad, SDL_FRect uv, SDL_Color color);
