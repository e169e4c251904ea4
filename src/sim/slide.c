#include "sim/slide.h"

#define SKIN 0.001F // metres that a body stops short

enum { MAX_SLIDES = 6, MAX_PUSHES = 12 };

Slide slide_begin(World *world, Id body) {
  const BodyDef *def = &body_at(world, body)->def;
  const BodyState *state = body_state(world, body);
  Slide slide = {.world = world, .body = body, .origin = state->origin, .step_height = def->mover.step_height};
  if (def->type == BODY_MOVER) slide.up = vec_unit(vec_scale(world->state.settings.gravity, -state->force.gravity));
  slide.min_rise = (float)formula_apply(OP_COS, def->mover.max_slope, 0, 0) - 1e-5F;
  return slide;
}

static Path path_from_here(const Slide *slide, const Shape *shape, Vec delta) {
  const BodyState *state = state_at(slide->world, slide->body);
  return path_straight(
      &shape->hull,
      (Pose){vec_add(slide->origin, rot_apply(state->rotation, state->local_center)), state->rotation, state->angle},
      state->local_center, delta);
}

static Path path_of_obstacle(const World *world, const Shape *shape) {
  const BodyState *state = state_at(world, shape->body);
  return path_straight(&shape->hull, body_pose_at(state, 1), state->local_center, vec_all(0));
}

// Static bodies never meet in a step, but one that is moved by hand stops at another.
static bool may_meet(const World *world, const Shape *shape, const Shape *other) {
  if (!(shape->flags & SHAPE_STATIC)) return shapes_may_meet(world, shape, other);
  Shape moving = *shape;
  moving.flags &= ~(uint32_t)SHAPE_STATIC;
  return shapes_may_meet(world, &moving, other);
}

static bool is_obstacle(const Slide *slide, Id id, Id other_id) {
  const World *world = slide->world;
  const Shape *other = shape_at(world, other_id);
  if (other->body == slide->unseen || other->flags & SHAPE_SENSOR ||
      (slide->statics_only && !(other->flags & SHAPE_STATIC)) || !may_meet(world, shape_at(world, id), other))
    return false;
  Id contact = world->scratch.presolved.count ? contact_between(world, id, other_id) : 0;
  return !contact || !contact_is(contact_at(world, contact), MANIFOLD_SKIPPED);
}

// A face at a join is no way past its piece if some of the body is already well behind it, beside the piece.
static bool leads_past(const World *world, const Path paths[2], float time, Gap met, Gap mended) {
  if (met.distance < -metres(world, SLOP)) return true;
  Convex first = path_convex(&world->state.heap, &paths[0], time);
  Convex second = path_convex(&world->state.heap, &paths[1], time);
  return convex_extent(&first, met.point, mended.normal) + convex_extent(&second, met.point, vec_neg(mended.normal)) <=
         metres(world, SLOP);
}

// Gives the gap as seams and one-way parts leave it, or returns false if they leave nothing.
static bool is_solid_there(const Slide *slide, const Shape *shape, const Shape *other, const Path paths[2], float time,
                           Gap *gap) {
  World *world = slide->world;
  Manifold manifold = {0};
  Gap mended = *gap;
  if ((shape->flags | other->flags) & SHAPE_SEAMS && !(shape->flags & SHAPE_STATIC)) {
    if (!collide_paths(world, shape, other, paths, time, &manifold, &mended)) return false;
    if (leads_past(world, paths, time, *gap, mended)) *gap = mended;
  }
  if (!((shape->flags | other->flags) & SHAPE_ONE_WAY)) return true;
  float rise = max_of(-vec_dot(state_at(world, other->body)->move.linear, gap->normal), 0);
  return one_way_allows(world, shape, other, gap->normal) && -gap->distance <= metres(world, SLOP) + rise;
}

static float foot_level(const Slide *slide, Id shape, Vec from) {
  Path path = path_from_here(slide, shape_at(slide->world, shape), vec_all(0));
  Convex convex = path_convex(&slide->world->state.heap, &path, 0);
  return -convex_extent(&convex, from, vec_neg(slide->up));
}

