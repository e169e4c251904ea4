#include "app/paint.h"

#include <math.h>

#include "app/palette.h"
#include "app/stamp.h"
#include "app/triangulate.h"
#include "base/scalar.h"

enum { MOST_RINGS = 4, FEW_CORNERS = 16, MOST_ARC_STEPS = 512, FEWEST_CIRCLE_STEPS = 6 };

static const double ARC_ERROR = 0.1; // canvas pixels by which a chord may stray from its arc
static const double SQUARE_ERROR = 0.05; // and a box's corner from a right angle's
static const double LONGEST_MITRE = 3, THINNEST_SEAMLESS = 2;
static const SDL_Color CLEAR = {0, 0, 0, 0};

// A copy of the outline, `offset` canvas pixels further out. Colours blend from each ring to the next.
typedef struct {
  double offset;
  SDL_Color color;
} Ring;

typedef struct {
  Ring rings[MOST_RINGS];
  int ring_count;
  double longest_mitre; // as a multiple of a ring's offset; sharper corners are blunted
  bool fills;           // what the first ring encloses, if that is convex
  Point *first_ring;    // or else, room for its points,
  int *first_ring_count; // which are counted here
} Brush;

// Takes an outline a point at a time, so that no figure is too long for it. Each point becomes a rib across the rings.
typedef struct {
  Canvas *canvas;
  const Brush *brush;
  int count;
  bool is_clipped;
  int first_rib, last_rib;                    // their first vertices on the canvas,
  Vertex first[MOST_RINGS], last[MOST_RINGS]; // or, if it is clipped, the vertices themselves
} Trace;

// What a figure measures on the canvas, without its radius.
typedef struct {
  Point min, max;
  double area; // signed
} Extent;

static void add_ring(Brush *brush, double offset, SDL_Color color) {
  brush->rings[brush->ring_count++] = (Ring){offset, premultiplied(color)};
}

static void bridge_clipped(const Trace *trace, const Vertex *to) {
  const Vertex *from = trace->last;
  for (int i = 1; i < trace->brush->ring_count; i++) {
    canvas_triangle(trace->canvas, NULL, from[i - 1], from[i], to[i]);
    canvas_triangle(trace->canvas, NULL, from[i - 1], to[i], to[i - 1]);
  }
}

static inline void bridge(const Trace *trace, int to) {
  int from = trace->last_rib;
  for (int i = 1; i < trace->brush->ring_count; i++) {
    canvas_join(trace->canvas, from + i - 1, from + i, to + i);
    canvas_join(trace->canvas, from + i - 1, to + i, to + i - 1);
  }
}

static inline Vertex rib_vertex(const Ring *ring, Point at, Point outward, double radius) {
  double reach = radius + ring->offset;
  return (Vertex){point_along(at, outward, radius > 0 && reach < 0 ? 0 : reach), ring->color, {0, 0}};
}

static void trace_clipped(Trace *trace, Point at, Point outward, double radius) {
  Vertex next[MOST_RINGS] = {0};
  for (int i = 0; i < trace->brush->ring_count; i++) next[i] = rib_vertex(&trace->brush->rings[i], at, outward, radius);
  if (trace->count == 0) SDL_memcpy(trace->first, next, sizeof next);
  else bridge_clipped(trace, next);
  if (trace->count > 1 && trace->brush->fills)
    canvas_triangle(trace->canvas, NULL, trace->first[0], trace->last[0], next[0]);
  SDL_memcpy(trace->last, next, sizeof next);
  trace->count++;
}

// `outward` is how far the point moves for each pixel that the outline grows by.
static inline void trace_point(Trace *trace, Point at, Point outward, double radius) {
  const Brush *brush = trace->brush;
  if (brush->first_ring) brush->first_ring[(*brush->first_ring_count)++] = rib_vertex(brush->rings, at, outward, 0).at;
  if (trace->is_clipped) {
    trace_clipped(trace, at, outward, radius);
    return;
  }
  Canvas *canvas = trace->canvas;
  // With room to close the outline afterwards.
  if (!canvas_reserve(canvas, NULL, MOST_RINGS, (size_t)12 * MOST_RINGS)) return;
  int rib = (int)canvas->vertices.count;
  for (int i = 0; i < trace->brush->ring_count; i++)
    canvas_add_vertex(canvas, rib_vertex(&trace->brush->rings[i], at, outward, radius));
  if (trace->count == 0) trace->first_rib = rib;
  else bridge(trace, rib);
  if (trace->count > 1 && trace->brush->fills) canvas_join(canvas, trace->first_rib, trace->last_rib, rib);
  trace->last_rib = rib;
  trace->count++;
}

