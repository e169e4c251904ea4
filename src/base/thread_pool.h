// A thread pool for parallel loops, in which the caller works too. The caller waits only for chunks that have been
// started, so a late or sleeping thread costs nothing.
#pragma once

#include "topple/common.h"

typedef struct ThreadPool ThreadPool;

// No thread starts until a parallel section needs it. Returns NULL when out of memory.
ThreadPool *thread_pool_create(void);
void thread_pool_destroy(ThreadPool *pool);

// Begins a parallel section: a series of loops. Returns how many workers it has, the caller included. That is at most
// the number of cores, and is 1 for a while after other programs have stalled the workers.
int thread_pool_begin_section(ThreadPool *pool, int wanted);
void thread_pool_end_section(ThreadPool *pool);

// Runs `job` over `count` items, in chunks that are multiples of `grain`, and waits for them all. Worker 0 is the
// caller.
void thread_pool_run(ThreadPool *pool, ToppleJob *job, void *context, int32_t count, int32_t grain);