// Looks just past the bump for a face that can be stood on.
static bool find_top(const Slide *slide, const Bump *bump, Vec *normal) {
  const World *world = slide->world;
  float reach = metres(world, 2 * SLOP);
  Vec past_edge = vec_along(bump->point, vec_unit(vec_flatten(bump->normal, slide->up)), -reach / 2);
  Convex convex = shape_convex(world, shape_at(world, bump->other));
  RayHit hit;
  RayResult result =
      convex_raycast(&convex, vec_along(past_edge, slide->up, reach), vec_scale(slide->up, -2 * reach), 1, &hit);
  *normal = hit.normal;
  return result == RAY_HITS && vec_dot(hit.normal, slide->up) >= slide->min_rise;
}

// A round foot meets a step's edge at a slant, but what it would stand on is the step's top.
static bool is_on_ledge(const Slide *slide, const Bump *bump) {
  Vec top;
  return vec_dot(bump->normal, slide->up) >= 0.02F &&
         -foot_level(slide, bump->shape, bump->point) <= slide->step_height + metres(slide->world, TOUCH) &&
         find_top(slide, bump, &top);
}

Vec slide_ground_normal(const Slide *slide, const Bump *bump) {
  Vec top;
  bool is_edge = vec_dot(bump->normal, slide->up) < 0.999999F && find_top(slide, bump, &top) &&
                 vec_dot(top, bump->normal) < 0.9999F;
  return is_edge ? top : bump->normal;
}

static const Bump *note_bump(Slide *slide, Bump bump) {
  bump.is_ground =
      !vec_is_zero(slide->up) && (vec_dot(bump.normal, slide->up) >= slide->min_rise || is_on_ledge(slide, &bump));
  slide->count = min_int(slide->count + 1, MAX_BUMPS);
  slide->bumps[slide->count - 1] = bump;
  return &slide->bumps[slide->count - 1];
}

// Given the paths of two shapes, improves on `best` if it can.
typedef void PairTest(const Slide *slide, Id shape, Id other, const Path paths[2], Bump *best);

static void test_obstacles(const Slide *slide, Vec delta, PairTest *test, Bump *best) {
  World *world = slide->world;
  Ids *nearby = &world->scratch.batch;
  FOR_SHAPES_OF_BODY(id, world, slide->body) {
    const Shape *shape = shape_at(world, id);
    if (shape->flags & (SHAPE_SENSOR | SHAPE_HIDDEN)) continue;
    Path paths[2] = {path_from_here(slide, shape, delta)};
    Convex convex = path_convex(&world->state.heap, &paths[0], 0);
    broad_collect(world, box_swept(convex_bounds(&convex), delta), nearby);
    for (int32_t i = 0; i < nearby->count; i++) {
      if (!is_obstacle(slide, id, nearby->at[i])) continue;
      paths[1] = path_of_obstacle(world, shape_at(world, nearby->at[i]));
      test(slide, id, nearby->at[i], paths, best);
    }
  }
}

static void test_overlap(const Slide *slide, Id id, Id other_id, const Path paths[2], Bump *deepest) {
  const World *world = slide->world;
  const Shape *other = shape_at(world, other_id);
  Gap gap = sweep_for_overlap(world, &paths[0], &paths[1]).gap;
  if (-gap.distance <= 2 * metres(world, TOUCH) || !is_solid_there(slide, shape_at(world, id), other, paths, 0, &gap))
    return;
  // The solver pushes a dynamic body out of a mover, unless that is what the mover stands on.
  bool is_left_to_solver =
      world->is_stepping && other->flags & SHAPE_DYNAMIC && -vec_dot(gap.normal, slide->up) < slide->min_rise;
  if (is_left_to_solver || -gap.distance <= max_of(deepest->depth, 2 * metres(world, TOUCH))) return;
  *deepest = (Bump){id, other_id, vec_sub(vec_all(0), gap.normal), gap.point, .depth = -gap.distance};
}

// What moves must not push the body into what cannot. Returns how far along `normal` it fell short.
static float be_pushed(Slide *slide, Vec normal, float distance) {
  Slide trial = *slide;
  trial.statics_only = true;
  trial.count = 0;
  trial.up = vec_all(0);
  slide_along(&trial, vec_scale(normal, distance), false);
  float gained = vec_dot(vec_sub(trial.origin, slide->origin), normal);
  slide->origin = trial.origin;
  return distance - gained;
}

