#include "base/thread_pool.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/scalar.h"
#include "base/thread.h"

enum { SPINS_PER_CHECK = 256, LINE_PAIR = 128 };
// A worker takes 1/n of what is left, so chunks shrink and all workers end together (guided scheduling).
enum { CHUNK_DIVISOR = 3 };

static const double SLEEP_AFTER_IDLE = 300e-6; // idle seconds outside a section before a thread sleeps
static const double STALL = 500e-6;            // a wait this long may mean that a thread lost its core
static const double STALL_BUDGET = 10e-3;      // seconds of stalls before sections go single-threaded
static const double STALL_DECAY = 0.05;        // seconds taken off the total of stalls each second

typedef struct {
  ToppleJob *job;
  void *context;
  int32_t count, grain;
  int workers;
} Loop;

// Each worker is assigned the same range of every loop, which keeps that data in its own cache.
typedef struct {
  _Atomic uint64_t range; // the next grain, and in the high half the end
  Loop loop;              // valid only while holding one of those grains
  char padding[LINE_PAIR - sizeof(uint64_t) - sizeof(Loop)];
  _Atomic int32_t finished; // grains that this worker has ever run
  int index;
  ThreadPool *pool;
  Thread thread;
  char more_padding[LINE_PAIR];
} Worker;

struct ThreadPool {
  Worker workers[TOPPLE_MAX_THREADS];
  long process; // the one that started the threads
  int cores, started;
  uint32_t assigned;
  double stalled, stalled_at;
  double section_began, long_waits; // the second sums this section's waits over STALL
  char padding[LINE_PAIR];
  _Atomic int active_workers;
  Condition condition;
  int wake_below; // under the lock: workers below this index may wake
  uint64_t wakeups;
  _Atomic int sleeping;
  _Atomic bool closing;
};

// Work stealing: the owner takes from the front, and others from the back. Returns how many grains.
static int32_t take_chunk(Worker *from, bool is_owner, int32_t *first) {
  uint64_t range = atomic_load_explicit(&from->range, memory_order_relaxed);
  while ((uint32_t)range < range >> 32) {
    uint64_t size = ((range >> 32) - (uint32_t)range + CHUNK_DIVISOR - 1) / CHUNK_DIVISOR;
    uint64_t rest = is_owner ? range + size : range - (size << 32);
    if (atomic_compare_exchange_weak_explicit(&from->range, &range, rest, memory_order_acquire, memory_order_relaxed)) {
      *first = (int32_t)(is_owner ? (uint32_t)range : rest >> 32);
      return (int32_t)size;
    }
  }
  return 0;
}

// Runs what is left of `from`'s grains. Returns how many, and the loop's workers through `workers`.
static int32_t run_chunks(Worker *self, Worker *from, int *workers) {
  int32_t done = 0;
  for (int32_t first, size; (size = take_chunk(from, self == from, &first)); done += size) {
    const Loop *loop = &from->loop;
    *workers = loop->workers;
    loop->job(loop->context, first * loop->grain, min_int((first + size) * loop->grain, loop->count), self->index);
  }
  return done;
}

// The count is published last. The loop cannot end before then, so a worker never steals from the next loop.
static bool work(Worker *self, int workers) {
  int32_t done = run_chunks(self, self, &workers);
  for (int i = 1; i < workers; i++)
    done += run_chunks(self, &self->pool->workers[(self->index + i) % workers], &workers);
  if (done) atomic_fetch_add_explicit(&self->finished, done, memory_order_release);
  return done > 0;
}

static void sleep_until_woken(Worker *self) {
  ThreadPool *pool = self->pool;
  condition_lock(&pool->condition);
  atomic_fetch_add(&pool->sleeping, 1);
  uint64_t wakeups = pool->wakeups;
  while (!pool->closing && (pool->wakeups == wakeups || self->index >= pool->wake_below))
    condition_wait(&pool->condition);
  atomic_fetch_sub(&pool->sleeping, 1);
  condition_unlock(&pool->condition);
}

static ThreadResult THREAD_CALL worker_main(void *argument) {
  Worker *self = argument;
  double idle_since = 0;
  for (unsigned spins = 1; !atomic_load_explicit(&self->pool->closing, memory_order_relaxed); spins++) {
    if (work(self, 1)) {
      spins = 0;
      continue;
    }
    cpu_relax();
    if (spins % SPINS_PER_CHECK) continue;
    thread_yield(); // the caller may be waiting for this very core
    if (spins == SPINS_PER_CHECK || self->index < self->pool->active_workers) idle_since = cpu_seconds();
    if (cpu_seconds() - idle_since > SLEEP_AFTER_IDLE) {
      sleep_until_woken(self);
      spins = 0;
    }
  }
  return 0;
}

static void reset_thread_pool(ThreadPool *pool) {
  memset(pool, 0, sizeof *pool);
  for (int i = 0; i < TOPPLE_MAX_THREADS; i++) {
    pool->workers[i].index = i;
    pool->workers[i].pool = pool;
  }
  pool->process = process_id();
  pool->cores = cpu_cores();
  pool->started = 1;
  pool->active_workers = 1;
  condition_init(&pool->condition);
}

