#include "runner/render/3d/model_view.h"

#include "binding/look.h"
#include "runner/render/3d/model_surface.h"
#include "runner/render/3d/solid_cache.h"
#include "runner/render/images/surface_textures.h"
#include "topple/lua.h"

static const float MODEL_BIAS = 0.3F; // pixels

// Zero for a part that has been removed, or a world that has been closed.
static ToppleValue get(ToppleWorld *world, ToppleId id, ToppleField field) {
  ToppleValue value;
  topple_get(world, id, field, &value);
  return value;
}

// An instance is a rotation and a size, which is negative in z for a mirror.
static Instance instance_at(ToppleTransform transform) {
  Instance instance = {.origin = glms_vec3_sub(vec_of(transform.origin), scene_current()->viewpoint.eye),
                       .depth_bias = MODEL_BIAS};
  for (int i = 0; i < 3; i++) {
    vec3s axis = vec_of(transform.axes[i]);
    instance.axes[i] =
        i < 2 ? glms_vec3_divs(axis, glms_vec3_norm(axis)) : glms_vec3_cross(instance.axes[0], instance.axes[1]);
    instance.size.raw[i] = glms_vec3_dot(axis, instance.axes[i]);
  }
  return instance;
}

static void add_surface(ModelSurface *surface, SolidLook look, Instance instance, Styling styling) {
  if (surface->has_color) look.color = surface->color;
  look.has_image = surface->image;
  if (!material_of(&look, styling, &instance.material)) return;
  instance.material.rim.a = 0;
  instance.origin =
      glms_vec3_add(instance.origin, from_axes(instance.axes, glms_vec3_mul(surface->center, instance.size)));
  const Image *image = styling.is_dimmed ? NULL : surface->image;
  Texture *texture = image ? surface_texture_wrapped(image, image_area(image, (double[4]){0}), surface->wraps) : NULL;
  scene_add(model_surface_mesh(surface), texture, &instance);
}

// The list of its surfaces is on top of the stack. This runs no Lua.
static void add_part(lua_State *lua, ToppleWorld *world, ToppleId part, const SolidOptions *options) {
  ToppleTransform transform;
  if (topple_part_transform(world, part, options->blend, &transform).code) return;
  ToppleId body = get(world, part, TOPPLE_PART_BODY).id;
  SolidLook look = {.body = (uint64_t)get(world, body, TOPPLE_PART_ID).count,
                    .type = (DrawBodyType)get(world, body, TOPPLE_BODY_TYPE).integer,
                    .is_visible = true,
                    .is_sensor = get(world, part, TOPPLE_PART_SENSOR).flag,
                    .is_awake = get(world, body, TOPPLE_BODY_AWAKE).flag};
  PartColor color;
  ToppleBytes tag = get(world, part, TOPPLE_PART_TAG_0 + COLOR_TAG).bytes;
  if (tag.size >= sizeof color) look.color = memcpy(color.rgba, tag.data, sizeof color);
  for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 1))
    add_surface(model_surface_check(lua, -1), look, instance_at(transform), options->styling);
}

static bool is_shown(ToppleWorld *world, ToppleId part) {
  return get(world, get(world, part, TOPPLE_PART_BODY).id, TOPPLE_BODY_ENABLED).flag &&
         !get(world, part, TOPPLE_PART_TAG_0 + HIDDEN_TAG).bytes.data;
}

// Lua runs between the parts and may change the world, so they are copied, and the world is found again each time.
void add_models(lua_State *lua, int world, int looks, const SolidOptions *options) {
  int32_t room = get(topple_to_world(lua, world), TOPPLE_NO_ID, TOPPLE_WORLD_USER_DATA_PARTS).ids.count;
  if (room == 0) return;
  ToppleId *parts = lua_newuserdatauv(lua, (size_t)room * sizeof *parts, 0);
  ToppleIds listed = get(topple_to_world(lua, world), TOPPLE_NO_ID, TOPPLE_WORLD_USER_DATA_PARTS).ids;
  int32_t count = min_int(room, listed.count);
  for (int32_t i = 0; i < count; i++) parts[i] = listed.at[i];
  for (int top = lua_gettop(lua), i = 0; i < count; i++, lua_settop(lua, top)) {
    if (!is_shown(topple_to_world(lua, world), parts[i])) continue;
    ToppleBytes bytes = get(topple_to_world(lua, world), parts[i], TOPPLE_PART_USER_DATA).bytes;
    if (!is_part_model(bytes.data, bytes.size)) continue;
    uint32_t node = ((const PartImage *)bytes.data)->node;
    lua_pushvalue(lua, looks);
    lua_pushlstring(lua, (const char *)bytes.data + sizeof(PartImage), bytes.size - sizeof(PartImage));
    lua_pushinteger(lua, node);
    lua_call(lua, 2, 1);
    luaL_checktype(lua, -1, LUA_TTABLE);
    add_part(lua, topple_to_world(lua, world), parts[i], options);
  }
  lua_pop(lua, 1);
}
