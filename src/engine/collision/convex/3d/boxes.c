// SAT for two boxes, whose fifteen axes all follow from the one matrix between them.
#include "engine/collision/convex/3d/axis.h"

#define SKEW 1e-4F // the squared sine below which two edges are as good as parallel

// The first three lanes are the first box's axes.
static Quad quad_of(Vec v) { return (Quad){v.x, v.y, v.z, 0}; }
static Quad quad_next(Quad q) { return (Quad){q[1], q[2], q[0], q[3]}; }
static Quad quad_after_next(Quad q) { return (Quad){q[2], q[0], q[1], q[3]}; }

// Where the second box's edge along its axis `j` crosses the first's edge along `i`.
static Vec edges_cross_at(const Pair *pair, int i, int j, Vec normal) {
  Vec along_a = vec_all(0), along_b = pair->turn.axes[j],
      own = core_support(&pair->cores[1], basis_undo(&pair->turn, vec_neg(normal)));
  along_a.raw[i] = 1;
  own.raw[j] = -pair->cores[1].hull->half.raw[j];
  return crossing_point(core_support(&pair->cores[0], normal), along_a, pair_point(pair, 1, own),
                        vec_scale(along_b, -2 * own.raw[j]));
}

static void try_box_edges(const Pair *pair, const Quad sizes[3], Axis *axis, float bias) {
  Vec half = pair->cores[1].hull->half;
  Quad first = quad_of(pair->cores[0].hull->half), offset = quad_of(pair->offset);
  float best = axis->distance + bias;
  int best_i = -1, best_j = 0;
  for (int j = 0; j < 3; j++) {
    Quad column = quad_of(pair->turn.axes[j]), next = quad_next(column), last = quad_after_next(column);
    Quad squared = next * next + last * last;
    Quad apart = quad_abs(quad_after_next(offset) * next - quad_next(offset) * last) -
                 (quad_next(first) * quad_abs(last) + quad_after_next(first) * quad_abs(next)) -
                 (sizes[(j + 2) % 3] * half.raw[(j + 1) % 3] + sizes[(j + 1) % 3] * half.raw[(j + 2) % 3]);
    Quad signed_square = apart * quad_abs(apart);
    for (int i = 0; i < 3; i++) {
      if (signed_square[i] <= best * fabsf(best) * squared[i] || squared[i] < SKEW) continue;
      best = apart[i] / sqrtf(squared[i]);
      best_i = i;
      best_j = j;
    }
  }
  if (best_i < 0) return;
  Vec normal = vec_all(0);
  normal.raw[best_i] = 1;
  normal = vec_unit(vec_cross(normal, pair->turn.axes[best_j]));
  if (vec_dot(normal, pair->offset) < 0) normal = vec_neg(normal);
  *axis = (Axis){best, normal, vec_all(0), 0, NO_FACE, false};
  axis->point = edges_cross_at(pair, best_i, best_j, normal);
  // If they cross within both edges, nothing is nearer.
  axis->is_exact = fabsf(axis->point.raw[best_i]) < first[best_i] &&
                   fabsf(own_point(pair, 1, axis->point).raw[best_j]) < 0.999F * half.raw[best_j];
}

// The gaps across each box's three pairs of faces, and where the other's centre is in its axes.
static inline __attribute__((always_inline)) void face_gaps(Vec a, Vec b, const Basis *turn, Vec offset, Quad sizes[3],
                                                            Vec centers[2], Vec gaps[2]) {
#pragma GCC unroll 3
  for (int j = 0; j < 3; j++) sizes[j] = quad_abs(quad_of(turn->axes[j]));
  Quad first = quad_abs(quad_of(offset)) - quad_of(a) - (sizes[0] * b.x + sizes[1] * b.y + sizes[2] * b.z);
  centers[0] = offset;
  centers[1] = basis_undo(turn, vec_neg(offset));
  gaps[0] = vec_xyz(first[0], first[1], first[2]);
#pragma GCC unroll 3
  for (int j = 0; j < 3; j++)
    gaps[1].raw[j] = fabsf(centers[1].raw[j]) - b.raw[j] - (sizes[j][0] * a.x + sizes[j][1] * a.y + sizes[j][2] * a.z);
}

Axis axis_of_boxes(const Pair *pair, float enough, float bias) {
  const Hull *a = pair->cores[0].hull, *b = pair->cores[1].hull;
  Quad sizes[3];
  Vec centers[2], gaps[2];
  face_gaps(a->half, b->half, &pair->turn, pair->offset, sizes, centers, gaps);
  int side = b->outer > a->outer;
  side ^= vec_largest(gaps[!side]) > vec_largest(gaps[side]) + bias;
  int across = vec_largest_axis(gaps[side]);
  if (gaps[side].raw[across] > enough) {
    Vec normal = vec_all(0);
    normal.raw[across] = 1;
    normal = vec_scale(side ? pair->turn.axes[across] : normal, (centers[side].raw[across] < 0) == side ? 1.0F : -1.0F);
    return (Axis){gaps[side].raw[across], normal, pair->offset, side, NO_FACE, false};
  }
  Axis axis = axis_of_face(pair, side, 2 * across + (centers[side].raw[across] < 0));
  axis.is_exact = face_is_exact(pair, &axis);
  if (!axis.is_exact) try_box_edges(pair, sizes, &axis, bias);
  return axis;
}
