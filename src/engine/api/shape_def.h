// Shape definitions on their way in and out. shape_def.c has what both dimensions share, and each has the rest.
#pragma once

#include "engine/api/entry.h"

// The checks that need no memory. Whether a polygon is simple or a hull has volume is left to shape_def_check.
INTERNAL ToppleError check_shape_def(const ToppleWorld *self, const ToppleShapeDef *shape);
// Its blob is a draft.
INTERNAL ShapeDef shape_def_in(ToppleWorld *self, const ToppleShapeDef *shape);
INTERNAL ToppleShapeDef shape_def_out(ToppleWorld *self, const ShapeDef *shape_def);
// Fails unless a body of that type can have the shape.
INTERNAL ToppleError check_shape_suits(const ShapeDef *shape_def, ToppleBodyType type);

// The same for a part and all under it.
INTERNAL ToppleError check_shapes_suit(const World *world, Id top, ToppleBodyType type);
INTERNAL ToppleError check_points(const ToppleWorld *self, TopplePoints points, int32_t fewest, int32_t most);
// Copies them, and returns the size of the box that holds them.
INTERNAL Vec points_in(Vec *to, TopplePoints points);
INTERNAL ShapeDef ball_shape_def(const ToppleShapeDef *shape);
INTERNAL ShapeDef shape_def_of_points(ToppleWorld *self, const ToppleShapeDef *shape);
// For any shape but a mesh or a height field.
INTERNAL ToppleShapeDef plain_shape_def(ToppleWorld *self, const ShapeDef *shape_def);
