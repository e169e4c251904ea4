// Continuous collision against static shapes, after the solver.
//
// The narrow phase stops what is heading for a wall. This catches what the solver itself threw or squeezed at one. It
// sweeps a ball deep inside each shape (the core), so sliding along a wall is never a hit.
#include "engine/solver/continuous/continuous.h"
#include "engine/dynamics/broad_phase/broad_phase.h"
#include "engine/dynamics/contacts/contact.h"
#include "engine/dynamics/contacts/narrow_phase.h"
#include "engine/dynamics/parallel.h"

#define LAST_SHARE 0.1F // of a shape's inner radius, kept between a squeezed shape's centre and the wall

enum { CONTINUOUS_GRAIN = 8, MAX_RETREATS = 3 };

typedef struct {
  const PathSegment *segment;
  Id id;
  const Shape *shape;
  Ids *nearby;
  Path whole, core;
  Hull ball;
  bool centre_only;
} SweptShape;

// If the core is already in the wall, only the centre is kept on its own side. A moving wall removes none of the body's
// speed, so there it may go no deeper, or it would be driven through any narrow slot.
static float centre_stop(const World *world, const SweptShape *swept, const Path *wall, Sweep *sweep) {
  float distance = sweep->gap.distance + swept->ball.radius, least = LAST_SHARE * swept->shape->hull.inner;
  if (distance <= 0 || shape_lift(world, swept->shape) > 0) return 1;
  if (distance <= least || (swept->segment->host && !swept->centre_only))
    return vec_dot(swept->core.shift, sweep->gap.normal) > 0 ? 0 : 1;
  *sweep = (Sweep){.distance = 0.5F * least - swept->ball.radius,
                   .tolerance = 0.25F * least,
                   .skips_point = true,
                   .gap = sweep->gap};
  return sweep_paths(&world->state.heap, &swept->core, wall, sweep) ? sweep->time : 1;
}

// The solver failed to stop the body, and would fail again at the same velocity. Against a wall that can move, the
// linear velocity is kept, to conserve momentum.
static void damp_against_wall(World *world, Id body, const Shape *wall, Vec into_wall) {
  Motion *velocity = &state_at(world, body)->velocity;
  if (wall->flags & SHAPE_STATIC)
    velocity->linear = vec_along(velocity->linear, into_wall, -max_of(vec_dot(velocity->linear, into_wall), 0));
  // Halfway to the wall's spin, unless that would add energy.
  Spin damped = spin_scale(spin_add(velocity->angular, state_at(world, wall->body)->velocity.angular), 0.5F);
  if (spin_size(damped) < spin_size(velocity->angular)) velocity->angular = damped;
}

// Whether the whole shape must be swept. Against a moving body, the impact solver has done so for all but a bullet.
static bool needs_tip_sweep(const SweptShape *swept) {
  return !swept->centre_only && (!swept->segment->host || swept->shape->flags & SHAPE_BULLET) &&
         path_spins_fast(&swept->whole, 1);
}

// Whether the shape starts on the plane of a flat wall, which is then the next piece of the ground that it is on.
static bool starts_flush(const World *world, const SweptShape *swept, const Path *wall) {
  Convex flat = path_convex(&world->state.heap, wall, 0), own = path_convex(&world->state.heap, &swept->whole, 0);
  Vec normal = convex_flat_normal(&flat), on_wall = frame_apply(flat.frame, wall->hull->center);
  float above = convex_extent(&own, on_wall, normal), below = convex_extent(&own, on_wall, vec_neg(normal));
  return !vec_is_zero(normal) && fabsf(min_of(above, below)) < metres(world, NEAR);
}

static float tip_stop(const World *world, const SweptShape *swept, const Path *wall, Sweep *sweep) {
  *sweep = sweep_for_time(world, &swept->whole, wall);
  if (sweep->gap.distance < metres(world, NEAR) || starts_flush(world, swept, wall)) return 1;
  return sweep_paths(&world->state.heap, &swept->whole, wall, sweep) ? sweep->time : 1;
}