// Goes round `center` from the direction `outward` through `sweep` radians, and stops a step short.
static void trace_arc(Trace *trace, Point center, double radius, Point outward, double sweep) {
  double longest_step = fmin(sqrt(8 * ARC_ERROR / radius), 2 * M_PI / FEWEST_CIRCLE_STEPS);
  int steps = (int)fmin(fmax(ceil(fabs(sweep) / longest_step), 1), MOST_ARC_STEPS);
  double cosine = cos(sweep / steps), sine = sin(sweep / steps);
  for (int i = 0; i < steps; i++) {
    trace_point(trace, center, outward, radius);
    outward = (Point){outward.x * cosine - outward.y * sine, outward.x * sine + outward.y * cosine};
  }
}

static inline void trace_corner(Trace *trace, Point at, double radius, Point before, Point after, double winding) {
  double cosine = before.x * after.x + before.y * after.y;
  if (radius > 0) {
    trace_arc(trace, at, radius, before, winding * acos(fmin(fmax(cosine, -1), 1)));
    trace_point(trace, at, after, radius);
  } else {
    double longest = trace->brush->longest_mitre, stretch = 1 / SDL_max(1 + cosine, 2 / (longest * longest));
    trace_point(trace, at, (Point){(before.x + after.x) * stretch, (before.y + after.y) * stretch}, 0);
  }
}

static inline Point pixel_at(const View *view, const Figure *figure, int index) {
  const float *point = figure->points + 2 * (size_t)index;
  return view_pixel(view, point[0], point[1]);
}

static Extent extent_of(const View *view, const Figure *figure) {
  Point origin = pixel_at(view, figure, 0), last = origin;
  Extent extent = {origin, origin, 0};
  for (int i = 1; i < figure->count; i++) {
    Point at = pixel_at(view, figure, i);
    extent.min = (Point){SDL_min(extent.min.x, at.x), SDL_min(extent.min.y, at.y)};
    extent.max = (Point){SDL_max(extent.max.x, at.x), SDL_max(extent.max.y, at.y)};
    extent.area += ((last.x - origin.x) * (at.y - origin.y) - (last.y - origin.y) * (at.x - origin.x)) / 2;
    last = at;
  }
  return extent;
}

// Across a convex figure's narrowest, near enough.
static double thickness_of(const Extent *extent, double radius) {
  double diameter = point_length(point_along(extent->max, extent->min, -1));
  return 2 * radius + (diameter > 0 ? M_SQRT2 * fabs(extent->area) / diameter : 0);
}

// False if the edge has no length.
static inline bool edge_normal(Point from, Point to, double winding, Point *normal) {
  Point along = point_along(to, from, -1);
  double length = point_length(along);
  if (!(length > 0)) return false;
  *normal = (Point){along.y * (winding / length), -along.x * (winding / length)};
  return true;
}

// False if it would be out of sight.
static bool start_trace(Trace *trace, Canvas *canvas, const Brush *brush, const Extent *extent, double radius) {
  double margin = radius + LONGEST_MITRE * (fabs(brush->rings[brush->ring_count - 1].offset) + 1);
  Overlap overlap =
      canvas_overlap(canvas, point_along(extent->min, (Point){1, 1}, -margin), point_along(extent->max, (Point){1, 1}, margin));
  trace->canvas = canvas;
  trace->brush = brush;
  trace->count = trace->first_rib = trace->last_rib = 0;
  trace->is_clipped = overlap == CANVAS_OVERFLOWED;
  return overlap != CANVAS_MISSED;
}

