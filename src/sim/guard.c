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
  bool centre_only;
} Traveller;

// With its core in the wall already, all that is left to save is the side that its centre is on.
static float centre_stop(const World *world, const Traveller *traveller, const Path *wall, Sweep *sweep) {
  float distance = sweep->gap.distance + traveller->ball.radius, least = LAST_SHARE * traveller->shape->hull.inner;
  if (distance <= 0) return 1;
  if (distance <= least) return vec_dot(vec_sub(traveller->core.shift, wall->shift), sweep->gap.normal) > 0 ? 0 : 1;
  *sweep = (Sweep){.distance = 0.5F * least - traveller->ball.radius, .tolerance = 0.25F * least, .gap = sweep->gap};
  return sweep_paths(&world->state.heap, &traveller->core, wall, sweep) ? sweep->time : 1;
}

// The solver has failed to stop it, and would fail again with the same speed and spin.
static void calm(BodyState *state, Vec into_wall) {
  Motion *velocity = &state->velocity;
  velocity->linear = vec_along(velocity->linear, into_wall, -max_of(vec_dot(velocity->linear, into_wall), 0));
  velocity->angular = spin_scale(velocity->angular, 0.5F);
}

static float stop_time(World *world, const Traveller *traveller, Id shape_id, Id wall_id) {
  const Heap *heap = &world->state.heap;
  const Shape *shape = traveller->shape, *other = shape_at(world, wall_id);
  Path wall = path_behind(world, other);
  Sweep sweep = sweep_for_overlap(world, &traveller->core, &wall);
  bool is_squeezed = traveller->centre_only || sweep.gap.distance < 0;
  float time = is_squeezed                                          ? centre_stop(world, traveller, &wall, &sweep)
               : sweep_paths(heap, &traveller->core, &wall, &sweep) ? sweep.time
                                                                    : 1;
  if (time == 1 || !one_way_allows(world, shape, other, sweep.gap.normal)) return 1;
  Id contact = contact_between(world, shape_id, wall_id);
  if (contact && contact_is(contact_at(world, contact), MANIFOLD_PASSING | MANIFOLD_SKIPPED)) return 1;
  if (is_squeezed && other->flags & SHAPE_STATIC) calm(state_at(world, shape->body), sweep.gap.normal);

  sweep = sweep_for_overlap(world, &traveller->whole, &wall);
  if (sweep.gap.distance <= 0) return time;
  return sweep_paths(heap, &traveller->whole, &wall, &sweep) ? min_of(sweep.time, time) : time;
}

static float guard_shape(World *world, Id id, WorkerScratch *own, bool centre_only) {
  const Shape *shape = shape_at(world, id);
  const BodyState *state = state_at(world, shape->body);
  Traveller traveller = {shape, path_behind(world, shape),
                         .ball = hull_of_ball(vec_all(0), CORE_SHARE * shape->hull.inner), .centre_only = centre_only};
  Vec from = frame_apply(pose_frame(traveller.whole.start, state->local_center), shape->hull.center);
  Vec shift = vec_sub(frame_apply(body_frame(world, shape->body), shape->hull.center), from);
  traveller.core = path_straight(&traveller.ball, (Pose){from, FRAME_IDENTITY.rotation, ANGLE_ZERO}, vec_all(0), shift);

  Box travel = box_swept(box_at(from), shift), box = box_grown(travel, shape->hull.outer + shape->hull.radius);
  own->nearby.count = 0;
  world_collect(world, &world->state.fixed_tree, box, &own->nearby);
  if (shape->flags & SHAPE_BULLET && !centre_only) world_collect(world, &world->state.moving_tree, box, &own->nearby);
  float time = 1;
  for (int32_t i = 0; i < own->nearby.count; i++) {
    Id other_id = own->nearby.at[i];
    const Shape *other = shape_at(world, other_id);
    if (!shapes_may_meet(world, shape, other)) continue;
    if ((shape->flags | other->flags) & SHAPE_SENSOR) {
      worker_push(world, own->pairs, candidate_of(world, id, other_id));
    } else if (box_overlaps(box_grown(travel, traveller.ball.radius), other->box)) {
      time = min_of(time, stop_time(world, &traveller, id, other_id));
    }
  }
  return time;
}

