// What the runner's Lua gets from the system, besides drawing. lua/topple/runner/host.d.lua describes each function.
// The window, the gamepads and the watchdog belong to the process, and outlive any one Lua state.
#pragma once

#include <SDL.h>
#include <lauxlib.h>
#include <stdbool.h>

// host.c: the table that holds all of the functions below.
int luaopen_topple_host(lua_State *lua);

// state.c. Both may raise a Lua error in `lua`.
void state_open_libraries(lua_State *lua);
// Pushes a copy of the value on top of `from`. Only tables, strings, numbers and booleans come across.
void state_copy_value(lua_State *lua, lua_State *from);

// window.c
extern const luaL_Reg WINDOW_FUNCTIONS[];
bool window_can_be_seen(void);
void window_close(void);

// events.c
extern const luaL_Reg EVENT_FUNCTIONS[];

// gamepads.c
void gamepads_start(void);
bool gamepads_are_present(void);
// Returns how many values it pushed: none if the event is not for Lua.
int gamepads_push_event(lua_State *lua, const SDL_Event *event);

// system.c
extern const luaL_Reg SYSTEM_FUNCTIONS[];
void system_push_swap_random(lua_State *lua);

// watchdog.c
extern const luaL_Reg WATCHDOG_FUNCTIONS[];
void watchdog_stop(void);
void watchdog_hook(lua_State *lua, lua_Debug *event);

// hooks.c Replaces the functions of `debug` and `coroutine` that affect hooks.
void hooks_open(lua_State *lua);
// Gives the running thread the permanent hook that it should have. False if it needs none.
bool hooks_restore(lua_State *lua);
// Passes an event on to the script's hook, if that asked for it.
void hooks_call_script(lua_State *lua, lua_Debug *event);
