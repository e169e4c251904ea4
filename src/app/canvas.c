#include "app/canvas.h"

enum { SIDES = 4, MOST_CLIPPED = 3 << SIDES, MARGIN = 64 };

void canvas_clear(Canvas *canvas, SDL_Color color) {
  canvas->count = 0;
  SDL_SetRenderDrawColor(canvas->renderer, color.r, color.g, color.b, SDL_ALPHA_OPAQUE);
  SDL_RenderClear(canvas->renderer);
}

void canvas_flush(Canvas *canvas) {
  if (canvas->count == 0) return;
  SDL_SetRenderDrawBlendMode(canvas->renderer, SDL_BLENDMODE_BLEND);
  SDL_RenderGeometry(canvas->renderer, NULL, canvas->batch, canvas->count, NULL, 0);
  canvas->count = 0;
}

static void push(Canvas *canvas, const Vertex *vertex) {
  if (canvas->count == CANVAS_BATCH) canvas_flush(canvas);
  // The software renderer, which paints pictures, cuts off fractions. This makes it round them.
  double nudge = canvas->feathered ? 0 : 0.5;
  SDL_FPoint at = {(float)(vertex->at.x + nudge), (float)(vertex->at.y + nudge)};
  canvas->batch[canvas->count++] = (SDL_Vertex){at, vertex->color, {0, 0}};
}

static double depth_inside(const Canvas *canvas, Point point, int side) {
  switch (side) {
  case 0: return MARGIN + point.x;
  case 1: return MARGIN + point.y;
  case 2: return MARGIN + canvas->width - point.x;
  default: return MARGIN + canvas->height - point.y;
  }
}

static bool is_inside(const Canvas *canvas, Point point) {
  for (int side = 0; side < SIDES; side++)
    if (!(depth_inside(canvas, point, side) >= 0)) return false;
  return true;
}

static Uint8 mix_channel(Uint8 from, Uint8 to, double t) { return (Uint8)SDL_lround(from + (to - from) * t); }

// Always from the inner end, so that triangles that share an edge cut it at the very same point.
static Vertex cut_edge(const Vertex *inner, const Vertex *outer, double t) {
  SDL_Color from = inner->color, to = outer->color;
  return (Vertex){
      {inner->at.x + (outer->at.x - inner->at.x) * t, inner->at.y + (outer->at.y - inner->at.y) * t},
      {mix_channel(from.r, to.r, t), mix_channel(from.g, to.g, t), mix_channel(from.b, to.b, t),
       mix_channel(from.a, to.a, t)},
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

// SDL's software renderer works in ints, which a long floor seen from close by would overflow.
static void push_clipped(Canvas *canvas, Vertex a, Vertex b, Vertex c) {
  Vertex polygon[MOST_CLIPPED] = {a, b, c}, spare[MOST_CLIPPED];
  int count = 3;
  for (int side = 0; side < SIDES; side += 2) {
    count = clip_to_side(canvas, side, polygon, count, spare);
    count = clip_to_side(canvas, side + 1, spare, count, polygon);
  }
  for (int i = 2; i < count; i++) {
    push(canvas, &polygon[0]);
    push(canvas, &polygon[i - 1]);
    push(canvas, &polygon[i]);
  }
}

void canvas_triangle(Canvas *canvas, Vertex a, Vertex b, Vertex c) {
  if (is_inside(canvas, a.at) && is_inside(canvas, b.at) && is_inside(canvas, c.at)) {
    push(canvas, &a);
    push(canvas, &b);
    push(canvas, &c);
  } else {
    push_clipped(canvas, a, b, c);
  }
}
