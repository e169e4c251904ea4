// Paths of shapes through a step, and their times of impact by conservative advancement.
#include "engine/dynamics/queries/sweep.h"
#include "engine/collision/mesh/walk.h"
#include "engine/dynamics/bodies/pose.h"

#define FAST_SPIN_ANGLE 0.7F   // radians
#define LEAST_PRECESSION 0.02F // square radians: a turn about an axis times that of the axis

enum { MAX_ADVANCES = 24 };

Path path_straight(const Hull *hull, Pose start, Vec local_center, Vec shift) {
  return (Path){hull, start, local_center, shift, SPIN_ZERO, 0};
}

Path path_still(const World *world, const Shape *shape) {
  const BodyState *state = state_at(world, shape->body);
  return path_straight(&shape->hull, (Pose){state->origin, state->rotation, state->angle}, vec_all(0), vec_all(0));
}

Path path_ahead(const World *world, const Shape *shape) {
  const BodyState *state = state_at(world, shape->body);
  float dt = world->dt;
  Vec velocity = state->velocity.linear;
  if (shape->flags & (SHAPE_DYNAMIC | SHAPE_MOVER))
    velocity = vec_along(velocity, world->state.settings.gravity, state->force.gravity * dt / 2);
  if (!state->slot && !(shape->flags & SHAPE_MOVER)) dt = 0;
  // A ball is not turned, nor a wheel about its axle, or the plane of a manifold made on its path would face the wrong
  // way at the start.
  Spin turn = state_turn_ahead(state, shape->reach > 0 ? dt : 0);
  Spin visible = hull_visible_turn(&shape->hull, state->rotation, state->local_center, turn);
  float twist = spin_size(spin_add(turn, spin_scale(visible, -1))), swing = spin_size(visible);
  turn = visible;
  // The axis of a free disc goes round a cone, and not straight on.
  if (twist * swing > LEAST_PRECESSION && swing < 1 && !body_at(world, shape->body)->linked) {
    Angle end = state->angle;
    Spin spin = state->velocity.angular;
    state_spin_freely(state, dt, &end, &spin);
    turn = hull_swing_between(&shape->hull, state->rotation, rot_of(end));
  }
  float most = (float)world->state.settings.substeps * MAX_TURN;
  if (spin_size(turn) > most) turn = spin_scale(turn, most / spin_size(turn));
  return (Path){
      &shape->hull, {state->center, state->rotation, state->angle}, state->local_center, vec_scale(velocity, dt), turn,
      shape->reach};
}

Path path_behind(const World *world, const Shape *shape) {
  const BodyState *state = state_at(world, shape->body);
  return (Path){&shape->hull,       body_pose_at(state, 0), state->local_center,
                state->move.linear, state->move.angular,    shape->reach};
}

float path_bend(const World *world, Id body) {
  const Bend *bend = &body_at(world, body)->bend;
  return bend->step == world->state.steps + 1 ? bend->time : 1;
}

Vec path_shift_by(const World *world, Id body, float time) {
  float bend = path_bend(world, body);
  Vec whole = state_at(world, body)->move.linear, corner = bend < 1 ? body_at(world, body)->bend.shift : whole;
  return time <= bend ? vec_scale(corner, time / bend)
                      : vec_along(corner, vec_sub(whole, corner), (time - bend) / (1 - bend));
}

Path path_between(const World *world, const Shape *shape, float from, float to) {
  const BodyState *state = state_at(world, shape->body);
  Vec done = path_shift_by(world, shape->body, from);
  Path path = {&shape->hull,
               body_pose_at(state, from),
               state->local_center,
               vec_sub(path_shift_by(world, shape->body, to), done),
               spin_scale(state->move.angular, to - from),
               shape->reach};
  path.start.center = vec_add(vec_sub(state->center, state->move.linear), done);
  return path;
}

Pose path_pose(const Path *path, float time) {
  Pose pose = {vec_along(path->start.center, path->shift, time), path->start.rotation, path->start.angle};
  if (time != 0 && spin_size(path->turn) != 0) {
    pose.angle = angle_turned(pose.angle, spin_scale(path->turn, time));
    pose.rotation = rot_of(pose.angle);
  }
  return pose;
}

bool path_spins_fast(const Path *path, float time) {
  return spin_size(path->turn) * time > FAST_SPIN_ANGLE && path->reach > 2 * path->hull->inner &&
         spin_size(hull_visible_turn(path->hull, path->start.rotation, path->local_center, path->turn)) * time >
             FAST_SPIN_ANGLE;
}

float path_fast_spin_time(const Path *path) {
  return path_spins_fast(path, 1) ? FAST_SPIN_ANGLE / spin_size(path->turn) : 1;
}

Convex path_convex(const Heap *heap, const Path *path, float time) {
  return convex_of(heap, path->hull, pose_frame(path_pose(path, time), path->local_center));
}

