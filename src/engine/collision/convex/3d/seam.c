#include "engine/collision/convex/3d/seam.h"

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
} Seam;

// The point, which is on the piece's core, and the normal are in the pair's axes.
static bool is_hidden_at(const Seam *seam, Vec point, Vec normal) {
  Frame frame = seam->pair->frame;
  return seam->neighbours->hide(seam->neighbours,
                                frame_apply(frame, vec_along(point, normal, seam->piece->hull->radius)),
                                rot_apply(frame.rotation, normal));
}

static Vec point_on_piece(const Seam *seam, const Facing *facing, int i) {
  return vec_along(facing->points[i], facing->normal, facing->side == seam->side ? -facing->heights[i] : 0);
}

static Vec normal_from_piece(const Seam *seam, const Facing *facing) {
  return facing->side == seam->side ? facing->normal : vec_neg(facing->normal);
}

// A face of the piece is hidden if every point that pushes from it is.
static bool is_face_hidden(const Seam *seam, const Facing *facing) {
  for (int i = 0; i < facing->count; i++) {
    if (!is_hidden_at(seam, point_on_piece(seam, facing, i), facing->normal)) return false;
  }
  return true;
}

// Another shape may rest on an edge or a corner of the piece, but not on one where the surface runs on flush:
// at speed, the least tilt would be a ramp. Nor may it push aslant on the inside of a face.
static bool is_edge_hidden(const Seam *seam, const Facing *facing) {
  const Neighbours *neighbours = seam->neighbours;
  Vec normal = normal_from_piece(seam, facing);
  int face = neighbours->is_viewed ? core_facing(seam->piece, own_direction(seam->pair, seam->side, normal)) : NO_FACE;
  float tilt = 0, level = facing->distance + (neighbours->is_viewed ? 4 * neighbours->tolerance : 0);
  Vec rock = vec_all(0);
  if (face != NO_FACE) {
    Vec lean = vec_flatten(pair_direction(seam->pair, seam->side, seam->piece->planes[face].normal), normal);
    tilt = vec_length(lean);
    if (tilt > LEAST_TILT) rock = vec_scale(lean, FLUSH_TILT / tilt);
  }
  bool is_aslant = tilt > FLUSH_TILT;
  for (int i = 0; i < facing->count; i++) {
    // The far end of a face that leans away says nothing about where the shapes meet.
    if (facing->heights[i] > level) continue;
    Vec point = point_on_piece(seam, facing, i);
    if (is_hidden_at(seam, point, vec_sub(normal, rock)) ||
        (tilt > FLUSH_TILT && is_hidden_at(seam, point, vec_add(normal, rock))))
      return true;
    is_aslant = is_aslant &&
                core_margin(seam->piece, face, own_point(seam->pair, seam->side, point)) > neighbours->tolerance / 2;
  }
  return is_aslant && facing->distance > 0;
}

// Tested a little way in from the face's edges, which a neighbour always shares.
static bool is_face_open(const Seam *seam, int face, Vec near) {
  const Core *piece = seam->piece;
  const Plane *plane = &piece->planes[face];
  Vec probe = vec_along(near, plane->normal, -plane_height(plane, near)),
      middle = vec_scale(plane->normal, plane->offset);
  float inset = 3 * seam->neighbours->tolerance;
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
  return !is_hidden_at(seam, pair_point(seam->pair, seam->side, probe),
                       pair_direction(seam->pair, seam->side, plane->normal));
}

static bool is_sunk(const Seam *seam, const Facing *facing) {
  float depth = seam->piece->hull->radius + seam->other->radius - facing->distance;
  if (seam->neighbours->is_lifted) return depth > 0;
  return seam->neighbours->is_viewed && depth > max_of(seam->other->inner / 2, 5 * seam->neighbours->tolerance);
}

// Deep in a thin piece, the shortest way out may be through it.
static bool leads_through(const Seam *seam, const Facing *facing) {
  Vec sight = vec_sub(pair_point(seam->pair, seam->side, seam->viewpoint), point_on_piece(seam, facing, 0));
  return is_sunk(seam, facing) && seam->piece->hull->inner < seam->other->outer + seam->other->radius &&
         vec_dot(sight, normal_from_piece(seam, facing)) < 0;
}

// The open face that the other shape is least deep in, of those that the viewpoint is `least_lead` in front of.
static int shallowest_open_face(const Seam *seam, Vec near, float least_lead, float least_height) {
  int best = NO_FACE;
  for (int face = 0; face < seam->piece->face_count && face_has_area(seam->piece, face); face++) {
    if (plane_height(&seam->piece->planes[face], seam->viewpoint) <= least_lead) continue;
    float height = axis_of_face(seam->pair, seam->side, face).distance;
    if (height <= least_height) continue;
    if (is_face_open(seam, face, near) || (seam->neighbours->is_viewed && is_face_open(seam, face, seam->viewpoint))) {
      least_height = height;
      best = face;
    }
  }
  return best;
}

// A face is a way out only if the other shape's centre is in front of it, or failing that, nearly. A centre
// that is inside the piece leaves by any open face, or else upwards, on which all pieces agree.
static int way_out(const Seam *seam, Vec near) {
  int face = shallowest_open_face(seam, near, 0, -FLT_MAX);
  if (face != NO_FACE || seam->piece->hull->inner == 0) return face;
  face = shallowest_open_face(seam, near, -seam->other->inner, -FLT_MAX);
  if (face != NO_FACE || core_nearest(seam->piece, seam->viewpoint).distance > 0) return face;
  face = shallowest_open_face(seam, near, -FLT_MAX, -FLT_MAX);
  Vec up = own_direction(seam->pair, seam->side, rot_undo(seam->pair->frame.rotation, seam->neighbours->up));
  return face != NO_FACE ? face : core_facing(seam->piece, up);
}

bool seam_mend(Facing *facing, const Pair *pair, int side, Frame body, const Neighbours *neighbours, float grain) {
  const Core *piece = &pair->cores[side];
  if (piece->kind == HULL_POINT) return false;
  Vec viewpoint = own_point(pair, side, frame_undo(pair->frame, frame_apply(body, neighbours->viewpoint)));
  Seam seam = {pair, side, piece, pair->cores[!side].hull, neighbours, viewpoint};
  bool is_own_face = facing->side == side && facing->face != NO_FACE;
  if (!(is_own_face ? is_face_hidden : is_edge_hidden)(&seam, facing) && !leads_through(&seam, facing)) return false;

  Vec near = own_point(pair, side, point_on_piece(&seam, facing, 0));
  float least_height = min_of(facing->distance, piece->hull->radius + seam.other->radius) - 5 * neighbours->tolerance;
  int face = neighbours->is_viewed ? way_out(&seam, near) : shallowest_open_face(&seam, near, -FLT_MAX, least_height);
  bool must_push = is_sunk(&seam, facing);
  facing->count = 0;
  if (face == NO_FACE) return true;
  *facing = facing_from(pair, side, face, grain);
  if (facing->count == 0 && must_push) {
    Axis axis = axis_of_face(pair, side, face);
    *facing = facing_at_point(&axis);
  }
  return true;
}
