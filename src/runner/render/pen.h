// The methods of `g`. That is a table of Lua's, whose `_pen` says where its coordinates lie on the canvas.
#pragma once

#include "runner/render/bodies.h"
#include "runner/render/style.h"

typedef struct {
  const Kind *kind;
  View view;
  double meter; // units; infinite where they are pixels
} Pen;

// What each method starts from.
typedef struct {
  Easel easel;
  int album; // on the stack, above the arguments
  int next;  // argument
  const Where *where;
} Stroke;

enum { MOST_ARGUMENTS = 8 };

void pen_define(lua_State *lua);
// `pen(album, x, y, screen_x, screen_y, scale_x, scale_y, meter)`: the point x, y lies at that place in the window.
int pen_new(lua_State *lua);

// The `g` is the first argument.
Stroke start_stroke(lua_State *lua, const Where *where);
// A vector, or two numbers.
Point take_point(lua_State *lua, Stroke *stroke, const char *name);
// Units of the pen to one of the style's lengths.
double unit_of(const Stroke *stroke, const Style *style);

extern const luaL_Reg PEN_FIGURES[], PEN_PICTURES[];
