#include "engine/collision/convex/3d/clipping.h"

enum { CAP_CORNERS = 16, PROJECTION_STEPS = 8 };

#define MIN_FACE_COSINE 0.9F   // the least cosine between a face and a normal for clipping against that face
#define PARALLEL_COSINE 0.998F // the least cosine between two lines that count as parallel
#define CAP_IS_LEVEL 0.002F    // the sine below which a cap is level, and has no lowest point
#define SHARP_CORNER 0.94F     // the cosine from which a corner is so sharp that the leeway would extend it sixfold
#define NEXT_CORNER 10         // resolutions: how far above the lowest a corner may be and join a patch
#define LINE_WIDTH 10          // resolutions: how far to either side of a line another one may rest on it

// The cosines of sixteenths of a turn. The sine of entry i is entry i + 12, modulo 16.
static const float SIXTEENTHS[16] = {
    1,  0.92387953F,  0.70710678F,  0.38268343F,  0, -0.38268343F, -0.70710678F, -0.92387953F,
    -1, -0.92387953F, -0.70710678F, -0.38268343F, 0, 0.38268343F,  0.70710678F,  0.92387953F};

// From a cap's middle to where its rim is farthest along a direction.
static Vec cap_spoke(const Core *core, Vec direction) {
  float sine = off_axis(direction), radius = core->hull->half.x;
  return sine > CAP_IS_LEVEL ? vec_scale(vec_xyz(direction.x, 0, direction.z), radius / sine) : vec_xyz(radius, 0, 0);
}

// Approximates a cap by a polygon, with a corner where it is farthest along `direction`.
static void cap_patch(const Core *core, int face, Vec direction, Patch *patch) {
  Vec spoke = cap_spoke(core, direction), across = vec_cross(core->planes[face].normal, spoke);
  patch->count = CAP_CORNERS;
  for (int i = 0; i < CAP_CORNERS; i++)
    patch->at[i] =
        vec_along(vec_along(core->points[face], spoke, SIXTEENTHS[i]), across, SIXTEENTHS[(i + 12) % CAP_CORNERS]);
}

static void face_patch(const Core *core, int face, Vec direction, Patch *patch) {
  if (core->kind == HULL_CYLINDER) {
    cap_patch(core, face, direction, patch);
    return;
  }
  patch->count = face_size(core, face);
  for (int i = 0; i < patch->count; i++) patch->at[i] = face_corner(core, face, i);
  const Plane *plane = &core->planes[face];
  for (int i = 0; i < patch->count && face >= core->face_count; i++)
    patch->at[i] = vec_along(patch->at[i], plane->normal, -plane_height(plane, patch->at[i]));
}

// Of the edges at the core's support point, the one most nearly perpendicular to `direction`.
static void line_patch(const Core *core, Vec direction, Patch *patch) {
  Vec farthest = core_support(core, direction);
  patch->count = 2;
  patch->at[0] = farthest;
  patch->at[1] = vec_xyz(farthest.x, -farthest.y, farthest.z);
  float least = FLT_MAX;
  for (int i = 0; i < core->edge_count && core->kind >= HULL_BOX; i++) {
    Vec from = core->points[core->edges[i].from], to = core->points[core->edges[i].to];
    bool starts = vec_is_zero(vec_sub(from, farthest));
    if (!starts && !vec_is_zero(vec_sub(to, farthest))) continue;
    float slope = fabsf(vec_dot(vec_unit(vec_sub(to, from)), direction));
    if (slope >= least) continue;
    least = slope;
    patch->at[1] = starts ? to : from;
  }
}

// The best aligned face may be far from the support point, so only the faces round that point are tried.
static int face_at_support(const Core *core, Vec direction) {
  int best = core_aligned_face(core, direction);
  if (core->kind != HULL_POLYTOPE) return best;
  Vec farthest = core_support(core, direction);
  float most = -FLT_MAX, flush = -1e-5F * core->hull->outer;
  if (plane_height(&core->planes[best], farthest) >= flush) return best;
  for (int face = 0; face < core->face_count; face++) {
    float lean = vec_dot(core->planes[face].normal, direction);
    if (lean <= most || plane_height(&core->planes[face], farthest) < flush) continue;
    most = lean;
    best = face;
  }
  return best;
}