// What `paint` does, for the common case: a filled polygon with a few sharp corners that needs no clipping.
// False if it has left it to `paint`.
static bool paint_simply(Canvas *canvas, const View *view, const Figure *figure, double winding, const Brush *brush) {
  int count = figure->count, rings = brush->ring_count;
  SDL_FPoint points[FEW_CORNERS + 1], normals[FEW_CORNERS];
  for (int i = 0; i < count; i++) {
    Point at = pixel_at(view, figure, i);
    points[i] = (SDL_FPoint){(float)at.x, (float)at.y};
  }
  points[count] = points[0];
  for (int i = 0; i < count; i++) {
    float dx = points[i + 1].x - points[i].x, dy = points[i + 1].y - points[i].y, squared = dx * dx + dy * dy;
    if (squared < 1e-4F) return false;
    float scale = (float)winding / sqrtf(squared);
    normals[i] = (SDL_FPoint){dy * scale, -dx * scale};
  }
  if (!canvas_reserve(canvas, NULL, (size_t)count * (size_t)rings, 6 * (size_t)count * (size_t)rings)) return true;

  int first = (int)canvas->vertices.count, *index = canvas->indices.at + canvas->indices.count;
  SDL_Vertex *vertex = canvas->vertices.at + first;
  float bluntest = (float)(2 / (brush->longest_mitre * brush->longest_mitre));
  for (int i = 0, last = count - 1; i < count; last = i++) {
    SDL_FPoint before = normals[last], after = normals[i];
    float stretch = 1 / max_of(1 + before.x * after.x + before.y * after.y, bluntest);
    int from = first + last * rings, to = first + i * rings;
    for (int ring = 0; ring < rings; ring++) {
      float reach = (float)brush->rings[ring].offset * stretch;
      *vertex++ = (SDL_Vertex){{points[i].x + (before.x + after.x) * reach, points[i].y + (before.y + after.y) * reach},
                               brush->rings[ring].color};
      if (ring == 0) continue;
      index[0] = index[3] = from + ring - 1, index[1] = from + ring, index[2] = index[4] = to + ring;
      index[5] = to + ring - 1;
      index += 6;
    }
    if (i > 1) index[0] = first, index[1] = from, index[2] = to, index += 3;
  }
  canvas->vertices.count = (size_t)(vertex - canvas->vertices.at);
  canvas->indices.count = (size_t)(index - canvas->indices.at);
  return true;
}

// `radius` is in canvas pixels, and stands for the figure's own.
static void paint(Canvas *canvas, const View *view, const Figure *figure, const Extent *extent, double radius,
                  const Brush *brush) {
  Trace trace;
  if (!start_trace(&trace, canvas, brush, extent, radius)) return;
  double winding = extent->area < 0 ? -1 : 1;
  bool is_simple = radius == 0 && brush->fills && !trace.is_clipped && figure->count > 2 && figure->count <= FEW_CORNERS;
  if (is_simple && paint_simply(canvas, view, figure, winding, brush)) return;
  Point start = pixel_at(view, figure, 0), at = start, before = {1, 0}, after;
  int last = figure->count - 1;
  while (last > 0 && !edge_normal(pixel_at(view, figure, last), start, winding, &before)) last--;

  if (last == 0 && radius > 0) trace_arc(&trace, start, radius, before, 2 * M_PI);
  for (int i = 0; last > 0 && i <= last; i++) {
    Point next = i < last ? pixel_at(view, figure, i + 1) : start;
    if (!edge_normal(at, next, winding, &after)) continue;
    trace_corner(&trace, at, radius, before, after, winding);
    before = after;
    at = next;
  }
  if (trace.count == 0 || canvas->is_full) return;
  if (trace.is_clipped) bridge_clipped(&trace, trace.first);
  else bridge(&trace, trace.first_rib);
}

// Whether the figure is a ball, a capsule or a box. If so it fills in the stamp's place and size.
static inline bool fit_stamp(const View *view, const Figure *figure, float radius, Stamp *stamp) {
  if (figure->count == 3 || figure->count > 4) return false;
  Point first = pixel_at(view, figure, 0), along = {0, 0}, across = {0, 0};
  float length = 0, width = 0;
  if (figure->count > 1) {
    along = point_along(pixel_at(view, figure, 1), first, -1);
    length = (float)point_length(along);
  }
  if (figure->count == 4) {
    across = point_along(pixel_at(view, figure, 3), first, -1);
    width = (float)point_length(across);
    Point miss = point_along(point_along(point_along(pixel_at(view, figure, 2), first, -1), along, -1), across, -1);
    double lean = fabs(along.x * across.x + along.y * across.y);
    if (fabs(miss.x) + fabs(miss.y) > SQUARE_ERROR || !(lean < SQUARE_ERROR * length)) return false;
  }
  Point middle = point_along(point_along(first, along, 0.5), across, 0.5);
  Point axis = length > 0 ? point_along((Point){0, 0}, along, 1 / length) : (Point){1, 0};
  *stamp = (Stamp){(float)middle.x, (float)middle.y, (float)axis.x, (float)axis.y, length / 2 + radius, width / 2 + radius, radius};
  return true;
}

