#include "engine/collision/convex/2d/seam.h"
#include "engine/collision/shapes/convex.h"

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

// The other shape's face may rest on a corner of the piece, but not on one where the surface runs on flush:
// at speed, the least tilt of that face would be a ramp.
static bool is_corner_hidden(const Facing *facing, const Convex *piece, const Convex *other,
                             const Neighbours *neighbours) {
  Vec normal = rot_apply(other->frame.rotation, vec_neg(facing->normal));
  float tilt = facing->is_corner || !neighbours->is_viewed ? 0 : FLUSH_TILT;
  float level = neighbours->is_viewed ? 4 * neighbours->tolerance : 0;
  for (int i = 0; i < facing->count; i++) {
    // The far end of an edge that leans away says nothing about where the shapes meet.
    if (facing->count == 2 && facing->heights[i] > facing->heights[!i] + level) continue;
    Vec on_core = frame_apply(other->frame, facing->points[i]);
    if (hides_tilted(neighbours, piece, on_core, normal, tilt)) return true;
  }
  if (tilt == 0 || facing->count < 2) return false;
  // An edge that leans owes the normal to its nearer corner, even if clipping has cut that corner off.
  float rise = facing->heights[1] - facing->heights[0];
  if (fabsf(rise) <= FLUSH_TILT * vec_distance(facing->points[0], facing->points[1])) return false;
  Vec corner = farthest_corner(piece, normal);
  return vec_distance(corner, frame_apply(other->frame, facing->points[rise < 0])) > neighbours->tolerance / 2 &&
         hides_tilted(neighbours, piece, corner, normal, tilt);
}

// Tested nearest to a point and to the viewpoint, a little way in from the face's ends, which a neighbour always
// shares.
static bool is_open(const Convex *piece, int face, Vec near, const Neighbours *neighbours) {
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

static bool is_deep(const Facing *facing, const Convex *piece, const Convex *other, const Neighbours *neighbours) {
  float depth = piece->hull->radius + other->hull->radius - facing->distance;
  if (neighbours->is_lifted) return depth > 0;
  return neighbours->is_viewed && depth > max_of(other->hull->inner / 2, 5 * neighbours->tolerance);
}

// Deep in a thin piece, the shortest way out may be through it.
static bool pushes_through(const Facing *facing, const Convex *piece, const Convex *other, bool is_reference,
                           const Neighbours *neighbours) {
  if (!is_deep(facing, piece, other, neighbours)) return false;
  Vec normal = is_reference ? facing->normal : vec_neg(rot_undo(facing->other.rotation, facing->normal));
  Vec on_piece = is_reference ? facing->anchor : frame_undo(facing->other, facing->points[0]);
  return piece->hull->inner < other->hull->outer + other->hull->radius &&
         vec_dot(vec_sub(neighbours->viewpoint, on_piece), normal) < 0;
}

// The open face that the other shape is least deep in, of those that the viewpoint is `least_lead` in front of.
static int best_open_face(const Convex *piece, const Convex *other, Vec near, float least_lead, float least_height,
                          const Neighbours *neighbours) {
  int best = -1;
  for (int face = 0; face < piece->hull->count; face++) {
    Vec normal = normal_at(piece, face), corner = corner_at(piece, face);
    if (vec_dot(vec_sub(neighbours->viewpoint, corner), normal) <= least_lead) continue;
    float height =
        -convex_extent(other, frame_apply(piece->frame, corner), vec_neg(rot_apply(piece->frame.rotation, normal)));
    if (height <= least_height) continue;
    if (is_open(piece, face, near, neighbours)) {
      least_height = height;
      best = face;
    }
  }
  return best;
}

// For an overlap so deep that the other shape's far edge lies beside the face.
static void push_deepest_corner(Facing *facing, const Convex *piece, int face, const Convex *other) {
  facing->distance = FLT_MAX;
  for (int i = 0; i < other->hull->count; i++) {
    Vec corner = frame_apply(facing->other, corner_at(other, i));
    float height = vec_dot(vec_sub(corner, corner_at(piece, face)), facing->normal);
    if (height >= facing->distance) continue;
    facing->distance = facing->heights[0] = height;
    facing->points[0] = corner;
  }
  facing->anchor = vec_along(facing->points[0], facing->normal, -facing->distance);
  facing->count = 1;
}

// For a shape whose centre is inside the piece: any open face, or else upwards, on which all pieces agree.
static int way_out_of_burial(const Convex *piece, const Convex *other, Vec near, const Neighbours *neighbours) {
  Vec up = rot_undo(piece->frame.rotation, neighbours->up);
  int top = 0;
  for (int face = 0; face < piece->hull->count; face++) {
    if (vec_dot(vec_sub(neighbours->viewpoint, corner_at(piece, face)), normal_at(piece, face)) > 0) return -1;
    if (vec_dot(normal_at(piece, face), up) > vec_dot(normal_at(piece, top), up)) top = face;
  }
  int open = best_open_face(piece, other, near, -FLT_MAX, -FLT_MAX, neighbours);
  return open >= 0 ? open : top;
}

bool seam_mend(Facing *facing, const Convex *piece, const Convex *other, bool piece_is_second,
               const Neighbours *neighbours) {
  if (piece->hull->count == 1) return false;
  bool is_reference = facing->flipped == piece_is_second;
  bool is_hidden = is_reference ? is_own_feature_hidden(facing, piece, neighbours)
                                : is_corner_hidden(facing, piece, other, neighbours);
  if (!is_hidden && !pushes_through(facing, piece, other, is_reference, neighbours)) return false;

  Vec near = is_reference ? facing->anchor : frame_undo(facing->other, facing->points[0]);
  int best;
  if (neighbours->is_viewed) {
    // A face is a way out only if the other shape's centre is in front of it, or failing that, nearly.
    best = best_open_face(piece, other, near, 0, -FLT_MAX, neighbours);
    if (best < 0 && piece->hull->inner > 0)
      best = best_open_face(piece, other, near, -other->hull->inner, -FLT_MAX, neighbours);
    if (best < 0 && piece->hull->inner > 0) best = way_out_of_burial(piece, other, near, neighbours);
  } else {
    float least_height =
        min_of(facing->distance - other->hull->radius, piece->hull->radius) - 5 * neighbours->tolerance;
    best = best_open_face(piece, other, near, -FLT_MAX, least_height, neighbours);
  }
  bool must_push = best >= 0 && is_deep(facing, piece, other, neighbours);
  facing->count = 0;
  if (best >= 0) *facing = sat_facing_from(piece, best, other);
  if (must_push && facing->count == 0) push_deepest_corner(facing, piece, best, other);
  facing->flipped = piece_is_second;
  return true;
}