bool core_feature(const Core *core, Vec direction, Patch *patch) {
  if (core->kind == HULL_POINT) {
    patch->count = 1;
    patch->at[0] = vec_all(0);
    return false;
  }
  if (core->kind == HULL_SEGMENT || (core->kind == HULL_CYLINDER && !core_supports_on_cap(core, direction))) {
    line_patch(core, direction, patch);
    return false;
  }
  int face = face_flat(core, face_at_support(core, direction));
  face_patch(core, face, direction, patch);
  return face >= core->face_count;
}

Patch *clip_patch(Patch *patch, Patch *spare, Plane plane, float *room) {
  float heights[MAX_PATCH], highest = -FLT_MAX;
  for (int i = 0; i < patch->count; i++) {
    heights[i] = plane_height(&plane, patch->at[i]);
    highest = max_of(highest, heights[i]);
  }
  *room = min_of(*room, -highest);
  if (highest <= 0) return patch;
  spare->count = 0;
  for (int i = 0, before = patch->count - 1; i < patch->count && spare->count < MAX_PATCH - 1; before = i++) {
    bool closes_line = patch->count == 2 && i == 0;
    if ((heights[i] > 0) != (heights[before] > 0) && !closes_line) {
      spare->at[spare->count++] = vec_along(patch->at[before], vec_sub(patch->at[i], patch->at[before]),
                                            heights[before] / (heights[before] - heights[i]));
    }
    if (heights[i] <= 0) spare->at[spare->count++] = patch->at[i];
  }
  return spare;
}

// Adds the points of a rim that a flat patch covers: the nearest, and eight round it from the patch's middle.
// `projection` is the patch projected onto the cap along `sight`.
static void add_rim_points(const Core *core, int face, Vec sight, const Patch *patch, const Patch *projection,
                           Patch *kept) {
  int count = patch->count;
  Vec corner = patch->at[0], middle = vec_all(0);
  Vec normal = vec_cross(vec_sub(patch->at[count / 3], corner), vec_sub(patch->at[2 * count / 3], corner));
  float alignment = vec_dot(normal, sight), radius = core->hull->half.x;
  if (square(alignment) <= 1e-6F * vec_dot(normal, normal)) return;
  for (int i = 0; i < count; i++) middle = vec_add(middle, projection->at[i]);
  Vec spoke = cap_spoke(core, vec_scale(middle, 1 / ((float)count * radius))), across = vec_xyz(-spoke.z, 0, spoke.x);
  Vec nearest = cap_spoke(core, vec_scale(normal, 1 / alignment));
  float winding = alignment * sight.y;
  for (int i = -2; i < CAP_CORNERS; i += 2) {
    Vec point =
        i < 0 ? nearest : vec_along(vec_scale(spoke, SIXTEENTHS[i]), across, SIXTEENTHS[(i + 12) % CAP_CORNERS]);
    int inside = 0;
    for (int before = count - 1; inside < count; before = inside++) {
      Vec from = projection->at[before];
      if (winding * vec_cross(vec_sub(projection->at[inside], from), vec_sub(point, from)).y < 0) break;
    }
    point.y = core->points[face].y;
    if (inside == count)
      kept->at[kept->count++] = vec_along(point, sight, vec_dot(vec_sub(corner, point), normal) / alignment);
  }
}

// Clips to a cap, projecting along `sight`. The resulting points are in no order.
static Patch *clip_to_cap(const Core *core, int face, Vec sight, float leeway, Patch patches[2], float *room) {
  Patch *patch = patches, *kept = patches + 1, projection;
  float radius = core->hull->half.x, outer = square(radius + leeway), squares[MAX_PATCH], farthest = 0;
  Vec slant = vec_scale(sight, 1 / sight.y);
  for (int i = 0; i < patch->count; i++) {
    Vec point = vec_along(patch->at[i], slant, core->points[face].y - patch->at[i].y);
    projection.at[i] = vec_xyz(point.x, 0, point.z);
    squares[i] = vec_dot(projection.at[i], projection.at[i]);
    farthest = max_of(farthest, squares[i]);
  }
  *room = min_of(*room, radius + leeway - sqrtf(farthest));
  if (farthest <= outer) return patch;
  kept->count = 0;
  for (int i = 0, before = patch->count - 1; i < patch->count && kept->count < MAX_PATCH - CAP_CORNERS; before = i++) {
    if (squares[i] <= outer) kept->at[kept->count++] = patch->at[i];
    if ((patch->count == 2 && i == 0) || max_of(squares[i], squares[before]) <= outer) continue;
    Vec from = projection.at[before], along = vec_sub(projection.at[i], from);
    float inverse = inverse_or_zero(vec_dot(along, along)), middle = -vec_dot(from, along) * inverse;
    Vec nearest = vec_along(from, along, middle);
    if (vec_dot(nearest, nearest) > outer) continue;
    float half = sqrtf(max_of(square(radius) - vec_dot(nearest, nearest), 0) * inverse);
    for (int sense = -1; sense <= 1; sense += 2) {
      float share = middle + (float)sense * half;
      if (share > 0 && share < 1)
        kept->at[kept->count++] = vec_along(patch->at[before], vec_sub(patch->at[i], patch->at[before]), share);
    }
  }
  if (patch->count > 2) add_rim_points(core, face, sight, patch, &projection, kept);
  return kept;
}

