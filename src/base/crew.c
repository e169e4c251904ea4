#include "base/crew.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu.h"
#include "base/scalar.h"
#include "base/thread.h"

enum { SPINS_PER_CHECK = 256, LINE_PAIR = 128 };
// A worker takes this share of what is left, so pieces shrink and all workers end together (guided scheduling).
enum { PIECES_OF_REST = 3 };

static const double DOZE_AFTER = 300e-6;   // seconds without work, between shifts, before a thread sleeps
static const double STALL = 500e-6;        // a wait this long may mean that a thread lost its core
static const double STALL_BUDGET = 10e-3;  // how much stalling is forgiven at once
static const double STALL_FORGIVEN = 0.05; // and how much more for each second that passes

typedef struct {
  ToppleJob *job;
  void *context;
  int32_t count, grain;
  int workers;
} Loop;

// Each worker is dealt the same stretch of every loop, which keeps that data in its own cache.
typedef struct {
  _Atomic uint64_t pieces; // the next grain, and in the high half the end
  Loop loop;               // valid to whoever holds one of those grains
  char apart[LINE_PAIR - sizeof(uint64_t) - sizeof(Loop)];
  _Atomic int32_t finished; // grains that this worker has ever run
  int index;
  Crew *crew;
  Thread thread;
  char apart_again[LINE_PAIR];
} Worker;

struct Crew {
  Worker workers[TOPPLE_MAX_THREADS];
  long process; // that the threads are in
  int cores, started;
  uint32_t dealt;
  double stalled, stalled_at;
  double shift_began, long_waits; // the second is the sum of those in this shift
  char apart[LINE_PAIR];
  _Atomic int on_shift;
  Bell bell;
  int called; // under the bell's lock: workers below this index may get up
  uint64_t rings;
  _Atomic int dozing;
  _Atomic bool closing;
};

// The owner takes from the front and thieves from the back, so that each keeps to its own end. Returns how many grains.
static int32_t take_piece(Worker *from, bool is_owner, int32_t *first) {
  uint64_t pieces = atomic_load_explicit(&from->pieces, memory_order_relaxed);
  while ((uint32_t)pieces < pieces >> 32) {
    uint64_t size = ((pieces >> 32) - (uint32_t)pieces + PIECES_OF_REST - 1) / PIECES_OF_REST;
    uint64_t rest = is_owner ? pieces + size : pieces - (size << 32);
    if (atomic_compare_exchange_weak_explicit(&from->pieces, &pieces, rest, memory_order_acquire,
                                              memory_order_relaxed)) {
      *first = (int32_t)(is_owner ? (uint32_t)pieces : rest >> 32);
      return (int32_t)size;
    }
  }
  return 0;
}

// Runs what is left of `from`'s grains. Returns how many, and the loop's workers through `workers`.
static int32_t run_pieces(Worker *self, Worker *from, int *workers) {
  int32_t done = 0;
  for (int32_t first, size; (size = take_piece(from, self == from, &first)); done += size) {
    const Loop *loop = &from->loop;
    *workers = loop->workers;
    loop->job(loop->context, first * loop->grain, min_int((first + size) * loop->grain, loop->count), self->index);
  }
  return done;
}

// The count is published last: until then the loop cannot end, so a thief never strays into the next.
static bool work(Worker *self, int workers) {
  int32_t done = run_pieces(self, self, &workers);
  for (int i = 1; i < workers; i++)
    done += run_pieces(self, &self->crew->workers[(self->index + i) % workers], &workers);
  if (done) atomic_fetch_add_explicit(&self->finished, done, memory_order_release);
  return done > 0;
}

static void doze(Worker *self) {
  Crew *crew = self->crew;
  bell_lock(&crew->bell);
  atomic_fetch_add(&crew->dozing, 1);
  uint64_t rings = crew->rings;
  while (!crew->closing && (crew->rings == rings || self->index >= crew->called)) bell_wait(&crew->bell);
  atomic_fetch_sub(&crew->dozing, 1);
  bell_unlock(&crew->bell);
}

static ThreadResult THREAD_CALL worker_main(void *argument) {
  Worker *self = argument;
  double idle_since = 0;
  for (unsigned spins = 1; !atomic_load_explicit(&self->crew->closing, memory_order_relaxed); spins++) {
    if (work(self, 1)) {
      spins = 0;
      continue;
    }
    cpu_relax();
    if (spins % SPINS_PER_CHECK) continue;
    thread_yield(); // the caller may be waiting for this very core
    if (spins == SPINS_PER_CHECK || self->index < self->crew->on_shift) idle_since = cpu_seconds();
    if (cpu_seconds() - idle_since > DOZE_AFTER) {
      doze(self);
      spins = 0;
    }
  }
  return 0;
}

static void start_afresh(Crew *crew) {
  memset(crew, 0, sizeof *crew);
  for (int i = 0; i < TOPPLE_MAX_THREADS; i++) {
    crew->workers[i].index = i;
    crew->workers[i].crew = crew;
  }
  crew->process = process_id();
  crew->cores = cpu_cores();
  crew->started = crew->on_shift = 1;
  bell_open(&crew->bell);
}

