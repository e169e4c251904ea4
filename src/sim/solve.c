// Runs the kernels in order, region by region and colour by colour.
#include "sim/sim.h"

// Stiffness is as high as the substep can bear: these are cycles for each substep.
#define CONTACT_CYCLES 0.14F
#define FIXED_CONTACT_CYCLES 0.28F
#define JOINT_CYCLES 0.27F
#define CONTACT_DAMPING 10.0F
#define JOINT_DAMPING 2.0F

enum { BODY_GRAIN = 256, BATCH_GRAIN = 64, SHARED_TIGHTENING = 256, BODY_ARRAYS = 5 };
// In bodies and constraints. A larger region is solved by all the workers together, colour by colour.
enum { LARGEST_UNSHARED = 12000 };
// Below this, passing velocities between cores costs more than it saves, so only making manifolds is shared.
enum { SMALLEST_SHARED = 6000 };

typedef struct {
  Batch batch;
  const ConstraintKernels *kernels;
  const Solver *solver;
  bool in_turn;
  int32_t strained, rounds; // how many of its joints want tightening, and the most that any wants
} Layer;

// How to solve one region.
typedef struct {
  World *world;
  Solver solver;
  Layer layers[MAX_LISTS];
  Layer *contacts, *end; // the joints come first
  int worker;            // that solves it alone, or SHARED
} Plan;

enum { SHARED = -1 };

static Softness softness(float cycles, float damping, float full_substep, float substep) {
  float omega = 2 * PI_F * cycles / full_substep, damped = 2 * damping + substep * omega,
        stiffness = substep * omega * damped;
  return (Softness){omega / damped, stiffness / (1 + stiffness), 1 / (1 + stiffness)};
}

static void collide_for_kernel(void *world, const Id *contacts, uint32_t bits) {
  FOR_EACH_BIT(lane, bits) {
    const Contact *contact = contact_at(world, contacts[lane]);
    for (int side = 0; side < 2; side++) prefetch(contact_shape(world, contact, side), sizeof(Shape));
    __builtin_prefetch(&state_at(world, contact->manifold.body_a)->origin);
    __builtin_prefetch(&state_at(world, contact->manifold.body_b)->origin);
  }
  FOR_EACH_BIT(lane, bits) contact_collide(world, contacts[lane]);
}

static Solver make_solver(World *world) {
  State *state = &world->state;
  const Settings *settings = &state->settings;
  float substeps = (float)settings->substeps, substep = world->dt / substeps;
  // A short step keeps the stiffness of a full one, so that an uneven frame rate shakes nothing.
  float full = max_of(world->dt, (float)settings->dt) / substeps;
  float warmth = state->last_substep > 0 ? min_of(substep / state->last_substep, 4) : 1;
  state->last_substep = substep;
  return (Solver){
      .states = state->states.at,
      .contacts = (char *)state->contacts.at,
      .joints = (char *)state->joints.at,
      .contact_size = sizeof(Contact),
      .joint_size = sizeof(Joint),
      .collide = collide_for_kernel,
      .context = world,
      .gravity = settings->gravity,
      .bounds = settings->bounds,
      .dt = world->dt,
      .substep = substep,
      .inverse_substep = 1 / substep,
      .warmth = warmth,
      .meter = settings->meter,
      .max_speed = metres(world, MAX_SPEED),
      .max_spin = MAX_TURN / substep,
      .lag = world->dt * (substeps - 1) / (2 * substeps),
      .has_standing_forces = state->hook_counts[EVENT_FORCE] > 0 || world->has_standing_forces,
      .wants_impacts = state->hook_counts[EVENT_IMPACT] > 0,
      .contact = softness(CONTACT_CYCLES, CONTACT_DAMPING, full, substep),
      .fixed_contact = softness(FIXED_CONTACT_CYCLES, CONTACT_DAMPING, full, substep),
      .joint = softness(JOINT_CYCLES, JOINT_DAMPING, full, substep),
  };
}

static const Span *spans_of(const World *world, int32_t region) {
  return world->scratch.spans.at + (ptrdiff_t)region * world->scratch.kind_count;
}

static int32_t work_in(const World *world, int32_t region) {
  int32_t work = 0;
  for (int kind = 0; kind < world->scratch.kind_count; kind++) work += spans_of(world, region)[kind].count;
  return work;
}

static const ConstraintKernels *kernels_of(const World *world, ListKind kind) {
  const Kernels *kernels = kind.group == GROUP_OVERFLOW ? kernels_in_turn() : world->kernels;
  return kind.family == LIST_OF_CONTACTS ? &kernels->contacts : &kernels->joints[kind.family];
}

