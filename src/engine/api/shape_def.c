#include "engine/api/shape_def.h"

#include "engine/api/value.h"

ToppleError check_shapes_suit(const World *world, Id top, ToppleBodyType type) {
  FOR_PARTS_UNDER(id, world, top) TRY(check_shape_suits(&part_at(world, id)->def.shape_def, type));
  return SUCCESS;
}

ToppleError check_points(const ToppleWorld *self, TopplePoints points, int32_t fewest, int32_t most) {
  if (points.count < fewest || !points.at) return EXPECTED("more points");
  if (points.count > most) return FAILURE(TOPPLE_OVER_LIMIT, "is over the limit of points for its shape");
  for (int32_t i = 0; i < points.count; i++) TRY(check_point(self, points.at[i]));
  return SUCCESS;
}

// Adding zero makes -0 into 0, as a save would.
Vec points_in(Vec *to, TopplePoints points) {
  for (int32_t i = 0; i < points.count; i++) to[i] = vec_add(vec_in(points.at[i]), vec_all(0));
  Box bounds = box_at(to[0]);
  for (int32_t i = 1; i < points.count; i++) bounds = box_union(bounds, box_at(to[i]));
  return box_size(bounds);
}

ShapeDef ball_shape_def(const ToppleShapeDef *shape) {
  return (ShapeDef){.kind = shape->type, .size = vec_all(2 * min_of(shape->radius, 1e30F))};
}

ShapeDef shape_def_of_points(ToppleWorld *self, const ToppleShapeDef *shape) {
  ShapeDef shape_def = {.kind = shape->type};
  size_t size = (size_t)shape->points.count * sizeof(Vec);
  shape_def.points = shape_def_is_mesh(&shape_def, true) ? draft_shared_blob(self, size) : draft_blob(self, NULL, size);
  shape_def.size = points_in(blob_data(&self->engine.state.heap, shape_def.points), shape->points);
  return shape_def;
}

ToppleShapeDef plain_shape_def(ToppleWorld *self, const ShapeDef *shape_def) {
  ToppleBytes points = bytes_out(self, shape_def->points);
  return (ToppleShapeDef){shape_def->kind, vec_out(shape_def->size), shape_def->size.x / 2,
                          points_out(points.data, (int32_t)(points.size / sizeof(Vec)))};
}