bool slide_free(Slide *slide) {
  Bump deepest = {0};
  for (int pushes = 0; pushes < MAX_PUSHES; pushes++) {
    deepest = (Bump){0};
    test_obstacles(slide, vec_all(0), test_overlap, &deepest);
    if (!deepest.other) return true;
    if (!(shape_at(slide->world, deepest.other)->flags & SHAPE_STATIC)) {
      float left = be_pushed(slide, deepest.normal, deepest.depth);
      note_bump(slide, deepest);
      if (left > 0.95F * deepest.depth) return left <= metres(slide->world, SLOP);
      continue;
    }
    slide->origin = vec_along(slide->origin, deepest.normal, deepest.depth);
    note_bump(slide, deepest);
    // Between walls that face each other, more pushes only rattle it about.
    for (int i = 0; i < slide->count - 1; i++) {
      if (vec_dot(slide->bumps[i].normal, deepest.normal) < -0.999F && deepest.depth > metres(slide->world, SLOP)) {
        slide->origin = vec_along(slide->origin, deepest.normal, -deepest.depth / 2);
        return false;
      }
    }
  }
  return deepest.depth <= metres(slide->world, SLOP);
}

// How far the other shape went on past the place where it met this one, along the way that it pushes.
static float overrun(const Slide *slide, Id id, Id other_id, Vec *normal) {
  const World *world = slide->world;
  const Shape *shape = shape_at(world, id), *other = shape_at(world, other_id);
  Path paths[2] = {path_from_here(slide, shape, vec_all(0)), path_behind(world, other)};
  // A slower one leaves an overlap whose shortest way out is the right one.
  if (vec_length(paths[1].shift) + spin_size(paths[1].turn) * other->reach < shape->hull.inner / 2) return 0;
  Sweep sweep = sweep_for_overlap(world, &paths[0], &paths[1]);
  if (!is_obstacle(slide, id, other_id) || !sweep_paths(&world->state.heap, &paths[0], &paths[1], &sweep) ||
      !is_solid_there(slide, shape, other, paths, sweep.time, &sweep.gap))
    return 0;
  *normal = vec_neg(sweep.gap.normal);
  Vec arm = vec_sub(sweep.gap.point, path_pose(&paths[1], sweep.time).center);
  return vec_dot(motion_at(&state_at(world, other->body)->move, arm), *normal) * (1 - sweep.time);
}

bool slide_give_way(Slide *slide) {
  World *world = slide->world;
  bool keeps_ahead = true;
  FOR_SHAPES_OF_BODY(id, world, slide->body) {
    if (shape_at(world, id)->flags & SHAPE_SENSOR) continue;
    FOR_CONTACTS_OF_SHAPE(edge, world, id) {
      Id other = contact_at(world, edge_owner(edge))->shapes[!edge_side(edge)];
      if (shape_at(world, other)->flags & (SHAPE_STATIC | SHAPE_DYNAMIC | SHAPE_MOVER)) continue;
      // A little overlap is left, so that being freed from it counts as a hit.
      Vec normal;
      float distance = overrun(slide, id, other, &normal) - metres(world, SKIN);
      if (distance > 0) keeps_ahead &= be_pushed(slide, normal, distance) <= metres(world, SLOP);
    }
  }
  return keeps_ahead;
}

// Passing a seam takes a shape along a piece and not into it. One that goes on to sink in has met the piece after all.
static bool sinks_in(const World *world, const Path paths[2], Sweep *sweep) {
  *sweep = sweep_for_overlap(world, &paths[0], &paths[1]);
  sweep->distance = -metres(world, SLOP);
  return sweep_paths(&world->state.heap, &paths[0], &paths[1], sweep) && sweep->time > 0;
}

static void test_path(const Slide *slide, Id id, Id other_id, const Path paths[2], Bump *first) {
  const World *world = slide->world;
  Sweep sweep = sweep_for_overlap(world, &paths[0], &paths[1]);
  if (!sweep_paths(&world->state.heap, &paths[0], &paths[1], &sweep)) return;
  Gap gap = sweep.gap;
  const Shape *shape = shape_at(world, id), *other = shape_at(world, other_id);
  if (!is_solid_there(slide, shape, other, paths, sweep.time, &gap)) {
    if ((shape->flags | other->flags) & SHAPE_ONE_WAY || !sinks_in(world, paths, &sweep)) return;
    gap = sweep.gap;
  }
  float closing = vec_dot(paths[0].shift, gap.normal);
  if (closing <= 1e-4F * vec_length(paths[0].shift) || gap.distance > metres(world, SLOP)) return;
  if (first->other && sweep.time >= first->depth) return;
  // Until the bump is noted, its depth holds when the shapes truly meet, and its time when to stop.
  *first = (Bump){id,
                  other_id,
                  vec_sub(vec_all(0), gap.normal),
                  gap.point,
                  clamp_to(sweep.time - (metres(world, SKIN) - gap.distance) / closing, 0, sweep.time),
                  sweep.time};
}