static bool is_small(const Stamp *stamp) { return stamp->half_length < STAMP_REACH && stamp->half_width < STAMP_REACH; }

static Brush fill_brush(const Canvas *canvas, SDL_Color color, Edge edge) {
  Brush brush = {.longest_mitre = M_SQRT2, .fills = true};
  // Translucent fringes that overlap add up to about the right colour. Opaque ones do not, so those go outside.
  double fringe = edge == EDGE_SEAMLESS && color.a == SDL_ALPHA_OPAQUE ? 0 : -0.5;
  if (edge >= EDGE_RIMMED) {
    add_ring(&brush, -RIM_WIDTH * canvas->density - 0.5, color);
    color = color_shaded(color);
  }
  add_ring(&brush, fringe, color);
  add_ring(&brush, fringe + 1, CLEAR);
  return brush;
}

static void paint_spot(Canvas *canvas, const View *view, const Figure *ball, SDL_Color color, const float *facing) {
  float reach = SPOT_OFFSET * ball->radius;
  float center[2] = {ball->points[0] + reach * facing[0], ball->points[1] + reach * facing[1]};
  paint_fill(canvas, view, &(Figure){center, 1, SPOT_RADIUS * ball->radius}, color_shaded(color), EDGE_PLAIN, NULL);
}

static void fill_outline(Canvas *canvas, const View *view, const Figure *figure, SDL_Color color, Edge edge,
                         bool is_upright_box) {
  double radius = figure->radius * fabs(view->scale.x);
  Extent extent = extent_of(view, figure);
  double thickness = thickness_of(&extent, radius);
  if (thickness < (edge == EDGE_SEAMLESS ? THINNEST_SEAMLESS : THINNEST_RIMMED * canvas->density)) edge = EDGE_PLAIN;
  Brush brush = fill_brush(canvas, color, edge);
  if (edge == EDGE_SEAMLESS && is_upright_box) {
    // Its edges follow the pixels, so it needs no fringe.
    brush.ring_count = 1;
    brush.rings[0].offset = 0;
  }
  paint(canvas, view, figure, &extent, radius, &brush);
}

void paint_fill(Canvas *canvas, const View *view, const Figure *figure, SDL_Color color, Edge edge, const float *facing) {
  Stamp stamp;
  bool fits = fit_stamp(view, figure, figure->radius * (float)fabs(view->scale.x), &stamp);
  bool has_spot = edge == EDGE_SPOTTED && figure->count == 1;
  if (fits && is_small(&stamp) && edge != EDGE_SEAMLESS) {
    stamp.has_rim = edge != EDGE_PLAIN && 2 * SDL_min(stamp.half_length, stamp.half_width) >= THINNEST_RIMMED * canvas->density;
    stamp.has_spot = has_spot && stamp.has_rim;
    if (stamp.has_spot) {
      stamp.axis_x = view->scale.x < 0 ? -facing[0] : facing[0];
      stamp.axis_y = view->scale.y < 0 ? -facing[1] : facing[1];
    }
    stamp_paint(canvas, &stamp, color);
    return;
  }
  bool is_upright_box = fits && stamp.radius == 0 && fabsf(stamp.axis_x * stamp.axis_y) < 1e-6F;
  fill_outline(canvas, view, figure, color, edge, is_upright_box);
  if (has_spot) paint_spot(canvas, view, figure, color, facing);
}

