// Interrupts a script that does not return. A permanent hook would slow all Lua down, so a thread watches the time, and
// has a hook set only once a guarded call is late.
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#ifndef _WIN32
#include <pthread.h>
#endif

#include "runner/platform/shell.h"

enum {
  PERIOD_MS = 200,
  PERIODS_TO_END = 25, // after a signal; then the process ends, whatever it is doing
  SIGNALLED = 128,
};

static const char ON_STALL = 0, REASON = 0; // keys in the registry

static SDL_Thread *thread;
static SDL_sem *stop_request;
static lua_State *_Atomic guarded;
static atomic_uint calls;
static atomic_int caught_signal;
static atomic_bool is_late;
static bool is_interrupting;

// The main thread's hook before the watchdog replaced it: none, or that of a C module such as a debugger.
static volatile struct {
  lua_Hook hook;
  int mask, count;
} displaced;

static void hook_next_instruction(lua_State *lua) { lua_sethook(lua, watchdog_hook, LUA_MASKCOUNT, 1); }

static void restore_hook(lua_State *lua) {
  if (lua_gethook(lua) == watchdog_hook && !hooks_restore(lua))
    lua_sethook(lua, displaced.hook, displaced.mask, displaced.count);
}

// Asks the Lua function that was given for stalls, which may name a reason to end the call.
static bool has_reason_to_interrupt(lua_State *lua) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &ON_STALL);
  if (lua_pcall(lua, 0, 1, 0) != LUA_OK || !lua_isstring(lua, -1)) {
    lua_pop(lua, 1);
    return false;
  }
  luaL_where(lua, 0);
  lua_insert(lua, -2);
  lua_concat(lua, 2);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &REASON);
  return true;
}

static void on_interrupt(int number) {
  (void)number;
  lua_State *lua = guarded;
  if (!lua) return;
  // NOLINTBEGIN(bugprone-signal-handler): these only read and write fields, and Lua allows that in a handler.
  if (lua_gethook(lua) != watchdog_hook) {
    displaced.hook = lua_gethook(lua);
    displaced.mask = lua_gethookmask(lua);
    displaced.count = lua_gethookcount(lua);
  } else if (lua_gethookmask(lua) & LUA_MASKCOUNT) {
    return;
  }
  hook_next_instruction(lua);
  // NOLINTEND(bugprone-signal-handler)
}

// Once there is a reason, every instruction fails until the guarded call is left, so that no pcall can keep the script
// going.
void watchdog_hook(lua_State *lua, lua_Debug *event) {
  if (!is_interrupting && guarded && atomic_exchange(&is_late, false) && has_reason_to_interrupt(lua)) {
    is_interrupting = true;
    on_interrupt(0); // to note the hook that is displaced
    hook_next_instruction(guarded);
  }
  if (is_interrupting) {
    hook_next_instruction(lua);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &REASON);
    lua_error(lua);
  }
  if (event->event == LUA_HOOKCOUNT) restore_hook(lua);
  hooks_call_script(lua, event);
}

static void on_signal(int number) { caught_signal = number; }

#ifdef _WIN32
static void catch_signals(void) {
  signal(SIGINT, on_signal);
  signal(SIGTERM, on_signal);
}

static void interrupt_main_thread(void) { on_interrupt(0); }
#else
static pthread_t main_thread;

static void catch_signals(void) {
  main_thread = pthread_self();
  sigaction(SIGURG, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, NULL);
  const int endings[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < SDL_arraysize(endings); i++) {
    struct sigaction before;
    bool is_ignored = sigaction(endings[i], NULL, &before) == 0 && before.sa_handler == SIG_IGN;
    if (!is_ignored) sigaction(endings[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
  }
}

static void interrupt_main_thread(void) { pthread_kill(main_thread, SIGURG); }
#endif

static int run_watchdog(void *unused) {
  (void)unused;
  unsigned seen = calls;
  for (int since_signal = 0; SDL_SemWaitTimeout(stop_request, PERIOD_MS) == SDL_MUTEX_TIMEDOUT; seen = calls) {
    if (caught_signal && ++since_signal > PERIODS_TO_END) _Exit(SIGNALLED + caught_signal);
    if (!guarded || calls != seen) continue;
    is_late = true;
    interrupt_main_thread();
  }
  return 0;
}

void watchdog_stop(void) {
  if (thread) {
    SDL_SemPost(stop_request);
    SDL_WaitThread(thread, NULL);
  }
  if (stop_request) SDL_DestroySemaphore(stop_request);
  thread = NULL;
  stop_request = NULL;
}

static int start_watchdog(lua_State *lua) {
  hooks_open(lua);
  if (stop_request) return 0;
  stop_request = SDL_CreateSemaphore(0);
  catch_signals();
  thread = stop_request ? SDL_CreateThread(run_watchdog, "watchdog", NULL) : NULL;
  return 0;
}

static void end_guarded_call(lua_State *lua) {
  guarded = NULL;
  is_interrupting = false;
  is_late = false;
  restore_hook(lua);
}

static int handle_error(lua_State *lua) {
  end_guarded_call(lua);
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_insert(lua, 1);
  lua_call(lua, 1, 1);
  return 1;
}

// Takes the function for stalls, a message handler, and what to call. Returns as xpcall does.
static int guard(lua_State *lua) {
  for (int i = 1; i <= 3; i++) luaL_checktype(lua, i, LUA_TFUNCTION);
  if (guarded || !lua_pushthread(lua)) return luaL_error(lua, "guard: only once at a time, on the main thread");
  lua_pop(lua, 1);
  lua_pushvalue(lua, 1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &ON_STALL);
  lua_pushvalue(lua, 2);
  lua_pushcclosure(lua, handle_error, 1);
  lua_replace(lua, 2);
  calls++;
  guarded = lua;
  int status = lua_pcall(lua, lua_gettop(lua) - 3, LUA_MULTRET, 2);
  end_guarded_call(lua);
  lua_pushboolean(lua, status == LUA_OK);
  lua_replace(lua, 2);
  return lua_gettop(lua) - 1;
}

static int get_signal(lua_State *lua) {
  if (!caught_signal) return 0;
  lua_pushinteger(lua, SIGNALLED + caught_signal);
  return 1;
}

const luaL_Reg WATCHDOG_FUNCTIONS[] = {
    {"start_watchdog", start_watchdog}, {"guard", guard}, {"signalled", get_signal}, {NULL, NULL}};
