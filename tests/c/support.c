#include "support.h"
#include "engine/solver/kernel_sets.h"

#include <stdlib.h>

Memory test_memory;
static World world;
static uint64_t seed;

static void out_of_memory(void *context) {
  (void)context;
  abort();
}

int test_begin(void **state) {
  (void)state;
  seed = 1;
  test_memory = (Memory){.fail = out_of_memory};
  return 0;
}

static void close_world(void) {
  world_close(&world);
  memset(&world, 0, sizeof world);
}

int test_end(void **state) {
  (void)state;
  close_world();
  memory_free_all(&test_memory);
  return 0;
}

// Knuth's 64-bit congruence, whose low bits are poor: so the high halves of two draws.
uint64_t random_bits(void) {
  uint64_t bits = 0;
  for (int half = 0; half < 2; half++) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    bits = bits << 32 | seed >> 32;
  }
  return bits;
}

double random_in(double low, double high) { return low + (high - low) * (double)(random_bits() >> 11) * 0x1p-53; }
int random_int(int low, int high) { return low + (int)(random_bits() % (uint64_t)(high - low + 1)); }

Vec random_vec(double reach) {
  Vec v;
  for (int axis = 0; axis < DIM; axis++) v.raw[axis] = (float)random_in(-reach, reach);
  return v;
}

Angle random_angle(void) {
  float numbers[SPIN_SIZE];
  for (int i = 0; i < SPIN_SIZE; i++) numbers[i] = (float)random_in(-PI, PI);
  Spin turn;
  memcpy(&turn, numbers, sizeof turn);
  return angle_turned(ANGLE_ZERO, turn);
}

void check_between(double actual, double low, double high, const char *text, const char *file, int line) {
  if (actual >= low && actual <= high) return;
  print_error("%s is %.17g, and not between %.17g and %.17g\n", text, actual, low, high);
  _fail(file, line);
}

void check_near(double actual, double expected, double tolerance, const char *text, const char *file, int line) {
  check_between(actual, expected - tolerance, expected + tolerance, text, file, line);
}

World *test_world(float meter) {
  close_world();
  world.memory.fail = out_of_memory;
  world.threads = 1;
  Settings settings = settings_default(meter, false);
  world_open(&world, &settings, cpu_simd(), NULL, kernels_for(cpu_simd()));
  return &world;
}

ShapeDef form_of_points(World *owner, ToppleShapeType kind, const Vec *points, int count) {
  Blob blob = heap_take(&owner->memory, &owner->state.heap, (size_t)count * sizeof *points);
  memcpy(owner->state.heap.units.at + blob.at, points, (size_t)count * sizeof *points);
  Box bounds = box_at(points[0]);
  for (int i = 1; i < count; i++) bounds = box_union(bounds, box_at(points[i]));
  return (ShapeDef){.points = blob, .kind = kind, .size = box_size(bounds)};
}
