// Continuous collision for what the narrow phase could not foresee. It sweeps pairs along their starting velocities, so
// a body that a blow or a motor turned aside within the step may have gone through another. Each such pair is put back
// to where it met, and has its impact at the start of the next step.
#include "sim/sim.h"

#define DEEP_SHARE 0.5F // of the two shapes' inner radii: a pair that got less far in is left to its next contact

enum { CROSSING_GRAIN = 16, MAX_ROUNDS = 4 };

// How far it is from where the narrow phase expected.
static Vec stray_of(const World *world, const BodyState *state) {
  return vec_along(state->move.linear, state->start_velocity.linear, -world->dt);
}

static float stray_turn(const World *world, const BodyState *state) {
  return spin_size(spin_add(state->move.angular, spin_scale(state->start_velocity.angular, -world->dt)));
}

static bool is_surprised(const World *world, Id body) {
  const BodyState *state = state_at(world, body);
  float surprise = vec_length(stray_of(world, state)) + stray_turn(world, state) * state->reach;
  return surprise > state->core && surprise > UNSWEPT_SHARE * body_at(world, body)->thinnest;
}

static Box travelled_box(const World *world, const Shape *shape) {
  const BodyState *state = state_at(world, shape->body);
  Convex convex = shape_convex(world, shape);
  Box box = box_grown(convex_bounds(&convex), min_of(spin_size(state->move.angular), 2) * shape->reach);
  Box whole = box_swept(box, vec_neg(state->move.linear));
  if (path_bend(world, shape->body) == 1) return whole;
  return box_union(whole, box_moved(box, vec_sub(body_at(world, shape->body)->bend.shift, state->move.linear)));
}

static Vec shape_center_at(const World *world, const Shape *shape, float time, Frame *frame) {
  Path path = path_stretch(world, shape, time, time);
  *frame = pose_frame(path.start, path.local_center);
  return frame_apply(*frame, shape->hull.center);
}

// The small shape's centre goes back to where it was in the large one's frame when they met.
static bool cross_between(const World *world, const Shape *small, const Shape *large, float from, float to,
                          Crossing *found) {
  float deep = DEEP_SHARE * (small->hull.inner + large->hull.inner);
  Path paths[2] = {path_stretch(world, small, from, to), path_stretch(world, large, from, to)};
  Sweep sweep = sweep_for_overlap(world, &paths[0], &paths[1]);
  if (sweep.gap.distance < -metres(world, NEAR) || !sweep_paths(&world->state.heap, &paths[0], &paths[1], &sweep))
    return false;
  if (!one_way_allows(world, small, large, sweep.gap.normal)) return false;
  float time = from + sweep.time * (to - from);
  Frame met, ended, unused;
  shape_center_at(world, large, time, &met);
  shape_center_at(world, large, 1, &ended);
  Vec kept = frame_apply(ended, frame_undo(met, shape_center_at(world, small, time, &unused)));
  Vec shift = vec_sub(kept, shape_center_at(world, small, 1, &unused));
  Vec normal = rot_apply(ended.rotation, rot_undo(met.rotation, sweep.gap.normal));
  if (-vec_dot(shift, normal) <= deep) return false;
  found->time = time;
  found->shift = shift;
  return true;
}

static bool was_solved(const World *world, Id a, Id b) {
  Id contact = shape_at(world, a)->contacts && shape_at(world, b)->contacts ? contact_between(world, a, b) : 0;
  return contact && (impacts_struck(world, contact) || !contact_is(contact_at(world, contact), MANIFOLD_IDLE));
}

// An unswept pair was expected to close by less than the thinner one's inner radius, and must stray by the other's to
// cross.
static bool may_have_crossed(const World *world, const Shape *first, const Shape *second) {
  const BodyState *a = state_at(world, first->body), *b = state_at(world, second->body);
  float stray = vec_distance(stray_of(world, a), stray_of(world, b)) + stray_turn(world, a) * first->reach +
                stray_turn(world, b) * second->reach;
  if (stray <= 2 * UNSWEPT_SHARE * max_of(first->hull.inner, second->hull.inner)) return false;
  // The balls that hold them must have come into each other.
  Vec centers[2] = {frame_apply(body_frame(world, first->body), first->hull.center),
                    frame_apply(body_frame(world, second->body), second->hull.center)};
  Vec apart = vec_sub(centers[1], centers[0]), relative = vec_sub(b->move.linear, a->move.linear);
  float along = clamp_to(vec_dot(apart, relative) * inverse_or_zero(vec_dot(relative, relative)), 0, 1);
  float room = first->hull.outer + first->hull.radius + second->hull.outer + second->hull.radius +
               spin_size(a->move.angular) * vec_distance(centers[0], a->center) +
               spin_size(b->move.angular) * vec_distance(centers[1], b->center);
  return vec_length(vec_along(apart, relative, -along)) < room;
}

static void test_pair(const World *world, Id id, Id other_id, Crossing *first) {
  const Shape *shape = shape_at(world, id), *other = shape_at(world, other_id);
  if (other->flags & (SHAPE_SENSOR | SHAPE_MOVER) || other->body == shape->body) return;
  float bends[4] = {0, path_bend(world, shape->body), path_bend(world, other->body), 1};
  if (bends[1] == 1 && bends[2] == 1 && !may_have_crossed(world, shape, other)) return;
  if (was_solved(world, id, other_id) || !shapes_may_meet(world, shape, other)) return;

  float size = shape->hull.outer + shape->hull.radius, other_size = other->hull.outer + other->hull.radius;
  bool is_small = size < other_size || (size == other_size && id < other_id);
  Crossing found = {.shapes = {is_small ? id : other_id, is_small ? other_id : id}};
  float earlier = min_of(bends[1], bends[2]);
  bends[2] = max_of(bends[1], bends[2]);
  bends[1] = earlier;
  for (int leg = 0; leg < 3; leg++) {
    if (bends[leg] == bends[leg + 1] ||
        !cross_between(world, is_small ? shape : other, is_small ? other : shape, bends[leg], bends[leg + 1], &found))
      continue;
    // Shapes come in the order of a tree, which must not decide a tie.
    if (found.time < first->time ||
        (found.time == first->time && pair_key(id, other_id) < pair_key(first->shapes[0], first->shapes[1])))
      *first = found;
    return;
  }
}

