// Runs the kernels in order, colour by colour, and acts on what they report.
#include "sim/sim.h"

// Stiffness is as high as the substep can bear: these are cycles for each substep.
#define CONTACT_CYCLES 0.125F
#define FIXED_CONTACT_CYCLES 0.25F
#define JOINT_CYCLES 0.25F
#define CONTACT_DAMPING 10.0F
#define JOINT_DAMPING 2.0F

enum {
  BODY_GRAIN = 256,
  BATCH_GRAIN = 64,
  SHARED_TIGHTENING = 256,
  MAX_BATCHES = CONTACT_GROUPS + RIG_FAMILIES * JOINT_GROUPS
};

typedef struct {
  Batch batch;
  const ConstraintKernels *kernels;
  const Solver *solver;
  bool in_turn, is_contacts;
  int32_t strained, rounds; // how many of its joints want tightening, and the most that any wants
} Layer;

typedef struct {
  Solver solver;
  Layer layers[MAX_BATCHES];
  int count;
  size_t row_bytes;
  int32_t news_count;
} Plan;

static Softness softness(float cycles, float damping, float full_substep, float substep) {
  float omega = 2 * PI_F * cycles / full_substep, damped = 2 * damping + substep * omega,
        stiffness = substep * omega * damped;
  return (Softness){omega / damped, stiffness / (1 + stiffness), 1 / (1 + stiffness)};
}

static int32_t padded(int32_t count) { return (count + WIDEST - 1) / WIDEST * WIDEST; }

static void pad_list(World *world, Ids *list, Id filler) {
  array_reserve(&world->memory, *list, padded(list->count));
  for (int32_t i = list->count; i < padded(list->count); i++) list->at[i] = filler;
}

static void collide_for_kernel(void *world, Id contact) { contact_collide(world, contact); }

static Slots lay_out_slots(World *world) {
  Scratch *scratch = &world->scratch;
  Ids *awake = &world->state.awake;
  int32_t room = padded(awake->count), sinks = SINK_SPACING * min_int(world->threads, MAX_WORKERS);
  pad_list(world, awake, awake->at[awake->count - 1]);
  array_resize(&world->memory, scratch->motions, 5 * (int64_t)room + sinks);
  array_resize(&world->memory, scratch->slowed, room);
  array_resize(&world->memory, scratch->slot_news, room);
  memset(scratch->slot_news.at, 0, (size_t)room);
  Motion *first = scratch->motions.at, *rest = first + room + sinks;
  return (Slots){first,
                 rest,
                 rest + room,
                 rest + 2 * (ptrdiff_t)room,
                 rest + 3 * (ptrdiff_t)room,
                 scratch->slowed.at,
                 scratch->slot_news.at,
                 awake->at,
                 awake->count,
                 room};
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
      .slots = lay_out_slots(world),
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
      .max_spin = PI_F / 2 / substep,
      .lag = world->dt * (substeps - 1) / (2 * substeps),
      .has_standing_forces = state->hook_counts[EVENT_FORCE] > 0 || world->has_standing_forces,
      .wants_impacts = state->hook_counts[EVENT_IMPACT] > 0,
      .contact = softness(CONTACT_CYCLES, CONTACT_DAMPING, full, substep),
      .fixed_contact = softness(FIXED_CONTACT_CYCLES, CONTACT_DAMPING, full, substep),
      .joint = softness(JOINT_CYCLES, JOINT_DAMPING, full, substep),
  };
}

static size_t layer_bytes(const Layer *layer) { return (size_t)padded(layer->batch.count) * layer->kernels->row_size; }

static void plan_groups(World *world, Plan *plan, Ids *groups, int end, const ConstraintKernels *wide,
                        const ConstraintKernels *single) {
  for (int group = GROUP_OVERFLOW; group < end; group++) {
    if (groups[group].count == 0) continue;
    pad_list(world, &groups[group], 0);
    Layer *layer = &plan->layers[plan->count++];
    bool in_turn = group == GROUP_OVERFLOW;
    *layer = (Layer){{groups[group].at, groups[group].count},
                     in_turn ? single : wide,
                     &plan->solver,
                     in_turn,
                     groups == world->state.contact_groups};
    plan->row_bytes += layer_bytes(layer);
    plan->news_count += padded(layer->batch.count);
  }
}