static Box travel_of(const BodyState *state) {
  return box_grown(box_swept(box_at(state->center), vec_neg(state->move.linear)), state->extent);
}

static bool has_walls_near(const World *world, Id body) {
  const BodyState *state = state_at(world, body);
  const Tree *walls = &world->state.fixed_tree;
  return (walls->root && world->kernels->tree.collect(walls->nodes.at, TREE_FOCUS, travel_of(state), NULL, 0) > 0) ||
         body_at(world, body)->def.bullet;
}

static float guard_body(World *world, Id body, int worker, bool centre_only) {
  float time = 1;
  FOR_SHAPES_OF_BODY(shape, world, body) {
    if (shape_at(world, shape)->collides_with)
      time = min_of(time, guard_shape(world, shape, &world->scratch.workers[worker], centre_only));
  }
  return time;
}

// Every stop is found before any is made, since a bullet's depends on how others moved.
static void find_stops(void *context, int32_t begin, int32_t end, int worker) {
  World *world = context;
  for (int32_t i = begin; i < end; i++) {
    Id body = world->scratch.batch.at[i];
    world->scratch.stops.at[i] = has_walls_near(world, body) ? guard_body(world, body, worker, false) : 1;
  }
}

static void stop_short(World *world, Id body, float time) {
  BodyState *state = state_at(world, body);
  Pose pose = body_pose_at(state, time);
  state->center = pose.center;
  state->angle = pose.angle;
  state->rotation = pose.rotation;
  state->origin = pose_frame(pose, state->local_center).origin;
  state->move = (Motion){.linear = vec_scale(state->move.linear, time),
                         .angular = spin_scale(state->move.angular, time),
                         .sweep = state->move.sweep};
  broad_unplace_body(world, body);
}

// Shapes were swept straight from start to end, but those of a turning body went round, and may be beyond a
// wall in between.
static void stop_safely(World *world, Id body, float time) {
  const List *shapes = &body_at(world, body)->shapes;
  stop_short(world, body, time);
  bool is_centred = shapes->first == shapes->last && vec_is_zero(vec_sub(shape_at(world, shapes->first)->hull.center,
                                                                         state_at(world, body)->local_center));
  if (is_centred || time == 0 || spin_size(state_at(world, body)->move.angular) == 0) return;
  for (int left = MAX_RETREATS; left >= 0 && guard_body(world, body, 0, true) < 1; left--)
    stop_short(world, body, left > 0 ? 0.5F : 0);
}

void guard_fast_bodies(World *world) {
  Scratch *scratch = &world->scratch;
  const Ids *bodies = &scratch->batch;
  array_resize(&world->memory, scratch->stops, bodies->count);
  Box travel = travel_of(state_at(world, bodies->at[0]));
  for (int32_t i = 1; i < bodies->count && bodies->count <= FOCUS_UP_TO; i++)
    travel = box_union(travel, travel_of(state_at(world, bodies->at[i])));
  tree_focus(&world->state.fixed_tree, bodies->count <= FOCUS_UP_TO ? travel : EVERYWHERE);
  world_share(world, find_stops, world, bodies->count, GUARD_GRAIN);
  for (int32_t i = 0; i < bodies->count; i++) {
    if (scratch->stops.at[i] < 1) stop_safely(world, bodies->at[i], scratch->stops.at[i]);
  }
  narrow_gather_pairs(world);
  for (int32_t i = 0; i < scratch->promoted.count; i++) {
    const Id *shapes = scratch->promoted.at[i].shapes;
    if (!contact_between(world, shapes[0], shapes[1])) contact_create(world, shapes[0], shapes[1]);
  }
}