static bool is_wall(const PathSegment *segment, const Shape *shape) {
  return segment->host ? shape->body == segment->host : shape->flags & SHAPE_STATIC;
}

// A moving shape's box in the broad phase is from before the step.
static Box wall_box(const World *world, const Shape *wall) {
  if (wall->flags & SHAPE_STATIC) return wall->box;
  Convex convex = shape_convex(world, wall);
  return convex_bounds(&convex);
}

// A centre that starts inside a wall has no side to keep, and its way out may lead through the next piece.
static bool is_buried(const World *world, const SweptShape *swept) {
  Vec center = swept->core.start.center;
  FOR_ITEMS(id, *swept->nearby) {
    const Shape *other = shape_at(world, *id);
    if (!is_wall(swept->segment, other) || other->flags & (SHAPE_SENSOR | SHAPE_ONE_WAY | SHAPE_MESH) ||
        !box_holds(wall_box(world, other), box_at(center)) || !shapes_may_meet(world, swept->shape, other))
      continue;
    Convex convex = shape_convex(world, other);
    if (convex_gap_to_point(&convex, center).distance < 0) return true;
  }
  return false;
}

static void find_stop(World *world, const SweptShape *swept, Id wall_id, const Shape *other, Stop *first) {
  const Heap *heap = &world->state.heap;
  const Shape *shape = swept->shape;
  Path wall = path_still(world, other);
  Sweep sweep = sweep_for_time(world, &swept->core, &wall);
  bool is_squeezed = swept->centre_only || sweep.gap.distance < 0;
  float time = is_squeezed                                      ? centre_stop(world, swept, &wall, &sweep)
               : sweep_paths(heap, &swept->core, &wall, &sweep) ? sweep.time
                                                                : 1;
  if (time == 1 && needs_tip_sweep(swept)) time = tip_stop(world, swept, &wall, &sweep);
  Gap met = sweep.gap;
  if (time == 1 || !one_way_allows(world, shape, other, met.normal) || (is_squeezed && is_buried(world, swept))) return;
  Id contact = contact_between(world, swept->id, wall_id);
  if (contact && contact_is(contact_at(world, contact), MANIFOLD_PASSING | MANIFOLD_SKIPPED)) return;

  sweep = sweep_for_time(world, &swept->whole, &wall);
  if (sweep.gap.distance > 0 && sweep_paths(heap, &swept->whole, &wall, &sweep)) time = min_of(sweep.time, time);
  // Ties go by id, so that the order of the tree changes no result.
  if (time < first->time || (time == first->time && wall_id < first->wall))
    *first = (Stop){time, wall_id, met.normal, is_squeezed};
}

// Whether the core stays well to one side of a flat wall, which is far quicker to tell than a sweep.
static bool core_stays_clear(const World *world, const SweptShape *swept, const Shape *wall) {
  Convex flat = shape_convex(world, wall);
  Vec normal = convex_flat_normal(&flat);
  float start = vec_dot(normal, vec_sub(swept->core.start.center, frame_apply(flat.frame, wall->hull.center)));
  float end = start + vec_dot(normal, swept->core.shift);
  return min_of(start, end) > swept->ball.radius || max_of(start, end) < -swept->ball.radius;
}

static void find_stop_in_pieces(World *world, const SweptShape *swept, Id wall_id, Stop *first) {
  const Shape *wall = shape_at(world, wall_id);
  const Hull *hull = &swept->shape->hull;
  bool has_tips = needs_tip_sweep(swept);
  Box start = box_grown(box_at(swept->core.start.center), has_tips ? hull->outer + hull->radius : swept->ball.radius);
  PieceWalk pieces;
  pieces_begin(&pieces, world, wall, body_frame(world, wall->body), start, swept->core.shift);
  for (const Shape *piece; (piece = pieces_next(&pieces));) {
    if (has_tips || piece->hull.inner > 0 || !core_stays_clear(world, swept, piece))
      find_stop(world, swept, wall_id, piece, first);
  }
}

