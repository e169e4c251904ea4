// Sweeps before the solver stop what is heading for a wall. This catches what the solver itself threw
// or squeezed at one. It tests a ball deep inside each shape, so sliding along a wall never trips it.
#include "sim/sim.h"

#define CORE_SHARE 0.6F // of the largest ball that fits
#define LAST_SHARE 0.1F // of that ball's radius, kept between a squeezed shape's centre and the wall

enum { GUARD_GRAIN = 32, MAX_RETREATS = 3 };

typedef struct {
  const Shape *shape;
  Path whole, core;
  Hull ball;
  bool centre_only, is_buried;
} Traveller;

// Where a point that is fixed to the wall at one time is at another.
static Vec moved_with(const Path *wall, Vec point, float from, float to) {
  if (spin_size(wall->turn) == 0) return vec_along(point, wall->shift, to - from);
  Vec held = frame_undo(pose_frame(path_pose(wall, from), wall->local_center), point);
  return frame_apply(pose_frame(path_pose(wall, to), wall->local_center), held);
}

// With its core in the wall already, all that is left to save is the side that its centre is on.
static float centre_stop(const World *world, const Traveller *traveller, const Path *wall, Sweep *sweep) {
  float distance = sweep->gap.distance + traveller->ball.radius, least = LAST_SHARE * traveller->shape->hull.inner;
  if (distance <= 0) return 1;
  if (distance <= least) {
    Vec start = traveller->core.start.center, end = moved_with(wall, vec_add(start, traveller->core.shift), 1, 0);
    return vec_dot(vec_sub(end, start), sweep->gap.normal) > 0 ? 0 : 1;
  }
  *sweep = (Sweep){.distance = 0.5F * least - traveller->ball.radius, .tolerance = 0.25F * least, .gap = sweep->gap};
  return sweep_paths(&world->state.heap, &traveller->core, wall, sweep) ? sweep->time : 1;
}

// The solver has failed to stop it, and would fail again with the same speed and spin. A wall that can move is
// still owed the momentum.
static void calm(BodyState *state, const Shape *wall, Vec into_wall) {
  Motion *velocity = &state->velocity;
  if (wall->flags & SHAPE_STATIC)
    velocity->linear = vec_along(velocity->linear, into_wall, -max_of(vec_dot(velocity->linear, into_wall), 0));
  velocity->angular = spin_scale(velocity->angular, 0.5F);
}

static bool whirls(const Traveller *traveller) { return !traveller->centre_only && path_whirls(&traveller->whole, 1); }

static float tip_stop(const World *world, const Traveller *traveller, const Path *wall, Sweep *sweep) {
  *sweep = sweep_for_overlap(world, &traveller->whole, wall);
  if (sweep->gap.distance < metres(world, NEAR)) return 1;
  return sweep_paths(&world->state.heap, &traveller->whole, wall, sweep) ? sweep->time : 1;
}

// How far a wall takes a point that it stopped at `time`. A wall that is backing away leaves the point behind,
// unless its body has other shapes, which might then run over it.
static Vec carry_by(const World *world, const Shape *shape, const Path *wall, Vec point, Vec into_wall, float time) {
  Vec carry = vec_sub(moved_with(wall, point, time, 1), point);
  return vec_dot(carry, into_wall) < 0 || body_has_many_shapes(world, shape->body) ? carry : vec_all(0);
}