static size_t motions_needed(const World *world, int32_t bodies) {
  return BODY_ARRAYS * (FIRST_SLOT + (size_t)padded(bodies)) + SINK_SPACING * (size_t)world->threads;
}

static size_t in_lines(size_t bytes) { return (bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine); }

static size_t row_lines(const World *world, const Span *spans, int kind) {
  return in_lines((size_t)padded(spans[kind].count) * kernels_of(world, world->scratch.kinds[kind])->row_size);
}

static size_t body_lines(const World *world, int32_t bodies) {
  return in_lines(motions_needed(world, bodies) * sizeof(Motion) + (size_t)padded(bodies));
}

static size_t lines_needed(const World *world, int32_t region) {
  const Span *spans = spans_of(world, region);
  size_t lines = body_lines(world, spans[0].count);
  for (int kind = 1; kind < world->scratch.kind_count; kind++) lines += row_lines(world, spans, kind);
  return lines;
}

static void lay_out_slots(const World *world, Solver *solver, const Span *bodies, Motion *motions) {
  ptrdiff_t room = FIRST_SLOT + padded(bodies->count);
  Motion *first = motions + FIRST_SLOT;
  solver->moves = motions;
  solver->velocities = motions + 4 * room;
  solver->first_sink = (int32_t)room;
  solver->moves[0] = solver->velocities[0] = (Motion){0};
  solver->slots = (Slots){.moves = first,
                          .unforced = first + room,
                          .gains = first + 2 * room,
                          .decays = first + 3 * room,
                          .velocities = first + 4 * room,
                          .slowed = (uint8_t *)(motions + motions_needed(world, bodies->count)),
                          .news = world->scratch.news.at + bodies->first_news,
                          .bodies = bodies->ids,
                          .count = bodies->count};
}

static void make_plan(World *world, Plan *plan, int32_t region, CacheLine *bench) {
  const Span *spans = spans_of(world, region);
  lay_out_slots(world, &plan->solver, &spans[0], (Motion *)bench);
  bench += body_lines(world, spans[0].count);
  plan->world = world;
  plan->contacts = plan->end = plan->layers;
  for (int i = 1; i < world->scratch.kind_count; i++) {
    ListKind kind = world->scratch.kinds[i];
    if (spans[i].count == 0) continue;
    Batch batch = {spans[i].ids, spans[i].count, bench, world->scratch.news.at + spans[i].first_news};
    *plan->end++ = (Layer){batch, kernels_of(world, kind), &plan->solver, kind.group == GROUP_OVERFLOW};
    if (kind.family != LIST_OF_CONTACTS) plan->contacts = plan->end;
    bench += row_lines(world, spans, i);
  }
}

// A job for each pass, so that nothing that the workers read changes from one loop to the next.
#define LAYER_JOB(name, pass)                                                                                          \
  static void name(void *context, int32_t begin, int32_t end, int worker) {                                            \
    const Layer *layer = context;                                                                                      \
    layer->kernels->passes[pass](layer->solver, &layer->batch, begin, end, worker);                                    \
  }
LAYER_JOB(prepare_layer, PASS_PREPARE)
LAYER_JOB(push_layer, PASS_PUSH)
LAYER_JOB(tighten_layer, PASS_TIGHTEN)
LAYER_JOB(relax_layer, PASS_RELAX)

#define BODY_JOB(name, pass)                                                                                           \
  static void name(void *context, int32_t begin, int32_t end, int worker) {                                            \
    (void)worker;                                                                                                      \
    const Solver *solver = context;                                                                                    \
    ((const World *)solver->context)->kernels->bodies[pass](solver, begin, end);                                       \
  }
BODY_JOB(begin_bodies, BODIES_BEGIN)
BODY_JOB(accelerate_bodies, BODIES_ACCELERATE)
BODY_JOB(move_bodies, BODIES_MOVE)
BODY_JOB(end_bodies, BODIES_END)

static void run(const Plan *plan, Job *job, void *context, int32_t count, int32_t grain) {
  if (plan->worker == SHARED) {
    world_share(plan->world, job, context, count, grain);
  } else {
    job(context, 0, count, plan->worker);
  }
}

static void run_layers(const Plan *plan, Layer *first, const Layer *end, Job *job) {
  for (Layer *layer = first; layer < end; layer++)
    run(plan, job, layer, layer->batch.count, layer->in_turn ? INT32_MAX : BATCH_GRAIN);
}