ThreadPool *thread_pool_create(void) {
  ThreadPool *pool = calloc(1, sizeof *pool);
  if (pool) reset_thread_pool(pool);
  return pool;
}

// A forked child has none of the threads, and one of them may have held the lock. Call this before using either.
static void check_for_fork(ThreadPool *pool) {
  if (pool->process != process_id()) reset_thread_pool(pool);
}

static void wake_workers(ThreadPool *pool) {
  condition_lock(&pool->condition);
  pool->wake_below = pool->active_workers;
  pool->wakeups++;
  condition_unlock(&pool->condition);
  condition_broadcast(&pool->condition);
}

void thread_pool_destroy(ThreadPool *pool) {
  check_for_fork(pool);
  pool->closing = true;
  wake_workers(pool);
  for (int i = 1; i < pool->started; i++) thread_join(pool->workers[i].thread);
  condition_destroy(&pool->condition);
  free(pool);
}

static bool start_worker(Worker *worker) { return thread_start(&worker->thread, worker_main, worker); }

static double recent_stalls(const ThreadPool *pool, double now) {
  double left = pool->stalled - STALL_DECAY * (now - pool->stalled_at);
  return left > 0 ? left : 0;
}

int thread_pool_begin_section(ThreadPool *pool, int wanted) {
  if (wanted > 1) check_for_fork(pool);
  wanted = min_int(min_int(wanted, pool->cores), TOPPLE_MAX_THREADS);
  pool->section_began = cpu_seconds();
  pool->long_waits = 0;
  if (recent_stalls(pool, pool->section_began) > STALL_BUDGET) wanted = 1;
  while (pool->started < wanted && start_worker(&pool->workers[pool->started])) pool->started++;
  pool->active_workers = min_int(wanted, pool->started);
  return pool->active_workers;
}

// The workers saved the caller about as long as it worked itself, so only waits beyond that count as stalls.
void thread_pool_end_section(ThreadPool *pool) {
  pool->active_workers = 1;
  if (pool->long_waits == 0) return;
  double now = cpu_seconds(), loss = 2 * pool->long_waits - (now - pool->section_began);
  if (loss <= 0) return;
  pool->stalled = recent_stalls(pool, now) + loss;
  pool->stalled_at = now;
}

static bool all_finished(ThreadPool *pool) {
  uint32_t finished = 0;
  for (int i = 0; i < pool->started; i++)
    finished += (uint32_t)atomic_load_explicit(&pool->workers[i].finished, memory_order_acquire);
  return finished == pool->assigned;
}

static void wait_for_chunks(ThreadPool *pool) {
  double since = 0;
  for (unsigned spins = 1; !all_finished(pool); spins++) {
    cpu_relax();
    if (spins == SPINS_PER_CHECK) since = cpu_seconds();
    if (spins % (4 * SPINS_PER_CHECK) == 0) thread_yield();
  }
  double wait = since > 0 ? cpu_seconds() - since : 0;
  if (wait > STALL) pool->long_waits += wait;
}

void thread_pool_run(ThreadPool *pool, ToppleJob *job, void *context, int32_t count, int32_t grain) {
  int32_t grains = (count + grain - 1) / grain;
  int workers = min_int(pool->active_workers, grains);
  if (workers < 2) {
    if (count > 0) job(context, 0, count, 0);
    return;
  }
  if (atomic_load_explicit(&pool->sleeping, memory_order_relaxed) > pool->started - pool->active_workers) {
    check_for_fork(pool);
    wake_workers(pool);
  }

  Loop loop = {job, context, count, grain, workers};
  pool->assigned += (uint32_t)grains;
  for (int i = workers - 1; i >= 0; i--) {
    uint64_t begin = (uint64_t)(((int64_t)grains * i + workers - 1) / workers),
             end = (uint64_t)(((int64_t)grains * (i + 1) + workers - 1) / workers);
    pool->workers[i].loop = loop;
    atomic_store_explicit(&pool->workers[i].range, end << 32 | begin, memory_order_release);
  }
  work(&pool->workers[0], workers);
  wait_for_chunks(pool);
}

static int begin_section(void *pool, int wanted) { return thread_pool_begin_section(pool, wanted); }
static void end_section(void *pool) { thread_pool_end_section(pool); }

static void run_loop(void *pool, ToppleJob *job, void *data, int32_t count, int32_t grain) {
  thread_pool_run(pool, job, data, count, grain);
}

ToppleError topple_thread_pool_create(ToppleJobSystem *jobs) {
  ThreadPool *pool = thread_pool_create();
  *jobs = pool ? (ToppleJobSystem){begin_section, run_loop, end_section, pool} : (ToppleJobSystem){0};
  return pool ? (ToppleError){0} : (ToppleError){TOPPLE_OUT_OF_MEMORY, .message = "not enough memory"};
}

void topple_thread_pool_destroy(ToppleJobSystem *jobs) {
  if (jobs->begin == begin_section) thread_pool_destroy(jobs->context);
  *jobs = (ToppleJobSystem){0};
}