static void find_stop(World *world, const Traveller *traveller, Id shape_id, Id wall_id, Stop *first) {
  const Heap *heap = &world->state.heap;
  const Shape *shape = traveller->shape, *other = shape_at(world, wall_id);
  Path wall = path_behind(world, other);
  Sweep sweep = sweep_for_overlap(world, &traveller->core, &wall);
  bool is_squeezed = traveller->centre_only || sweep.gap.distance < 0;
  if (is_squeezed && traveller->is_buried) return;
  float time = is_squeezed                                          ? centre_stop(world, traveller, &wall, &sweep)
               : sweep_paths(heap, &traveller->core, &wall, &sweep) ? sweep.time
                                                                    : 1;
  if (time == 1 && whirls(traveller)) time = tip_stop(world, traveller, &wall, &sweep);
  Gap met = sweep.gap;
  if (time == 1 || !one_way_allows(world, shape, other, met.normal)) return;
  Id contact = contact_between(world, shape_id, wall_id);
  if (contact && contact_is(contact_at(world, contact), MANIFOLD_PASSING | MANIFOLD_SKIPPED)) return;

  sweep = sweep_for_overlap(world, &traveller->whole, &wall);
  if (sweep.gap.distance > 0 && sweep_paths(heap, &traveller->whole, &wall, &sweep)) time = min_of(sweep.time, time);
  Vec carry = carry_by(world, other, &wall, path_pose(&traveller->core, time).center, met.normal, time);
  // Walls come in the order of a tree, which must not decide a tie.
  if (time < first->time || (time == first->time && wall_id < first->wall))
    *first = (Stop){time, wall_id, carry, is_squeezed ? met.normal : vec_all(0)};
}

// Sensors are looked for along both legs of a way that turned.
static Vec shift_to_bend(const World *world, Id body) {
  return path_bend(world, body) < 1 ? body_at(world, body)->bend.shift : vec_all(0);
}

// A centre that starts inside a wall has no side to keep, and its way out may lead through the next piece.
static bool is_buried(const World *world, const Shape *shape, Vec center, const Ids *nearby) {
  for (int32_t i = 0; i < nearby->count; i++) {
    const Shape *other = shape_at(world, nearby->at[i]);
    if ((other->flags & (SHAPE_STATIC | SHAPE_SENSOR | SHAPE_ONE_WAY)) != SHAPE_STATIC ||
        !box_holds(other->box, box_at(center)) || !shapes_may_meet(world, shape, other))
      continue;
    Convex convex = shape_convex(world, other);
    if (convex_gap_to_point(&convex, center).distance < 0) return true;
  }
  return false;
}

static void guard_shape(World *world, Id id, WorkerScratch *own, bool centre_only, Stop *first) {
  const Shape *shape = shape_at(world, id);
  const BodyState *state = state_at(world, shape->body);
  Traveller traveller = {shape, path_behind(world, shape),
                         .ball = hull_of_ball(vec_all(0), CORE_SHARE * shape->hull.inner), .centre_only = centre_only};
  Vec from = frame_apply(pose_frame(traveller.whole.start, state->local_center), shape->hull.center);
  Vec shift = vec_sub(frame_apply(body_frame(world, shape->body), shape->hull.center), from);
  traveller.core = path_straight(&traveller.ball, (Pose){from, FRAME_IDENTITY.rotation, ANGLE_ZERO}, vec_all(0), shift);

  Box travel = box_swept(box_at(from), shift), box = box_grown(travel, shape->hull.outer + shape->hull.radius);
  box = box_union(box, box_moved(box_grown(box_at(from), shape->hull.outer + shape->hull.radius),
                                 shift_to_bend(world, shape->body)));
  own->nearby.count = 0;
  world_collect(world, &world->state.fixed_tree, box, &own->nearby);
  traveller.is_buried = is_buried(world, shape, from, &own->nearby);
  if (shape->flags & SHAPE_BULLET && !centre_only) world_collect(world, &world->state.moving_tree, box, &own->nearby);
  for (int32_t i = 0; i < own->nearby.count; i++) {
    Id other_id = own->nearby.at[i];
    const Shape *other = shape_at(world, other_id);
    if (!shapes_may_meet(world, shape, other)) continue;
    if ((shape->flags | other->flags) & SHAPE_SENSOR) {
      worker_push(world, own->pairs, candidate_of(world, id, other_id));
    } else if (whirls(&traveller) || box_overlaps(box_grown(travel, traveller.ball.radius), other->box)) {
      find_stop(world, &traveller, id, other_id, first);
    }
  }
}

static Box travel_of(const BodyState *state) {
  return box_grown(box_swept(box_at(state->center), vec_neg(state->move.linear)), state->extent);
}

