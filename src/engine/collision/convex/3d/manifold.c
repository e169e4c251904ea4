#include "engine/collision/convex/3d/manifold.h"
#include "engine/collision/convex/3d/manifold_lanes.h"
#include "engine/collision/convex/3d/manifold_points.h"

// How far shapes may slide or rock before their manifold is rebuilt: in metres, and as a fraction of the thinner shape.
#define KEEP_WITHIN 0.025F
#define KEEP_SHARE 0.2F
#define EDGE_SHARE 0.25F // of that, for a normal that is not a face's, or points on a rim or a flat

// Warm starting: each old point's impulse goes to the nearest new one that is close to touching.
static void carry_impulses(Manifold *manifold, const ClipResult *clip, const Vec *points, const ContactSide *sides[2],
                           float meter) {
  bool turned_round = clip->side != ((manifold->flags & MANIFOLD_FLIPPED) != 0);
  if (turned_round) {
    manifold->friction_impulse = vec_neg(manifold->friction_impulse);
    manifold->rolling_impulse = vec_neg(manifold->rolling_impulse);
  }
  const ContactSide *was_on = sides[clip->side ^ !turned_round], *is_on = sides[!clip->side];
  float impulses[4] = {0};
  for (int old = 0; old < point_count(manifold->flags); old++) {
    if (manifold->impulses[old] == 0) continue;
    Vec point = *point_at(manifold, old);
    if (turned_round && clip->count > 1) {
      point = frame_apply(was_on->convex.frame, vec_add(point, was_on->local_center));
      point = vec_sub(frame_undo(is_on->convex.frame, point), is_on->local_center);
    }
    int nearest = 0;
    for (int i = 1; i < clip->count; i++) {
      Vec to_this = vec_sub(points[i], point), to_best = vec_sub(points[nearest], point);
      if (clip->heights[i] - clip->distance < 2 * NEAR * meter && vec_dot(to_this, to_this) < vec_dot(to_best, to_best))
        nearest = i;
    }
    impulses[nearest] += manifold->impulses[old];
  }
  memcpy(manifold->impulses, impulses, sizeof impulses);
}

static bool has_cylinder(const Hull *a, const Hull *b) { return a->kind == HULL_CYLINDER || b->kind == HULL_CYLINDER; }

static bool lies_flat(const ClipResult *clip, float meter) {
  for (int i = 0; i < clip->count; i++) {
    if (clip->heights[i] - clip->distance > SLOP * meter / 2) return false;
  }
  return clip->count > 2;
}

static float allowance_of(const Hull *a, const Hull *b, float meter) {
  float thinner = a->inner > 0 && b->inner > 0 ? min_of(a->inner, b->inner) : max_of(a->inner, b->inner);
  return clamp_to(KEEP_SHARE * thinner, 0.1F * SLOP * meter, KEEP_WITHIN * meter);
}

static void set_lifetime(Manifold *manifold, const ContactSide *reference, const ContactSide *other,
                         const ClipResult *clip, float meter) {
  const Hull *a = reference->convex.hull, *b = other->convex.hull;
  float allowance = allowance_of(a, b, meter);
  if (clip->face == NO_FACE || clip->is_flattened || has_cylinder(a, b)) allowance *= EDGE_SHARE;
  manifold->max_slide = hull_is_ball(a) && hull_is_ball(b) ? FLT_MAX : allowance + clip->free_slide;
  // A quaternion holds half the angle.
  manifold_set_rotation(manifold, rot_relative(reference->angle, other->angle),
                        4 * min_of(a->outer, b->outer) / allowance);
  // A point that lags behind a rolling cylinder would propel it along a face. Two curved surfaces are not in neutral
  // equilibrium, so there the lag is harmless.
  bool both_curve = a->kind == b->kind && clip->face == NO_FACE;
  if (manifold->flags & MANIFOLD_CURVED && !both_curve) manifold_expire(manifold);
}

// From the pair's axes to a body's frame, about its centre.
LANES_INLINE Vec about_center(const Pair *pair, int side, const ContactSide *contact_side, Vec point) {
  const Hull *hull = contact_side->convex.hull;
  Vec center = vec_sub(hull->center, contact_side->local_center);
  // A sphere's own centre is exact, so that rounding gives it no torque.
  return hull_is_ball(hull) ? center : vec_add(center, hull_outwards(hull, own_point(pair, side, point)));
}

static void set_points(Manifold *manifold, const Pair *pair, const ClipResult *clip, const ContactSide *sides[2],
                       float meter) {
  const ContactSide *reference = sides[clip->side], *other = sides[!clip->side];
  Vec points[4];
  for (int i = 0; i < 4; i++)
    points[i] = i < clip->count ? about_center(pair, !clip->side, other, clip->points[i]) : points[0];
  carry_impulses(manifold, clip, points, sides, meter);
  for (int i = 0; i < 4; i++) *point_at(manifold, i) = points[i];
  manifold->body_a = reference->body;
  manifold->body_b = other->body;
  manifold->normal = hull_outwards(reference->convex.hull, own_direction(pair, clip->side, clip->normal));
  manifold->anchor = about_center(pair, clip->side, reference, clip->anchor);
  manifold->radius_a = reference->convex.hull->radius;
  manifold->radius_b = other->convex.hull->radius;
}

