// What the C tests share: cmocka, seeded random numbers, memory and worlds.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "engine/dynamics/world.h"
#include "trials.h"

// Each test starts from the same seed, with empty memory.
#define TEST(function) cmocka_unit_test_setup_teardown(function, test_begin, test_end)
#define DEFINE_TEST(name) static void name(void **cmocka_state __attribute__((unused)))

int test_begin(void **state);
int test_end(void **state);

// Arrays in it must be static, since it frees them after the test has returned.
extern Memory test_memory;

uint64_t random_bits(void);
double random_in(double low, double high);
// Both ends are included.
int random_int(int low, int high);
Vec random_vec(double reach);
Angle random_angle(void);

#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_between(actual, low, high) check_between(actual, low, high, #actual, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *text, const char *file, int line);
void check_between(double actual, double low, double high, const char *text, const char *file, int line);

// An empty world, which replaces the last one and is closed when the test ends.
World *test_world(float meter);
ShapeDef form_of_points(World *world, ToppleShapeType kind, const Vec *points, int count);
