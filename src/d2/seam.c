#include "d2/seam.h"

#define FLUSH_TILT 0.01F // radians

static bool hides(const Neighbours *neighbours, const Convex *piece, Vec on_core, Vec normal, float tilt) {
  return neighbours->hide(neighbours, vec_along(on_core, normal, piece->hull->radius),
                          vec_along(normal, vec_perp(normal), tilt));
}

// A face or a corner of the piece is hidden if every point that pushes from it is.
static bool is_own_feature_hidden(const Facing *facing, const Convex *piece, const Neighbours *neighbours) {
  Vec normal = rot_apply(piece->frame.rotation, facing->normal);
  for (int i = 0; i < facing->count; i++) {
    Vec on_core = vec_along(facing->points[i], facing->normal, -facing->heights[i]);
    if (!hides(neighbours, piece, frame_apply(piece->frame, on_core), normal, 0)) return false;
  }
  return true;
}

// The other shape's face may rest on a corner of the piece, but not on one where the surface runs on flush:
// at speed, the least tilt of that face would be a ramp.
static bool is_corner_hidden(const Facing *facing, const Convex *piece, const Convex *other,
                             const Neighbours *neighbours) {
  Vec normal = rot_apply(other->frame.rotation, vec_neg(facing->normal));
  float tilt = facing->is_corner ? 0 : FLUSH_TILT;
  for (int i = 0; i < facing->count; i++) {
    // The far end of an edge that leans away says nothing about where the shapes meet.
    if (facing->count == 2 && facing->heights[i] > facing->heights[!i] + 4 * neighbours->tolerance) continue;
    Vec on_core = frame_apply(other->frame, facing->points[i]);
    if (hides(neighbours, piece, on_core, normal, tilt) ||
        (tilt > 0 && hides(neighbours, piece, on_core, normal, -tilt)))
      return true;
  }
  return false;
}

// Tested a little way in from the face's ends, which a neighbour always shares.
static bool is_open(const Convex *piece, int face, Vec near, const Neighbours *neighbours) {
  Vec start = corner_at(piece, face), normal = normal_at(piece, face), tangent = vec_perp(normal);
  float length = vec_dot(vec_sub(corner_after(piece, face), start), tangent),
        inset = min_of(3 * neighbours->tolerance, length / 2);
  if (length <= 0) return false;
  Vec probe = vec_along(start, tangent, clamp_to(vec_dot(vec_sub(near, start), tangent), inset, length - inset));
  probe = frame_apply(piece->frame, vec_along(probe, normal, piece->hull->radius));
  return !neighbours->hide(neighbours, probe, rot_apply(piece->frame.rotation, normal));
}

bool seam_mend(Facing *facing, const Convex *piece, const Convex *other, bool piece_is_second,
               const Neighbours *neighbours) {
  bool is_reference = facing->flipped == piece_is_second;
  if (piece->hull->count == 1 || !(is_reference ? is_own_feature_hidden(facing, piece, neighbours)
                                                : is_corner_hidden(facing, piece, other, neighbours)))
    return false;

  Vec near = is_reference ? facing->anchor : frame_undo(facing->other, facing->points[0]);
  // A face is a way out only if the other shape's centre is in front of it, or nearly.
  float best_height = -FLT_MAX, least_lead = -other->hull->inner;
  int best = -1;
  for (int face = 0; face < piece->hull->count; face++) {
    Vec normal = normal_at(piece, face), corner = corner_at(piece, face);
    if (vec_dot(vec_sub(neighbours->viewpoint, corner), normal) <= (piece->hull->inner > 0 ? least_lead : 0)) continue;
    float height =
        -convex_extent(other, frame_apply(piece->frame, corner), vec_neg(rot_apply(piece->frame.rotation, normal)));
    if (height > best_height &&
        (is_open(piece, face, near, neighbours) || is_open(piece, face, neighbours->viewpoint, neighbours))) {
      best_height = height;
      best = face;
    }
  }
  facing->count = 0;
  if (best >= 0) *facing = sat_facing_from(piece, best, other);
  facing->flipped = piece_is_second;
  return true;
}