const Bump *slide_cast(Slide *slide, Vec delta) {
  Bump first = {0};
  if (!vec_is_zero(delta)) test_obstacles(slide, delta, test_path, &first);
  slide->origin = vec_along(slide->origin, delta, first.other ? first.time : 1);
  slide->travelled = first.other ? first.time : 1;
  if (!first.other) return NULL;
  slide->progress += (1 - slide->progress) * first.depth;
  first.time = slide->progress;
  first.depth = 0;
  return note_bump(slide, first);
}

Vec slide_deflect(const Slide *slide, const Bump *bump, Vec v, bool on_foot) {
  float into = vec_dot(v, bump->normal), rise = vec_dot(bump->normal, slide->up);
  if (into >= 0) return v;
  // Ground takes only from the fall, so nothing creeps down a slope that it can stand on.
  if (bump->is_ground) return vec_along(v, slide->up, -into / max_of(rise, 0.02F));
  if (rise <= 0 && !on_foot) return vec_flatten(v, bump->normal);
  // A steep slope is a wall to whatever heads into it, so that pressing on it neither climbs nor slows a fall.
  Vec wall = vec_unit(vec_flatten(bump->normal, slide->up));
  if (vec_dot(v, wall) < 0) v = vec_flatten(v, wall);
  return vec_dot(v, bump->normal) < 0 ? vec_flatten(v, bump->normal) : v;
}

// Up, across and down again. It counts only if that ends on ground no higher than a step.
static bool climb_step(Slide *slide, const Bump *wall, Vec delta) {
  Slide trial = *slide;
  float skin = metres(slide->world, SKIN);
  trial.count--;
  slide_cast(&trial, vec_scale(slide->up, slide->step_height + skin));
  float lift = vec_dot(vec_sub(trial.origin, slide->origin), slide->up);
  slide_cast(&trial, vec_flatten(delta, slide->up));
  if (-vec_dot(vec_flatten(vec_sub(trial.origin, slide->origin), slide->up), wall->normal) <= skin / 10) return false;
  const Bump *landing = slide_cast(&trial, vec_scale(slide->up, -lift));
  if (!landing || !landing->is_ground || -foot_level(slide, landing->shape, landing->point) > slide->step_height + skin)
    return false;
  *slide = trial;
  return true;
}

bool slide_is_cornered(const Slide *slide, const Bump *earlier, const Bump *last, Vec wish) {
  bool are_fixed =
      shape_at(slide->world, earlier->other)->flags & shape_at(slide->world, last->other)->flags & SHAPE_STATIC;
  return are_fixed && !earlier->is_ground && !last->is_ground && vec_dot(wish, last->normal) < 0 &&
         vec_dot(vec_flatten(wish, last->normal), earlier->normal) < -1e-4F * vec_length(wish);
}

void slide_along(Slide *slide, Vec delta, bool on_foot) {
  int first = slide->count;
  Vec wish = delta;
  for (int slides = 0; slides < MAX_SLIDES; slides++) {
    const Bump *found = slide_cast(slide, delta);
    if (!found) return;
    Bump bump = *found;
    delta = vec_scale(delta, 1 - slide->travelled);
    bool is_slope = vec_dot(bump.normal, slide->up) >= slide->min_rise;
    if (on_foot && !is_slope && slide->step_height > 0 && climb_step(slide, &bump, delta)) return;
    bump.is_ground = slide->bumps[slide->count - 1].is_ground = bump.is_ground && (is_slope || !on_foot);
    if (bump.is_ground && !is_slope) return; // perched on an edge, which it climbs on foot
    delta = slide_deflect(slide, &bump, delta, on_foot);
    // In a crease, only the way along it is left.
    for (int i = first; i < slide->count - 1; i++) {
      bool leads_back = vec_dot(delta, slide->bumps[i].normal) < -1e-4F * vec_length(delta);
      if (!leads_back && !slide_is_cornered(slide, &slide->bumps[i], &bump, wish)) continue;
      if (vec_dot(slide->bumps[i].normal, bump.normal) > 0.9999F) continue;
      delta = vec_flatten(vec_flatten(delta, bump.normal), vec_unit(vec_flatten(slide->bumps[i].normal, bump.normal)));
    }
    if (vec_length(delta) < 1e-3F * metres(slide->world, SKIN)) return;
  }
}
