// Topple as a host sees it: several Lua states, on several threads, opened and closed.
#include <dirent.h>
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include <cmocka.h>

#include "topple.h"

enum { STATES = 3, CORES = 3 };

// Large enough to start the state's threads. Its worlds, snapshots and handlers are left for lua_close to free.
static const char OPEN_WORLDS[] =
    "local topple = require 'topple'\n"
    "worlds = { topple.world(), topple.world3d and topple.world3d() }\n"
    "for i, world in ipairs(worlds) do\n"
    "  local function vec(x, y, z) return { x, y, i == 2 and z or nil } end\n"
    "  world:body { type = 'static', box = vec(500, 1, 500) }\n"
    "  for n = 0, 2999 do\n"
    "    world:body { box = vec(1, 1, 1), position = vec(n // 10 * 1.5 - 225, n % 10 + 1, 0), vx = n % 3 / 9 }\n"
    "  end\n"
    "  world:on('enter', function(a) a.data.met = world end)\n"
    "  world:field(function(b) return b.mass * topple.math.sin(b.y), 0, 0 end)\n"
    "  world.data.snapshot = world:snapshot()\n"
    "end\n";
static const char STEP_WORLDS[] = "local hashes = ''\n"
                                  "for _, world in ipairs(worlds) do\n"
                                  "  world:run(0.05)\n"
                                  "  hashes = hashes .. world:hash()\n"
                                  "end\n"
                                  "return hashes\n";

typedef struct {
  lua_State *lua;
  bool loads_module; // through `require`, in place of linking
  char result[256];  // the hashes, or an error
  bool failed;
} Session;

// cmocka's assertions are for the main thread only.
static void run(Session *session, const char *code) {
  if (session->failed) return;
  session->failed = luaL_dostring(session->lua, code);
  (void)snprintf(session->result, sizeof session->result, "%s", luaL_optstring(session->lua, 1, ""));
  lua_settop(session->lua, 0);
}

static void *open_session(void *argument) {
  Session *session = argument;
  session->lua = luaL_newstate();
  luaL_openlibs(session->lua);
  if (!session->loads_module) luaL_requiref(session->lua, "topple", luaopen_topple, 0);
  lua_settop(session->lua, 0);
  run(session, OPEN_WORLDS);
  return NULL;
}

static void *step_session(void *session) {
  run(session, STEP_WORLDS);
  return NULL;
}

static void *close_session(void *argument) {
  lua_close(((Session *)argument)->lua);
  return NULL;
}

static void *whole_session(void *session) {
  open_session(session);
  step_session(session);
  return close_session(session);
}

static void on_new_threads(void *(*job)(void *), Session *sessions, int count) {
  pthread_t threads[STATES];
  for (int i = 0; i < count; i++) assert_int_equal(pthread_create(&threads[i], NULL, job, &sessions[i]), 0);
  for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
  for (int i = 0; i < count; i++) {
    if (sessions[i].failed) fail_msg("%s", sessions[i].result);
  }
}

static int count_threads(void) {
  DIR *tasks = opendir("/proc/self/task");
  if (!tasks) return -1;
  int count = 0;
  for (const struct dirent *task; (task = readdir(tasks));) count += task->d_name[0] != '.';
  closedir(tasks);
  return count;
}

// The system may list a thread for a moment after it has been joined.
static void expect_threads(int count) {
  for (int tries = 0; tries < 1000 && count_threads() != count; tries++) usleep(10000);
  assert_int_equal(count_threads(), count);
}

static Session alone;
static int own_threads;

static int play_alone(void **state) {
  (void)state;
  on_new_threads(whole_session, &alone, 1);
  usleep(200000);
  own_threads = count_threads(); // a sanitizer may have one too
  return 0;
}

static void states_side_by_side_get_the_same_bits_as_one_alone(void **state) {
  (void)state;
  Session sessions[STATES] = {[1].loads_module = true, [2].loads_module = true};
  on_new_threads(whole_session, sessions, STATES);
  assert_true(strlen(alone.result) >= 16);
  for (int i = 0; i < STATES; i++) assert_string_equal(sessions[i].result, alone.result);
}

// Each stage is on a thread that did not make the state.
static void closing_a_state_ends_its_threads_and_no_others(void **state) {
  (void)state;
  if (own_threads < 0) skip();
  assert_in_range(own_threads, 1, 2);
  Session sessions[STATES] = {[1].loads_module = true};
  on_new_threads(open_session, sessions, STATES);
  expect_threads(own_threads);
  on_new_threads(step_session, sessions, STATES);
  for (int open = STATES; open > 0; open--) {
    expect_threads(own_threads + open * (CORES - 1));
    on_new_threads(close_session, &sessions[open - 1], 1);
    if (open == 2) on_new_threads(step_session, sessions, 1);
  }
  expect_threads(own_threads);
}

// Exits with 0 if the child could close the state, after stepping it to the same bits if it is to step.
static void be_child(Session *session, const char *expected) {
  alarm(100);
  if (expected) step_session(session);
  bool is_right = !expected || (strcmp(session->result, expected) == 0 && count_threads() != 1);
  close_session(session);
  _exit(is_right ? 0 : 1);
}

static void a_forked_child_steps_on_threads_of_its_own_and_closes(void **state) {
  (void)state;
#ifdef __SANITIZE_THREAD__
  skip(); // it allows no thread after a fork
#endif
  Session session = {0}, twin = {0};
  open_session(&session), step_session(&session);
  open_session(&twin), step_session(&twin), step_session(&twin), close_session(&twin);
  for (int steps = 0; steps < 2; steps++) {
    pid_t child = fork();
    if (child == 0) be_child(&session, steps ? twin.result : NULL);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
  }
  step_session(&session), close_session(&session);
  assert_string_equal(session.result, twin.result);
}

// LeakSanitizer, where it runs, checks the same to the byte.
static void closing_a_state_gives_its_memory_back(void **state) {
  (void)state;
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
  enum { CACHED_BY_MALLOC = 16 << 10 };
  struct mallinfo2 before = mallinfo2();
  if (before.uordblks == 0) skip(); // a sanitizer has replaced malloc
  Session session = {0};
  on_new_threads(open_session, &session, 1);
  on_new_threads(step_session, &session, 1);
  struct mallinfo2 during = mallinfo2();
  on_new_threads(close_session, &session, 1);
  struct mallinfo2 after = mallinfo2();
  assert_true(during.uordblks + during.hblkhd > before.uordblks + before.hblkhd + (1 << 20));
  assert_in_range(after.uordblks + after.hblkhd, 0, before.uordblks + before.hblkhd + CACHED_BY_MALLOC);
#else
  skip();
#endif
}

int main(void) {
  setenv("TOPPLE_CORES", (char[]){'0' + CORES, 0}, 1);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(states_side_by_side_get_the_same_bits_as_one_alone),
      cmocka_unit_test(closing_a_state_ends_its_threads_and_no_others),
      cmocka_unit_test(closing_a_state_gives_its_memory_back),
      cmocka_unit_test(a_forked_child_steps_on_threads_of_its_own_and_closes),
  };
  return cmocka_run_group_tests(tests, play_alone, NULL);
}
