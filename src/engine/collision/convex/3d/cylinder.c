// The best separating axis of a cylinder and any other core. Each kind of feature gives candidate directions, in which
// its separation has a local maximum. Each is measured on the whole cores, so it is a lower bound on their distance.
// The distance from a point of one core to the other is an upper bound, and the search ends when the two bounds meet.
#include "engine/collision/convex/3d/cylinder.h"

enum { MAX_ELLIPSE_STEPS = 24, MAX_RIM_STEPS = 16 };

#define TIE_SHARE 1e-5F      // of the smaller core: how near the bounds must come
#define ARC_LEEWAY 1e-4F     // radians
#define LAST_STEP 2e-4F      // radians: after a step of Newton's method this short, the error is lost in rounding
#define LEAST_CROSSING 0.01F // the sine below which rounding would move the place where two axes cross
#define LONGEST_STEP 0.4F    // radians

// Directions and points are in the own axes of the cylinder on `side`.
typedef struct {
  const Pair *pair;
  int side;
  float radius, half_length;
  Axis axis;
  float lower, upper; // an axis must beat the first, and none can beat the second
  float enough, tie;
} AxisSearch;

static void search_from(AxisSearch *search, int side) {
  Vec half = search->pair->cores[side].hull->half;
  search->side = side;
  search->radius = half.x;
  search->half_length = half.y;
}

static bool is_search_done(const AxisSearch *search) {
  return search->axis.distance > min_of(search->enough, search->upper - search->tie);
}

static float cylinder_distance(const Core *core, Vec point) {
  float radial = off_axis(point) - core->hull->half.x, axial = fabsf(point.y) - core->hull->half.y;
  return min_of(radial, axial) > 0 ? sqrtf(radial * radial + axial * axial) : max_of(radial, axial);
}

// `normal` points away from the cylinder, and `point` is of the other core.
static void try_cylinder_axis(AxisSearch *search, Vec normal, Vec point) {
  const Pair *pair = search->pair;
  int side = search->side;
  Vec onwards = side ? vec_neg(basis_apply(&pair->turn, normal)) : normal;
  float distance = pair_separation(pair, onwards);
  search->upper = min_of(search->upper, cylinder_distance(&pair->cores[side], point));
  if (distance <= search->lower) return;
  search->lower = distance;
  search->axis =
      (Axis){distance, onwards, side ? pair_point(pair, 1, vec_along(point, normal, -distance)) : point, 0, NO_FACE};
}

// The normal at the nearest point of the upper half of an ellipse with the semi-axes a >= b, to a point with x >= 0.
// With t the cotangent of that point's parameter, (a² - b²) t / √(1 + t²) + b y t = a x. The left side is concave, so
// Newton's method from below cannot overshoot. False if the distance has no local minimum.
static bool ellipse_normal(float a, float b, float x, float y, float normal[2]) {
  float ratio = max_of(b / a, 1e-6F), focal = 1 - ratio * ratio, wanted = x / a, slope = ratio * y / a;
  if (focal + slope <= 0) return false;
  float t = max_of(wanted / (focal + slope), (wanted - focal) * inverse_or_zero(slope));
  for (int i = 0; i < MAX_ELLIPSE_STEPS && t < 1e12F; i++) {
    float sine = 1 / sqrtf(1 + t * t), rate = focal * sine * sine * sine + slope;
    if (rate <= 0) return false;
    float step = (wanted - t * (focal * sine + slope)) / rate;
    t += max_of(step, 0);
    if (step <= LAST_STEP * (1 + t)) break;
  }
  float across = min_of(ratio * t, 1e12F), scale = 1 / sqrtf(1 + across * across);
  normal[0] = across * scale;
  normal[1] = scale;
  return true;
}

// An edge of the other core, or its axis.
typedef struct {
  Vec from, along; // `along` is of unit length
  float length;
  float radius;  // of a cylinder round it
  Vec bounds[2]; // a direction from the cylinder is on the edge's arc if it is along both; zero for an axis
} Line;