// Seen from the larger shape, whose turning then counts only as it acts where the smaller one is.
Approach paths_approach(const Path *a, const Path *b) {
  bool a_is_larger = a->reach >= b->reach;
  const Path *large = a_is_larger ? a : b, *small = a_is_larger ? b : a;
  if (large->reach == 0) return (Approach){vec_sub(b->shift, a->shift), 0};
  Vec drift = vec_sub(small->shift, large->shift);
  float large_turn = spin_size(large->turn), plain = large_turn * large->reach + spin_size(small->turn) * small->reach;
  Vec shift = vec_sub(drift, spin_cross(large->turn, vec_sub(small->start.center, large->start.center)));
  // A path that cannot turn has no reach, but seen from one that does, all of its shape swings round.
  float reach =
      small->reach > 0 ? small->reach : vec_distance(small->hull->center, small->local_center) + small->hull->outer;
  float spin = spin_size(spin_add(small->turn, spin_scale(large->turn, -1))) * reach +
               large_turn * (vec_length(shift) + vec_length(drift));
  if (plain <= spin) return (Approach){vec_sub(b->shift, a->shift), plain};
  return (Approach){a_is_larger ? shift : vec_neg(shift), spin};
}

Box path_seen_from(const Heap *heap, const Path *viewer, const Path *other, Vec *delta) {
  Convex convex = path_convex(heap, other, 0);
  Box box = convex_bounds(&convex);
  *delta = vec_sub(other->shift, viewer->shift);
  float arm = vec_distance(other->start.center, viewer->start.center) + vec_length(*delta) + other->reach;
  return box_grown(box, min_of(spin_size(other->turn), 2) * other->reach + min_of(spin_size(viewer->turn), 2) * arm);
}

static Gap gap_in_sweep(const Sweep *sweep, const Convex *a, const Convex *b) {
  return sweep->skips_point ? convex_separation(a, b) : convex_gap(a, b);
}

// The first of the mesh's facets to be met.
static bool sweep_facets(const Heap *heap, const Path *a, const Path *b, Sweep *sweep) {
  int side = !hull_is_mesh(a->hull) || (hull_is_mesh(b->hull) && b->hull->many.size > a->hull->many.size);
  Path paths[2] = {*a, *b};
  Convex mesh = path_convex(heap, &paths[side], 0);
  Vec delta;
  Box box = path_seen_from(heap, &paths[side], &paths[!side], &delta);
  MeshWalk walk;
  mesh_walk_begin(&walk, &mesh, box_grown(box, max_of(sweep->distance + sweep->tolerance, 0)), delta);
  Hull facet;
  paths[side].hull = &facet;
  Sweep first = {.time = FLT_MAX};
  for (int32_t number; (number = mesh_walk_next_hull(&walk, &facet));) {
    Convex starts[2] = {path_convex(heap, &paths[0], 0), path_convex(heap, &paths[1], 0)};
    Sweep trial = *sweep;
    trial.gap = gap_in_sweep(sweep, &starts[0], &starts[1]);
    if (!sweep_paths(heap, &paths[0], &paths[1], &trial) || trial.time >= first.time) continue;
    first = trial;
    first.gap.facet = number;
  }
  if (first.time < FLT_MAX) *sweep = first;
  return first.time < FLT_MAX;
}

bool sweep_paths(const Heap *heap, const Path *a, const Path *b, Sweep *sweep) {
  sweep->time = 0;
  if ((hull_is_mesh(a->hull) || hull_is_mesh(b->hull)) && sweep->gap.distance > sweep->distance + sweep->tolerance)
    return sweep_facets(heap, a, b, sweep);
  Approach approach = paths_approach(a, b);
  for (int advances = 0; sweep->gap.distance > sweep->distance + sweep->tolerance; advances++) {
    float closing = -vec_dot(approach.shift, sweep->gap.normal), room = sweep->gap.distance - sweep->distance;
    if ((closing + approach.spin) * (1 - sweep->time) < room + sweep->slack) return false;
    // Only fast spin takes this long; then what counts is whether the shapes are heading for each other.
    if (advances == MAX_ADVANCES) return closing * (1 - sweep->time) > room;
    sweep->time += room / (closing + approach.spin);
    Convex first = path_convex(heap, a, sweep->time), second = path_convex(heap, b, sweep->time);
    sweep->gap = gap_in_sweep(sweep, &first, &second);
  }
  return true;
}

static Sweep begin_sweep(const World *world, const Path *a, const Path *b, bool skips_point) {
  Convex first = path_convex(&world->state.heap, a, 0), second = path_convex(&world->state.heap, b, 0);
  float touch = metres(world, TOUCH);
  Sweep sweep = {.distance = -2 * touch, .tolerance = touch, .skips_point = skips_point};
  sweep.gap = gap_in_sweep(&sweep, &first, &second);
  return sweep;
}

Sweep sweep_for_overlap(const World *world, const Path *a, const Path *b) { return begin_sweep(world, a, b, false); }
Sweep sweep_for_time(const World *world, const Path *a, const Path *b) { return begin_sweep(world, a, b, true); }
