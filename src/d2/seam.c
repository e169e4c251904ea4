#include "d2/seam.h"

static bool is_hidden(const Facing *facing, const Convex *piece, const Convex *other, bool is_reference,
                      const Neighbours *neighbours) {
  Frame frame = is_reference ? piece->frame : other->frame;
  Vec normal = rot_apply(frame.rotation, is_reference ? facing->normal : vec_neg(facing->normal));
  float lowest = facing->count == 2 ? min_of(facing->heights[0], facing->heights[1]) : facing->heights[0];
  for (int i = 0; i < facing->count; i++) {
    // The far end of an edge that leans away says nothing about where the shapes meet.
    if (facing->heights[i] > lowest + 4 * neighbours->tolerance && !is_reference) continue;
    Vec on_core = is_reference ? vec_along(facing->points[i], facing->normal, -facing->heights[i]) : facing->points[i];
    if (!neighbours->hide(neighbours, vec_along(frame_apply(frame, on_core), normal, piece->hull->radius), normal))
      return false;
  }
  return true;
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
  if (piece->hull->count == 1 || !is_hidden(facing, piece, other, is_reference, neighbours)) return false;

  Vec near = is_reference ? facing->anchor : frame_undo(facing->other, facing->points[0]);
  Vec other_center = frame_apply(frame_relative(piece->frame, other->frame), other->hull->center);
  // A face is a way out only if the other shape's centre is in front of it, or nearly.
  float best_height = -FLT_MAX, least_lead = -other->hull->inner;
  int best = -1;
  for (int face = 0; face < piece->hull->count; face++) {
    Vec normal = normal_at(piece, face), corner = corner_at(piece, face);
    if (vec_dot(vec_sub(other_center, corner), normal) <= (piece->hull->inner > 0 ? least_lead : 0)) continue;
    float height =
        -convex_extent(other, frame_apply(piece->frame, corner), vec_neg(rot_apply(piece->frame.rotation, normal)));
    if (height > best_height && is_open(piece, face, near, neighbours)) {
      best_height = height;
      best = face;
    }
  }
  facing->count = 0;
  if (best >= 0) *facing = sat_facing_from(piece, best, other);
  facing->flipped = piece_is_second;
  return true;
}
