// The methods of `g`. `g` is a Lua table, whose `_draw_state` maps its coordinates to the canvas.
#pragma once

#include "runner/render/bodies.h"
#include "runner/render/style.h"

typedef struct {
  Object object;
  View view;
  double meter;         // units; infinite where they are pixels
  double magnification; // by the transforms that have been pushed
  bool is_hidden;       // by one that leaves nothing to see
} DrawState;

// The state of one call of a method.
typedef struct {
  DrawContext draw;
  int texture_cache; // on the stack, above the arguments
  int next;          // argument
  const Where *where;
  const DrawState *state; // on the stack, under the cache
  CanvasMark start;
} MethodCall;

enum { MOST_ARGUMENTS = 8, FEW_POINTS = 64 };

void draw_state_define(lua_State *lua);
// `draw_state(texture_cache, x, y, screen_x, screen_y, scale, down, meter, angle)`: see display.d.lua.
int draw_state_new(lua_State *lua);

// The `g` is the first argument.
MethodCall begin_method_call(lua_State *lua, const Where *where);
// For a method that draws: applies the blending, and returns 0.
int end_method_call(const MethodCall *call, const Style *style);
// A vector, or two numbers.
Point take_point(lua_State *lua, MethodCall *call, const char *name);
// A list of vectors, or a flat list of their numbers. `few` is NULL, or has room for FEW_POINTS. What does not fit
// there goes on top of the Lua stack.
float *read_points(lua_State *lua, int list, const Where *where, int dimensions, float *few, int *count);
// Loads the `image` of the options that are the next argument.
const Image *take_image_option(lua_State *lua, const MethodCall *call, int dimensions, PartImage *given);
// Units of `g` per unit of length in the style.
double unit_of(const MethodCall *call, const Style *style);

extern const luaL_Reg SHAPE_METHODS[], TEXT_AND_IMAGE_METHODS[], TRANSFORM_METHODS[];