static bool has_walls_near(const World *world, Id body) {
  const Tree *walls = &world->state.fixed_tree;
  if (body_at(world, body)->def.bullet) return true;
  if (!walls->root || broad_is_clear_of_scenery(world, body)) return false;
  Box travel = travel_of(state_at(world, body));
  return world->kernels->tree.collect(walls->nodes.at, tree_top(walls, travel), travel, NULL, 0) > 0;
}

static Stop guard_body(World *world, Id body, int worker, bool centre_only) {
  Stop first = {.time = 1};
  FOR_SHAPES_OF_BODY(shape, world, body) {
    if (shape_at(world, shape)->collides_with)
      guard_shape(world, shape, &world->scratch.workers[worker], centre_only, &first);
  }
  return first;
}

// Every stop is found before any is made, since a bullet's depends on how others moved.
static void find_stops(void *context, int32_t begin, int32_t end, int worker) {
  World *world = context;
  for (int32_t i = begin; i < end; i++) {
    Id body = world->scratch.batch.at[i];
    prefetch_shapes_ahead(world, &world->scratch.batch, i);
    world->scratch.stops.at[i] =
        has_walls_near(world, body) ? guard_body(world, body, worker, false) : (Stop){.time = 1};
  }
}

static void stop_short(World *world, Id body, Stop stop) {
  BodyState *state = state_at(world, body);
  body_at(world, body)->bend.step = 0;
  Pose pose = body_pose_at(state, stop.time);
  pose.center = vec_add(pose.center, stop.carry);
  state->center = pose.center;
  state->angle = pose.angle;
  state->rotation = pose.rotation;
  state->origin = pose_frame(pose, state->local_center).origin;
  state->move = (Motion){.linear = vec_along(stop.carry, state->move.linear, stop.time),
                         .angular = spin_scale(state->move.angular, stop.time),
                         .sweep = state->move.sweep};
  broad_unplace_body(world, body);
}

// Shapes were swept straight from start to end, but those of a turning body went round, and may be beyond a
// wall in between. So may a bullet that was carried.
static void stop_safely(World *world, Id body, Stop stop) {
  const Shape *first = shape_at(world, body_at(world, body)->shapes.first);
  const BodyState *state = state_at(world, body);
  stop_short(world, body, stop);
  if (!vec_is_zero(stop.squeeze)) calm(state_at(world, body), shape_at(world, stop.wall), stop.squeeze);
  bool is_centred = !body_has_many_shapes(world, body) && vec_is_zero(vec_sub(first->hull.center, state->local_center));
  if (vec_is_zero(stop.carry) && (is_centred || spin_size(state->move.angular) == 0)) return;
  for (int left = MAX_RETREATS; left >= 0 && guard_body(world, body, 0, true).time < 1; left--)
    stop_short(world, body, (Stop){.time = left > 0 ? 0.5F : 0});
}

void guard_enlist(World *world, Id id) {
  uint8_t *marks = &world->state.body_marks.at[id];
  if (*marks & MARK_GUARDED || !world->state.settings.continuous) return;
  *marks |= MARK_GUARDED;
  array_push(&world->memory, world->scratch.batch, id);
}

void guard_fast_bodies(World *world) {
  Scratch *scratch = &world->scratch;
  const Ids *bodies = &scratch->batch;
  array_resize(&world->memory, scratch->stops, bodies->count);
  world_share(world, find_stops, world, bodies->count, GUARD_GRAIN);
  for (int32_t i = 0; i < bodies->count; i++) {
    world->state.body_marks.at[bodies->at[i]] &= (uint8_t)~MARK_GUARDED;
    if (scratch->stops.at[i].time < 1) stop_safely(world, bodies->at[i], scratch->stops.at[i]);
  }
  narrow_gather_pairs(world);
  for (int32_t i = 0; i < scratch->promoted.count; i++) {
    const Id *shapes = scratch->promoted.at[i].shapes;
    if (!contact_between(world, shapes[0], shapes[1])) contact_create(world, shapes[0], shapes[1]);
  }
}
