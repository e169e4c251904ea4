// GJK (Gilbert, Johnson and Keerthi): moves a simplex towards the origin in the Minkowski difference of two cores. It
// works in doubles, since a gap of a millimetre beside a floor of a kilometre is lost in floats.
#include "engine/collision/convex/3d/axis.h"

enum { MAX_GJK_STEPS = 40 };

typedef struct {
  int count;
  Wide points[4];
  Vec seconds[4]; // the second core's support point for each
  double weights[4];
} Simplex;

// A point of the simplex, as the newest vertex plus weighted edges from that to two of the others.
typedef struct {
  Wide point;
  double squared, weights[3];
} SimplexPoint;

static void try_simplex_point(SimplexPoint *best, Wide base, const Wide *spokes, int i, double first, int j,
                              double second) {
  Wide point = wide_along(wide_along(base, spokes[i], first), spokes[j], second);
  if (wide_dot(point, point) >= best->squared) return;
  *best = (SimplexPoint){point, wide_dot(point, point)};
  best->weights[j] = second;
  best->weights[i] = first;
}

static bool holds_origin(Wide base, const Wide spokes[3], const Wide normals[3]) {
  double whole = wide_dot(normals[0], spokes[2]), sum = 0;
  for (int i = 0; i < 3; i++) {
    double share = -wide_dot(normals[i], base) * whole;
    if (share <= 0) return false;
    sum += share;
  }
  return sum < whole * whole;
}

// The point nearest to the origin, of the faces and edges that the newest point is in.
static SimplexPoint nearest_simplex_point(const Simplex *simplex) {
  int others = simplex->count - 1, sides = others == 3 ? 3 : others == 2;
  Wide base = simplex->points[others], spokes[3] = {0}, normals[3] = {0};
  SimplexPoint best = {base, wide_dot(base, base)};
  for (int i = 0; i < others; i++) spokes[i] = wide_sub(simplex->points[i], base);
  for (int i = 0; i < sides; i++) normals[i] = wide_cross(spokes[i], spokes[i == 2 ? 0 : i + 1]);
  if (others == 3 && holds_origin(base, spokes, normals)) return (SimplexPoint){0};
  uint32_t edges = (1U << others) - 1;
  for (int i = 0; i < sides; i++) {
    int j = i == 2 ? 0 : i + 1;
    Wide across = wide_cross(base, normals[i]);
    double whole = wide_dot(normals[i], normals[i]), first = wide_dot(across, spokes[j]),
           second = -wide_dot(across, spokes[i]);
    if (!(first > 0 && second > 0 && first + second < whole)) continue;
    try_simplex_point(&best, base, spokes, i, first / whole, j, second / whole);
    edges &= ~(1U << i | 1U << j);
  }
  FOR_EACH_BIT(i, edges) {
    double along = -wide_dot(base, spokes[i]), whole = wide_dot(spokes[i], spokes[i]);
    if (along > 0 && along < whole) try_simplex_point(&best, base, spokes, (int)i, along / whole, (int)i, 0);
  }
  return best;
}

// Keeps only the vertices that have a weight in the nearest point.
static void reduce_simplex(Simplex *simplex, const SimplexPoint *closest) {
  int newest = simplex->count - 1;
  simplex->count = 0;
  for (int i = 0; i <= newest; i++) {
    simplex->points[simplex->count] = simplex->points[i];
    simplex->seconds[simplex->count] = simplex->seconds[i];
    simplex->weights[simplex->count] =
        i < newest ? closest->weights[i] : 1 - (closest->weights[0] + closest->weights[1] + closest->weights[2]);
    simplex->count += i == newest || closest->weights[i] > 0;
  }
}

bool gjk_nearest(const Pair *pair, Vec shift, Axis *axis) {
  Simplex simplex = {0};
  Vec guess = vec_is_zero(shift) ? pair->offset : shift;
  Wide nearest = vec_is_zero(guess) ? (Wide){0, 1, 0} : wide_of(guess);
  double squared = DBL_MAX, noise = 2 * FLT_EPSILON * min_of(pair->cores[0].hull->outer, pair->cores[1].hull->outer);
  for (int step = 0; step < MAX_GJK_STEPS; step++) {
    double length = wide_length(nearest);
    Vec direction = wide_narrow(wide_scale(nearest, 1 / length)), second = pair_support(pair, 1, vec_neg(direction));
    Wide point = wide_sub(wide_add(wide_of(second), wide_of(shift)), wide_of(pair_support(pair, 0, direction)));
    if (step > 0 && wide_dot(point, nearest) >= squared * (1 - 1e-7) - noise * length) break;
    simplex.points[simplex.count] = point;
    simplex.seconds[simplex.count++] = second;
    SimplexPoint closest = nearest_simplex_point(&simplex);
    if (closest.squared <= noise * noise) return false;
    if (!(closest.squared < squared)) {
      simplex.count--;
      break;
    }
    reduce_simplex(&simplex, &closest);
    nearest = closest.point;
    squared = closest.squared;
  }
  *axis = (Axis){(float)sqrt(squared), wide_narrow(wide_unit(nearest)), vec_all(0), 0, NO_FACE, true};
  for (int i = 0; i < simplex.count; i++)
    axis->point = vec_along(axis->point, simplex.seconds[i], (float)simplex.weights[i]);
  return simplex.count > 0;
}
