#include "engine/collision/convex/3d/axis.h"

#include "engine/collision/convex/3d/cylinder.h"

enum { MAX_EDGES = 3 * MAX_HULL_POINTS, MOST_PREFETCHED = 1536, MANY_FACES = 32 };

#define TOO_NEAR 0.01F // of the lengths of two segments
#define PARALLEL 1e-6F // the squared sine below which two edges give no axis of their own

void pair_init(Pair *pair, const Convex *a, const Convex *b) {
  prefetch(a->many, (size_t)min_int(a->hull->many.size, MOST_PREFETCHED));
  prefetch(b->many, (size_t)min_int(b->hull->many.size, MOST_PREFETCHED));
  core_init(&pair->cores[0], a);
  core_init(&pair->cores[1], b);
  pair->frame = core_frame(a);
  Frame second = frame_relative(pair->frame, core_frame(b));
  pair->turn = basis_of(second.rotation);
  pair->offset = second.origin;
  pair->margin = FLT_MAX;
}

Axis axis_of_face(const Pair *pair, int side, int face) {
  const Plane *plane = &pair->cores[side].planes[face];
  Vec outwards = pair_direction(pair, side, plane->normal), deepest = pair_support(pair, !side, vec_neg(outwards));
  float distance = plane_height(plane, own_point(pair, side, deepest));
  if (!side) return (Axis){distance, outwards, deepest, side, face, false};
  return (Axis){distance, vec_neg(outwards), vec_along(deepest, outwards, -distance), side, face, false};
}

static Axis axis_of_ball(const Pair *pair, int side) {
  Vec center = side ? vec_all(0) : pair->offset;
  Nearest nearest = core_nearest(&pair->cores[side], own_point(pair, side, center));
  if (!side) return (Axis){nearest.distance, nearest.normal, center, side, nearest.face, true};
  Vec normal = vec_neg(pair_direction(pair, side, nearest.normal));
  return (Axis){nearest.distance, normal, vec_scale(normal, nearest.distance), side, nearest.face, true};
}

static float core_inner(const Core *core) { return core->hull->inner - core->hull->radius; }

// Along any axis, the other core's separation is at most that of any part of it. So the heights of such parts above a
// core's faces are upper bounds, which cull most of its faces and edges.
typedef struct {
  Heights of_center; // the centre of its inscribed ball
  Heights of_corner; // its deepest, for the best face so far; only for a core with many faces
} HeightBounds;

static bool has_many_faces(const Core *core) { return core->face_count > MANY_FACES; }

static int best_face(const Pair *pair, int side, HeightBounds *height_bounds, float *best) {
  const Core *core = &pair->cores[side], *other = &pair->cores[!side];
  if (core->face_count == 0) return NO_FACE;
  const Heights *heights = &height_bounds->of_center;
  int first = core_heights(core, point_across(pair, side, vec_all(0)), &height_bounds->of_center), found = NO_FACE;
  float inner = core_inner(other), own_best = -FLT_MAX;
  for (int group = -1; group < in_fours(core->face_count); group++) {
    uint32_t lanes = group < 0 ? 1 : quad_bits(heights->fours[group] > *best + inner);
    if (group >= 0 && has_many_faces(core)) lanes &= quad_bits(height_bounds->of_corner.fours[group] > *best);
    FOR_EACH_BIT(lane, lanes) {
      int face = group < 0 ? first : 4 * group + (int)lane;
      if (face >= core->face_count || (group >= 0 && face == first)) continue;
      Vec inwards = direction_across(pair, !side, vec_neg(core->planes[face].normal));
      float distance = heights->at[face] - core_extent(other, inwards);
      found = distance > *best ? face : found;
      *best = max_of(distance, *best);
      if (!has_many_faces(core) || distance <= own_best) continue;
      own_best = distance;
      core_heights(core, point_across(pair, side, core_support(other, inwards)), &height_bounds->of_corner);
    }
  }
  return found;
}

// The other core's deepest point must be over the face, or if it is inside, no nearer to any other face.
bool face_is_exact(const Pair *pair, const Axis *axis) {
  const Core *core = &pair->cores[axis->side];
  Vec point = own_point(pair, axis->side, vec_along(axis->point, axis->normal, axis->side ? -axis->distance : 0));
  if (axis->distance >= 0) return core_margin(core, axis->face, point) >= 0;
  if (core->kind <= HULL_BOX)
    return min_of(core_margin(core, axis->face, point), core->planes[axis->face].offset) >= -axis->distance;
  Heights heights;
  return core->kind == HULL_POLYTOPE && core_heights(core, point, &heights) == axis->face;
}

