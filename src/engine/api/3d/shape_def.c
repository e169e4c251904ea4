#include "engine/api/shape_def.h"
#include "engine/api/value.h"
#include "engine/collision/mesh/mesh.h"

static ToppleError check_mesh_def(const ToppleWorld *self, const ToppleShapeDef *shape) {
  if (shape->triangle_count < 1 || !shape->triangles) return EXPECTED("at least one triangle");
  if (shape->triangle_count > TOPPLE_MAX_TRIANGLES)
    return FAILURE(TOPPLE_OVER_LIMIT, "is over the limit of 1 million triangles");
  TRY(check_points(self, shape->points, 3, 3 * TOPPLE_MAX_TRIANGLES));
  for (int32_t i = 0; i < 3 * shape->triangle_count; i++) {
    if (shape->triangles[i] < 0 || shape->triangles[i] >= shape->points.count) return EXPECTED("indices of its points");
  }
  return SUCCESS;
}

static ToppleError check_heightfield_def(const ToppleWorld *self, const ToppleShapeDef *shape) {
  int32_t count = shape->height_count;
  if (count > TOPPLE_MAX_HEIGHTS) return FAILURE(TOPPLE_OVER_LIMIT, "is over the limit of 4097 by 4097 heights");
  if (!shape->heights || shape->columns < 2 || count % shape->columns != 0 || count / shape->columns < 2)
    return EXPECTED("two or more whole rows of at least 2 heights");
  if (!(shape->size.x > 0 && shape->size.z > 0)) return EXPECTED("a positive width and depth");
  for (int32_t i = 0; i < count; i++)
    TRY(check_point(self, (ToppleVec){shape->size.x / 2, shape->heights[i], shape->size.z / 2}));
  return SUCCESS;
}

static ToppleError check_upright_def(const ToppleShapeDef *shape) {
  ToppleVec size = {shape->size.x, shape->size.y, shape->size.x};
  TRY(check_vec(size));
  if (!(size.x > 0 && size.y > 0)) return EXPECTED("a positive width and height");
  if (shape->type == TOPPLE_CYLINDER_SHAPE || size.x <= size.y) return SUCCESS;
  return EXPECTED("a height of at least the width (it stands along y, so turn it to lay it down)");
}

ToppleError check_shape_def(const ToppleWorld *self, const ToppleShapeDef *shape) {
  switch (shape->type) {
  case TOPPLE_NO_SHAPE: return SUCCESS;
  case TOPPLE_SPHERE_SHAPE: return shape->radius > 0 ? SUCCESS : EXPECTED("a positive radius");
  case TOPPLE_BOX_SHAPE:
    TRY(check_vec(shape->size));
    return vec_smallest(vec_in(shape->size)) > 0 ? SUCCESS : EXPECTED("a positive width, height and depth");
  case TOPPLE_CAPSULE_SHAPE:
  case TOPPLE_CYLINDER_SHAPE: return check_upright_def(shape);
  case TOPPLE_HULL_SHAPE: return check_points(self, shape->points, 4, TOPPLE_MAX_HULL_POINTS);
  case TOPPLE_MESH_SHAPE: return check_mesh_def(self, shape);
  case TOPPLE_HEIGHTFIELD_SHAPE: return check_heightfield_def(self, shape);
  default: return EXPECTED("a type of shape");
  }
}

static ShapeDef mesh_shape_def(ToppleWorld *self, const ToppleShapeDef *shape) {
  Mesh head = shape->type == TOPPLE_MESH_SHAPE
                  ? mesh_head(shape->points.count, shape->triangle_count)
                  : heightfield_head(shape->height_count, shape->columns, shape->size.x, shape->size.z);
  ShapeDef shape_def = {.points = draft_shared_blob(self, mesh_size(&head)), .kind = shape->type};
  Mesh *mesh = blob_data(&self->engine.state.heap, shape_def.points);
  *mesh = head;
  if (shape->type == TOPPLE_MESH_SHAPE) {
    shape_def.size = points_in(mesh_points(mesh), shape->points);
    memcpy(mesh_indices(mesh), shape->triangles, (size_t)shape->triangle_count * 3 * sizeof *shape->triangles);
  } else {
    for (int32_t i = 0; i < shape->height_count; i++) mesh_heights(mesh)[i] = shape->heights[i] + 0;
    Box bounds = box_at(mesh_point(mesh, 0));
    for (int32_t i = 1; i < mesh->point_count; i++) bounds = box_union(bounds, box_at(mesh_point(mesh, i)));
    shape_def.size = box_size(bounds);
  }
  mesh_build(&self->engine.shape_scratch, mesh);
  return shape_def;
}

ShapeDef shape_def_in(ToppleWorld *self, const ToppleShapeDef *shape) {
  switch (shape->type) {
  case TOPPLE_NO_SHAPE: return (ShapeDef){0};
  case TOPPLE_SPHERE_SHAPE: return ball_shape_def(shape);
  case TOPPLE_BOX_SHAPE: return (ShapeDef){.kind = shape->type, .size = vec_in(shape->size)};
  case TOPPLE_CAPSULE_SHAPE:
  case TOPPLE_CYLINDER_SHAPE:
    return (ShapeDef){.kind = shape->type, .size = vec_xyz(shape->size.x, shape->size.y, shape->size.x)};
  case TOPPLE_HULL_SHAPE: return shape_def_of_points(self, shape);
  default: return mesh_shape_def(self, shape);
  }
}

ToppleShapeDef shape_def_out(ToppleWorld *self, const ShapeDef *shape_def) {
  if (!shape_def_is_static_only(shape_def)) return plain_shape_def(self, shape_def);
  const Mesh *mesh = blob_data(&self->engine.state.heap, shape_def->points);
  if (mesh->columns) {
    return (ToppleShapeDef){shape_def->kind,
                            {mesh->width, shape_def->size.y, mesh->depth},
                            .heights = mesh_heights(mesh),
                            .height_count = mesh->point_count,
                            .columns = mesh->columns};
  }
  return (ToppleShapeDef){shape_def->kind, vec_out(shape_def->size),
                          .points = points_out(mesh_points(mesh), mesh->point_count), .triangles = mesh_indices(mesh),
                          .triangle_count = mesh->triangle_count};
}

ToppleError check_shape_suits(const ShapeDef *shape_def, ToppleBodyType type) {
  static const char *const FAULTS[2][2] = {
      {"a heightfield is only for a static or kinematic body, and not for a dynamic one",
       "a heightfield is only for a static or kinematic body, and not for a mover"},
      {"a mesh is only for a static or kinematic body, and not for a dynamic one",
       "a mesh is only for a static or kinematic body, and not for a mover"}};
  if (!shape_def_is_static_only(shape_def) || type == TOPPLE_STATIC_BODY || type == TOPPLE_KINEMATIC_BODY)
    return SUCCESS;
  return FAILURE(TOPPLE_NOT_ALLOWED, FAULTS[shape_def->kind == TOPPLE_MESH_SHAPE][type == TOPPLE_MOVER_BODY]);
}
