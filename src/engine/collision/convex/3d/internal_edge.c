#include "engine/collision/convex/3d/internal_edge.h"

#define FLUSH_TILT 0.01F // radians
#define LEAST_TILT 1e-6F

// One piece of a surface, against some other shape.
typedef struct {
  const Pair *pair;
  int side;
  const Core *piece;
  const Hull *other;
  const Neighbours *neighbours;
  Vec viewpoint; // in the piece's own axes
} EdgeTest;

// The point, which is on the piece's core, and the normal are in the pair's axes.
static bool is_hidden_at(const EdgeTest *test, Vec point, Vec normal) {
  Frame frame = test->pair->frame;
  return test->neighbours->hide(test->neighbours,
                                frame_apply(frame, vec_along(point, normal, test->piece->hull->radius)),
                                rot_apply(frame.rotation, normal));
}

static Vec point_on_piece(const EdgeTest *test, const ClipResult *clip, int i) {
  return vec_along(clip->points[i], clip->normal, clip->side == test->side ? -clip->heights[i] : 0);
}

static Vec normal_from_piece(const EdgeTest *test, const ClipResult *clip) {
  return clip->side == test->side ? clip->normal : vec_neg(clip->normal);
}

// A face of the piece is hidden if all its contact points are.
static bool is_face_hidden(const EdgeTest *test, const ClipResult *clip) {
  for (int i = 0; i < clip->count; i++) {
    if (!is_hidden_at(test, point_on_piece(test, clip, i), clip->normal)) return false;
  }
  return true;
}

// Another shape may rest on an edge or a corner of the piece, but not on one where the surface continues flush: at
// speed, the least tilt would act as a ramp. An oblique normal in the interior of a face is rejected too.
static bool is_edge_hidden(const EdgeTest *test, const ClipResult *clip) {
  const Neighbours *neighbours = test->neighbours;
  Vec normal = normal_from_piece(test, clip);
  int face =
      neighbours->is_viewed ? core_aligned_face(test->piece, own_direction(test->pair, test->side, normal)) : NO_FACE;
  float tilt = 0, level = clip->distance + (neighbours->is_viewed ? 4 * neighbours->tolerance : 0);
  Vec rock = vec_all(0);
  if (face != NO_FACE) {
    Vec lean = vec_flatten(pair_direction(test->pair, test->side, test->piece->planes[face].normal), normal);
    tilt = vec_length(lean);
    if (tilt > LEAST_TILT) rock = vec_scale(lean, FLUSH_TILT / tilt);
  }
  bool is_oblique = tilt > FLUSH_TILT;
  for (int i = 0; i < clip->count; i++) {
    // Skip the far end of a tilted face, which is not where the shapes touch.
    if (clip->heights[i] > level) continue;
    Vec point = point_on_piece(test, clip, i);
    if (is_hidden_at(test, point, vec_sub(normal, rock)) ||
        (tilt > FLUSH_TILT && is_hidden_at(test, point, vec_add(normal, rock))))
      return true;
    is_oblique = is_oblique &&
                 core_margin(test->piece, face, own_point(test->pair, test->side, point)) > neighbours->tolerance / 2;
  }
  return is_oblique && clip->distance > 0;
}

// Whether no neighbour hides a face. The test is inset from the face's edges, which a neighbour always shares.
static bool is_face_exposed(const EdgeTest *test, int face, Vec near) {
  const Core *piece = test->piece;
  const Plane *plane = &piece->planes[face];
  Vec probe = vec_along(near, plane->normal, -plane_height(plane, near)),
      middle = vec_scale(plane->normal, plane->offset);
  float inset = 3 * test->neighbours->tolerance;
  if (piece->kind == HULL_BOX) {
    Vec half = vec_max(vec_sub(piece->hull->half, vec_all(inset)), vec_abs(middle));
    probe = vec_min(vec_max(probe, vec_neg(half)), half);
  } else {
    if (piece->kind != HULL_CYLINDER) middle = vec_all(0);
    for (int i = 0; piece->kind != HULL_CYLINDER && i < face_size(piece, face); i++)
      middle = vec_along(middle, face_corner(piece, face, i), 1 / (float)face_size(piece, face));
    // The margin is concave, so on the way to the middle it grows at least in proportion.
    float margin = core_margin(piece, face, probe), most = core_margin(piece, face, middle);
    if (margin < inset)
      probe = vec_along(probe, vec_sub(middle, probe), most > inset ? (inset - margin) / (most - margin) : 1);
  }
  return !is_hidden_at(test, pair_point(test->pair, test->side, probe),
                       pair_direction(test->pair, test->side, plane->normal));
}

