// Topple's public C surface. Everything else is reached through Lua.
#ifndef TOPPLE_H
#define TOPPLE_H

#define TOPPLE_VERSION "0.1.0"

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(TOPPLE_BUILDING)
#define TOPPLE_API __declspec(dllexport)
#elif defined(_WIN32)
#define TOPPLE_API
#else
#define TOPPLE_API __attribute__((visibility("default")))
#endif

struct lua_State;

// Opens the module `topple`, as `require` or `luaL_requiref` would.
TOPPLE_API int luaopen_topple(struct lua_State *lua);

// Opens `topple_io`, which saved worlds and Tiled maps require. It is there if TOPPLE_HAS_IO is defined.
TOPPLE_API int luaopen_topple_io(struct lua_State *lua);

#ifdef __cplusplus
}
#endif

#endif
