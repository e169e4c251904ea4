// A pool of threads that share loops with their caller. The caller never waits for a thread that has
// not started on a piece, so a late or sleeping thread costs nothing.
#pragma once

#include "topple/common.h"

typedef struct Crew Crew;

// No thread starts until a shift needs it. Returns NULL when out of memory.
Crew *crew_create(void);
void crew_destroy(Crew *crew);

// Starts a run of loops. Returns how many workers it has, the caller included: no more than there
// are cores, and only the caller for a while after other programs have taken those cores.
int crew_begin_shift(Crew *crew, int wanted);
void crew_end_shift(Crew *crew);

// Runs `job` over `count` items, in pieces that are multiples of `grain`, and waits for them all. Worker 0
// is the caller.
void crew_run(Crew *crew, ToppleJob *job, void *context, int32_t count, int32_t grain);