static bool is_deep_overlap(const EdgeTest *test, const ClipResult *clip) {
  float depth = test->piece->hull->radius + test->other->radius - clip->distance;
  if (test->neighbours->is_lifted) return depth > 0;
  return test->neighbours->is_viewed && depth > max_of(test->other->inner / 2, 5 * test->neighbours->tolerance);
}

// Deep in a thin piece, the axis of least penetration may point out through its far side.
static bool leads_through(const EdgeTest *test, const ClipResult *clip) {
  Vec sight = vec_sub(pair_point(test->pair, test->side, test->viewpoint), point_on_piece(test, clip, 0));
  return is_deep_overlap(test, clip) && test->piece->hull->inner < test->other->outer + test->other->radius &&
         vec_dot(sight, normal_from_piece(test, clip)) < 0;
}

// The exposed face of least penetration, of those that the viewpoint is `least_lead` in front of.
static int shallowest_exposed_face(const EdgeTest *test, Vec near, float least_lead, float least_height) {
  int best = NO_FACE;
  for (int face = 0; face < test->piece->face_count && face_has_area(test->piece, face); face++) {
    if (plane_height(&test->piece->planes[face], test->viewpoint) <= least_lead) continue;
    float height = axis_of_face(test->pair, test->side, face).distance;
    if (height <= least_height) continue;
    if (is_face_exposed(test, face, near) ||
        (test->neighbours->is_viewed && is_face_exposed(test, face, test->viewpoint))) {
      least_height = height;
      best = face;
    }
  }
  return best;
}

// A face is used only if the other shape's centre is in front of it, or failing that, nearly so. A centre that is
// inside the piece leaves by any exposed face, or else by the top one, so that all pieces push alike.
static int exit_face(const EdgeTest *test, Vec near) {
  int face = shallowest_exposed_face(test, near, 0, -FLT_MAX);
  if (face != NO_FACE || test->piece->hull->inner == 0) return face;
  face = shallowest_exposed_face(test, near, -test->other->inner, -FLT_MAX);
  if (face != NO_FACE || core_nearest(test->piece, test->viewpoint).distance > 0) return face;
  face = shallowest_exposed_face(test, near, -FLT_MAX, -FLT_MAX);
  Vec up = own_direction(test->pair, test->side, rot_undo(test->pair->frame.rotation, test->neighbours->up));
  return face != NO_FACE ? face : core_aligned_face(test->piece, up);
}

bool fix_internal_edge(ClipResult *clip, const Pair *pair, int side, Frame body, const Neighbours *neighbours,
                       float resolution) {
  const Core *piece = &pair->cores[side];
  if (piece->kind == HULL_POINT) return false;
  Vec viewpoint = own_point(pair, side, frame_undo(pair->frame, frame_apply(body, neighbours->viewpoint)));
  EdgeTest test = {pair, side, piece, pair->cores[!side].hull, neighbours, viewpoint};
  bool is_own_face = clip->side == side && clip->face != NO_FACE;
  if (!(is_own_face ? is_face_hidden : is_edge_hidden)(&test, clip) && !leads_through(&test, clip)) return false;

  Vec near = own_point(pair, side, point_on_piece(&test, clip, 0));
  float least_height = min_of(clip->distance, piece->hull->radius + test.other->radius) - 5 * neighbours->tolerance;
  int face =
      neighbours->is_viewed ? exit_face(&test, near) : shallowest_exposed_face(&test, near, -FLT_MAX, least_height);
  bool must_push = is_deep_overlap(&test, clip);
  clip->count = 0;
  if (face == NO_FACE) return true;
  *clip = clip_from_face(pair, side, face, resolution);
  if (clip->count == 0 && must_push) {
    Axis axis = axis_of_face(pair, side, face);
    *clip = clip_single_point(&axis);
  }
  return true;
}