static bool is_on_arc(const Line *line, Vec normal) {
  return min_of(vec_dot(normal, line->bounds[0]), vec_dot(normal, line->bounds[1])) >= -ARC_LEEWAY;
}

static void try_line_axis(AxisSearch *search, const Line *line, Vec normal, float along) {
  Vec point = vec_along(line->from, line->along, clamp_to(along, 0, line->length));
  try_cylinder_axis(search, normal, vec_along(point, normal, -line->radius));
}

// Seen along the line, the cylinder is two straight sides between two half ellipses, and the line is a point.
static void try_line(AxisSearch *search, const Line *line) {
  float radius = search->radius, sine = off_axis(line->along), cosine = line->along.y;
  Vec heading = sine > 1e-12F ? vec_xyz(line->along.x / sine, 0, line->along.z / sine) : vec_xyz(1, 0, 0);
  Vec wide = vec_xyz(-heading.z, 0, heading.x), tall = vec_xyz(-cosine * heading.x, sine, -cosine * heading.z);
  if (vec_dot(line->from, wide) < 0) wide = vec_neg(wide);
  float x = vec_dot(line->from, wide), y = vec_dot(line->from, tall), straight = search->half_length * sine;
  for (int sense = 1; sense >= -1 && fabsf(y) <= straight; sense -= 2) {
    Vec normal = vec_scale(wide, (float)sense);
    if ((float)sense * x - radius - line->radius > search->lower && is_on_arc(line, normal))
      try_line_axis(search, line, normal, -vec_dot(line->from, heading) * inverse_or_zero(sine));
  }
  for (int i = 0; i < 2 && !is_search_done(search); i++) {
    float end = (y < 0) == i ? 1.0F : -1.0F, above = end * y - straight, minor = radius * fabsf(cosine), unit[2];
    if (above < 0 && above - line->radius <= search->lower) return;
    if (!ellipse_normal(radius, minor, x, above, unit)) continue;
    Vec normal = vec_along(vec_scale(wide, unit[0]), tall, end * unit[1]);
    float radial = off_axis(normal);
    if (unit[0] * x + unit[1] * above - radius * radial - line->radius <= search->lower || !is_on_arc(line, normal))
      continue;
    float scale = radius * inverse_or_zero(radial);
    Vec on_rim = vec_xyz(normal.x * scale, end * search->half_length, normal.z * scale);
    try_line_axis(search, line, normal, vec_dot(vec_sub(on_rim, line->from), line->along));
    // The depth of a rim in the other cylinder's side also bounds the overlap.
    if (line->radius > 0) {
      const Core *other = &search->pair->cores[!search->side];
      search->upper =
          min_of(search->upper, cylinder_distance(other, point_across(search->pair, !search->side, on_rim)));
    }
  }
}

static void try_other_axis(AxisSearch *search) {
  const Pair *pair = search->pair;
  const Core *other = &pair->cores[!search->side];
  Line line = {point_across(pair, search->side, other->points[1]),
               direction_across(pair, search->side, vec_xyz(0, 1, 0)), 2 * other->hull->half.y,
               other->kind == HULL_CYLINDER ? other->hull->half.x : 0};
  try_line(search, &line);
}

static void try_edge(AxisSearch *search, const Edge *edge) {
  const Pair *pair = search->pair;
  const Core *other = &pair->cores[!search->side];
  Vec along = vec_sub(other->points[edge->to], other->points[edge->from]);
  float length = vec_length(along);
  along = vec_scale(along, inverse_or_zero(length));
  Line line = {point_across(pair, search->side, other->points[edge->from]),
               direction_across(pair, search->side, along),
               length,
               0,
               {direction_across(pair, search->side, vec_cross(other->planes[edge->left].normal, along)),
                direction_across(pair, search->side, vec_cross(along, other->planes[edge->right].normal))}};
  try_line(search, &line);
}