static Axis axis_of_faces(const Pair *pair, HeightBounds height_bounds[2], float enough, float bias) {
  int larger = pair->cores[1].hull->outer > pair->cores[0].hull->outer;
  Axis axis = {.distance = -FLT_MAX, .normal = {{0, 1, 0}}, .face = NO_FACE};
  for (int turn = 0; turn < 2; turn++) {
    float best = axis.distance + bias;
    int face = best_face(pair, larger ^ turn, &height_bounds[larger ^ turn], &best);
    if (face == NO_FACE) continue;
    axis = axis_of_face(pair, larger ^ turn, face);
    if (axis.distance > enough) break;
    axis.is_exact = face_is_exact(pair, &axis);
    if (axis.is_exact) break;
  }
  return axis;
}

// An edge in the pair's axes. The normals of its two faces bound an arc on the Gauss map: the directions in which it is
// the supporting feature.
typedef struct {
  Vec from, along, left, right;
} EdgeArc;

// Keeps the listed edges whose arcs have a direction in which the point of `heights` is farther off than `least`.
static int keep_edges(const Core *core, const Heights *heights, float least, uint16_t *listed, int count) {
  int kept = 0;
  for (int i = 0; i < count; i++) {
    const Edge *edge = &core->edges[listed[i]];
    float left = heights->at[edge->left], right = heights->at[edge->right];
    float cosine = 2 / square(edge->arc_secant) - 1;
    listed[kept] = listed[i];
    kept += (max_of(left, right) > least) |
            ((left > cosine * right) & (right > cosine * left) &
             (left * left + right * right - 2 * cosine * left * right > least * least * (1 - cosine * cosine)));
  }
  return kept;
}

// The edges that might give an axis better than `best`.
static int list_edges(const Pair *pair, int side, const HeightBounds *height_bounds, float best, uint16_t *listed) {
  const Core *core = &pair->cores[side];
  float beyond_ball = best + core_inner(&pair->cores[!side]), least = has_many_faces(core) ? best : beyond_ball;
  const Heights *heights = has_many_faces(core) ? &height_bounds->of_corner : &height_bounds->of_center;
  int count = 0;
  memset(listed, 0, (size_t)core->edge_count * sizeof *listed);
  for (int i = 0; i < core->edge_count; i++) {
    const Edge *edge = &core->edges[i];
    float higher = max_of(heights->at[edge->left], heights->at[edge->right]);
    listed[count] = (uint16_t)i;
    count += max_of(higher, higher * edge->arc_secant) > least;
  }
  if (has_many_faces(core)) count = keep_edges(core, heights, best, listed, count);
  return keep_edges(core, &height_bounds->of_center, beyond_ball, listed, count);
}

static inline __attribute__((always_inline)) EdgeArc edge_arc_of(const Pair *pair, int side, int index) {
  const Core *core = &pair->cores[side];
  const Edge *edge = &core->edges[index];
  Vec from = core->points[edge->from];
  return (EdgeArc){pair_point(pair, side, from), pair_direction(pair, side, vec_sub(core->points[edge->to], from)),
                   pair_direction(pair, side, core->planes[edge->left].normal),
                   pair_direction(pair, side, core->planes[edge->right].normal)};
}

// Four edges of the first core. Unused lanes are zero.
typedef struct {
  FourPoints from, along, left, right;
} FourEdgeArcs;

static FourEdgeArcs four_edge_arcs(const Pair *pair, const uint16_t *listed, int count) {
  FourEdgeArcs four = {0};
  for (int i = 0; i < min_int(count, 4); i++) {
    EdgeArc arc = edge_arc_of(pair, 0, listed[i]);
    set_in_four(&four.from, i, arc.from);
    set_in_four(&four.along, i, arc.along);
    set_in_four(&four.left, i, arc.left);
    set_in_four(&four.right, i, arc.right);
  }
  return four;
}

// Two edges give an axis only if the arc of one crosses the other's, negated (Dirk Gregorius's test). Returns the lanes
// that do, and whose separation is over `best`.
static uint32_t better_edges(const FourEdgeArcs *a, const EdgeArc *b, float best) {
  Quad a_left = four_dots(&a->left, b->along), a_right = four_dots(&a->right, b->along);
  Quad b_left = four_dots(&a->along, b->left), b_right = four_dots(&a->along, b->right);
  Quad x = a->along.y * b->along.z - a->along.z * b->along.y, y = a->along.z * b->along.x - a->along.x * b->along.z,
       z = a->along.x * b->along.y - a->along.y * b->along.x;
  Quad apart = x * (b->from.x - a->from.x) + y * (b->from.y - a->from.y) + z * (b->from.z - a->from.z);
  apart = (Quad)((QuadMask)apart ^ ((QuadMask)a_left & INT32_MIN));
  return quad_bits((a_left * a_right < 0) & (b_left * b_right < 0) & (a_left * b_left > 0) &
                   (apart > best * quad_sqrt(x * x + y * y + z * z)));
}

