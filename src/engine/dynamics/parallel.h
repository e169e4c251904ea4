// Runs parts of a step on the host's threads, in the standard floating-point mode.
#pragma once

#include "engine/dynamics/world.h"

// Runs a job on the step's workers. Running out of memory there fails here.
INTERNAL void world_parallel_for(World *world, ToppleJob *job, void *context, int32_t count, int32_t grain);
// A tree_collect that is safe in such a job, and elsewhere as worker 0.
INTERNAL void world_collect(World *world, const Tree *tree, Box box, Ids *found);
// Between these two the floating-point mode is the standard one, whatever the host uses.
INTERNAL void world_enter_float_mode(World *world);
INTERNAL void world_leave_float_mode(World *world);
INTERNAL void world_begin_parallel(World *world, int64_t work);
INTERNAL void world_end_parallel(World *world);

// An array_push that is safe in a job.
#define worker_push(world, array, ...)                                                                                 \
  do {                                                                                                                 \
    if ((array).count < (array).capacity ||                                                                            \
        (!(world)->worker_failed &&                                                                                    \
         memory_try_grow(&(world)->memory, &(array).raw, sizeof *(array).at, (array).count + 1))) {                    \
      (array).at[(array).count++] = (__VA_ARGS__);                                                                     \
    } else {                                                                                                           \
      (world)->worker_failed = true;                                                                                   \
    }                                                                                                                  \
  } while (0)