// Covers both segments of a bent path, to find sensors. A bullet also finds moving ones.
static void collect_static_shapes(World *world, const SweptShape *swept, Box box, Ids *found) {
  const Shape *shape = swept->shape;
  if (path_bend(world, shape->body) < 1) {
    Box start = box_grown(box_at(swept->core.start.center), shape->hull.outer + shape->hull.radius);
    box = box_union(box, box_moved(start, body_at(world, shape->body)->bend.shift));
  }
  found->count = 0;
  world_collect(world, &world->state.static_tree, box, found);
  if (shape->flags & SHAPE_BULLET && !swept->centre_only) crowd_collect(world, swept->id, box, found);
}

static Path segment_path(const World *world, const PathSegment *segment, const Hull *hull, float reach) {
  return (Path){hull,
                segment->start,
                state_at(world, segment->body)->local_center,
                vec_sub(segment->end.center, segment->start.center),
                segment->turn,
                reach};
}

static void find_stop_of_shape(World *world, const PathSegment *segment, Id id, WorkerScratch *own, bool centre_only,
                               Stop *first) {
  const Shape *shape = shape_at(world, id);
  SweptShape swept = {segment,
                      id,
                      shape,
                      &own->nearby,
                      segment_path(world, segment, &shape->hull, shape->reach),
                      .ball = hull_of_ball(vec_all(0), CORE_SHARE * shape->hull.inner),
                      .centre_only = centre_only};
  Vec from = frame_apply(pose_frame(segment->start, swept.whole.local_center), shape->hull.center);
  Vec shift = vec_sub(frame_apply(pose_frame(segment->end, swept.whole.local_center), shape->hull.center), from);
  swept.core = path_straight(&swept.ball, (Pose){from, FRAME_IDENTITY.rotation, ANGLE_ZERO}, vec_all(0), shift);

  Box travel = box_swept(box_at(from), shift), box = box_grown(travel, shape->hull.outer + shape->hull.radius);
  Box reached = needs_tip_sweep(&swept) ? box : box_grown(travel, swept.ball.radius);
  if (segment->host) host_collect(world, segment->host, box, &own->nearby);
  else collect_static_shapes(world, &swept, box, &own->nearby);
  FOR_ITEMS(other_id, own->nearby) {
    const Shape *other = shape_at(world, *other_id);
    if ((shape->flags | other->flags) & SHAPE_SENSOR) {
      if (!segment->host && shapes_may_meet(world, shape, other))
        worker_push(world, own->new_contacts, new_contact_of(id, *other_id, NOT_SWEPT));
    } else if (is_wall(segment, other) && box_overlaps(reached, wall_box(world, other)) &&
               shapes_may_meet(world, shape, other)) {
      find_stop_in_pieces(world, &swept, *other_id, first);
    }
  }
}

static Stop find_stop_of_body(World *world, const PathSegment *segment, int worker, bool centre_only) {
  Stop first = {.time = 1};
  FOR_SHAPES_OF_BODY(shape, world, segment->body) {
    if (shape_at(world, shape)->collides_with)
      find_stop_of_shape(world, segment, shape, &world->scratch.workers[worker], centre_only, &first);
  }
  return first;
}

Stop path_segment_find_stop(World *world, const PathSegment *segment, int worker) {
  return find_stop_of_body(world, segment, worker, false);
}

static PathSegment segment_shortened(const World *world, PathSegment segment, float time) {
  Path path = segment_path(world, &segment, NULL, 0);
  segment.end = path_pose(&path, time);
  segment.turn = spin_scale(segment.turn, time);
  return segment;
}

// Shapes were swept in straight lines, but those of a rotating body moved on arcs, and may be beyond a wall part-way.
PathSegment path_segment_cut(World *world, PathSegment segment, float time) {
  segment = segment_shortened(world, segment, time);
  const Shape *first = shape_at(world, body_at(world, segment.body)->shapes.first);
  bool is_centred = !body_has_many_shapes(world, segment.body) &&
                    vec_is_zero(vec_sub(first->hull.center, state_at(world, segment.body)->local_center));
  if (is_centred || spin_size(segment.turn) == 0) return segment;
  for (int left = MAX_RETREATS; left >= 0 && find_stop_of_body(world, &segment, 0, true).time < 1; left--)
    segment = segment_shortened(world, segment, left > 0 ? 0.5F : 0);
  return segment;
}