// For edges whose arcs cross. Raises `best` if they give a better axis.
static void try_edges(const Pair *pair, EdgeArc a, const EdgeArc *b, float *best, Axis *axis) {
  Vec normal = vec_cross(a.along, b->along);
  float squared = vec_dot(normal, normal);
  if (squared <= PARALLEL * vec_dot(a.along, a.along) * vec_dot(b->along, b->along)) return;
  normal = vec_scale(normal, (vec_dot(a.left, b->along) > 0 ? 1.0F : -1.0F) / sqrtf(squared));
  if (vec_dot(normal, vec_sub(b->from, a.from)) <= *best) return;
  // Measured on the whole cores, since rounding can pass edges that are not quite the supporting ones.
  float distance = pair_separation(pair, normal);
  if (distance <= *best) return;
  *best = distance;
  Vec point = crossing_point(a.from, a.along, b->from, b->along);
  Vec miss =
      vec_sub(vec_along(a.from, a.along, segment_share(a.from, a.along, point)), vec_along(point, normal, -distance));
  *axis = (Axis){distance, normal, point, 0, NO_FACE, vec_dot(miss, miss) <= 1e-8F * vec_dot(b->along, b->along)};
}

static void try_edge_pairs(const Pair *pair, const HeightBounds height_bounds[2], Axis *axis, float bias) {
  uint16_t listed[2][MAX_EDGES];
  FourEdgeArcs firsts[(MAX_EDGES + 3) / 4];
  // A triangle's side face has no area to clip against, so an edge axis wins a tie.
  bool is_bare = axis->face != NO_FACE && !face_has_area(&pair->cores[axis->side], axis->face);
  float best = axis->distance + (is_bare ? -bias : bias);
  int first_count = list_edges(pair, 0, &height_bounds[0], best, listed[0]);
  int second_count = first_count ? list_edges(pair, 1, &height_bounds[1], best, listed[1]) : 0;
  if (second_count == 0) return;
  for (int i = 0; i < first_count; i += 4) firsts[i / 4] = four_edge_arcs(pair, listed[0] + i, first_count - i);
  for (int j = 0; j < second_count; j++) {
    EdgeArc b = edge_arc_of(pair, 1, listed[1][j]);
    for (int i = 0; i < first_count; i += 4) {
      FOR_EACH_BIT(lane, better_edges(&firsts[i / 4], &b, best))
      try_edges(pair, edge_arc_of(pair, 0, listed[0][i + (int)lane]), &b, &best, axis);
    }
  }
}

// The edge whose nearer end is farthest along `direction`. All of it is in the pair's axes.
static EdgeArc leading_edge(const Pair *pair, int side, Vec direction) {
  const Core *core = &pair->cores[side];
  EdgeArc best = {0};
  float most = -FLT_MAX;
  for (int i = 0; i < core->edge_count; i++) {
    Vec from = pair_point(pair, side, core->points[core->edges[i].from]);
    Vec to = pair_point(pair, side, core->points[core->edges[i].to]);
    float reach = min_of(vec_dot(from, direction), vec_dot(to, direction));
    if (reach <= most) continue;
    most = reach;
    best = (EdgeArc){.from = from, .along = vec_sub(to, from)};
  }
  return best;
}

// For a segment that overlaps the other core.
static void try_axis_against_edges(const Pair *pair, Axis *axis) {
  const Core *a = &pair->cores[0], *b = &pair->cores[1];
  float before = axis->distance;
  for (int i = 0; i < a->edge_count * b->edge_count; i++) {
    const Edge *first = &a->edges[i % a->edge_count], *second = &b->edges[i / a->edge_count];
    Vec from_a = a->points[first->from], along_a = vec_sub(a->points[first->to], from_a);
    Vec from_b = pair_point(pair, 1, b->points[second->from]);
    Vec along_b = vec_sub(pair_point(pair, 1, b->points[second->to]), from_b);
    Vec normal = vec_cross(vec_unit(along_a), vec_unit(along_b));
    if (vec_dot(normal, normal) <= PARALLEL) normal = vec_across(vec_unit(along_a));
    for (int sense = -1; sense <= 1; sense += 2) {
      Vec tried = vec_scale(vec_unit(normal), (float)sense);
      float distance = pair_separation(pair, tried);
      if (distance > axis->distance && !vec_is_zero(tried))
        *axis = (Axis){distance, tried, vec_all(0), 0, NO_FACE, false};
    }
  }
  if (axis->distance <= before) return;
  // Parallel edges give the same axis, so the pair that gave it need not be the pair that meets.
  EdgeArc first = leading_edge(pair, 0, axis->normal), second = leading_edge(pair, 1, vec_neg(axis->normal));
  axis->point = crossing_point(first.from, first.along, second.from, second.along);
}

