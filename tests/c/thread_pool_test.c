#include <stdatomic.h>
#include <stdlib.h>

#include "support.h"

#include "base/thread_pool.h"

enum { MOST_ITEMS = 5000, CORES = 8 };

// cmocka cannot fail on another thread, so jobs only record what they see.
typedef struct {
  int32_t count, grain;
  int workers;
  _Atomic int bad_chunks;
  _Atomic bool is_busy[TOPPLE_MAX_THREADS];
  uint8_t times[MOST_ITEMS];
} Tally;

static void count_items(void *context, int32_t begin, int32_t end, int worker) {
  Tally *tally = context;
  bool is_whole = begin % tally->grain == 0 && (end % tally->grain == 0 || end == tally->count);
  if (!is_whole || begin >= end || end > tally->count || worker >= tally->workers ||
      atomic_exchange(&tally->is_busy[worker], true)) {
    tally->bad_chunks++;
    return;
  }
  for (int32_t i = begin; i < end; i++) tally->times[i]++;
  tally->is_busy[worker] = false;
}

static void check_loop(ThreadPool *pool, int workers, int32_t count) {
  Tally tally = {.count = count, .grain = 1 << random_int(0, 7), .workers = workers};
  thread_pool_run(pool, count_items, &tally, count, tally.grain);
  assert_int_equal(tally.bad_chunks, 0);
  int wrong = 0;
  for (int32_t i = 0; i < MOST_ITEMS; i++) wrong += tally.times[i] != (i < count);
  assert_int_equal(wrong, 0);
}

static int check_section(ThreadPool *pool, int wanted, int loops) {
  int workers = thread_pool_begin_section(pool, wanted);
  assert_in_range(workers, 1, min_int(wanted, CORES));
  for (int loop = 0; loop < loops; loop++) check_loop(pool, workers, loop % 2 ? random_int(0, MOST_ITEMS) : loop);
  thread_pool_end_section(pool);
  return workers;
}

DEFINE_TEST(every_item_is_handled_once_by_any_number_of_workers) {
  static const int WANTED[] = {1, 2, 3, 5, CORES, TOPPLE_MAX_THREADS};
  for (int i = 0; i < COUNT_OF(WANTED); i++) {
    ThreadPool *pool = thread_pool_create();
    assert_non_null(pool);
    assert_int_equal(check_section(pool, WANTED[i], 100), min_int(WANTED[i], CORES));
    thread_pool_destroy(pool);
  }
}

DEFINE_TEST(one_pool_serves_sections_of_changing_size) {
  ThreadPool *pool = thread_pool_create();
  assert_non_null(pool);
  for (int section = 0; section < trials(100); section++) check_section(pool, random_int(1, CORES), 4);
  thread_pool_destroy(pool);
}

int main(void) {
  setenv("TOPPLE_CORES", (char[]){'0' + CORES, 0}, true);
  const struct CMUnitTest tests[] = {
      TEST(every_item_is_handled_once_by_any_number_of_workers),
      TEST(one_pool_serves_sections_of_changing_size),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
