// A model's triangles of one material, as a Lua object. It keeps them, since the cache of meshes forgets what is not
// in use.
#pragma once

#include "binding/common.h"
#include "runner/render/3d/mesh.h"
#include "runner/render/images/image.h"

typedef struct {
  Object object;
  uint64_t key; // of its mesh, once that has been made
  vec3s center; // where the mesh's origin is in the part
  float color[4];
  bool has_color; // or else it takes its part's
  bool is_cutout, is_translucent;
  Wraps wraps;
  const Image *image; // or NULL
  size_t vertex_count, index_count;
  MeshVertex vertices[]; // and then the indices
} ModelSurface;

void model_surface_define(lua_State *lua);
// `surface(lists, texture_cache)`, which lua/topple/runner/solids/native.d.lua describes.
int model_surface_new(lua_State *lua);
ModelSurface *model_surface_check(lua_State *lua, int index);
// NULL if there is no memory.
Mesh *model_surface_mesh(ModelSurface *surface);