static void run_bodies(Plan *plan, Job *job) { run(plan, job, &plan->solver, plan->solver.slots.count, BODY_GRAIN); }

// Returns the most rounds of tightening that any joint wants.
static int count_strained(Layer *first, const Layer *end) {
  int rounds = 0;
  for (Layer *layer = first; layer < end; layer++) {
    FOR_NEWS(i, layer->batch.news, layer->batch.count) {
      layer->strained++;
      layer->rounds = max_int(layer->rounds, layer->batch.news[i]);
    }
    rounds = max_int(rounds, layer->rounds);
  }
  return rounds;
}

static void tighten_chains(Plan *plan, int rounds) {
  for (int round = 0; round < rounds; round++) {
    for (Layer *layer = plan->layers; layer < plan->contacts; layer++) {
      if (round >= layer->rounds) continue;
      bool is_shared = !layer->in_turn && layer->strained > SHARED_TIGHTENING;
      layer->batch.round = round;
      run(plan, tighten_layer, layer, layer->batch.count, is_shared ? BATCH_GRAIN : INT32_MAX);
    }
  }
}

static void solve_region(World *world, const Solver *solver, int32_t region, CacheLine *bench, int worker) {
  Plan plan;
  plan.solver = *solver;
  plan.worker = worker;
  make_plan(world, &plan, region, bench);
  run_bodies(&plan, begin_bodies);
  run_layers(&plan, plan.layers, plan.end, prepare_layer);
  if (worker == SHARED && work_in(world, region) < SMALLEST_SHARED) plan.worker = 0;
  int rounds = count_strained(plan.layers, plan.contacts);
  for (int left = world->state.settings.substeps; left > 0; left--) {
    run_layers(&plan, plan.layers, plan.contacts, push_layer);
    tighten_chains(&plan, rounds);
    run_layers(&plan, plan.contacts, plan.end, push_layer);
    run_bodies(&plan, move_bodies);
    if (left == 1) plan.solver.is_last_substep = true;
    run_layers(&plan, plan.layers, plan.end, relax_layer);
    run_bodies(&plan, left > 1 ? accelerate_bodies : end_bodies);
  }
}

typedef struct {
  Solver solver;
  size_t lines_each;
} SmallRegions;

static void solve_small_regions(void *context, int32_t begin, int32_t end, int worker) {
  const SmallRegions *job = context;
  World *world = job->solver.context;
  const Scratch *scratch = &world->scratch;
  for (int32_t i = begin; i < end; i++) {
    Solver solver = job->solver;
    Upcoming bodies, contacts;
    if (i + 1 < scratch->small_regions.count) {
      const Span *spans = spans_of(world, scratch->small_regions.at[i + 1]), *last = spans + scratch->kind_count - 1;
      int first = scratch->kind_count;
      while (scratch->kinds[first - 1].family == LIST_OF_CONTACTS) first--;
      bodies = (Upcoming){spans->ids, spans->ids + spans->count};
      contacts = (Upcoming){spans[min_int(first, scratch->kind_count - 1)].ids, last->ids + last->count};
      solver.upcoming_bodies = &bodies;
      solver.upcoming_contacts = &contacts;
    }
    solve_region(world, &solver, scratch->small_regions.at[i], scratch->bench.at + (size_t)worker * job->lines_each,
                 worker);
  }
}

void solve_step(World *world) {
  Scratch *scratch = &world->scratch;
  regions_arrange(world);
  array_resize(&world->memory, scratch->news, scratch->news_count);
  memset(scratch->news.at, 0, (size_t)scratch->news_count);
  SmallRegions job = {make_solver(world), 0};
  int32_t regions = scratch->spans.count / scratch->kind_count;
  scratch->small_regions.count = 0;
  for (int32_t region = 0; region < regions; region++) {
    int32_t work = work_in(world, region);
    if (work == 0) continue;
    size_t lines = lines_needed(world, region);
    if (work <= min_int(LARGEST_UNSHARED, scratch->news_count / (2 * world->workers))) {
      array_push(&world->memory, scratch->small_regions, region);
      job.lines_each = lines > job.lines_each ? lines : job.lines_each;
    } else {
      array_reserve(&world->memory, scratch->bench, (int64_t)lines);
      solve_region(world, &job.solver, region, scratch->bench.at, SHARED);
    }
  }
  array_reserve(&world->memory, scratch->bench, (int64_t)job.lines_each * world->workers);
  world_share(world, solve_small_regions, &job, scratch->small_regions.count, 1);
}
