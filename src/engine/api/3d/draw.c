#include "engine/api/draw.h"
#include "engine/api/value.h"
#include "engine/collision/mesh/3d/mesh.h"
#include "engine/dynamics/bodies/pose.h"

Frame blended_frame(const BodyState *state, float blend) {
  return pose_frame(body_pose_at(state, blend), state->local_center);
}

static ToppleGeometry surface_out(const Polyhedron *surface, float radius) {
  return (ToppleGeometry){points_out(surface->points.at, surface->points.count), radius,
                          .face_count = surface->ends.count, .corners = surface->corners.at, .ends = surface->ends.at};
}

static void visit_box(const Hull *hull, ToppleGeometryVisitor *visit, void *context) {
  static const int32_t CORNERS[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
  static const int32_t ENDS[] = {4, 8, 12, 16, 20, 24};
  Vec points[8];
  for (int i = 0; i < COUNT_OF(points); i++) {
    Vec corner = vec_mul(hull->half, vec_xyz(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
    points[i] = vec_add(hull->center, rot_apply(hull->rotation, corner));
  }
  visit(context,
        &(ToppleGeometry){points_out(points, COUNT_OF(points)), hull->radius, false, COUNT_OF(ENDS), CORNERS, ENDS});
}

// A sphere, a capsule or a cylinder.
static void visit_round_hull(const Hull *hull, ToppleGeometryVisitor *visit, void *context) {
  bool is_cylinder = hull->kind == HULL_CYLINDER;
  Vec half = hull_is_ball(hull) ? vec_all(0) : rot_apply(hull->rotation, vec_xyz(0, hull->half.y, 0));
  Vec ends[2] = {vec_sub(hull->center, half), vec_add(hull->center, half)};
  visit(context, &(ToppleGeometry){points_out(ends, hull_is_ball(hull) ? 1 : 2),
                                   hull->radius + (is_cylinder ? hull->half.x : 0), is_cylinder});
}

static void visit_triangles(const Convex *convex, ToppleGeometryVisitor *visit, void *context) {
  static const int32_t CORNERS[] = {0, 1, 2}, ENDS[] = {3};
  const Mesh *mesh = mesh_of(convex);
  Frame frame = core_frame(convex);
  for (int32_t index = 0; mesh && index < mesh->triangle_count; index++) {
    Facet triangle = mesh_facet(mesh, index, mesh_scale(convex->hull));
    if (!facet_has_area(&triangle)) continue;
    for (int i = 0; i < 3; i++) triangle.corners[i] = frame_apply(frame, triangle.corners[i]);
    visit(context, &(ToppleGeometry){points_out(triangle.corners, 3), convex->hull->radius, false, 1, CORNERS, ENDS});
  }
}

OUT_OF_LINE void visit_geometry(World *world, const Shape *shape, const Box *view, ToppleGeometryVisitor *visit,
                                void *context) {
  (void)view;
  const Hull *hull = &shape->hull;
  Convex convex = convex_of(&world->state.heap, hull, FRAME_IDENTITY);
  if (hull->kind == HULL_POLYTOPE) {
    ToppleGeometry geometry = surface_out(hull_surface(&world->shape_scratch, &convex), hull->radius);
    visit(context, &geometry);
  } else if (hull->kind == HULL_MESH) {
    visit_triangles(&convex, visit, context);
  } else {
    (hull->kind == HULL_BOX ? visit_box : visit_round_hull)(hull, visit, context);
  }
}

ToppleGeometry outline_of(World *world, const Part *part, Vec **points) {
  Polyhedron *surface =
      shape_def_surface(&world->shape_scratch, &world->state.heap, &part->def.shape_def, part->def.options);
  // Mirrored and then put back, which turns the faces.
  Vec scale = part->placed.scale, mirror = vec_xyz(scale.x < 0 ? -1 : 1, scale.y < 0 ? -1 : 1, scale.z < 0 ? -1 : 1);
  polyhedron_scale(surface, mirror);
  FOR_ITEMS(point, surface->points) *point = vec_mul(*point, mirror);
  *points = surface->points.at;
  return surface_out(surface, 0);
}