static bool is_sharp_corner(Vec arriving, Vec leaving) {
  float onward = vec_dot(arriving, leaving);
  return onward < 0 && square(onward) > square(SHARP_CORNER) * vec_dot(arriving, arriving) * vec_dot(leaving, leaving);
}

// The outline is widened by `leeway`, so that rounding does not clip a face of the same size. The projection is along
// `slant`, or else along the face's normal.
static Patch *clip_to_face(const Core *core, int face, const Vec *slant, float leeway, Patch patches[2], float *room) {
  Patch *patch = patches, outline;
  if (core->kind == HULL_BOX && !slant) {
    Vec least = patch->at[0], most = least;
    for (int i = 1; i < patch->count; i++) {
      least = vec_min(least, patch->at[i]);
      most = vec_max(most, patch->at[i]);
    }
    for (int side = 0; side < 6; side++) {
      if (side / 2 == face / 2) continue;
      Plane plane = {core->planes[side].normal, core->planes[side].offset + leeway};
      float spare = plane.offset - (side & 1 ? -least.raw[side / 2] : most.raw[side / 2]);
      *room = min_of(*room, spare);
      if (spare < 0) patch = clip_patch(patch, patches + (patch == patches), plane, room);
    }
    return patch;
  }
  Vec sight = slant ? *slant : core->planes[face].normal;
  if (core->kind == HULL_CYLINDER) return clip_to_cap(core, face, sight, leeway, patches, room);
  face_patch(core, face, sight, &outline);
  for (int i = 0, before = outline.count - 1; i < outline.count && patch->count; before = i++) {
    Vec corner = outline.at[i], edge = vec_sub(corner, outline.at[before]), outwards = vec_unit(vec_cross(edge, sight));
    patch =
        clip_patch(patch, patches + (patch == patches), (Plane){outwards, vec_dot(outwards, corner) + leeway}, room);
    if (!is_sharp_corner(edge, vec_sub(outline.at[i + 1 < outline.count ? i + 1 : 0], corner))) continue;
    Vec onwards = vec_cross(sight, outwards);
    patch = clip_patch(patch, patches + (patch == patches), (Plane){onwards, vec_dot(onwards, corner) + leeway}, room);
  }
  return patch;
}

// Adds the point that lies farthest outside a triangle, in its place round the outline. Returns the new count.
static int add_fourth_corner(const Patch *patch, Vec normal, float least, int picked[4]) {
  int after = -1, fourth = 0;
  for (int edge = 0; edge < 3; edge++) {
    Vec from = patch->at[picked[edge]], outwards = vec_cross(vec_sub(patch->at[picked[(edge + 1) % 3]], from), normal);
    for (int i = 0; i < patch->count; i++) {
      float width = vec_dot(outwards, vec_sub(patch->at[i], from));
      if (width <= 1.01F * least) continue;
      least = width;
      after = edge;
      fourth = i;
    }
  }
  if (after < 0) return 3;
  for (int i = 3; i > after + 1; i--) picked[i] = picked[i - 1];
  picked[after + 1] = fourth;
  return 4;
}