// The corner that is nearest to the axis may meet the side, and the one that is nearest to the cylinder may meet a rim.
static void try_corners(AxisSearch *search) {
  const Core *own = &search->pair->cores[search->side], *other = &search->pair->cores[!search->side];
  Vec by_side = vec_all(0), by_rim = vec_all(0);
  float least_radial = FLT_MAX, least = FLT_MAX;
  for (int i = 0; i < other->point_count; i++) {
    Vec point = point_across(search->pair, search->side, other->points[i]);
    float radial = off_axis(point), distance = cylinder_distance(own, point);
    if (radial < least_radial) by_side = point;
    if (distance < least) by_rim = point;
    least_radial = min_of(least_radial, radial);
    least = min_of(least, distance);
  }
  if (least_radial > 1e-18F && least_radial - search->radius > search->lower)
    try_cylinder_axis(search, vec_xyz(by_side.x / least_radial, 0, by_side.z / least_radial), by_side);
  if (least > max_of(search->lower, 0)) try_cylinder_axis(search, core_nearest(own, by_rim).normal, by_rim);
}

// A rim of the other cylinder.
typedef struct {
  Vec center, spokes[2];
  Vec inwards; // along its axis
  float radius;
} Rim;

// Four points of that rim, each in its own half plane through the axis. They are measured from the cylinder's rim,
// and their rates are by the angle round the other.
typedef struct {
  FourPoints at;
  Quad from_axis, radial, axial, radial_rate, axial_rate;
  Quad slope, curvature; // of half the squared distance
} RimPoints;

static inline FourPoints rim_offsets(const Rim *rim, Quad first, Quad second) {
  const Vec *spokes = rim->spokes;
  return (FourPoints){first * spokes[0].x + second * spokes[1].x, first * spokes[0].y + second * spokes[1].y,
                      first * spokes[0].z + second * spokes[1].z};
}

static inline __attribute__((always_inline)) RimPoints rim_points(const AxisSearch *search, const Rim *rim, float level,
                                                                  Quad cosine, Quad sine) {
  FourPoints spoke = rim_offsets(rim, cosine, sine), tangent = rim_offsets(rim, -sine, cosine);
  FourPoints at = {spoke.x + rim->center.x, spoke.y + rim->center.y, spoke.z + rim->center.z};
  Quad from_axis = quad_sqrt(at.x * at.x + at.z * at.z + 1e-30F), inverse = 1.0F / from_axis;
  Quad radial = from_axis - search->radius, axial = at.y - level,
       rate = (at.x * tangent.x + at.z * tangent.z) * inverse;
  Quad bend = (tangent.x * tangent.x + tangent.z * tangent.z - at.x * spoke.x - at.z * spoke.z - rate * rate) * inverse;
  return (RimPoints){at,
                     from_axis,
                     radial,
                     axial,
                     rate,
                     tangent.y,
                     radial * rate + axial * tangent.y,
                     rate * rate + tangent.y * tangent.y + radial * bend - axial * spoke.y};
}

// Newton's method on the squared distance between the rims, from four angles at once.
static RimPoints descend_rim(const AxisSearch *search, const Rim *rim, float level, Quad cosine, Quad sine) {
  bool has_converged = false;
  for (int i = 0;; i++) {
    RimPoints points = rim_points(search, rim, level, cosine, sine);
    if (has_converged || i == MAX_RIM_STEPS) return points;
    Quad least = quad_abs(points.slope) * (1 / LONGEST_STEP) + 1e-7F * square(rim->radius);
    Quad step = -points.slope / quad_max(points.curvature, least);
    Quad turned = cosine - step * sine, scale = 1.0F / quad_sqrt(1.0F + step * step);
    sine = (sine + step * cosine) * scale;
    cosine = turned * scale;
    has_converged = quad_largest(quad_abs(step)) <= LAST_STEP;
  }
}

