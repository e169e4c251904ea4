// Sweeps before the solver stop what is heading for a wall. This catches what the solver itself threw
// or squeezed at one. It tests a ball deep inside each shape, so sliding along a wall never trips it.
#include "sim/sim.h"

#define CORE_SHARE 0.6F // of the largest ball that fits
#define LAST_SHARE 0.1F // of that ball's radius, kept between a squeezed shape's centre and the wall

enum { GUARD_GRAIN = 32 };

typedef struct {
  const Shape *shape;
  Path whole, core;
  Hull ball;
} Traveller;

// With its core in the wall already, all that is left to save is the side that its centre is on.
static float centre_stop(const World *world, const Traveller *traveller, const Path *wall, Sweep *sweep) {
  const Heap *heap = &world->state.heap;
  float distance = sweep->gap.distance + traveller->ball.radius;
  if (distance <= 0) return 1;
  float least = min_of(LAST_SHARE * traveller->shape->hull.inner, distance);
  *sweep = (Sweep){.distance = 0.5F * least - traveller->ball.radius, .tolerance = 0.25F * least, .gap = sweep->gap};
  return sweep_paths(heap, &traveller->core, wall, sweep) ? sweep->time : 1;
}

static float stop_time(World *world, const Traveller *traveller, Id shape_id, Id wall_id) {
  const Heap *heap = &world->state.heap;
  const Shape *shape = traveller->shape, *other = shape_at(world, wall_id);
  Path wall = path_behind(world, other);
  Sweep sweep = sweep_for_overlap(world, &traveller->core, &wall);
  bool is_squeezed = sweep.gap.distance < 0;
  float time = is_squeezed                                          ? centre_stop(world, traveller, &wall, &sweep)
               : sweep_paths(heap, &traveller->core, &wall, &sweep) ? sweep.time
                                                                    : 1;
  if (time == 1 || !one_way_allows(world, shape, other, sweep.gap.normal)) return 1;
  Id contact = contact_between(world, shape_id, wall_id);
  if (contact && contact_is(contact_at(world, contact), MANIFOLD_PASSING | MANIFOLD_SKIPPED)) return 1;

  sweep = sweep_for_overlap(world, &traveller->whole, &wall);
  if (sweep.gap.distance <= 0) return time;
  return sweep_paths(heap, &traveller->whole, &wall, &sweep) ? min_of(sweep.time, time) : time;
}

static float guard_shape(World *world, Id id, WorkerScratch *own) {
  const Shape *shape = shape_at(world, id);
  const BodyState *state = state_at(world, shape->body);
  Traveller traveller = {shape, path_behind(world, shape),
                         .ball = hull_of_ball(vec_all(0), CORE_SHARE * shape->hull.inner)};
  Vec from = frame_apply(pose_frame(traveller.whole.start, state->local_center), shape->hull.center);
  Vec shift = vec_sub(frame_apply(body_frame(world, shape->body), shape->hull.center), from);
  traveller.core = path_straight(&traveller.ball, (Pose){from, FRAME_IDENTITY.rotation, ANGLE_ZERO}, vec_all(0), shift);

  Box travel = box_swept(box_at(from), shift), box = box_grown(travel, shape->hull.outer + shape->hull.radius);
  own->nearby.count = 0;
  world_collect(world, &world->state.fixed_tree, box, &own->nearby);
  if (shape->flags & SHAPE_BULLET) world_collect(world, &world->state.moving_tree, box, &own->nearby);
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

static bool has_walls_near(const World *world, Id body) {
  const BodyState *state = state_at(world, body);
  const Tree *walls = &world->state.fixed_tree;
  Box box = box_grown(box_swept(box_at(state->center), vec_neg(state->move.linear)), state->extent);
  return (walls->root && world->kernels->tree.collect(walls->nodes.at, walls->root, box, NULL, 0) > 0) ||
         body_at(world, body)->def.bullet;
}

// Every stop is found before any is made, since a bullet's depends on how others moved.
static void find_stops(void *context, int32_t begin, int32_t end, int worker) {
  World *world = context;
  for (int32_t i = begin; i < end; i++) {
    Id body = world->scratch.batch.at[i];
    float time = world->scratch.stops.at[i] = 1;
    if (!has_walls_near(world, body)) continue;
    FOR_SHAPES_OF_BODY(shape, world, body) {
      if (shape_at(world, shape)->collides_with)
        time = min_of(time, guard_shape(world, shape, &world->scratch.workers[worker]));
    }
    world->scratch.stops.at[i] = time;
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

void guard_fast_bodies(World *world) {
  Scratch *scratch = &world->scratch;
  const Ids *bodies = &scratch->batch;
  array_resize(&world->memory, scratch->stops, bodies->count);
  world_share(world, find_stops, world, bodies->count, GUARD_GRAIN);
  for (int32_t i = 0; i < bodies->count; i++) {
    if (scratch->stops.at[i] < 1) stop_short(world, bodies->at[i], scratch->stops.at[i]);
  }
  narrow_gather_pairs(world);
  for (int32_t i = 0; i < scratch->promoted.count; i++) {
    const Id *shapes = scratch->promoted.at[i].shapes;
    if (!contact_between(world, shapes[0], shapes[1])) contact_create(world, shapes[0], shapes[1]);
  }
}
