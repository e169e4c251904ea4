#include "runner/render/canvas.h"

#include "base/scalar.h"

enum { SIDES = 4, MOST_CLIPPED = 3 << SIDES, MARGIN = 64, MOST_VERTICES = 1 << 24 };

void view_bounds(const Canvas *canvas, const View *view, double margin, double bounds[4]) {
  const double sizes[2] = {canvas->width, canvas->height}, middle[2] = {view->middle.x, view->middle.y};
  const double center[2] = {view->center.x, view->center.y}, scale[2] = {view->scale.x, view->scale.y};
  for (int axis = 0; axis < 2; axis++) {
    double from = center[axis] - (middle[axis] + margin) / scale[axis];
    double to = center[axis] + (sizes[axis] - middle[axis] + margin) / scale[axis];
    bounds[axis] = fmin(from, to);
    bounds[axis + 2] = fmax(from, to);
  }
}

void canvas_clear(Canvas *canvas, SDL_Color background) {
  canvas->vertices.count = canvas->indices.count = canvas->batches.count = 0;
  canvas->texture = NULL;
  canvas->background = background;
  canvas->is_full = !list_has_room(canvas->batches, 1);
  if (!canvas->is_full) canvas->batches.at[canvas->batches.count++] = (Batch){NULL, 0};
}

void canvas_free(Canvas *canvas) {
  list_free(canvas->vertices);
  list_free(canvas->indices);
  list_free(canvas->batches);
  SDL_zerop(canvas);
}

CanvasMark canvas_mark(const Canvas *canvas) {
  return (CanvasMark){canvas->vertices.count, canvas->indices.count, canvas->batches.count};
}

void canvas_roll_back(Canvas *canvas, CanvasMark mark) {
  if (mark.vertices > canvas->vertices.count || mark.indices > canvas->indices.count ||
      mark.batches > canvas->batches.count)
    return;
  canvas->vertices.count = mark.vertices;
  canvas->indices.count = mark.indices;
  canvas->batches.count = mark.batches;
  canvas->texture = mark.batches > 0 ? canvas->batches.at[mark.batches - 1].texture : NULL;
}

bool canvas_prepare(Canvas *canvas, Texture *texture, size_t vertices, size_t indices) {
  if (canvas->vertices.count + vertices > MOST_VERTICES || !list_has_room(canvas->vertices, vertices) ||
      !list_has_room(canvas->indices, indices) || !list_has_room(canvas->batches, 1)) {
    canvas->is_full = true;
    return false;
  }
  if (texture == canvas->texture || (!texture && canvas->texture->has_white_corner)) return true;
  canvas->batches.at[canvas->batches.count++] = (Batch){texture, canvas->indices.count};
  canvas->texture = texture;
  return true;
}

static double depth_inside(const Canvas *canvas, Point point, int side) {
  switch (side) {
  case 0: return MARGIN + point.x;
  case 1: return MARGIN + point.y;
  case 2: return MARGIN + canvas->width - point.x;
  default: return MARGIN + canvas->height - point.y;
  }
}

static double mix(double from, double to, double t) { return from + (to - from) * t; }

static Uint8 mix_channel(Uint8 from, Uint8 to, double t) { return (Uint8)(mix(from, to, t) + 0.5); }

// Always from the inner end, so that triangles that share an edge cut it at the very same point.
static Vertex cut_edge(const Vertex *inner, const Vertex *outer, double t) {
  SDL_Color from = inner->color, to = outer->color;
  return (Vertex){
      {mix(inner->at.x, outer->at.x, t), mix(inner->at.y, outer->at.y, t)},
      {mix_channel(from.r, to.r, t), mix_channel(from.g, to.g, t), mix_channel(from.b, to.b, t),
       mix_channel(from.a, to.a, t)},
      {min_of((float)mix(inner->uv.x, outer->uv.x, t), 1), min_of((float)mix(inner->uv.y, outer->uv.y, t), 1)},
  };
}

static int clip_to_side(const Canvas *canvas, int side, const Vertex *polygon, int count, Vertex *clipped) {
  int kept = 0;
  for (int i = 0; i < count; i++) {
    const Vertex *from = &polygon[i], *to = &polygon[(i + 1) % count];
    double before = depth_inside(canvas, from->at, side), after = depth_inside(canvas, to->at, side);
    if (before >= 0) clipped[kept++] = *from;
    if (before >= 0 && after < 0) clipped[kept++] = cut_edge(from, to, before / (before - after));
    if (before < 0 && after >= 0) clipped[kept++] = cut_edge(to, from, after / (after - before));
  }
  return kept;
}

void canvas_triangle(Canvas *canvas, Texture *texture, Vertex a, Vertex b, Vertex c) {
  Vertex polygon[MOST_CLIPPED], spare[MOST_CLIPPED];
  polygon[0] = a, polygon[1] = b, polygon[2] = c;
  int count = 3;
  for (int side = 0; side < SIDES; side += 2) {
    count = clip_to_side(canvas, side, polygon, count, spare);
    count = clip_to_side(canvas, side + 1, spare, count, polygon);
  }
  // Clipping between very distant points loses all precision.
  for (int i = 0; i < count; i++)
    if (!(fabs(polygon[i].at.x) + fabs(polygon[i].at.y) < 1e6)) return;
  if (count < 3 || !canvas_reserve(canvas, texture, (size_t)count, 3 * (size_t)count)) return;
  int first = (int)canvas->vertices.count;
  for (int i = 0; i < count; i++) canvas_add_vertex(canvas, polygon[i]);
  for (int i = 2; i < count; i++) canvas_add_triangle(canvas, first, first + i - 1, first + i);
}

Overlap canvas_overlap_quad(const Canvas *canvas, const Quadrangle *quad) {
  Point middle = point_along(point_along(quad->corner, quad->across, 0.5), quad->down, 0.5);
  Point size = {fabs(quad->across.x) + fabs(quad->down.x), fabs(quad->across.y) + fabs(quad->down.y)};
  return canvas_overlap(canvas, point_along(middle, size, -0.5), point_along(middle, size, 0.5));
}

void canvas_quad(Canvas *canvas, Texture *texture, const Quadrangle *quad, SDL_FRect uv, SDL_Color color) {
  Overlap overlap = canvas_overlap_quad(canvas, quad);
  if (overlap == CANVAS_INSIDE && canvas_reserve(canvas, texture, 4, 6)) canvas_add_quad(canvas, quad, &uv, color);
  if (overlap != CANVAS_NEEDS_CLIPPING) return;
  Vertex corners[4];
  for (int i = 0; i < 4; i++) {
    int across = i & 1, down = i >> 1;
    corners[i] = (Vertex){point_along(point_along(quad->corner, quad->across, across), quad->down, down),
                          color,
                          {min_of(uv.x + (float)across * uv.w, 1), min_of(uv.y + (float)down * uv.h, 1)}};
  }
  canvas_triangle(canvas, texture, corners[0], corners[1], corners[3]);
  canvas_triangle(canvas, texture, corners[0], corners[3], corners[2]);
}
