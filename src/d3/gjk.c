// Walks a simplex over the differences of two cores' points, towards the origin. It works in doubles,
// since a gap of a millimetre beside a floor of a kilometre is lost in floats.
#include "d3/axis.h"
#include "d3/wide.h"

enum { MAX_GJK_STEPS = 40 };

typedef struct {
  int count;
  Wide points[4];
  Vec seconds[4]; // the second core's part in each
  double weights[4];
} Simplex;

static Vec gjk_support(const Pair *pair, int side, Trim trim, Vec direction) {
  const Core *core = &pair->cores[side];
  Vec point = core_support(core, own_direction(pair, side, direction));
  if (core->kind == HULL_CYLINDER) point = vec_mul(point, vec_xyz(trim.radial, trim.axial, trim.radial));
  return pair_point(pair, side, point);
}

// The weights that give the point nearest to the origin, in the flat that some of the points span.
static bool weigh_subset(const Simplex *simplex, int subset, double weights[4]) {
  int members[4] = {0}, count = 0;
  FOR_EACH_BIT(i, (uint32_t)subset) members[count++] = (int)i;
  Wide base = simplex->points[members[0]], spokes[3] = {0};
  for (int i = 1; i < count; i++) spokes[i - 1] = wide_sub(simplex->points[members[i]], base);
  double parts[3] = {0}, whole = 1;
  if (count == 2) {
    whole = wide_dot(spokes[0], spokes[0]);
    parts[0] = -wide_dot(base, spokes[0]);
  } else if (count > 2) {
    if (count == 3) spokes[2] = wide_cross(spokes[0], spokes[1]);
    whole = wide_dot(wide_cross(spokes[0], spokes[1]), spokes[2]);
    for (int i = 0; i < count - 1; i++)
      parts[i] = -wide_dot(wide_cross(spokes[(i + 1) % 3], spokes[(i + 2) % 3]), base);
  }
  if (whole == 0) return false;
  memset(weights, 0, 4 * sizeof *weights);
  weights[members[0]] = 1;
  for (int i = 1; i < count; i++) {
    weights[members[i]] = parts[i - 1] / whole;
    weights[members[0]] -= weights[members[i]];
    if (!(weights[members[i]] > 0)) return false;
  }
  return weights[members[0]] > 0;
}

// Keeps the part of the simplex that is nearest to the origin, if that is nearer than `*nearest`.
// The newest point is always in it.
static bool close_in(Simplex *simplex, Wide *nearest, double squared) {
  int newest = 1 << (simplex->count - 1), best = 0;
  double weights[4], kept[4] = {0};
  for (int subset = newest; subset < 2 * newest; subset++) {
    if (!weigh_subset(simplex, subset, weights)) continue;
    Wide point = {0};
    for (int i = 0; i < simplex->count; i++) point = wide_along(point, simplex->points[i], weights[i]);
    if (wide_dot(point, point) >= squared) continue;
    squared = wide_dot(point, point);
    *nearest = point;
    best = subset;
    memcpy(kept, weights, sizeof kept);
  }
  simplex->count = best ? 0 : simplex->count - 1;
  FOR_EACH_BIT(i, (uint32_t)best) {
    simplex->points[simplex->count] = simplex->points[i];
    simplex->seconds[simplex->count] = simplex->seconds[i];
    simplex->weights[simplex->count++] = kept[i];
  }
  return best != 0;
}

bool gjk_nearest(const Pair *pair, Vec shift, Trim trim, Axis *axis) {
  Simplex simplex = {0};
  Vec guess = vec_is_zero(shift) ? pair->offset : shift;
  Wide nearest = vec_is_zero(guess) ? (Wide){0, 1, 0} : wide_of(guess);
  double squared = DBL_MAX, noise = 2 * FLT_EPSILON * min_of(pair->cores[0].hull->outer, pair->cores[1].hull->outer);
  for (int step = 0; step < MAX_GJK_STEPS; step++) {
    Vec direction = wide_narrow(wide_unit(nearest)), second = gjk_support(pair, 1, trim, vec_neg(direction));
    Wide point = wide_sub(wide_add(wide_of(second), wide_of(shift)), wide_of(gjk_support(pair, 0, trim, direction)));
    if (step > 0 && wide_dot(point, nearest) >= squared * (1 - 1e-7) - noise * sqrt(squared)) break;
    simplex.points[simplex.count] = point;
    simplex.seconds[simplex.count++] = second;
    if (!close_in(&simplex, &nearest, squared)) break;
    squared = wide_dot(nearest, nearest);
    if (simplex.count == 4 || squared <= noise * noise) return false;
  }
  *axis = (Axis){(float)sqrt(squared), wide_narrow(wide_unit(nearest)), vec_all(0), 0, NO_FACE, true};
  for (int i = 0; i < simplex.count; i++)
    axis->point = vec_along(axis->point, simplex.seconds[i], (float)simplex.weights[i]);
  return simplex.count > 0;
}
