#include "runner/audio/module.h"

#include "binding/common.h"
#include "runner/audio/sound.h"

typedef struct {
  Object object;
  Sound *sound;
} SoundHandle;

static const Kind SOUND_KIND = {"sound", 0};
static const double LONGEST_FADE = 1e6, LOUDEST = 1e6;

static int has_speakers(lua_State *lua) {
  lua_pushboolean(lua, sound_open());
  return 1;
}

static int load_sound(lua_State *lua) {
  size_t length;
  const char *bytes = luaL_checklstring(lua, 1, &length), *reason = "there is no audio device";
  bool streams = lua_toboolean(lua, 2);
  SoundHandle *handle = new_object(lua, &SOUND_KIND, sizeof *handle, 0);
  handle->sound = sound_open() ? sound_load(bytes, length, streams, &reason) : NULL;
  if (handle->sound) return 1;
  luaL_pushfail(lua);
  lua_pushstring(lua, reason);
  return 2;
}

static int free_sound(lua_State *lua) {
  SoundHandle *handle = check_kind(lua, 1, &SOUND_KIND, NULL);
  if (handle->sound) sound_free(handle->sound);
  handle->sound = NULL;
  return 0;
}

// From the second argument on.
static VoiceSettings read_settings(lua_State *lua, const Where *where) {
  return (VoiceSettings){read_number_in(lua, 2, where, 0, LOUDEST), read_number_in(lua, 3, where, 1.0 / 16, 16),
                         read_number_in(lua, 4, where, -1, 1), lua_toboolean(lua, 5)};
}

static int play_sound(lua_State *lua) {
  const Where *where = WHERE_AT(NULL, "play");
  const SoundHandle *handle = check_kind(lua, 1, &SOUND_KIND, where);
  VoiceSettings settings = read_settings(lua, where);
  double fade = read_number_in(lua, 7, where, 0, LONGEST_FADE);
  bool can_play = handle->sound && sound_open();
  lua_pushinteger(lua, can_play ? sound_play(handle->sound, &settings, lua_toboolean(lua, 6), fade) : 0);
  return 1;
}

static int change_voice(lua_State *lua) {
  VoiceSettings settings = read_settings(lua, WHERE_AT(NULL, "change"));
  sound_change((uint32_t)luaL_checkinteger(lua, 1), &settings);
  return 0;
}

static int stop_voice(lua_State *lua) {
  double fade = read_number_in(lua, 2, WHERE_AT(NULL, "stop"), 0, LONGEST_FADE);
  sound_stop((uint32_t)luaL_checkinteger(lua, 1), fade);
  return 0;
}

static int stop_all(lua_State *lua) {
  (void)lua;
  sound_stop_all();
  return 0;
}

static int pause_all(lua_State *lua) {
  sound_pause(lua_toboolean(lua, 1));
  return 0;
}

static const luaL_Reg FUNCTIONS[] = {
    {"has_speakers", has_speakers}, {"load", load_sound},   {"play", play_sound},     {"change", change_voice},
    {"stop", stop_voice},           {"stop_all", stop_all}, {"pause_all", pause_all}, {0},
};

int luaopen_topple_audio(lua_State *lua) {
  define_kind(lua, &SOUND_KIND, (luaL_Reg[]){{"__gc", free_sound}, {0}}, 0);
  lua_newtable(lua);
  luaL_setfuncs(lua, FUNCTIONS, 0);
  return 1;
}