// For a segment. GJK finds the axis unless the cores overlap.
static void try_segment(const Pair *pair, Axis *face, float bias) {
  Axis axis = *face, found;
  if (gjk_nearest(pair, vec_all(0), &found)) {
    found.distance = pair_separation(pair, found.normal);
    float rise = vec_dot(vec_sub(pair_support(pair, 1, vec_neg(found.normal)), found.point), found.normal);
    found.point = vec_along(found.point, found.normal, rise);
    if (found.distance > axis.distance) axis = found;
    face->point = found.point;
  } else {
    try_axis_against_edges(pair, &axis);
  }
  if (axis.distance > face->distance + (face->face == NO_FACE ? 0 : bias)) *face = axis;
}

// Returns false if the segments are so near that rounding would tilt the normal.
static bool axis_of_segments(const Pair *pair, Axis *axis) {
  float first = pair->cores[0].hull->half.y, second = pair->cores[1].hull->half.y;
  Vec along = pair->turn.axes[1], offset = pair->offset;
  float crossing = -(offset.x * along.x + offset.z * along.z) * inverse_or_zero(along.x * along.x + along.z * along.z);
  float level = offset.y + along.y * clamp_to(crossing, -second, second), held = clamp_to(level, -first, first);
  float place = held == level ? crossing : along.y * held - vec_dot(offset, along);
  Vec point = vec_along(offset, along, clamp_to(place, -second, second));
  Vec between = vec_xyz(point.x, point.y - clamp_to(point.y, -first, first), point.z);
  float distance = vec_length(between);
  if (distance <= TOO_NEAR * (first + second)) return false;
  *axis = (Axis){distance, vec_scale(between, 1 / distance), point, 0, NO_FACE, true};
  return true;
}

static Axis axis_with_cylinder(const Pair *pair, const HeightBounds height_bounds[2], const Axis *face, float enough,
                               float bias) {
  int other = pair->cores[0].kind == HULL_CYLINDER, count = 0;
  uint16_t listed[MAX_EDGES];
  if (pair->cores[other].kind != HULL_SEGMENT)
    count = list_edges(pair, other, &height_bounds[other], face->distance - bias, listed);
  return axis_of_cylinder(pair, face, listed, count, enough, bias);
}

Axis axis_find(const Pair *pair, float enough, float bias) {
  HullKind first = pair->cores[0].kind, second = pair->cores[1].kind;
  if (first == HULL_POINT || second == HULL_POINT) return axis_of_ball(pair, second != HULL_POINT);
  if (first == HULL_BOX && second == HULL_BOX) return axis_of_boxes(pair, enough, bias);
  if (first == HULL_CYLINDER && second == HULL_CYLINDER) return axis_of_cylinders(pair, enough, bias);
  Axis axis;
  if (first == HULL_SEGMENT && second == HULL_SEGMENT && axis_of_segments(pair, &axis)) return axis;
  HeightBounds height_bounds[2];
  axis = axis_of_faces(pair, height_bounds, enough, bias);
  if (axis.is_exact || axis.distance > enough) return axis;
  if (pair_has_cylinder(pair)) return axis_with_cylinder(pair, height_bounds, &axis, enough, bias);
  if (first >= HULL_BOX && second >= HULL_BOX) {
    try_edge_pairs(pair, height_bounds, &axis, bias);
  } else {
    try_segment(pair, &axis, bias);
    axis.is_exact = axis.distance <= enough;
  }
  return axis;
}

void axis_refine(const Pair *pair, Axis *axis, float bias) {
  Axis found;
  if (axis->is_exact || axis->distance <= 0 || !gjk_nearest(pair, vec_all(0), &found)) return;
  found.distance = pair_separation(pair, found.normal);
  if (found.distance > axis->distance + bias) *axis = found;
}