void continuous_stop_body(World *world, const PathSegment *segment, Spin turn, Stop stop) {
  BodyState *state = state_at(world, segment->body);
  Pose start = body_pose_at(state, 0);
  body_at(world, segment->body)->bend.step = 0;
  // The spin turns with the body. Otherwise a rod's spin about its length would become a tumble.
  Spin own = spin_turned(state->velocity.angular, rot_relative(state->rotation, FRAME_IDENTITY.rotation));
  state->velocity.angular = spin_turned(own, segment->end.rotation);
  state->center = segment->end.center;
  state->angle = segment->end.angle;
  state->rotation = segment->end.rotation;
  state->origin = pose_frame(segment->end, state->local_center).origin;
  state->move.linear = vec_sub(segment->end.center, start.center);
  state->move.angular = turn;
  state->move.sweep = max_of(state->move.sweep, spin_size(turn) * state->reach);
  broad_invalidate_body(world, segment->body);
  if (stop.is_squeezed) damp_against_wall(world, segment->body, shape_at(world, stop.wall), stop.normal);
}

PathSegment path_segment_against_static(const World *world, Id body) {
  const BodyState *state = state_at(world, body);
  return (PathSegment){body, 0, body_pose_at(state, 0), body_pose_at(state, 1), state->move.angular};
}

bool body_has_walls_near(const World *world, Id body) {
  const Tree *walls = &world->state.static_tree;
  if (broad_is_clear_of_static(world, body)) return false;
  if (body_at(world, body)->def.bullet) return true;
  if (!walls->root) return false;
  Box travel = body_travel(state_at(world, body));
  return world->kernels->tree.collect(walls->nodes.at, tree_top(walls, travel), travel, NULL, 0) > 0;
}

static Stop find_static_stop(World *world, Id body, int worker) {
  if (!body_has_walls_near(world, body)) return (Stop){.time = 1};
  PathSegment segment = path_segment_against_static(world, body);
  return path_segment_find_stop(world, &segment, worker);
}

typedef struct {
  World *world;
  const Ids *bodies;
} StopSearch;

static void find_stops(void *context, int32_t begin, int32_t end, int worker) {
  const StopSearch *search = context;
  World *world = search->world;
  for (int32_t i = begin; i < end; i++) {
    prefetch_shapes_ahead(world, search->bodies, i);
    Id body = search->bodies->at[i];
    world->scratch.stops.at[i] = find_static_stop(world, body, worker);
    if (body_at(world, body)->def.bullet) worker_push(world, world->scratch.workers[worker].enclosed, body);
  }
}

static void stop_at_static(World *world, Id body, Stop stop) {
  PathSegment segment = path_segment_cut(world, path_segment_against_static(world, body), stop.time);
  enclosure_note_move(world, body);
  continuous_stop_body(world, &segment, segment.turn, stop);
}

void continuous_solve(World *world, const Ids *bodies) {
  Scratch *scratch = &world->scratch;
  array_resize(&world->memory, scratch->stops, bodies->count);
  world_parallel_for(world, find_stops, &(StopSearch){world, bodies}, bodies->count, CONTINUOUS_GRAIN);
  for (int32_t i = 0; i < bodies->count; i++) {
    world->state.body_marks.at[bodies->at[i]] &= (uint8_t)~MARK_CONTINUOUS;
    if (scratch->stops.at[i].time < 1) stop_at_static(world, bodies->at[i], scratch->stops.at[i]);
  }
  enclosures_solve(world);
  narrow_gather_pairs(world, &scratch->contacts_to_create);
  for (int32_t i = 0; i < scratch->contacts_to_create.count; i++) {
    const Id *shapes = scratch->contacts_to_create.at[i].shapes;
    if (!contact_between(world, shapes[0], shapes[1])) contact_create_early(world, shapes[0], shapes[1]);
  }
}