// Manifold reduction: picks the deepest point, the farthest from it, and the farthest to either side of those. Near
// ties go to the earlier point, so that the choice is stable between steps.
static int pick_corners(const Patch *patch, const float *heights, Vec normal, float resolution, int picked[4]) {
  int deepest = 0, farthest = 0, sides[2] = {-1, -1};
  // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): there is a height for each point.
  for (int i = 1; i < patch->count; i++) deepest = heights[i] < heights[deepest] - 0.2F * resolution ? i : deepest;
  float longest = 0;
  for (int i = 0; i < patch->count; i++) {
    Vec spoke = vec_sub(patch->at[i], patch->at[deepest]);
    float squared = vec_dot(spoke, spoke) - square(vec_dot(spoke, normal));
    if (squared <= 1.01F * longest) continue;
    longest = squared;
    farthest = i;
  }
  int count = 0;
  picked[count++] = deepest;
  if (longest <= square(resolution)) return count;
  Vec across = vec_cross(normal, vec_sub(patch->at[farthest], patch->at[deepest]));
  float widest[2] = {0.01F * longest, 0.01F * longest};
  for (int i = 0; i < patch->count; i++) {
    float width = vec_dot(across, vec_sub(patch->at[i], patch->at[deepest]));
    if (fabsf(width) <= 1.01F * widest[width > 0]) continue;
    widest[width > 0] = fabsf(width);
    sides[width > 0] = i;
  }
  if (sides[0] >= 0) picked[count++] = sides[0];
  picked[count++] = farthest;
  if (sides[1] >= 0) picked[count++] = sides[1];
  // A slender face's long edge ties with its diagonal, and then has two corners to one side.
  return count == 3 && patch->count > 3 ? add_fourth_corner(patch, normal, 0.01F * longest, picked) : count;
}

// The patch and the plane are in the reference's own axes. Each point is put as far above the anchor, along
// the normal, as it is above the plane.
static void take_points(const Pair *pair, Patch *patch, Plane plane, float resolution, ClipResult *clip) {
  if (patch->count <= 0) return;
  Vec normal = own_direction(pair, clip->side, clip->normal);
  float heights[MAX_PATCH], stretch = clip->face == NO_FACE ? 1 / vec_dot(normal, plane.normal) : 1;
  float lowest = FLT_MAX;
  for (int i = 0; i < patch->count; i++)
    lowest = min_of(heights[i] = plane_height(&plane, patch->at[i]) * stretch, lowest);
  int kept = 0;
  for (int i = 0; i < patch->count; i++) {
    patch->at[kept] = patch->at[i];
    heights[kept] = heights[i];
    kept += !(heights[i] - lowest > pair->margin);
  }
  patch->count = kept;
  int picked[4] = {0}, count = kept == 1 ? 1 : pick_corners(patch, heights, normal, resolution, picked);
  bool backwards = count > 2 && heights[picked[count - 1]] < heights[picked[1]];
  clip->count = count;
  clip->distance = FLT_MAX;
  for (int i = 0; i < count; i++) {
    int from = picked[backwards && i > 0 ? count - i : i];
    Vec point = pair_point(pair, clip->side, patch->at[from]);
    if (i == 0) clip->anchor = vec_along(point, clip->normal, -heights[from]);
    if (i > 0 && clip->face == NO_FACE)
      point = vec_along(point, clip->normal, heights[from] - vec_dot(vec_sub(point, clip->anchor), clip->normal));
    clip->points[i] = point;
    clip->heights[i] = heights[from];
    clip->distance = min_of(clip->distance, heights[from]);
  }
}

// A finely faceted polytope may rock onto its next face within a step, so the next lowest corner is added to the patch,
// if that stays convex.
static void add_next_corner(const Core *core, Vec direction, float resolution, Patch *patch) {
  if (core->kind != HULL_POLYTOPE || patch->count != 3) return;
  Vec winding = vec_cross(vec_sub(patch->at[1], patch->at[0]), vec_sub(patch->at[2], patch->at[0]));
  Vec axis = vec_dot(winding, direction) > 0 ? direction : vec_neg(direction), outwards[3];
  for (int i = 0; i < 3; i++) outwards[i] = vec_unit(vec_cross(vec_sub(patch->at[(i + 1) % 3], patch->at[i]), axis));
  float level = vec_dot(core_support(core, direction), direction) - NEXT_CORNER * resolution;
  int next = -1, place = 0;
  for (int point = 0; point < core->point_count; point++) {
    if (vec_dot(core->points[point], direction) <= level) continue;
    int beyond = 0, edge = 0;
    for (int i = 0; i < 3; i++) {
      if (vec_dot(outwards[i], vec_sub(core->points[point], patch->at[i])) <= resolution) continue;
      beyond++;
      edge = i;
    }
    if (beyond != 1) continue;
    level = vec_dot(core->points[point], direction);
    next = point;
    place = edge + 1;
  }
  if (next < 0) return;
  for (int i = patch->count++; i > place; i--) patch->at[i] = patch->at[i - 1];
  patch->at[place] = core->points[next];
}