Crew *crew_create(void) {
  Crew *crew = calloc(1, sizeof *crew);
  if (crew) start_afresh(crew);
  return crew;
}

// A forked child has none of the threads, and one of them may have held the lock. Call this before using either.
static void check_for_fork(Crew *crew) {
  if (crew->process != process_id()) start_afresh(crew);
}

static void ring(Crew *crew) {
  bell_lock(&crew->bell);
  crew->called = crew->on_shift;
  crew->rings++;
  bell_unlock(&crew->bell);
  bell_ring(&crew->bell);
}

void crew_destroy(Crew *crew) {
  check_for_fork(crew);
  crew->closing = true;
  ring(crew);
  for (int i = 1; i < crew->started; i++) thread_join(crew->workers[i].thread);
  bell_close(&crew->bell);
  free(crew);
}

static bool start_worker(Worker *worker) { return thread_start(&worker->thread, worker_main, worker); }

static double unforgiven_stalls(const Crew *crew, double now) {
  double left = crew->stalled - STALL_FORGIVEN * (now - crew->stalled_at);
  return left > 0 ? left : 0;
}

int crew_begin_shift(Crew *crew, int wanted) {
  if (wanted > 1) check_for_fork(crew);
  wanted = min_int(min_int(wanted, crew->cores), TOPPLE_MAX_THREADS);
  crew->shift_began = cpu_seconds();
  crew->long_waits = 0;
  if (unforgiven_stalls(crew, crew->shift_began) > STALL_BUDGET) wanted = 1;
  while (crew->started < wanted && start_worker(&crew->workers[crew->started])) crew->started++;
  crew->on_shift = min_int(wanted, crew->started);
  return crew->on_shift;
}

// The other workers saved the caller about as long as it worked itself. Only waits beyond that are a loss.
void crew_end_shift(Crew *crew) {
  crew->on_shift = 1;
  if (crew->long_waits == 0) return;
  double now = cpu_seconds(), loss = 2 * crew->long_waits - (now - crew->shift_began);
  if (loss <= 0) return;
  crew->stalled = unforgiven_stalls(crew, now) + loss;
  crew->stalled_at = now;
}

static bool all_finished(Crew *crew) {
  uint32_t finished = 0;
  for (int i = 0; i < crew->started; i++)
    finished += (uint32_t)atomic_load_explicit(&crew->workers[i].finished, memory_order_acquire);
  return finished == crew->dealt;
}

static void wait_for_pieces(Crew *crew) {
  double since = 0;
  for (unsigned spins = 1; !all_finished(crew); spins++) {
    cpu_relax();
    if (spins == SPINS_PER_CHECK) since = cpu_seconds();
    if (spins % (4 * SPINS_PER_CHECK) == 0) thread_yield();
  }
  double wait = since > 0 ? cpu_seconds() - since : 0;
  if (wait > STALL) crew->long_waits += wait;
}

void crew_run(Crew *crew, ToppleJob *job, void *context, int32_t count, int32_t grain) {
  int32_t grains = (count + grain - 1) / grain;
  int workers = min_int(crew->on_shift, grains);
  if (workers < 2) {
    if (count > 0) job(context, 0, count, 0);
    return;
  }
  if (atomic_load_explicit(&crew->dozing, memory_order_relaxed) > crew->started - crew->on_shift) {
    check_for_fork(crew);
    ring(crew);
  }

  Loop loop = {job, context, count, grain, workers};
  crew->dealt += (uint32_t)grains;
  for (int i = workers - 1; i >= 0; i--) {
    uint64_t begin = (uint64_t)(((int64_t)grains * i + workers - 1) / workers),
             end = (uint64_t)(((int64_t)grains * (i + 1) + workers - 1) / workers);
    crew->workers[i].loop = loop;
    atomic_store_explicit(&crew->workers[i].pieces, end << 32 | begin, memory_order_release);
  }
  work(&crew->workers[0], workers);
  wait_for_pieces(crew);
}

static int begin_section(void *crew, int wanted) { return crew_begin_shift(crew, wanted); }
static void end_section(void *crew) { crew_end_shift(crew); }

static void run_loop(void *crew, ToppleJob *job, void *data, int32_t count, int32_t grain) {
  crew_run(crew, job, data, count, grain);
}

ToppleError topple_thread_pool_create(ToppleJobSystem *jobs) {
  Crew *crew = crew_create();
  *jobs = crew ? (ToppleJobSystem){begin_section, run_loop, end_section, crew} : (ToppleJobSystem){0};
  return crew ? (ToppleError){0} : (ToppleError){TOPPLE_OUT_OF_MEMORY, .message = "not enough memory"};
}

void topple_thread_pool_destroy(ToppleJobSystem *jobs) {
  if (jobs->begin == begin_section) crew_destroy(jobs->context);
  *jobs = (ToppleJobSystem){0};
}