static void find_crossings(void *context, int32_t begin, int32_t end, int worker) {
  World *world = context;
  Ids *nearby = &world->scratch.workers[worker].nearby;
  for (int32_t i = begin; i < end; i++) {
    Crossing *first = &world->scratch.crossings.at[i];
    *first = (Crossing){.time = FLT_MAX};
    FOR_SHAPES_OF_BODY(id, world, world->scratch.surprised.at[i]) {
      const Shape *shape = shape_at(world, id);
      if (shape->flags & SHAPE_SENSOR || !shape->collides_with) continue;
      nearby->count = 0;
      world_collect(world, &world->state.moving_tree, travelled_box(world, shape), nearby);
      for (int32_t j = 0; j < nearby->count; j++) test_pair(world, id, nearby->at[j], first);
    }
  }
}

// Such a body has left its fat AABB, where others would look for it.
static void cover_travel(World *world, Id body) {
  FOR_SHAPES_OF_BODY(id, world, body) {
    Shape *shape = shape_at(world, id);
    Box travelled = travelled_box(world, shape);
    if (box_holds(shape->box, travelled)) continue;
    shape->box = box_union(shape->box, travelled);
    tree_place(&world->forester, &world->state.moving_tree, id, shape->box);
    broad_unplace_body(world, body);
  }
}

// Moving a body that is held by a joint, or that stands on something fixed, would only make another fault.
static bool is_free(const World *world, Id id) {
  const Body *body = body_at(world, id);
  return !body->joints && !(body->contact_colors >> (CONTACT_COLORS - 1));
}

// Two free bodies share the move by their masses, which leaves their centre of mass where it was.
static void put_back(World *world, const Crossing *crossing, uint32_t mark) {
  Id bodies[2] = {shape_at(world, crossing->shapes[0])->body, shape_at(world, crossing->shapes[1])->body};
  float shares[2];
  for (int side = 0; side < 2; side++) shares[side] = state_at(world, bodies[side])->inverse_mass;
  bool frees[2] = {shares[0] > 0 && is_free(world, bodies[0]), shares[1] > 0 && is_free(world, bodies[1])};
  for (int side = 0; side < 2; side++) shares[side] *= (float)(frees[side] || !frees[!side]);
  for (int side = 0; side < 2; side++) {
    if (shares[side] == 0) continue;
    Body *body = body_at(world, bodies[side]);
    BodyState *state = state_at(world, bodies[side]);
    Vec shift = vec_scale(crossing->shift, (side ? -1 : 1) * shares[side] / (shares[0] + shares[1]));
    body_wake(world, bodies[side]);
    state->center = vec_add(state->center, shift);
    state->origin = vec_add(state->origin, shift);
    state->move.linear = vec_add(state->move.linear, shift);
    if (body->bend.time > crossing->time) body->bend.step = 0;
    body->visit = mark;
    broad_unplace_body(world, bodies[side]);
    guard_enlist(world, bodies[side]);
    if (vec_length(shift) > UNSWEPT_SHARE * body->thinnest)
      array_push(&world->memory, world->scratch.surprised, bodies[side]);
  }
}

// The earliest go first. One whose bodies have been moved since is found again in the next round, if it still holds.
static void undo_crossings(World *world) {
  Scratch *scratch = &world->scratch;
  Ranking *order = &scratch->ranking;
  order->count = 0;
  for (int32_t i = 0; i < scratch->crossings.count; i++) {
    const Crossing *crossing = &scratch->crossings.at[i];
    if (crossing->time < FLT_MAX)
      array_push(&world->memory, *order,
                 (Ranked){(uint64_t)float_rank(crossing->time) << 32 | (uint32_t)scratch->surprised.at[i], i});
  }
  ranking_sort(&world->memory, order);
  scratch->surprised.count = 0;
  uint32_t mark = ++world->state.visit;
  for (int32_t i = 0; i < order->count; i++) {
    const Crossing *crossing = &scratch->crossings.at[order->at[i].id];
    Body *finder = body_at(world, (Id)(uint32_t)order->at[i].key);
    if (body_at(world, shape_at(world, crossing->shapes[0])->body)->visit != mark &&
        body_at(world, shape_at(world, crossing->shapes[1])->body)->visit != mark)
      put_back(world, crossing, mark);
    // It may have crossed others too.
    if (finder->visit != mark) array_push(&world->memory, scratch->surprised, (Id)(uint32_t)order->at[i].key);
  }
}

void crossings_undo(World *world) {
  Scratch *scratch = &world->scratch;
  scratch->surprised.count = 0;
  for (int32_t i = 0; i < scratch->batch.count; i++) {
    Id body = scratch->batch.at[i];
    if (is_surprised(world, body)) array_push(&world->memory, scratch->surprised, body);
  }
  for (int round = 0; round < MAX_ROUNDS && scratch->surprised.count > 0; round++) {
    for (int32_t i = 0; i < scratch->surprised.count; i++) cover_travel(world, scratch->surprised.at[i]);
    array_resize(&world->memory, scratch->crossings, scratch->surprised.count);
    world_share(world, find_crossings, world, scratch->surprised.count, CROSSING_GRAIN);
    undo_crossings(world);
  }
}