static void move_patch(const Pair *pair, int to_side, Patch *patch) {
  for (int i = 0; i < patch->count; i++) patch->at[i] = point_across(pair, to_side, patch->at[i]);
}

// Leaves just the deepest corner, if that is over the face and no other is within the margin of it.
static void keep_single_corner(const Pair *pair, const Core *core, int face, Patch *patch) {
  float lowest = FLT_MAX, next = FLT_MAX;
  int deepest = 0;
  for (int i = 0; i < patch->count; i++) {
    float height = vec_dot(core->planes[face].normal, patch->at[i]);
    deepest = height < lowest ? i : deepest;
    next = min_of(next, max_of(height, lowest));
    lowest = min_of(lowest, height);
  }
  if (next - lowest <= pair->margin || core_margin(core, face, patch->at[deepest]) < 0) return;
  patch->at[0] = patch->at[deepest];
  patch->count = 1;
}

static void clip_against_face(const Pair *pair, int face, float resolution, ClipResult *clip) {
  int side = clip->side;
  Patch patches[2];
  clip->is_flattened = core_feature(&pair->cores[!side], own_direction(pair, !side, vec_neg(clip->normal)), patches) ||
                       face >= pair->cores[side].face_count;
  add_next_corner(&pair->cores[!side], own_direction(pair, !side, vec_neg(clip->normal)), resolution, patches);
  move_patch(pair, side, patches);
  if (pair->margin < FLT_MAX && clip->face != NO_FACE) keep_single_corner(pair, &pair->cores[side], face, patches);
  float room = FLT_MAX;
  Vec normal = own_direction(pair, side, clip->normal);
  Patch *patch =
      clip_to_face(&pair->cores[side], face, clip->face == NO_FACE ? &normal : NULL, resolution, patches, &room);
  clip->free_slide = clip->face == NO_FACE ? 0 : max_of(room - resolution, 0);
  take_points(pair, patch, pair->cores[side].planes[face], resolution, clip);
}

static void clip_against_line(const Pair *pair, float resolution, ClipResult *clip) {
  bool both_round = pair->cores[0].kind < HULL_BOX && pair->cores[1].kind < HULL_BOX;
  if (both_round && fabsf(pair->turn.axes[1].y) < PARALLEL_COSINE) return;
  Patch line, patches[2];
  line_patch(&pair->cores[0], clip->normal, &line);
  line_patch(&pair->cores[1], own_direction(pair, 1, vec_neg(clip->normal)), patches);
  move_patch(pair, 0, patches);
  Vec along = vec_unit(vec_sub(line.at[1], line.at[0])), normal = vec_flatten(clip->normal, along);
  if (fabsf(vec_dot(along, vec_unit(vec_sub(patches->at[1], patches->at[0])))) < PARALLEL_COSINE ||
      vec_length(normal) < MIN_FACE_COSINE)
    return;
  float room = 0;
  Patch *patch = clip_patch(patches, patches + 1, (Plane){along, vec_dot(along, line.at[1])}, &room);
  patch = clip_patch(patch, patches + (patch == patches), (Plane){vec_neg(along), -vec_dot(along, line.at[0])}, &room);
  normal = vec_unit(normal);
  // Lines that cross at a small angle drift apart, so clip sideways too.
  for (int sense = -1; sense <= 1; sense += 2) {
    Vec aside = vec_scale(vec_cross(along, normal), (float)sense);
    Plane plane = {aside, vec_dot(aside, line.at[0]) + LINE_WIDTH * resolution};
    patch = clip_patch(patch, patches + (patch == patches), plane, &room);
  }
  take_points(pair, patch, (Plane){normal, vec_dot(normal, line.at[0])}, resolution, clip);
}

// A flat's corners lie a little outside the polytope, so raise the points to its true distance.
static void lift_to(ClipResult *clip, float distance) {
  float lift = max_of(distance - clip->distance, 0);
  for (int i = 0; i < clip->count; i++) {
    clip->points[i] = vec_along(clip->points[i], clip->normal, lift);
    clip->heights[i] += lift;
  }
  clip->distance += lift;
}

ClipResult clip_from_face(const Pair *pair, int side, int face, float resolution) {
  ClipResult clip = {
      .side = side, .face = face, .normal = pair_direction(pair, side, pair->cores[side].planes[face].normal)};
  clip_against_face(pair, face, resolution, &clip);
  if (clip.is_flattened) lift_to(&clip, axis_of_face(pair, side, face).distance);
  return clip;
}

