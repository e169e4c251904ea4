#include "sim/sim.h"

// Bodies and constraints in a step, below which sharing it out costs more than it saves.
enum { LEAST_SHARED_WORK = 5000, WORK_PER_THREAD = 900 };

enum { MOST_OTHER_ARRAYS = 256 };
_Static_assert(sizeof(WorkerScratch) / sizeof(RawArray) * MAX_WORKERS + MOST_OTHER_ARRAYS <= MEMORY_MAX_ARRAYS,
               "a world's memory can list the arrays of every worker");

Settings settings_default(float meter, bool y_down) {
  Settings settings = {.meter = meter, .dt = 1.0 / 60, .substeps = 4, .sleep = true, .continuous = true};
  settings.up.y = y_down ? -1 : 1;
  settings.gravity.y = -9.81F * meter * settings.up.y;
  settings.bounds = box_grown(box_at(vec_all(0)), (float)MAX_COORDINATE * meter);
  return settings;
}

// Slot 0 of each pool is a harmless record: the world as a static body, and padding for the kernels.
void world_open(World *world, const Settings *settings, Simd simd, const ToppleJobSystem *jobs) {
  State *state = &world->state;
  Memory *memory = &world->memory;
  world->simd = simd;
  world->kernels = kernels_for(simd);
  world->jobs = jobs;
  world->workers = 1;
  world->snapshots.allocator = &memory->allocator;
  world->workshop.memory = memory;
  world->forester = (Forester){.memory = memory, .kernels = &world->kernels->tree};
  state->settings = *settings;
  state->lookahead = (float)settings->dt;

  pool_take(memory, state->parts);
  pool_take(memory, state->shapes);
  pool_take(memory, state->bodies);
  pool_take(memory, state->contacts);
  pool_take(memory, state->joints);
  pool_take(memory, state->hooks);
  pool_take(memory, state->meetings);
  array_push(memory, state->shape_marks, 0);
  array_push(memory, state->paired_boxes, (PairedBox){0});
  array_push(memory, state->body_marks, 0);
  array_push(memory, state->clear_at, 0);
  array_push(memory, state->awake, 0);
  array_push(memory, state->last_standing, (Motion){0});
  array_push(memory, state->states,
             (BodyState){.rotation = FRAME_IDENTITY.rotation, .max_speed = FLT_MAX, .core = FLT_MAX});
  part_at(world, 0)->placed = part_def_default().local;
  body_at(world, 0)->def = (BodyDef){.type = TOPPLE_STATIC_BODY, .enabled = true};
  contact_at(world, 0)->manifold.flags = MANIFOLD_EMPTY;
  world_begin_shift(world, 0);
}

void world_close(World *world) {
  if (world->workers > 1) world_end_shift(world);
  world_leave_float_mode(world);
  heap_release_shared(&world->state.heap);
  memory_free_all(&world->memory);
}

void world_configure(World *world, const Settings *settings) {
  Settings *old = &world->state.settings;
  bool disturbs = !vec_is_zero(vec_sub(settings->gravity, old->gravity)) || (old->sleep && !settings->sleep) ||
                  !box_holds(settings->bounds, old->bounds);
  if (settings->dt < old->dt) world->state.lookahead = (float)settings->dt;
  *old = *settings;
  for (Id body = world->state.all_bodies.first; body && disturbs; body = body_at(world, body)->in_world.next)
    body_wake(world, body);
}

static uint64_t hash_floats(uint64_t hash, const void *floats, size_t size) {
  for (size_t i = 0; i < size / sizeof(float); i++) {
    float value = ((const float *)floats)[i] + 0; // so that -0 is 0
    hash = hash_bytes(hash, &value, sizeof value);
  }
  return hash;
}

uint64_t world_hash(World *world) {
  uint64_t hash = HASH_SEED;
  for (Id body = world->state.all_bodies.first; body; body = body_at(world, body)->in_world.next) {
    const BodyState *state = state_at(world, body);
    hash = hash_floats(hash, &state->origin, sizeof(Vec));
    hash = hash_floats(hash, &state->angle, sizeof(Angle));
    hash = hash_floats(hash, &state->velocity.linear, sizeof(Vec));
    hash = hash_floats(hash, &state->velocity.angular, sizeof(Spin));
  }
  return hash;
}

void world_enter_float_mode(World *world) {
  world->host_float_mode = cpu_enter_float_mode();
  world->has_own_float_mode = true;
}

void world_leave_float_mode(World *world) {
  if (world->has_own_float_mode) cpu_leave_float_mode(world->host_float_mode);
  world->has_own_float_mode = false;
}

void world_begin_shift(World *world, int64_t work) {
  int64_t wanted = work / WORK_PER_THREAD < world->threads ? work / WORK_PER_THREAD : world->threads;
  const ToppleJobSystem *jobs = world->jobs;
  bool is_shared = work >= LEAST_SHARED_WORK && wanted > 1 && jobs && jobs->begin;
  world->workers = is_shared ? max_int(min_int(jobs->begin(jobs->context, (int)wanted), (int)wanted), 1) : 1;
  // A worker may grow an array, but only this thread may enter one in the world's memory.
  for (Scratch *scratch = &world->scratch; scratch->ready_workers < world->workers; scratch->ready_workers++) {
    WorkerScratch *own = &scratch->workers[scratch->ready_workers];
    array_reserve(&world->memory, own->nearby, 64);
    array_reserve(&world->memory, own->crowded, 64);
    array_reserve(&world->memory, own->hosts, 64);
    array_reserve(&world->memory, own->slipped, 1);
    array_reserve(&world->memory, own->guarded, 1);
    array_reserve(&world->memory, own->reports, 1);
    array_reserve(&world->memory, own->moved, 1);
    array_reserve(&world->memory, own->strayed, 1);
    array_reserve(&world->memory, own->leaves, 1);
    array_reserve(&world->memory, own->parents, 1);
    array_reserve(&world->memory, own->enclosed, 64);
    array_reserve(&world->memory, own->pairs, 1);
    array_reserve(&world->memory, own->promotions, 1);
    array_reserve(&world->memory, own->mesh_manifolds, 1);
  }
}

void world_end_shift(World *world) {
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

void world_share(World *world, ToppleJob *job, void *context, int32_t count, int32_t grain) {
  if (world->workers > 1 && count > grain) {
    world->jobs->run(world->jobs->context, run_in_float_mode, &(SharedJob){job, context}, count, grain);
  } else if (count > 0) {
    job(context, 0, count, 0);
  }
  if (world->worker_failed) memory_fail(&world->memory);
}

void world_collect(World *world, const Tree *tree, Box box, Ids *found) {
  if (!tree_collect(&world->forester, tree, box, found)) world->worker_failed = true;
}