// It turns one way at each corner, and goes round once.
static bool is_convex(const Figure *figure) {
  Point before = {0, 0};
  double turning = 0, heading = 0;
  int reversals = 0;
  for (size_t count = (size_t)figure->count, i = 0; i < 2 * count; i++) {
    const float *from = figure->points + 2 * (i % count), *to = figure->points + 2 * ((i + 1) % count);
    Point edge = {(double)to[0] - from[0], (double)to[1] - from[1]};
    double turn = before.x * edge.y - before.y * edge.x;
    reversals += edge.x * heading < 0;
    if (turn * turning < 0 || reversals > 4) return false;
    if (turn != 0) turning = turn;
    if (edge.x != 0) heading = edge.x;
    if (edge.x != 0 || edge.y != 0) before = edge;
  }
  return true;
}

void paint_area(Canvas *canvas, const View *view, const Figure *figure, SDL_Color color) {
  Extent extent = extent_of(view, figure);
  if (figure->radius == 0 && extent.area == 0) return;
  if (figure->radius > 0 || is_convex(figure)) {
    paint_fill(canvas, view, figure, color, EDGE_PLAIN, NULL);
    return;
  }
  int count = 0;
  Brush brush = fill_brush(canvas, color, EDGE_PLAIN);
  brush.fills = false;
  brush.first_ring = malloc((size_t)figure->count * sizeof(Point));
  brush.first_ring_count = &count;
  canvas->is_full |= !brush.first_ring;
  if (!brush.first_ring) return;
  paint(canvas, view, figure, &extent, 0, &brush);
  triangulate(canvas, brush.first_ring, count, extent.area < 0 ? -1 : 1, premultiplied(color));
  free(brush.first_ring);
}

// In canvas pixels. A line thinner than a pixel is drawn fainter instead.
static double half_width_of(const Canvas *canvas, double width, SDL_Color *color) {
  double half = width * canvas->density / 2;
  if (half < 0.5) *color = color_faded(*color, 2 * half);
  return SDL_max(half, 0.5);
}

static Brush line_brush(double half, SDL_Color color) {
  Brush brush = {.longest_mitre = LONGEST_MITRE};
  add_ring(&brush, -half - 0.5, CLEAR);
  add_ring(&brush, -half + 0.5, color);
  if (half > 0.5) add_ring(&brush, half - 0.5, color);
  add_ring(&brush, half + 0.5, CLEAR);
  return brush;
}

void paint_stroke(Canvas *canvas, const View *view, const Figure *figure, SDL_Color color, double width) {
  double half = half_width_of(canvas, width, &color);
  bool is_solid = figure->count < 3 && figure->radius == 0;
  Stamp stamp;
  if (is_solid && fit_stamp(view, figure, (float)half, &stamp) && is_small(&stamp)) {
    stamp_paint(canvas, &stamp, color);
    return;
  }
  Extent extent = extent_of(view, figure);
  Brush brush = is_solid ? fill_brush(canvas, color, EDGE_PLAIN) : line_brush(half, color);
  paint(canvas, view, figure, &extent, is_solid ? half : figure->radius * fabs(view->scale.x), &brush);
}

void paint_path(Canvas *canvas, const View *view, const Figure *figure, SDL_Color color, double width) {
  SDL_Color ink = color;
  double half = half_width_of(canvas, width, &ink);
  Brush brush = line_brush(half, ink);
  Extent extent = extent_of(view, figure);
  Trace trace;
  if (!start_trace(&trace, canvas, &brush, &extent, 0)) return;
  Point at = pixel_at(view, figure, 0), before = {0, 0}, after;
  for (int i = 1; i < figure->count; i++) {
    Point next = pixel_at(view, figure, i);
    if (!edge_normal(at, next, 1, &after)) continue;
    if (trace.count > 0 && before.x * after.x + before.y * after.y < 0) {
      // A mitre would be a spike, so the line ends here and starts again.
      trace_point(&trace, at, before, 0);
      trace.count = 0;
    }
    if (trace.count == 0 && ink.a == SDL_ALPHA_OPAQUE) paint_dot(canvas, view, figure->points + 2 * (size_t)(i - 1), color, width);
    trace_corner(&trace, at, 0, trace.count > 0 ? before : after, after, 1);
    before = after;
    at = next;
  }
  if (trace.count > 0) trace_point(&trace, at, before, 0);
  if (ink.a == SDL_ALPHA_OPAQUE) paint_dot(canvas, view, figure->points + 2 * (size_t)(figure->count - 1), color, width);
}
