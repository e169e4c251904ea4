#include "engine/collision/convex/2d/internal_edge.h"
#include "engine/collision/shapes/convex.h"

#define FLUSH_TILT 0.01F // radians

static bool hides(const Neighbours *neighbours, const Convex *piece, Vec on_core, Vec normal, float tilt) {
  return neighbours->hide(neighbours, vec_along(on_core, normal, piece->hull->radius),
                          vec_along(normal, vec_perp(normal), tilt));
}

// A face or a corner of the piece is hidden if all its contact points are.
static bool is_own_feature_hidden(const ClipResult *clip, const Convex *piece, const Neighbours *neighbours) {
  Vec normal = rot_apply(piece->frame.rotation, clip->normal);
  for (int i = 0; i < clip->count; i++) {
    Vec on_core = vec_along(clip->points[i], clip->normal, -clip->heights[i]);
    if (!hides(neighbours, piece, frame_apply(piece->frame, on_core), normal, 0)) return false;
  }
  return true;
}

static bool hides_tilted(const Neighbours *neighbours, const Convex *piece, Vec on_core, Vec normal, float tilt) {
  return hides(neighbours, piece, on_core, normal, tilt) ||
         (tilt > 0 && hides(neighbours, piece, on_core, normal, -tilt));
}

static Vec farthest_corner(const Convex *piece, Vec direction) {
  Vec own = rot_undo(piece->frame.rotation, direction), best = corner_at(piece, 0);
  for (int i = 1; i < piece->hull->count; i++) {
    if (vec_dot(vec_sub(corner_at(piece, i), best), own) > 0) best = corner_at(piece, i);
  }
  return frame_apply(piece->frame, best);
}

// The other shape's face may rest on a corner of the piece, but not on one where the surface continues flush: at speed,
// the least tilt of that face would act as a ramp.
static bool is_corner_hidden(const ClipResult *clip, const Convex *piece, const Convex *other,
                             const Neighbours *neighbours) {
  Vec normal = rot_apply(other->frame.rotation, vec_neg(clip->normal));
  float tilt = clip->is_corner || !neighbours->is_viewed ? 0 : FLUSH_TILT;
  float level = neighbours->is_viewed ? 4 * neighbours->tolerance : 0;
  for (int i = 0; i < clip->count; i++) {
    // Skip the far end of a tilted edge, which is not where the shapes touch.
    if (clip->count == 2 && clip->heights[i] > clip->heights[!i] + level) continue;
    Vec on_core = frame_apply(other->frame, clip->points[i]);
    if (hides_tilted(neighbours, piece, on_core, normal, tilt)) return true;
  }
  if (tilt == 0 || clip->count < 2) return false;
  // A tilted edge's normal comes from its nearer corner, even if clipping has cut that corner off.
  float rise = clip->heights[1] - clip->heights[0];
  if (fabsf(rise) <= FLUSH_TILT * vec_distance(clip->points[0], clip->points[1])) return false;
  Vec corner = farthest_corner(piece, normal);
  return vec_distance(corner, frame_apply(other->frame, clip->points[rise < 0])) > neighbours->tolerance / 2 &&
         hides_tilted(neighbours, piece, corner, normal, tilt);
}

// Whether no neighbour hides a face, nearest to `near` or to the viewpoint. The test is inset from the face's ends,
// which a neighbour always shares.
static bool is_face_exposed(const Convex *piece, int face, Vec near, const Neighbours *neighbours) {
  Vec start = corner_at(piece, face), normal = normal_at(piece, face), tangent = vec_perp(normal);
  float length = vec_dot(vec_sub(corner_after(piece, face), start), tangent),
        inset = min_of(3 * neighbours->tolerance, length / 2), tried = -1;
  for (int i = 0; i <= neighbours->is_viewed && length > 0; i++) {
    float along = clamp_to(vec_dot(vec_sub(i ? neighbours->viewpoint : near, start), tangent), inset, length - inset);
    if (along == tried) break;
    Vec probe = frame_apply(piece->frame, vec_along(vec_along(start, tangent, along), normal, piece->hull->radius));
    if (!neighbours->hide(neighbours, probe, rot_apply(piece->frame.rotation, normal))) return true;
    tried = along;
  }
  return false;
}

static bool is_deep(const ClipResult *clip, const Convex *piece, const Convex *other, const Neighbours *neighbours) {
  float depth = piece->hull->radius + other->hull->radius - clip->distance;
  if (neighbours->is_lifted) return depth > 0;
  return neighbours->is_viewed && depth > max_of(other->hull->inner / 2, 5 * neighbours->tolerance);
}

