// A host's own allocator and job system, in the dimension that this is compiled for.
#include <fenv.h>

#include "checks.h"

typedef struct {
  int64_t allowed, live;
} Budget;

// Its blocks are offset, so that the C library would notice being given one.
static void *reallocate_on_budget(void *context, void *block, size_t size) {
  enum { OFFSET = 16 };
  Budget *budget = context;
  char *real = block ? (char *)block - OFFSET : NULL;
  if (size == 0) return budget->live--, free(real), NULL;
  if (budget->allowed-- <= 0) return NULL;
  budget->live += !block;
  real = realloc(real, size + OFFSET);
  return real ? real + OFFSET : NULL;
}

static ToppleError use_everything(const ToppleWorldDef *def, ToppleWorld *worlds[2], ToppleSnapshot **snapshot) {
  ToppleBytes bytes;
  RETURN_IF_FAILED(topple_world_create(def, &worlds[0]));
  RETURN_IF_FAILED(add_scene(worlds[0]));
  RETURN_IF_FAILED(topple_snapshot_write(worlds[0], snapshot));
  for (int i = 0; i < 2; i++) RETURN_IF_FAILED(topple_world_step(worlds[0], 1.0 / 60, NULL, NULL));
  RETURN_IF_FAILED(topple_raycast(worlds[0], vec(0, 50, 0), vec(0, -50, 0), NULL, &(ToppleCastHits){0}));
  RETURN_IF_FAILED(topple_world_shapes(worlds[0], NULL, 1, &(ToppleShapes){0}));
  RETURN_IF_FAILED(topple_world_encode(worlds[0], &bytes));
  RETURN_IF_FAILED(topple_world_decode(bytes, def, &worlds[1]));
  return topple_snapshot_restore(worlds[0], *snapshot);
}

DEFINE_TEST(each_allocation_may_fail_and_nothing_leaks) {
  Budget budget;
  ToppleWorldDef def = topple_world_def();
  def.allocator = (ToppleAllocator){reallocate_on_budget, &budget};
  int64_t allowed = 0;
  for (bool is_whole = false; !is_whole; allowed++) {
    budget = (Budget){allowed};
    ToppleWorld *worlds[2] = {0};
    ToppleSnapshot *snapshot = NULL;
    ToppleError error = use_everything(&def, worlds, &snapshot);
    is_whole = budget.allowed >= 0;
    assert_int_equal(error.code, is_whole ? TOPPLE_OK : TOPPLE_OUT_OF_MEMORY);
    budget.allowed = INT64_MAX;
    ToppleError later = topple_world_step(worlds[0], 1.0 / 60, NULL, NULL);
    assert_true(!worlds[0] || later.code == TOPPLE_OK || later.code == TOPPLE_OUT_OF_MEMORY);
    for (int i = 0; i < 2; i++) topple_world_destroy(worlds[i]);
    topple_snapshot_destroy(snapshot);
    assert_int_equal(budget.live, 0);
  }
  assert_true(allowed > 100);
}

typedef struct {
  int open_sections, loops;
} Jobs;

enum { WORKERS = 3 };

static int begin_section(void *context, int wanted) {
  ((Jobs *)context)->open_sections++;
  return wanted < WORKERS ? wanted : WORKERS;
}

// From the last range to the first, and in another rounding mode.
static void run_backwards(void *context, ToppleJob *job, void *data, int32_t count, int32_t grain) {
  ((Jobs *)context)->loops++;
  fesetround(FE_UPWARD);
  for (int32_t begin = (count - 1) / grain * grain; begin >= 0; begin -= grain)
    job(data, begin, begin + grain < count ? begin + grain : count, begin / grain % WORKERS);
  fesetround(FE_TONEAREST);
}

static void end_section(void *context) { ((Jobs *)context)->open_sections--; }

static int64_t hash_of_heap(const ToppleJobSystem *jobs) {
  ToppleWorldDef def = topple_world_def();
  def.threads = WORKERS;
  def.jobs = jobs;
  ToppleWorld *world;
  OK(topple_world_create(&def, &world));
  OK(add_scene(world));
  for (int i = 0; i < 3000; i++) {
    int column = i / 10;
    make(world, (i % 3 ? box_at : ball_at)(40 + 1.1F * (float)column, 0.5F + 1.01F * (float)(i % 10)));
  }
  run(world, 12);
  int64_t hash = hash_of(world);
  topple_world_destroy(world);
  return hash;
}

DEFINE_TEST(any_job_system_gives_the_bits_of_one_thread) {
  Jobs own = {0};
  ToppleJobSystem pool;
  int64_t alone = hash_of_heap(NULL);
  assert_int_equal(hash_of_heap(&(ToppleJobSystem){begin_section, run_backwards, end_section, &own}), alone);
  assert_true(own.loops > 12 && own.open_sections == 0);
  OK(topple_thread_pool_create(&pool));
  assert_int_equal(hash_of_heap(&pool), alone);
  topple_thread_pool_destroy(&pool);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_allocation_may_fail_and_nothing_leaks),
      cmocka_unit_test(any_job_system_gives_the_bits_of_one_thread),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
