// A thread pool for parallel loops, in which the caller works too. The caller waits only for chunks that have been
// started, so a late or sleeping thread costs nothing.
#pragma once

#include "topple/common.h"

typedef struct Crew Crew;

// No thread starts until a parallel section needs it. Returns NULL when out of memory.
Crew *crew_create(void);
void crew_destroy(Crew *pool);

// Begins a parallel section: a series of loops. Returns how many workers it has, the caller included. That is at most
// the number of cores, and is 1 for a while after other programs have stalled the workers.
int crew_begin_shift(Crew *pool, int wanted);
void crew_end_shift(Crew *pool);

// Runs `job` over `count` items, in chunks that are multiples of `grain`, and waits for them all. Worker 0 is the
// caller.
void crew_run(Crew *pool, ToppleJob *job, void *context, int32_t count, int32_t grain);
