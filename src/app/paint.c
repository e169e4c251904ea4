#include "app/paint.h"

#include <math.h>

enum { MOST_RINGS = 4, MOST_ARC_STEPS = 512, FEWEST_CIRCLE_STEPS = 6 };

static const double ARC_ERROR = 0.15; // window pixels by which a chord may stray from its arc
static const double RIM = 1;          // window pixels
static const double SHADE = 0.68;

// A copy of the outline, `offset` canvas pixels further out. Colours blend from each ring to the next.
typedef struct {
  double offset;
  SDL_Color color;
} Ring;

typedef struct {
  Ring rings[MOST_RINGS];
  int ring_count;
  double longest_mitre; // as a multiple of a ring's offset; sharper corners are blunted
  bool fills;           // what the first ring encloses
} Brush;

// Takes an outline a point at a time, so that no figure is too long for it.
typedef struct {
  Canvas *canvas;
  const Brush *brush;
  Vertex first[MOST_RINGS], last[MOST_RINGS];
  int count;
} Trace;

SDL_Color paint_color(const float channels[4]) {
  Uint8 bytes[4];
  for (int i = 0; i < 4; i++) bytes[i] = (Uint8)lroundf(255 * fminf(fmaxf(channels[i], 0), 1));
  return (SDL_Color){bytes[0], bytes[1], bytes[2], bytes[3]};
}

SDL_Color paint_darker(SDL_Color color) {
  return (SDL_Color){(Uint8)(color.r * SHADE), (Uint8)(color.g * SHADE), (Uint8)(color.b * SHADE), color.a};
}

static SDL_Color faded(SDL_Color color, double opacity) {
  color.a = (Uint8)(color.a * opacity);
  return color;
}

static void add_ring(Brush *brush, double offset, SDL_Color color) {
  brush->rings[brush->ring_count++] = (Ring){offset, color};
}

static void bridge(const Trace *trace, const Vertex *to) {
  const Vertex *from = trace->last;
  for (int i = 1; i < trace->brush->ring_count; i++) {
    canvas_triangle(trace->canvas, from[i - 1], from[i], to[i]);
    canvas_triangle(trace->canvas, from[i - 1], to[i], to[i - 1]);
  }
}

// `outward` is how far the point moves for each pixel that the outline grows by.
static void trace_point(Trace *trace, Point at, Point outward, double radius) {
  Vertex next[MOST_RINGS] = {0};
  for (int i = 0; i < trace->brush->ring_count; i++) {
    const Ring *ring = &trace->brush->rings[i];
    double reach = radius > 0 ? fmax(radius + ring->offset, 0) : ring->offset;
    next[i] = (Vertex){{at.x + outward.x * reach, at.y + outward.y * reach}, ring->color};
  }
  if (trace->count == 0) SDL_memcpy(trace->first, next, sizeof next);
  else bridge(trace, next);
  if (trace->count > 1 && trace->brush->fills) canvas_triangle(trace->canvas, trace->first[0], trace->last[0], next[0]);
  SDL_memcpy(trace->last, next, sizeof next);
  trace->count++;
}

// Goes round `center` from the direction `outward` through `sweep` radians, and stops a step short.
static void trace_arc(Trace *trace, Point center, double radius, Point outward, double sweep) {
  double longest_step = fmin(sqrt(8 * ARC_ERROR * trace->canvas->density / radius), 2 * M_PI / FEWEST_CIRCLE_STEPS);
  int steps = (int)fmin(fmax(ceil(fabs(sweep) / longest_step), 1), MOST_ARC_STEPS);
  double cosine = cos(sweep / steps), sine = sin(sweep / steps);
  for (int i = 0; i < steps; i++) {
    trace_point(trace, center, outward, radius);
    outward = (Point){outward.x * cosine - outward.y * sine, outward.x * sine + outward.y * cosine};
  }
}

static void trace_corner(Trace *trace, Point at, double radius, Point before, Point after, double winding) {
  double cosine = before.x * after.x + before.y * after.y;
  if (radius > 0) {
    trace_arc(trace, at, radius, before, winding * acos(fmin(fmax(cosine, -1), 1)));
    trace_point(trace, at, after, radius);
  } else {
    double longest = trace->brush->longest_mitre, stretch = 1 / fmax(1 + cosine, 2 / (longest * longest));
    trace_point(trace, at, (Point){(before.x + after.x) * stretch, (before.y + after.y) * stretch}, 0);
  }
}