ClipResult clip_single_point(const Axis *axis) {
  Vec on_first = vec_along(axis->point, axis->normal, -axis->distance);
  return (ClipResult){.side = axis->side,
                      .face = axis->face,
                      .normal = axis->side ? vec_neg(axis->normal) : axis->normal,
                      .anchor = axis->side ? axis->point : on_first,
                      .count = 1,
                      .points = {axis->side ? on_first : axis->point},
                      .heights = {axis->distance},
                      .distance = axis->distance};
}

// Edges that cross touch at one point, but a nearly aligned face there may touch at any moment, so that is clipped too.
static ClipResult clip_near_edges(const Pair *pair, const Axis *axis, float resolution) {
  ClipResult clip = {.face = NO_FACE, .normal = axis->normal};
  int best = NO_FACE;
  float most = MIN_FACE_COSINE;
  for (int side = 0; side < 2; side++) {
    Vec normal = side ? vec_neg(axis->normal) : axis->normal, own = own_direction(pair, side, normal);
    int face = core_aligned_face(&pair->cores[side], own);
    if (face != NO_FACE) face = face_flat(&pair->cores[side], face);
    if (face == NO_FACE || vec_dot(pair->cores[side].planes[face].normal, own) <= most) continue;
    most = vec_dot(pair->cores[side].planes[face].normal, own);
    best = face;
    clip.side = side;
    clip.normal = normal;
  }
  if (best == NO_FACE) clip_against_line(pair, resolution, &clip);
  else clip_against_face(pair, best, resolution, &clip);
  if (clip.is_flattened) lift_to(&clip, axis->distance);
  return clip;
}

static Vec nearest_within(const Pair *pair, int side, Vec point) {
  Nearest nearest = core_nearest(&pair->cores[side], own_point(pair, side, point));
  return vec_along(point, pair_direction(pair, side, nearest.normal), -max_of(nearest.distance, 0));
}

// A face axis's deepest point may lie far beside the face. Alternating projections between the cores converge to where
// they meet, but slowly along a thin wedge. So they start from GJK's nearest point, with the cores moved just apart.
static Vec point_between(const Pair *pair, const Axis *axis, float resolution) {
  Axis clear;
  Vec shift = vec_scale(axis->normal, max_of(resolution - axis->distance, 0));
  Vec point = gjk_nearest(pair, shift, &clear) ? clear.point : axis->point;
  for (int step = 0; step < PROJECTION_STEPS; step++) point = nearest_within(pair, step & 1, point);
  return vec_along(nearest_within(pair, 0, point), axis->normal, axis->distance);
}

ClipResult clip_along_axis(const Pair *pair, const Axis *axis, float resolution) {
  bool on_face = axis->face != NO_FACE && face_has_area(&pair->cores[axis->side], axis->face);
  if (pair->cores[!axis->side].kind == HULL_POINT) {
    ClipResult clip = clip_single_point(axis);
    if (on_face)
      clip.free_slide =
          max_of(core_margin(&pair->cores[axis->side], axis->face, own_point(pair, axis->side, clip.anchor)), 0);
    return clip;
  }
  on_face = on_face && face_flat(&pair->cores[axis->side], axis->face) == axis->face;
  ClipResult clip =
      on_face ? clip_from_face(pair, axis->side, axis->face, resolution) : clip_near_edges(pair, axis, resolution);
  // Clipping may have missed where they meet.
  float radii = pair->cores[0].hull->radius + pair->cores[1].hull->radius;
  float leeway = 2 * resolution + 0.1F * fabsf(axis->distance - radii);
  bool has_half_the_depth = on_face && clip.distance - radii < min_of(axis->distance - radii, 0) / 2;
  if (clip.count > 0 && (fabsf(clip.distance - axis->distance) <= leeway || has_half_the_depth)) return clip;
  Axis nearest = *axis;
  if (axis->face != NO_FACE) {
    // Cores that are apart may truly be farther than a face says.
    nearest.is_exact = false;
    axis_refine(pair, &nearest, -resolution);
    if (clip.count > 0 && fabsf(clip.distance - nearest.distance) <= leeway) return clip;
    if (nearest.face != NO_FACE) nearest.point = point_between(pair, axis, resolution);
  }
  clip = clip_single_point(&nearest);
  clip.face = NO_FACE;
  return clip;
}
