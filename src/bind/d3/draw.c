// Shapes for a Lua pen to draw.
#include "bind/world/pen.h"

// Leaves the surface of the part whose handle is at `index` in the workshop, in world space.
static Self shape_surface(lua_State *lua, int index, const Where *where) {
  Self self = self_of(lua, lua_touserdata(lua, index), index, where);
  const Part *part = part_at(self.world, self.id);
  Polyhedron *surface = &self.world->workshop.surface;
  polyhedron_clear(surface);
  if (part->def.form.kind == FORM_NONE) return self;
  form_surface(&self.world->workshop, &self.world->state.heap, &part->def.form, part->def.finish);
  Vec scale = part->placed.scale, mirror = vec_xyz(scale.x < 0 ? -1 : 1, scale.y < 0 ? -1 : 1, scale.z < 0 ? -1 : 1);
  // Mirrored and then put back, for the faces to be turned outwards.
  polyhedron_scale(surface, mirror);
  for (int32_t i = 0; i < surface->points.count; i++)
    surface->points.at[i] = part_to_world(self.world, self.id, vec_mul(surface->points.at[i], mirror));
  return self;
}

int part_vertices(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "part:vertices");
  self_part(lua, where);
  for (;;) {
    Self self = shape_surface(lua, 1, where);
    int count = self.world->workshop.surface.points.count;
    const Vec *points = stash(&self, &self.world->workshop.surface.points.raw, sizeof(Vec), 0);
    if (!points) continue;
    push_points(lua, points, count);
    return 1;
  }
}

// The pen may change or close the world, so it draws from copies.
static bool draw_faces(lua_State *lua, int index, const Where *where) {
  Self self = shape_surface(lua, index, where);
  Workshop *shop = &self.world->workshop;
  const Polyhedron *surface = &shop->surface;
  int face_count = surface->ends.count;
  array_resize(shop->memory, shop->given, surface->corners.count);
  for (int32_t i = 0; i < surface->corners.count; i++) shop->given.at[i] = surface->points.at[surface->corners.at[i]];

  const Vec *corners = stash(&self, &shop->given.raw, sizeof(Vec), 0);
  const Id *ends = corners ? stash(&self, &surface->ends.raw, sizeof(Id), 0) : NULL;
  for (int32_t face = 0, start = 0; ends && face < face_count; start = ends[face++]) {
    push_points(lua, corners + start, ends[face] - start);
    call_pen(lua, "polygon", 1);
  }
  return ends;
}

void draw_part(lua_State *lua, int index, const Where *where) {
  Self self = self_of(lua, lua_touserdata(lua, index), index, where);
  const Part part = *part_at(self.world, self.id);
  if (part.def.form.kind != FORM_SPHERE) {
    for (int top = lua_gettop(lua); !draw_faces(lua, index, where);) lua_settop(lua, top);
    return;
  }
  push_vec(lua, part_to_world(self.world, self.id, vec_all(0)));
  lua_pushnumber(lua, part.def.form.size.x / 2 * fabsf(part.placed.scale.x));
  call_pen(lua, "circle", 2);
}