static Point pixel_at(const Canvas *canvas, const View *view, Figure figure, int index) {
  const float *point = figure.points + 2 * (size_t)(index % figure.count);
  return (Point){canvas->width / 2.0 + (point[0] - view->center.x) * view->scale.x,
                 canvas->height / 2.0 + (point[1] - view->center.y) * view->scale.y};
}

static double winding_of(const Canvas *canvas, const View *view, Figure figure) {
  Point origin = pixel_at(canvas, view, figure, 0);
  double area = 0;
  for (int i = 2; i < figure.count; i++) {
    Point p = pixel_at(canvas, view, figure, i - 1), q = pixel_at(canvas, view, figure, i);
    area += (p.x - origin.x) * (q.y - origin.y) - (p.y - origin.y) * (q.x - origin.x);
  }
  return area < 0 ? -1 : 1;
}

// Of the edge that starts at a point. False if it has no length.
static bool edge_normal(const Canvas *canvas, const View *view, Figure figure, int index, double winding,
                        Point *normal) {
  Point from = pixel_at(canvas, view, figure, index), to = pixel_at(canvas, view, figure, index + 1);
  double dx = to.x - from.x, dy = to.y - from.y, length = sqrt(dx * dx + dy * dy);
  if (!(length > 0)) return false;
  *normal = (Point){winding * dy / length, -winding * dx / length};
  return true;
}

// `radius` is in canvas pixels, and stands for the figure's own.
static void paint(Canvas *canvas, const View *view, Figure figure, double radius, const Brush *brush) {
  Trace trace = {.canvas = canvas, .brush = brush};
  double winding = winding_of(canvas, view, figure);
  Point before = {1, 0}, after;
  int last = figure.count - 1;
  while (last >= 0 && !edge_normal(canvas, view, figure, last, winding, &before)) last--;

  if (last < 0 && radius > 0) trace_arc(&trace, pixel_at(canvas, view, figure, 0), radius, before, 2 * M_PI);
  for (int i = 0; i <= last; i++) {
    if (!edge_normal(canvas, view, figure, i, winding, &after)) continue;
    trace_corner(&trace, pixel_at(canvas, view, figure, i), radius, before, after, winding);
    before = after;
  }
  if (trace.count > 0) bridge(&trace, trace.first);
}

static Brush fill_brush(const Canvas *canvas, SDL_Color color, Edge edge) {
  Brush brush = {.longest_mitre = M_SQRT2, .fills = true};
  double feather = canvas->feathered ? 1 : 0;
  // Translucent fringes that overlap add up to about the right colour. Opaque ones do not, so those go outside.
  double fringe = edge == EDGE_SEAMLESS && color.a == SDL_ALPHA_OPAQUE ? 0 : -feather / 2;
  if (edge == EDGE_RIMMED) {
    add_ring(&brush, -RIM * canvas->density - feather / 2, color);
    color = paint_darker(color);
  }
  add_ring(&brush, fringe, color);
  if (canvas->feathered) add_ring(&brush, fringe + feather, faded(color, 0));
  return brush;
}

void paint_fill(Canvas *canvas, const View *view, Figure figure, SDL_Color color, Edge edge) {
  Brush brush = fill_brush(canvas, color, edge);
  paint(canvas, view, figure, figure.radius * fabs(view->scale.x), &brush);
}

void paint_stroke(Canvas *canvas, const View *view, Figure figure, SDL_Color color, double width) {
  double half = width * canvas->density / 2;
  // A line thinner than a pixel is drawn fainter instead.
  if (half < 0.5) {
    color = faded(color, 2 * half);
    half = 0.5;
  }
  if (figure.count < 3 && figure.radius == 0) {
    Brush solid = fill_brush(canvas, color, EDGE_PLAIN);
    paint(canvas, view, figure, half, &solid);
    return;
  }

  Brush brush = {.longest_mitre = 3};
  double fringe = canvas->feathered ? 0.5 : 0;
  if (canvas->feathered) add_ring(&brush, -half - fringe, faded(color, 0));
  add_ring(&brush, -half + fringe, color);
  if (half > fringe) add_ring(&brush, half - fringe, color);
  if (canvas->feathered) add_ring(&brush, half + fringe, faded(color, 0));
  paint(canvas, view, figure, figure.radius * fabs(view->scale.x), &brush);
}
