#include "engine/dynamics/parallel.h"

// Bodies and constraints in a step, below which threads cost more than they save.
enum { LEAST_SHARED_WORK = 5000, WORK_PER_THREAD = 900 };

void world_enter_float_mode(World *world) {
  world->host_float_mode = cpu_enter_float_mode();
  world->has_own_float_mode = true;
}

void world_leave_float_mode(World *world) {
  if (world->has_own_float_mode) cpu_leave_float_mode(world->host_float_mode);
  world->has_own_float_mode = false;
}

void world_begin_parallel(World *world, int64_t work) {
  int64_t wanted = work / WORK_PER_THREAD < world->threads ? work / WORK_PER_THREAD : world->threads;
  const ToppleJobSystem *jobs = world->jobs;
  bool is_shared = work >= LEAST_SHARED_WORK && wanted > 1 && jobs && jobs->begin;
  world->workers = is_shared ? max_int(min_int(jobs->begin(jobs->context, (int)wanted), (int)wanted), 1) : 1;
  // A worker may grow an array, but only this thread may register one with the world's memory.
  for (Scratch *scratch = &world->scratch; scratch->ready_workers < world->workers; scratch->ready_workers++) {
    WorkerScratch *own = &scratch->workers[scratch->ready_workers];
    array_reserve(&world->memory, own->nearby, 64);
    array_reserve(&world->memory, own->crowded, 64);
    array_reserve(&world->memory, own->hosts, 64);
    array_reserve(&world->memory, own->left_fat_aabb, 1);
    array_reserve(&world->memory, own->continuous_bodies, 1);
    array_reserve(&world->memory, own->reports, 1);
    array_reserve(&world->memory, own->moved, 1);
    array_reserve(&world->memory, own->to_reinsert, 1);
    array_reserve(&world->memory, own->leaves, 1);
    array_reserve(&world->memory, own->parents, 1);
    array_reserve(&world->memory, own->enclosed, 64);
    array_reserve(&world->memory, own->pairs, 1);
    array_reserve(&world->memory, own->new_contacts, 1);
    array_reserve(&world->memory, own->mesh_manifolds, 1);
  }
}

void world_end_parallel(World *world) {
  if (world->workers > 1) world->jobs->end(world->jobs->context);
  world->workers = 1;
}

typedef struct {
  ToppleJob *job;
  void *context;
} SharedJob;

// A host's threads may be in any floating-point mode.
static void run_in_float_mode(void *data, int32_t begin, int32_t end, int worker) {
  const SharedJob *shared = data;
  uint64_t mode = cpu_enter_float_mode();
  shared->job(shared->context, begin, end, worker);
  cpu_leave_float_mode(mode);
}

void world_parallel_for(World *world, ToppleJob *job, void *context, int32_t count, int32_t grain) {
  if (world->workers > 1 && count > grain) {
    world->jobs->run(world->jobs->context, run_in_float_mode, &(SharedJob){job, context}, count, grain);
  } else if (count > 0) {
    job(context, 0, count, 0);
  }
  if (world->worker_failed) memory_fail(&world->memory);
}

void world_collect(World *world, const Tree *tree, Box box, Ids *found) {
  if (!tree_collect(&world->tree_scratch, tree, box, found)) world->worker_failed = true;
}
