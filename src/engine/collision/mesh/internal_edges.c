// Internal edges. Whether an edge can be touched is found from the facets round the contact point, and not from shared
// indices. So duplicated points, T-joins, either winding and abutting meshes need no special case.
#include "engine/collision/mesh/scene.h"

#define FLUSH_SLOPE 0.01F // a neighbour that rises less steeply along a normal does not hide it

static inline bool facet_occludes(const MeshScene *scene, const NearFacet *facet, Vec point) {
  float depth = -plane_height(&facet->plane, point);
  if (depth <= scene->weld_distance / 2) return false;
  float height = plane_height(&facet->plane, scene->viewpoint);
  Vec crossing = vec_along(point, vec_sub(scene->viewpoint, point), depth / (depth + height));
  return facet_covers(&facet->at, facet->plane.normal, crossing, -scene->rounding);
}

// Whether a facet continues past `point` along `normal`. A step along the normal, projected back onto the facet, rises
// by its length times the square of the facet's steepest slope.
static bool rises_past(const MeshScene *scene, const NearFacet *facet, Vec point, Vec normal) {
  if (fabsf(plane_height(&facet->plane, point)) > scene->weld_distance ||
      facet_extent(&facet->at, normal) <= vec_dot(point, normal) + scene->rounding)
    return false;
  Vec offset = facet_offset(&facet->at, facet->plane.normal, point);
  if (vec_dot(offset, offset) > square(scene->weld_distance)) return false;
  float step = facet_width(&facet->at);
  Vec ahead = vec_along(vec_sub(point, offset), normal, step);
  ahead = vec_sub(ahead, facet_offset(&facet->at, facet->plane.normal, ahead));
  return vec_dot(vec_sub(ahead, point), normal) > square(FLUSH_SLOPE) * step + scene->rounding;
}

static bool other_shapes_hide(const MeshScene *scene, Vec point, Vec normal) {
  const Neighbours *neighbours = scene->query->mesh.neighbours;
  return neighbours &&
         neighbours->hide(neighbours, frame_apply(scene->frame, point), rot_apply(scene->frame.rotation, normal));
}

bool mesh_edge_is_hidden(const MeshScene *scene, const NearFacet *facet, Vec point, Vec normal) {
  for (const NearFacet *other = scene->facets; other < scene->facets + scene->count; other++) {
    if (other != facet && (rises_past(scene, other, point, normal) || facet_occludes(scene, other, point))) return true;
  }
  return other_shapes_hide(scene, point, normal);
}

bool core_side_is_hidden(const MeshScene *scene, const CorePose *pose, Witness witness) {
  const ContactSide *contact_side = &scene->query->convex;
  if (!contact_side->neighbours) return false;
  Frame start = core_frame(&contact_side->convex);
  Vec point = vec_sub(vec_along(witness.point, witness.normal, witness.gap), pose->center);
  return contact_side->neighbours->hide(contact_side->neighbours, frame_apply(start, turn_undo(&pose->turn, point)),
                                        rot_apply(start.rotation, turn_undo(&pose->turn, vec_neg(witness.normal))));
}

// The test is inset from the face's edges, which a neighbour always shares.
bool mesh_face_is_hidden(const MeshScene *scene, const NearFacet *facet) {
  Vec normal = facet->plane.normal;
  float inset = 3 * scene->weld_distance;
  // A face that the viewpoint is directly over has the shape in front of it, and so is exposed.
  if (facet_covers(&facet->at, normal, scene->viewpoint, inset)) return false;
  Vec middle = facet_middle(&facet->at),
      probe = vec_sub(scene->viewpoint, facet_offset(&facet->at, normal, scene->viewpoint));
  float margin = facet_margin(&facet->at, normal, probe);
  float most = facet_margin(&facet->at, normal, middle);
  probe = vec_along(probe, vec_sub(middle, probe),
                    most > inset ? max_of(inset - margin, 0) * inverse_or_zero(most - margin) : 1);
  for (const NearFacet *other = scene->facets; other < scene->facets + scene->count; other++) {
    if (other != facet && facet_occludes(scene, other, probe)) return true;
  }
  return other_shapes_hide(scene, probe, normal);
}
