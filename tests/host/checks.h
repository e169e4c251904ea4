// Assertions on the public API's results.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include "scene.h"

#include <cmocka.h>

#define DEFINE_TEST(name) static void name(void **cmocka_state __attribute__((unused)))

#define OK(call)                                                                                                       \
  do {                                                                                                                 \
    ToppleError error_ = (call);                                                                                       \
    if (error_.code) fail_msg("%s: %s", #call, error_.message);                                                        \
  } while (0)

#define REFUSED(expected, call)                                                                                        \
  do {                                                                                                                 \
    ToppleError error_ = (call);                                                                                       \
    assert_int_equal(error_.code, expected);                                                                           \
    assert_non_null(error_.message);                                                                                   \
  } while (0)

#define assert_near(actual, expected, tolerance) assert_float_equal(actual, expected, tolerance)

static inline ToppleValue get(ToppleWorld *world, ToppleId id, ToppleField field) {
  ToppleValue value;
  OK(topple_get(world, id, field, &value));
  return value;
}

static inline ToppleId make(ToppleWorld *world, TopplePartDef part) {
  ToppleId id;
  OK(topple_body_create(world, NULL, &part, 1, &id));
  return id;
}

static inline int64_t hash_of(ToppleWorld *world) { return get(world, TOPPLE_NO_ID, TOPPLE_WORLD_HASH).count; }

static inline void run(ToppleWorld *world, int steps) {
  while (steps-- > 0) OK(topple_world_step(world, 1.0 / 60, NULL, NULL));
}

static inline ToppleWorld *new_world(void) {
  ToppleWorld *world;
  OK(topple_world_create(NULL, &world));
  return world;
}

static inline ToppleWorld *new_scene(int steps) {
  ToppleWorld *world = new_world();
  OK(add_scene(world));
  run(world, steps);
  return world;
}