static void make_plan(World *world, Plan *plan) {
  State *state = &world->state;
  Scratch *scratch = &world->scratch;
  plan->solver = make_solver(world);
  plan->count = plan->news_count = 0;
  plan->row_bytes = 0;
  for (int family = 0; family < RIG_FAMILIES && state->all_joints.first; family++) {
    plan_groups(world, plan, state->joint_groups[family], JOINT_GROUPS, &world->kernels->joints[family],
                &kernels_in_turn()->joints[family]);
  }
  plan_groups(world, plan, state->contact_groups, GROUP_WATCH, &world->kernels->contacts, &kernels_in_turn()->contacts);

  array_resize(&world->memory, scratch->rows, (int64_t)(plan->row_bytes / sizeof(CacheLine)) + 1);
  array_resize(&world->memory, scratch->news, plan->news_count + 1);
  memset(scratch->news.at, 0, (size_t)plan->news_count);
  char *rows = (char *)scratch->rows.at;
  uint8_t *news = scratch->news.at;
  for (Layer *layer = plan->layers; layer < plan->layers + plan->count; layer++) {
    layer->batch.rows = rows;
    layer->batch.news = news;
    rows += layer_bytes(layer);
    news += padded(layer->batch.count);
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

static void run_layers(World *world, Layer *first, const Layer *end, Job *job) {
  for (Layer *layer = first; layer < end; layer++) {
    world_share(world, job, layer, layer->batch.count, layer->in_turn ? INT32_MAX : BATCH_GRAIN);
  }
}

static void run_bodies(World *world, Plan *plan, Job *job) {
  world_share(world, job, &plan->solver, plan->solver.slots.count, BODY_GRAIN);
}

// The index of the next byte with news, or `count`. The bytes are padded to a multiple of eight.
static int32_t next_news(const uint8_t *news, int32_t index, int32_t count) {
  for (; index < count; index = (index | 7) + 1) {
    uint64_t eight;
    memcpy(&eight, news + (index & ~7), sizeof eight);
    for (int32_t i = index; eight && i <= (index | 7); i++) {
      if (news[i]) return i;
    }
  }
  return count;
}

#define FOR_NEWS(i, news, count)                                                                                       \
  for (int32_t i = next_news(news, 0, count); (i) < (count); (i) = next_news(news, (i) + 1, count))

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

static void tighten_chains(World *world, Layer *first, const Layer *end, int rounds) {
  for (int round = 0; round < rounds; round++) {
    for (Layer *layer = first; layer < end; layer++) {
      if (round >= layer->rounds) continue;
      bool is_shared = !layer->in_turn && layer->strained > SHARED_TIGHTENING;
      layer->batch.round = round;
      world_share(world, tighten_layer, layer, layer->batch.count, is_shared ? BATCH_GRAIN : INT32_MAX);
    }
  }
}

static void read_body_news(World *world, const Slots *slots) {
  Scratch *scratch = &world->scratch;
  scratch->batch.count = 0;
  slots->news[0] = 0;
  FOR_NEWS(slot, slots->news, slots->count) {
    Id body = slots->bodies[slot];
    uint8_t news = slots->news[slot];
    if (news & NEWS_OFF_LEASH) broad_unplace_body(world, body);
    if (news & NEWS_FAST && world->state.settings.continuous) array_push(&world->memory, scratch->batch, body);
    if (news & NEWS_OUT_OF_BOUNDS) array_push(&world->memory, scratch->escaped, body);
  }
}

static void read_contact_news(World *world, const Plan *plan) {
  Scratch *scratch = &world->scratch;
  scratch->reports.count = scratch->struck.count = 0;
  for (const Layer *layer = plan->layers; layer < plan->layers + plan->count; layer++) {
    const Batch *batch = &layer->batch;
    FOR_NEWS(i, batch->news, layer->is_contacts ? batch->count : 0) {
      array_push(&world->memory, scratch->reports, (Ranked){batch->news[i], batch->ids[i]});
      if (batch->news[i] & NEWS_STRUCK) array_push(&world->memory, scratch->struck, batch->ids[i]);
    }
  }
}

static bool has_parted(World *world, const Contact *contact) {
  if (!contact_is(contact, MANIFOLD_INERT)) return true;
  return shapes_gap(world, contact_shape(world, contact, 0), contact_shape(world, contact, 1)).distance >
         metres(world, 1.5F * NEAR);
}

static void act_on_contact(World *world, Id id, uint64_t news) {
  Contact *contact = contact_at(world, id);
  if (news & NEWS_TOUCH) {
    if (contact_is(contact, MANIFOLD_TOUCHING)) {
      touch_end(world, id);
    } else {
      touch_begin(world, id, NULL);
    }
  }
  if (news & NEWS_STRUCK) touch_report(world, id, EVENT_IMPACT, NULL);
  if (news & NEWS_SWEPT) manifold_expire(&contact->manifold);
  if (news & NEWS_APART && has_parted(world, contact)) contact_demote(world, id);
}

void solve_step(World *world) {
  Plan plan;
  make_plan(world, &plan);
  run_bodies(world, &plan, begin_bodies);
  Layer *joints = plan.layers, *contacts = joints, *end = joints + plan.count;
  while (contacts < end && !contacts->is_contacts) contacts++;
  run_layers(world, joints, end, prepare_layer);
  int rounds = count_strained(joints, contacts);
  for (int left = world->state.settings.substeps; left > 0; left--) {
    run_layers(world, joints, contacts, push_layer);
    tighten_chains(world, joints, contacts, rounds);
    run_layers(world, contacts, end, push_layer);
    run_bodies(world, &plan, move_bodies);
    if (left == 1) plan.solver.is_last_substep = true;
    run_layers(world, joints, end, relax_layer);
    run_bodies(world, &plan, left > 1 ? accelerate_bodies : end_bodies);
  }
  stage_end(world, STAGE_SOLVE);

  read_body_news(world, &plan.solver.slots);
  read_contact_news(world, &plan);
  if (world->scratch.batch.count) guard_fast_bodies(world);
  stage_end(world, STAGE_SWEEP);
  bounce_struck(world);
  for (int32_t i = 0; i < world->scratch.reports.count; i++)
    act_on_contact(world, world->scratch.reports.at[i].id, world->scratch.reports.at[i].key);
}