// Moves the points into line with the cylinder's axis. They may be off it, since a face's normal is used even just
// beside that face.
static void align_with_cylinder_axis(const Pair *pair, int side, ClipResult *clip) {
  Vec normal = own_direction(pair, side, clip->normal), first = clip->points[0];
  for (int i = 0; i < clip->count; i++)
    clip->points[i] =
        pair_point(pair, side, core_in_line(&pair->cores[side], normal, own_point(pair, side, clip->points[i])));
  clip->anchor = vec_add(clip->anchor, vec_sub(clip->points[0], first));
}

void manifold_make(Manifold *manifold, const ContactSide *a, const ContactSide *b, float meter, float margin,
                   bool swept) {
  const ContactSide *sides[2] = {a, b};
  const Hull *first = a->convex.hull, *second = b->convex.hull;
  Pair pair;
  pair_init(&pair, &a->convex, &b->convex);
  if (!has_cylinder(first, second)) pair.margin = margin + allowance_of(first, second, meter);
  float resolution =
      min_of(0.1F * SLOP * meter, 0.02F * min_of(first->outer + first->radius, second->outer + second->radius));
  Axis axis = axis_find(&pair, FLT_MAX, resolution);
  if (first->radius + second->radius > 0 || axis.face == NO_FACE)
    axis_refine(&pair, &axis, axis.face == NO_FACE ? 0 : resolution);
  ClipResult clip = clip_along_axis(&pair, &axis, resolution);
  bool is_corrected = false;
  for (int side = 0; side < 2; side++) {
    if (sides[side]->neighbours && clip.count > 0)
      is_corrected |=
          fix_internal_edge(&clip, &pair, side, sides[side]->convex.frame, sides[side]->neighbours, resolution);
  }
  if (clip.count == 0) {
    manifold->flags |= MANIFOLD_EMPTY;
    manifold_forget_impulses(manifold);
    manifold_expire(manifold);
    return;
  }

  if ((first->kind == HULL_CYLINDER) != (second->kind == HULL_CYLINDER) && clip.face == NO_FACE)
    align_with_cylinder_axis(&pair, second->kind == HULL_CYLINDER, &clip);
  set_points(manifold, &pair, &clip, sides, meter);
  manifold->flags &= ~(uint32_t)(MANIFOLD_COUNT | MANIFOLD_CORNERS | MANIFOLD_FLIPPED | MANIFOLD_SWEPT |
                                 MANIFOLD_EMPTY | MANIFOLD_CURVED);
  manifold->flags |= flags_of_count(clip.count) | (clip.side ? MANIFOLD_FLIPPED : 0) | (swept ? MANIFOLD_SWEPT : 0) |
                     (hull_is_ball(first) && hull_is_ball(second) && !swept ? MANIFOLD_CORNERS : 0) |
                     (has_cylinder(first, second) && !lies_flat(&clip, meter) ? MANIFOLD_CURVED : 0);
  // A neighbour may stop hiding the internal edge after any movement.
  if (is_corrected) clip.free_slide = 0;
  set_lifetime(manifold, sides[clip.side], sides[!clip.side], &clip, meter);
  if (swept) manifold_hold(manifold);
}

static Vecs vecs_of(Vec v) { return (Vecs){v.x, v.y, v.z}; }
static Vec vec_of(Vecs v) { return vec_xyz(v.x, v.y, v.z); }
static Quads quads_of(Rot r) { return (Quads){r.x, r.y, r.z, r.w}; }

WorldManifold manifold_read(const Manifold *manifold, Pose a, Pose b) {
  WorldManifolds reading =
      read_manifolds(vecs_of(manifold->normal), vecs_of(manifold->anchor), vecs_of(manifold->first_point),
                     has_bits((Ints)manifold->flags, MANIFOLD_CORNERS), vecs_of(vec_sub(b.center, a.center)),
                     quads_of(a.rotation), quads_of(b.rotation));
  WorldManifold touch = {.normal = vec_of(reading.normal), .count = point_count(manifold->flags)};
  Vec between = vec_of(reading.between), point = vec_of(reading.point);
  if (manifold->flags & MANIFOLD_SWEPT) between = vec_sub(between, vec_of(reading.slide));
  for (int i = 0; i < touch.count; i++) {
    Vec spoke = i ? rot_apply(b.rotation, vec_sub(manifold->more_points[i - 1].at, manifold->first_point)) : vec_all(0);
    touch.points[i].gap = reading.height - (manifold->radius_a + manifold->radius_b) + vec_dot(spoke, touch.normal);
    touch.points[i].arm_b = vec_along(vec_add(point, spoke), touch.normal, -manifold->radius_b);
    touch.points[i].arm_a = vec_along(vec_add(between, touch.points[i].arm_b), touch.normal, -touch.points[i].gap);
  }
  return touch;
}
