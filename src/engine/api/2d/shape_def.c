#include "engine/api/shape_def.h"
#include "engine/api/value.h"

ToppleError check_shape_def(const ToppleWorld *self, const ToppleShapeDef *shape) {
  switch (shape->type) {
  case TOPPLE_NO_SHAPE: return SUCCESS;
  case TOPPLE_CIRCLE_SHAPE: return shape->radius > 0 ? SUCCESS : EXPECTED("a positive radius");
  case TOPPLE_BOX_SHAPE:
  case TOPPLE_CAPSULE_SHAPE:
    TRY(check_vec(shape->size));
    return shape->size.x > 0 && shape->size.y > 0 ? SUCCESS : EXPECTED("a positive width and height");
  case TOPPLE_POLYGON_SHAPE: return check_points(self, shape->points, 3, TOPPLE_MAX_POLYGON_POINTS);
  case TOPPLE_SEGMENT_SHAPE: return check_points(self, shape->points, 2, 2);
  case TOPPLE_CHAIN_SHAPE: return check_points(self, shape->points, 2, TOPPLE_MAX_CHAIN_POINTS);
  default: return EXPECTED("a type of shape");
  }
}

ShapeDef shape_def_in(ToppleWorld *self, const ToppleShapeDef *shape) {
  switch (shape->type) {
  case TOPPLE_NO_SHAPE: return (ShapeDef){0};
  case TOPPLE_CIRCLE_SHAPE: return ball_shape_def(shape);
  case TOPPLE_BOX_SHAPE:
  case TOPPLE_CAPSULE_SHAPE: return (ShapeDef){.kind = shape->type, .size = vec_in(shape->size)};
  default: return shape_def_of_points(self, shape);
  }
}

ToppleShapeDef shape_def_out(ToppleWorld *self, const ShapeDef *shape_def) { return plain_shape_def(self, shape_def); }

ToppleError check_shape_suits(const ShapeDef *shape_def, ToppleBodyType type) {
  (void)shape_def, (void)type;
  return SUCCESS;
}
