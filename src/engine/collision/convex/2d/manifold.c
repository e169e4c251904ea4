#include "engine/collision/convex/2d/manifold.h"
#include "engine/collision/convex/2d/manifold_lanes.h"

// How far shapes may slide or rock before their manifold is rebuilt: in metres, and as a fraction of the thinner shape.
#define KEEP_WITHIN 0.025F
#define KEEP_SHARE 0.2F

static void carry_impulses(Manifold *manifold, const ClipResult *clip, float meter) {
  float *impulses = manifold->impulses, sum = impulses[0] + impulses[1];
  bool turned_round = clip->flipped != ((manifold->flags & MANIFOLD_FLIPPED) != 0);
  if (turned_round) manifold->rolling_impulse = -manifold->rolling_impulse;
  float tilt = clip->count == 2 ? clip->heights[1] - clip->heights[0] : FLT_MAX, first;
  if (fabsf(tilt) > 2 * NEAR * meter || !(manifold->flags & MANIFOLD_PAIR)) first = tilt >= 0 ? sum : 0;
  else first = impulses[turned_round];
  impulses[0] = first;
  impulses[1] = sum - first;
}

static void set_lifetime(Manifold *manifold, const Hull *a, const Hull *b, float free_slide, float meter) {
  float thinner = a->inner > 0 && b->inner > 0 ? min_of(a->inner, b->inner) : max_of(a->inner, b->inner);
  float allowance = clamp_to(KEEP_SHARE * thinner, 0.1F * SLOP * meter, KEEP_WITHIN * meter);
  manifold->max_slide = a->count == 1 && b->count == 1 ? FLT_MAX : allowance + free_slide;
  manifold->per_turn = 2 * min_of(a->outer, b->outer) / allowance;
}

void manifold_make(Manifold *manifold, const ContactSide *a, const ContactSide *b, float meter, float margin,
                   bool swept) {
  (void)margin; // a second point costs little
  ClipResult clip = sat_clip(&a->convex, &b->convex, 0.1F * SLOP * meter);
  bool is_corrected = a->neighbours && fix_internal_edge(&clip, &a->convex, &b->convex, false, a->neighbours);
  if (b->neighbours && clip.count > 0)
    is_corrected |= fix_internal_edge(&clip, &b->convex, &a->convex, true, b->neighbours);
  if (clip.count == 0) {
    manifold->flags |= MANIFOLD_EMPTY;
    manifold_forget_impulses(manifold);
    manifold_expire(manifold);
    return;
  }

  carry_impulses(manifold, &clip, meter);
  const ContactSide *reference = clip.flipped ? b : a, *other = clip.flipped ? a : b;
  manifold->flags &= ~(uint32_t)(MANIFOLD_PAIR | MANIFOLD_CORNERS | MANIFOLD_FLIPPED | MANIFOLD_SWEPT | MANIFOLD_EMPTY);
  manifold->flags |= (clip.count == 2 ? MANIFOLD_PAIR : 0) | (clip.flipped ? MANIFOLD_FLIPPED : 0) |
                     (clip.is_corner && !swept ? MANIFOLD_CORNERS : 0) | (swept ? MANIFOLD_SWEPT : 0);
  manifold->body_a = reference->body;
  manifold->body_b = other->body;
  manifold->normal = clip.normal;
  float lead = swept || is_corrected ? 0 : clip.lead;
  manifold->anchor = vec_sub(vec_along(clip.anchor, vec_perp(clip.normal), lead), reference->local_center);
  const Hull *reference_hull = reference->convex.hull, *other_hull = other->convex.hull;
  for (int i = 0; i < 2; i++) {
    // A circle's own centre is exact, so that rounding gives it no torque.
    Vec point = other_hull->count == 1 ? other_hull->center : frame_undo(clip.other, clip.points[i & (clip.count - 1)]);
    manifold->points[i] = vec_sub(point, other->local_center);
  }
  manifold->radius_a = reference_hull->radius;
  manifold->radius_b = other_hull->radius;
  manifold->angle = other->angle - reference->angle;
  set_lifetime(manifold, reference_hull, other_hull, clip.free_slide + fabsf(lead), meter);
  // A neighbour may stop hiding the internal edge after any movement.
  if (is_corrected) manifold->max_slide -= clip.free_slide;
  if (swept) manifold_hold(manifold);
}

static Quads quads_of(Vec first, Vec second) { return (Quads){first.x, first.y, second.x, second.y}; }
static Quads pose_quads(Pose pose) { return quads_of(pose.center, vec_xy(pose.rotation.cos, pose.rotation.sin)); }
static Vec vec_of(Vecs v) { return vec_xy(v.x, v.y); }

WorldManifold manifold_read(const Manifold *manifold, Pose a, Pose b) {
  WorldManifolds reading =
      read_manifolds(quads_of(manifold->normal, manifold->anchor), quads_of(manifold->points[0], manifold->points[1]),
                     manifold->radius_a + manifold->radius_b, has_bits((Ints)manifold->flags, MANIFOLD_CORNERS),
                     pose_quads(a), pose_quads(b));
  WorldManifold touch = {.normal = vec_of(reading.normal), .count = manifold->flags & MANIFOLD_PAIR ? 2 : 1};
  Vec between = vec_of(reading.between);
  if (manifold->flags & MANIFOLD_SWEPT) between = vec_along(between, vec_perp(touch.normal), -reading.slide);
  for (int i = 0; i < touch.count; i++) {
    touch.points[i].gap = reading.gaps[i];
    touch.points[i].arm_b = vec_along(vec_of(reading.points[i]), touch.normal, -manifold->radius_b);
    touch.points[i].arm_a = vec_along(vec_add(between, touch.points[i].arm_b), touch.normal, -reading.gaps[i]);
  }
  return touch;
}
