// Tells the author of a world in pixels that has no `meter`. Its tolerances would be for metres: its bodies might never
// sleep, and overlaps would part at three pixels a second.
#include <stdatomic.h>
#include <stdio.h>

#include "binding/look.h"
#include "binding/world/methods.h"

// How large moving bodies must be to look like pixels: with another sign of a screen, and with none.
static const float LEAST_SIZE_ON_SCREEN = 4, LEAST_SIZE_ALONE = 16;
static const float LEAST_SCREEN_GRAVITY = 50;
// LÖVE's origin is the window's corner, so bodies in its pixels are mostly farther from there than this.
static const float LEAST_SCREEN_PLACE = 50;

typedef struct {
  int32_t moving, large;
} Tally;

static bool is_in_love(lua_State *lua) {
  int top = lua_gettop(lua);
  bool is_loaded = push_raw_field(lua, LUA_REGISTRYINDEX, "_LOADED") == LUA_TTABLE &&
                   push_raw_field(lua, top + 1, "love") != LUA_TNIL;
  lua_settop(lua, top);
  return is_loaded;
}

// The visible bodies are counted apart, since the links of one rope would outnumber them.
static Tally tally_bodies(const Self *self, bool is_on_screen, bool has_window, bool are_visible) {
  ToppleIds bodies = get_field(self, TOPPLE_NO_ID, TOPPLE_WORLD_BODIES).ids;
  Tally tally = {0};
  for (int32_t i = 0; i < bodies.count; i++) {
    if (!moves_freely((ToppleBodyType)get_field(self, bodies.at[i], TOPPLE_BODY_TYPE).integer)) continue;
    if ((get_field(self, bodies.at[i], TOPPLE_PART_TAG_0 + HIDDEN_TAG).bytes.size == 0) != are_visible) continue;
    ToppleBox bounds = get_field(self, bodies.at[i], TOPPLE_PART_BOUNDS).box;
    float size = fmaxf(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
    bool is_in_window = has_window && fmaxf(bounds.max.x, bounds.max.y) >= LEAST_SCREEN_PLACE;
    tally.moving += size > 0;
    tally.large += size >= (is_on_screen || is_in_window ? LEAST_SIZE_ON_SCREEN : LEAST_SIZE_ALONE);
  }
  return tally;
}

void check_meter(const Self *self) {
  static _Atomic bool was_told;
  ToppleVec gravity = get_field(self, TOPPLE_NO_ID, TOPPLE_WORLD_GRAVITY).vec;
  bool is_on_screen = self->owner->y_down || fabsf(gravity.y) >= LEAST_SCREEN_GRAVITY;
  bool has_window = is_in_love(self->lua);
  Tally tally = tally_bodies(self, is_on_screen, has_window, true);
  if (tally.moving == 0) tally = tally_bodies(self, is_on_screen, has_window, false);
  self->owner->meter_doubt = METER_SETTLED;
  if (2 * tally.large <= tally.moving || atomic_exchange(&was_told, true)) return;
  bool wants_y_down = self->owner->y_down || ((is_on_screen || has_window) && gravity.y > -LEAST_SCREEN_GRAVITY);
  (void)fflush(stdout);
  (void)fprintf(stderr,
                "topple: this world seems to be in pixels, but it has no `meter`, so its bodies may not sleep and "
                "overlaps will part slowly. Write topple.world { meter = 32%s }, with your own number of pixels to a "
                "metre, or meter = 1 if they are metres.\n",
                wants_y_down ? ", y_down = true" : "");
}
