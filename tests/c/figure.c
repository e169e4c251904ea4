#include "figure.h"

static Heap heap;

static Point minus(Point a, Point b) { return (Point){a.x - b.x, a.y - b.y}; }
static double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
static Point point_after(const Figure *figure, int i) { return figure->points[(i + 1) % figure->count]; }

double distance_to_edge(Point point, Point from, Point to) {
  Point edge = minus(to, from), offset = minus(point, from);
  double share = dot(edge, edge) > 0 ? fmin(fmax(dot(offset, edge) / dot(edge, edge), 0), 1) : 0;
  return hypot(offset.x - share * edge.x, offset.y - share * edge.y);
}

Figure figure_of(const Convex *convex) {
  Figure figure = {.count = convex->hull->count, .radius = convex->hull->radius};
  assert_in_range(figure.count, 1, MAX_FIGURE_POINTS);
  Point origin = point_of(convex->frame.origin), turn = {convex->frame.rotation.cos, convex->frame.rotation.sin};
  for (int i = 0; i < figure.count; i++) {
    Point p = point_of(corner_at(convex, i));
    figure.points[i] = (Point){origin.x + turn.x * p.x - turn.y * p.y, origin.y + turn.y * p.x + turn.x * p.y};
  }
  return figure;
}

double figure_outline_distance(const Figure *figure, Point point) {
  double least = INFINITY;
  for (int i = 0; i < figure->count; i++)
    least = fmin(least, distance_to_edge(point, figure->points[i], point_after(figure, i)));
  return least;
}

double figures_separation(const Figure *a, const Figure *b, Point direction) {
  double end = -INFINITY, start = INFINITY, length = hypot(direction.x, direction.y);
  if (length == 0) return -INFINITY;
  for (int i = 0; i < a->count; i++) end = fmax(end, dot(a->points[i], direction));
  for (int i = 0; i < b->count; i++) start = fmin(start, dot(b->points[i], direction));
  return (start - end) / length - a->radius - b->radius;
}

static double best_edge_separation(const Figure *a, const Figure *b) {
  double best = -INFINITY;
  for (int i = 0; i < a->count; i++) {
    Point edge = minus(point_after(a, i), a->points[i]);
    best = fmax(best, fmax(figures_separation(a, b, (Point){edge.y, -edge.x}), figures_separation(a, b, edge)));
  }
  return best;
}

double figures_distance(const Figure *a, const Figure *b) {
  double radii = a->radius + b->radius, best = fmax(best_edge_separation(a, b), best_edge_separation(b, a));
  if (isfinite(best) && best + radii <= 0) return best;
  double least = INFINITY;
  for (int i = 0; i < a->count; i++) least = fmin(least, figure_outline_distance(b, a->points[i]));
  for (int i = 0; i < b->count; i++) least = fmin(least, figure_outline_distance(a, b->points[i]));
  return least - radii;
}

double figure_point_distance(const Figure *figure, Vec point) {
  return figures_distance(figure, &(Figure){.count = 1, .points = {point_of(point)}});
}

const Heap *hull_heap(void) { return &heap; }

void set_hull(Hull *hull, const Vec *points, int count, float radius) {
  // The end of the last test freed the heap's memory.
  if (test_memory.count == 0) heap = (Heap){0};
  hull_set(&test_memory, &heap, hull, points, count, radius);
}

// The points are on an ellipse, and so convex.
void random_hull(Hull *hull, float size) {
  int count = random_int(0, 9) == 0 ? random_int(9, MAX_FIGURE_POINTS) : random_int(1, 8);
  double width = size * random_in(0.4, 1), height = size * random_in(0.4, 1);
  Vec points[MAX_FIGURE_POINTS], middle = random_vec(size / 2);
  for (int i = 0; i < count; i++) {
    double angle = 2 * PI * (i + random_in(0, 0.6)) / count;
    points[i] = vec_add(middle, vec_xy((float)(width * cos(angle)), (float)(height * sin(angle))));
  }
  set_hull(hull, points, count, count == 1 || random_int(0, 1) ? size * (float)random_in(0.05, 0.5) : 0);
}

Frame random_frame(float reach) {
  Vec origin = random_vec(reach);
  return (Frame){origin, rot_of(random_angle())};
}
