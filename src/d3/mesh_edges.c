// Internal edges. Whether an edge can be touched is found from the triangles round it where it is met, and not from
// which points they share. So duplicated points, T-joins, either winding and abutting meshes need no care.
#include "d3/mesh_collide.h"

#define FLUSH_SLOPE 0.01F // a neighbour that rises less steeply along a normal does not hide it

static bool stands_before(const MeshScene *scene, const NearTriangle *triangle, Vec point) {
  float depth = -plane_height(&triangle->plane, point), height = plane_height(&triangle->plane, scene->viewpoint);
  if (depth <= scene->seam / 2 || height <= 0) return false;
  Vec crossing = vec_along(point, vec_sub(scene->viewpoint, point), depth / (depth + height));
  return triangle_margin(&triangle->at, triangle->plane.normal, crossing) >= -scene->rounding;
}

// A step along the normal, brought back to the triangle, gains the square of the steepest slope in it.
static bool rises_past(const MeshScene *scene, const NearTriangle *triangle, Vec point, Vec normal) {
  if (fabsf(plane_height(&triangle->plane, point)) > scene->seam ||
      triangle_extent(&triangle->at, normal) <= vec_dot(point, normal) + scene->rounding)
    return false;
  Vec offset = triangle_offset(&triangle->at, triangle->plane.normal, point);
  if (vec_dot(offset, offset) > square(scene->seam)) return false;
  float step = triangle_width(&triangle->at);
  Vec ahead = vec_along(vec_sub(point, offset), normal, step);
  ahead = vec_sub(ahead, triangle_offset(&triangle->at, triangle->plane.normal, ahead));
  return vec_dot(vec_sub(ahead, point), normal) > square(FLUSH_SLOPE) * step + scene->rounding;
}

static bool other_shapes_hide(const MeshScene *scene, Vec point, Vec normal) {
  const Neighbours *neighbours = scene->query->mesh.neighbours;
  return neighbours &&
         neighbours->hide(neighbours, frame_apply(scene->frame, point), rot_apply(scene->frame.rotation, normal));
}

bool mesh_edge_is_hidden(const MeshScene *scene, const NearTriangle *triangle, Vec point, Vec normal) {
  for (const NearTriangle *other = scene->triangles; other < scene->triangles + scene->count; other++) {
    if (other != triangle && (rises_past(scene, other, point, normal) || stands_before(scene, other, point)))
      return true;
  }
  return other_shapes_hide(scene, point, normal);
}

// Tested a little way in from its edges, which a neighbour always shares.
bool mesh_face_is_hidden(const MeshScene *scene, const NearTriangle *triangle) {
  Vec normal = triangle->plane.normal, middle = triangle_middle(&triangle->at);
  Vec probe = vec_sub(scene->viewpoint, triangle_offset(&triangle->at, normal, scene->viewpoint));
  float margin = triangle_margin(&triangle->at, normal, probe), inset = 3 * scene->seam;
  // A face that is square on to the viewpoint has room for the shape in front of it.
  if (margin >= inset) return false;
  float most = triangle_margin(&triangle->at, normal, middle);
  probe = vec_along(probe, vec_sub(middle, probe), most > inset ? (inset - margin) / (most - margin) : 1);
  for (const NearTriangle *other = scene->triangles; other < scene->triangles + scene->count; other++) {
    if (other != triangle && stands_before(scene, other, probe)) return true;
  }
  return other_shapes_hide(scene, probe, normal);
}