static void try_rim_point_axis(AxisSearch *search, const RimPoints *points, int lane, float end) {
  float radial = points->radial[lane], axial = points->axial[lane];
  float outwards = points->axial_rate[lane], upwards = -points->radial_rate[lane];
  // The normal is perpendicular to both rims. Where they are nearly parallel, the line between them is more accurate.
  if (radial * radial + axial * axial > 0.01F * (outwards * outwards + upwards * upwards)) {
    outwards = radial;
    upwards = axial;
  }
  float scale = copysignf(inverse_or_zero(sqrtf(outwards * outwards + upwards * upwards)), outwards + upwards * end);
  outwards *= scale;
  upwards *= scale;
  if (scale == 0 || min_of(outwards, upwards * end) < 0 || radial * outwards + axial * upwards <= search->lower) return;
  Vec at = vec_xyz(points->at.x[lane], points->at.y[lane], points->at.z[lane]);
  outwards /= points->from_axis[lane];
  Vec normal = vec_xyz(at.x * outwards, upwards, at.z * outwards);
  if (vec_dot(normal, normal) > 0.99F) try_cylinder_axis(search, normal, at);
}

static float search_reach(const AxisSearch *search) { return max_of(-search->lower, search->upper) + search->tie; }

// Whether apart or overlapping, two rims meet at a local minimum of their distance, and there may be several. The right
// one lies between the cap-rim and the side-rim contact points, so the search starts from those, for both cylinders.
static void try_rims(AxisSearch *search, const Rim *rim, float end) {
  float level = end * search->half_length;
  Vec center = rim->center, inwards = rim->inwards;
  float by_cap = search->radius * inverse_or_zero(off_axis(inwards)),
        by_side = search->radius * inverse_or_zero(off_axis(center)) - 1;
  FourPoints ways = {{0, -center.x, inwards.x * by_cap - center.x, center.x * by_side},
                     {-end, 0, level - center.y, level - center.y},
                     {0, -center.z, inwards.z * by_cap - center.z, center.z * by_side}};
  Quad cosine = four_dots(&ways, rim->spokes[0]) + 1e-18F, sine = four_dots(&ways, rim->spokes[1]);
  Quad scale = 1.0F / quad_sqrt(cosine * cosine + sine * sine);
  RimPoints points = descend_rim(search, rim, level, cosine * scale, sine * scale);
  for (int lane = 0; lane < 4 && !is_search_done(search); lane++) try_rim_point_axis(search, &points, lane, end);
}

// Whether a circle comes within `reach` of the plane of a cap. `sine` is of the angle between them.
static bool nears_plane(float height, float radius, float sine, float reach) {
  return fabsf(height) - radius * sine <= reach;
}

// The cylinder on the search's side is the wider, so that the distance changes smoothly round the other's rim.
static void try_all_rims(AxisSearch *search) {
  const Pair *pair = search->pair;
  int side = search->side;
  Vec half = pair->cores[!side].hull->half, center = point_across(pair, side, vec_all(0));
  Vec axis = direction_across(pair, side, vec_xyz(0, 1, 0));
  Rim rim = {.spokes = {direction_across(pair, side, vec_xyz(half.x, 0, 0)),
                        direction_across(pair, side, vec_xyz(0, 0, half.x))},
             .radius = half.x};
  float sine = off_axis(axis);
  // The ends that face each other go first.
  for (int i = 0; i < 4 && !is_search_done(search); i++) {
    float end = (center.y < 0) == (i & 1) ? 1.0F : -1.0F, reach = search_reach(search);
    rim.inwards = (vec_dot(center, axis) > 0) == i >> 1 ? vec_neg(axis) : axis;
    rim.center = vec_along(center, rim.inwards, -half.y);
    Vec between = vec_xyz(rim.center.x, rim.center.y - end * search->half_length, rim.center.z);
    if (nears_plane(between.y, half.x, sine, reach) &&
        nears_plane(vec_dot(between, axis), search->radius, sine, reach) &&
        vec_dot(between, between) <= square(search->radius + half.x + reach))
      try_rims(search, &rim, end);
  }
}