// Deep in a thin piece, the axis of least penetration may point out through its far side.
static bool pushes_through(const ClipResult *clip, const Convex *piece, const Convex *other, bool is_reference,
                           const Neighbours *neighbours) {
  if (!is_deep(clip, piece, other, neighbours)) return false;
  Vec normal = is_reference ? clip->normal : vec_neg(rot_undo(clip->other.rotation, clip->normal));
  Vec on_piece = is_reference ? clip->anchor : frame_undo(clip->other, clip->points[0]);
  return piece->hull->inner < other->hull->outer + other->hull->radius &&
         vec_dot(vec_sub(neighbours->viewpoint, on_piece), normal) < 0;
}

// The exposed face of least penetration, of those that the viewpoint is `least_lead` in front of.
static int best_exposed_face(const Convex *piece, const Convex *other, Vec near, float least_lead, float least_height,
                             const Neighbours *neighbours) {
  int best = -1;
  for (int face = 0; face < piece->hull->count; face++) {
    Vec normal = normal_at(piece, face), corner = corner_at(piece, face);
    if (vec_dot(vec_sub(neighbours->viewpoint, corner), normal) <= least_lead) continue;
    float height =
        -convex_extent(other, frame_apply(piece->frame, corner), vec_neg(rot_apply(piece->frame.rotation, normal)));
    if (height <= least_height) continue;
    if (is_face_exposed(piece, face, near, neighbours)) {
      least_height = height;
      best = face;
    }
  }
  return best;
}

// For an overlap so deep that the other shape's far edge lies beside the face.
static void push_deepest_corner(ClipResult *clip, const Convex *piece, int face, const Convex *other) {
  clip->distance = FLT_MAX;
  for (int i = 0; i < other->hull->count; i++) {
    Vec corner = frame_apply(clip->other, corner_at(other, i));
    float height = vec_dot(vec_sub(corner, corner_at(piece, face)), clip->normal);
    if (height >= clip->distance) continue;
    clip->distance = clip->heights[0] = height;
    clip->points[0] = corner;
  }
  clip->anchor = vec_along(clip->points[0], clip->normal, -clip->distance);
  clip->count = 1;
}

// For a shape whose centre is inside the piece: any exposed face, or else the top one, so that all pieces push alike.
static int exit_face_from_inside(const Convex *piece, const Convex *other, Vec near, const Neighbours *neighbours) {
  Vec up = rot_undo(piece->frame.rotation, neighbours->up);
  int top = 0;
  for (int face = 0; face < piece->hull->count; face++) {
    if (vec_dot(vec_sub(neighbours->viewpoint, corner_at(piece, face)), normal_at(piece, face)) > 0) return -1;
    if (vec_dot(normal_at(piece, face), up) > vec_dot(normal_at(piece, top), up)) top = face;
  }
  int exposed = best_exposed_face(piece, other, near, -FLT_MAX, -FLT_MAX, neighbours);
  return exposed >= 0 ? exposed : top;
}

bool fix_internal_edge(ClipResult *clip, const Convex *piece, const Convex *other, bool piece_is_second,
                       const Neighbours *neighbours) {
  if (piece->hull->count == 1) return false;
  bool is_reference = clip->flipped == piece_is_second;
  bool is_hidden =
      is_reference ? is_own_feature_hidden(clip, piece, neighbours) : is_corner_hidden(clip, piece, other, neighbours);
  if (!is_hidden && !pushes_through(clip, piece, other, is_reference, neighbours)) return false;

  Vec near = is_reference ? clip->anchor : frame_undo(clip->other, clip->points[0]);
  int best;
  if (neighbours->is_viewed) {
    // Use a face only if the other shape's centre is in front of it, or failing that, nearly so.
    best = best_exposed_face(piece, other, near, 0, -FLT_MAX, neighbours);
    if (best < 0 && piece->hull->inner > 0)
      best = best_exposed_face(piece, other, near, -other->hull->inner, -FLT_MAX, neighbours);
    if (best < 0 && piece->hull->inner > 0) best = exit_face_from_inside(piece, other, near, neighbours);
  } else {
    float least_height = min_of(clip->distance - other->hull->radius, piece->hull->radius) - 5 * neighbours->tolerance;
    best = best_exposed_face(piece, other, near, -FLT_MAX, least_height, neighbours);
  }
  bool must_push = best >= 0 && is_deep(clip, piece, other, neighbours);
  clip->count = 0;
  if (best >= 0) *clip = sat_clip_from_face(piece, best, other);
  if (must_push && clip->count == 0) push_deepest_corner(clip, piece, best, other);
  clip->flipped = piece_is_second;
  return true;
}