static AxisSearch search_after(const Pair *pair, const Axis *start, float enough, float bias) {
  float size = min_of(pair->cores[0].hull->outer, pair->cores[1].hull->outer);
  AxisSearch search = {pair,
                       .axis = *start,
                       .lower = start->distance + (start->face == NO_FACE ? -TIE_SHARE * size : bias),
                       .upper = FLT_MAX,
                       .enough = enough,
                       .tie = max_of(bias, TIE_SHARE * size)};
  const Core *core = &pair->cores[start->side];
  if (start->face != NO_FACE && core->kind == HULL_CYLINDER) {
    Vec deepest = vec_along(start->point, start->normal, start->side ? -start->distance : 0);
    search.upper = cylinder_distance(core, own_point(pair, start->side, deepest));
  }
  search_from(&search, pair->cores[0].kind != HULL_CYLINDER);
  return search;
}

static Axis search_result(AxisSearch *search) {
  search->axis.is_exact = search->axis.distance <= search->enough;
  return search->axis;
}

// The axis perpendicular to both cylinders. It is exact if they cross farther from their ends than they overlap.
static Axis axis_of_sides(const Pair *pair) {
  Vec a = pair->cores[0].hull->half, b = pair->cores[1].hull->half, along = pair->turn.axes[1], offset = pair->offset;
  float sine = off_axis(along);
  if (sine < LEAST_CROSSING) return (Axis){.distance = -FLT_MAX};
  float inverse = 1 / sine, apart = (along.z * offset.x - along.x * offset.z) * inverse;
  float place = -(offset.x * along.x + offset.z * along.z) * square(inverse), distance = fabsf(apart) - a.x - b.x;
  Vec normal = vec_scale(vec_xyz(along.z, 0, -along.x), copysignf(inverse, apart));
  float room = min_of(a.y - fabsf(offset.y + along.y * place), b.y - fabsf(place));
  Vec point = vec_along(vec_along(offset, along, clamp_to(place, -b.y, b.y)), normal, -b.x);
  return (Axis){distance, normal, point, 0, NO_FACE, room >= 0 && min_of(room, max_of(a.x, b.x)) >= -distance};
}

// Replaces `axis` by the better cap's, unless it beats that by more than `bias`.
static void try_caps(const Pair *pair, Axis *axis, float bias) {
  Vec along = pair->turn.axes[1];
  float heights[2] = {pair->offset.y, -vec_dot(pair->offset, along)}, sine = off_axis(along), distances[2];
  for (int side = 0; side < 2; side++) {
    Vec other = pair->cores[!side].hull->half;
    distances[side] = fabsf(heights[side]) - pair->cores[side].hull->half.y - other.y * fabsf(along.y) - other.x * sine;
  }
  int side = pair->cores[1].hull->outer > pair->cores[0].hull->outer;
  side ^= distances[!side] > distances[side] + bias;
  if (distances[side] + bias >= axis->distance) *axis = axis_of_face(pair, side, heights[side] < 0);
}

Axis axis_of_cylinders(const Pair *pair, float enough, float bias) {
  Axis axis = axis_of_sides(pair);
  if (axis.is_exact || axis.distance > enough) return axis;
  try_caps(pair, &axis, bias);
  if (axis.distance > enough) return axis;
  AxisSearch search = search_after(pair, &axis, enough, bias);
  int wider = pair->cores[1].hull->half.x > pair->cores[0].hull->half.x;
  for (int turn = 1; turn >= 0 && !is_search_done(&search); turn--) {
    search_from(&search, wider ^ turn);
    try_other_axis(&search);
  }
  if (!is_search_done(&search)) try_all_rims(&search);
  return search_result(&search);
}

Axis axis_of_cylinder(const Pair *pair, const Axis *face, const uint16_t *edges, int count, float enough, float bias) {
  AxisSearch search = search_after(pair, face, enough, bias);
  const Core *other = &pair->cores[!search.side];
  // A triangle's side face has no area to clip against, so an edge axis wins a tie.
  if (!face_has_area(&pair->cores[face->side], face->face)) search.lower = face->distance - search.tie;
  if (other->kind == HULL_SEGMENT && !is_search_done(&search)) try_other_axis(&search);
  for (int i = 0; i < count && !is_search_done(&search); i++) try_edge(&search, &other->edges[edges[i]]);
  if (!is_search_done(&search)) try_corners(&search);
  return search_result(&search);
}
