// Depenetration. Moving bodies may push a body, but never through static or kinematic geometry: a crushed body stays on
// its own side.
#include "engine/character/slide.h"
#include "engine/dynamics/bodies/body.h"

#define SUNK_SHARE (2.0F / 3) // of its height, up to which a body in thin ground comes out on top

enum { MAX_PUSHES = 12 };

// Sweeps the body along a push, and returns the distance that was blocked. When its own ground lifts it, only
// stationary obstacles block it.
static float apply_push(Slide *slide, const SlideHit *pusher, Vec direction, float distance) {
  Slide trial = *slide;
  trial.ignored_body = slide_hit_body(slide->world, pusher);
  trial.filter =
      slide_is_walkable(slide, pusher->normal) && trial.ignored_body == part_at(slide->world, slide->ground)->body
          ? OBSTACLES_STATIONARY
          : OBSTACLES_STATIC_OR_KINEMATIC;
  trial.count = 0;
  trial.up = vec_all(0);
  slide_along(&trial, vec_scale(direction, distance), false);
  float gained = vec_dot(vec_sub(trial.origin, slide->origin), direction);
  slide->origin = trial.origin;
  return distance - gained;
}

typedef struct {
  SlideHit deepest;
  Vec face; // of that piece, towards the body; or zero
  int count;
} Overlaps;

static void keep_deepest_overlap(const PiecePair *pair, void *context) {
  Overlaps *overlaps = context;
  const World *world = pair->slide->world;
  float least = max_of(overlaps->deepest.depth, 2 * metres(world, TOUCH));
  Gap gap = sweep_for_overlap(world, &pair->paths[0], &pair->paths[1]).gap;
  overlaps->count += gap.distance < -metres(world, SLOP);
  if (-gap.distance <= least || !obstacle_is_solid(pair, 0, &gap) || -gap.distance <= least) return;
  // The solver pushes a dynamic body out of a mover, unless that is what the mover stands on.
  if (world->is_stepping && shape_at(world, pair->obstacle->shape)->flags & SHAPE_DYNAMIC &&
      !slide_is_walkable(pair->slide, vec_neg(gap.normal)))
    return;
  overlaps->deepest = obstacle_hit(pair, gap);
  overlaps->deepest.depth = -gap.distance;
  Convex own = path_convex(&world->state.heap, &pair->paths[0], 0);
  Convex piece = path_convex(&world->state.heap, &pair->paths[1], 0);
  Vec from = frame_apply(own.frame, own.hull->center), to = frame_apply(piece.frame, piece.hull->center);
  RayHit ray_hit;
  overlaps->face =
      convex_raycast(&piece, from, vec_sub(to, from), 2, &ray_hit) == RAY_HITS ? ray_hit.normal : vec_all(0);
}

typedef struct {
  Vec direction;
  float distance;
} Exit;

// Finds the distance to leave a piece, by sweeping back to it from beyond.
static void keep_farthest_exit(const PiecePair *pair, void *context) {
  Exit *exit = context;
  const World *world = pair->slide->world;
  const Heap *heap = &world->state.heap;
  Convex own = path_convex(heap, &pair->paths[0], 0), piece = path_convex(heap, &pair->paths[1], 0);
  Gap gap = convex_gap(&own, &piece);
  if (gap.distance >= -2 * metres(world, TOUCH) || shape_at(world, pair->obstacle->shape)->flags & SHAPE_ONE_WAY)
    return;
  float beyond =
      convex_extent(&piece, gap.point, exit->direction) + convex_extent(&own, gap.point, vec_neg(exit->direction));
  if (beyond <= exit->distance) return;
  Path back = pair->paths[0];
  back.shift = vec_scale(exit->direction, -beyond);
  back.start.center = vec_sub(back.start.center, back.shift);
  Sweep sweep = sweep_for_overlap(world, &back, &pair->paths[1]);
  sweep.distance = 0;
  if (sweep_paths(heap, &back, &pair->paths[1], &sweep))
    exit->distance = max_of(exit->distance, beyond * (1 - sweep.time));
}

// Keeps a direction if the body gets clear of all static and kinematic geometry along it sooner than along `best`.
static void try_exit(const Slide *slide, Vec direction, Exit *best) {
  Slide trial = *slide;
  trial.filter = OBSTACLES_STATIC_OR_KINEMATIC;
  float gone = 0;
  for (int pushes = 0; pushes < MAX_PUSHES && gone < best->distance; pushes++) {
    Exit exit = {direction, 0};
    obstacles_visit(&trial, vec_all(0), keep_farthest_exit, &exit);
    if (exit.distance == 0) *best = (Exit){direction, gone};
    gone += exit.distance;
    trial.origin = vec_along(slide->origin, direction, gone);
  }
}

// If the centre is outside the geometry, rejects an exit that would take it through a surface.
static void try_exit_on_own_side(const Slide *slide, const SlideHit *hit, Vec center, Vec direction, Exit *best) {
  Exit exit = *best;
  try_exit(slide, direction, &exit);
  if (exit.distance == best->distance) return;
  Vec from = vec_along(center, direction, metres(slide->world, SKIN));
  if (obstacles_raycast(slide, hit, from, vec_scale(direction, exit.distance)).result != RAY_HITS) *best = exit;
}

static bool is_in_thin_ground(const Slide *slide, const SlideHit *hit, Vec center) {
  if (vec_is_zero(slide->up)) return false;
  float below = mover_extent(slide->world, slide->body, vec_neg(slide->up));
  float height = SUNK_SHARE * (below + mover_extent(slide->world, slide->body, slide->up));
  Vec from = vec_along(center, slide->up, height - below - vec_dot(vec_sub(center, slide->origin), slide->up));
  ObstacleRayHit ground = obstacles_raycast(slide, hit, from, vec_scale(slide->up, -height));
  return ground.result == RAY_HITS && slide_is_walkable(slide, ground.normal) &&
         ground.inner < shape_at(slide->world, hit->shape)->hull.inner;
}

// Deep in a surface of many pieces, each piece's shortest way out leads into the next. So this tries a few directions
// for a way out of all of them. Returns false if none is needed or found.
static bool leave_deep_overlap(Slide *slide, const Overlaps *overlaps) {
  World *world = slide->world;
  SlideHit hit = overlaps->deepest;
  const Shape *shape = shape_at(world, hit.shape), *other = shape_at(world, hit.other);
  const BodyState *state = state_at(world, slide->body);
  if (hit.depth <= metres(world, NEAR) || other->flags & (SHAPE_DYNAMIC | SHAPE_MOVER | SHAPE_ONE_WAY)) return false;
  bool is_pressed = slide->ground || hit.depth <= 2 * vec_length(state_at(world, other->body)->move.linear);
  if (is_pressed && !(other->flags & SHAPE_STATIC)) return false;

  Vec center = vec_add(slide->origin, vec_sub(state->center, state->origin));
  Exit best = {.distance = 4 * max_of(state->extent, shape->hull.outer + shape->hull.radius)};
  if (is_in_thin_ground(slide, &hit, center)) try_exit(slide, slide->up, &best);
  if (vec_is_zero(best.direction) && overlaps->count > 1) {
    try_exit_on_own_side(slide, &hit, center, world->state.settings.up, &best);
    try_exit_on_own_side(slide, &hit, center, hit.normal, &best);
    if (!vec_is_zero(overlaps->face)) try_exit_on_own_side(slide, &hit, center, overlaps->face, &best);
    for (int i = 0; i < 2 * DIM; i++) {
      Vec axis = vec_all(0);
      axis.raw[i / 2] = i % 2 ? -1 : 1;
      try_exit_on_own_side(slide, &hit, center, axis, &best);
    }
  }
  if (vec_is_zero(best.direction)) return false;
  slide->origin = vec_along(slide->origin, best.direction, best.distance);
  hit.normal = best.direction;
  hit.depth = best.distance;
  slide_add_hit(slide, hit);
  return true;
}

static bool is_between_walls(const Slide *slide, const SlideHit *last) {
  for (int i = 0; i < slide->count - 1; i++) {
    if (vec_dot(slide->hits[i].normal, last->normal) < -0.999F) return true;
  }
  return false;
}

bool slide_depenetrate(Slide *slide) {
  const World *world = slide->world;
  float slop = metres(world, SLOP), depth = 0;
  for (int pushes = 0; pushes < MAX_PUSHES; pushes++) {
    Overlaps overlaps = {0};
    obstacles_visit(slide, vec_all(0), keep_deepest_overlap, &overlaps);
    const SlideHit *hit = &overlaps.deepest;
    if (!hit->other) return true;
    if (pushes == 0 && leave_deep_overlap(slide, &overlaps)) continue;
    depth = hit->depth;
    if (shape_at(world, hit->other)->flags & SHAPE_STATIC) {
      slide->origin = vec_along(slide->origin, hit->normal, depth);
      slide_add_hit(slide, *hit);
      // Between opposite walls more pushes would only oscillate, so it is centred instead.
      if (depth <= slop || !is_between_walls(slide, hit)) continue;
      slide->origin = vec_along(slide->origin, hit->normal, -depth / 2);
      return false;
    }
    // Its own ground lifts it straight up, so that it keeps its place on one that tilts.
    bool lifts =
        slide_hit_body(world, hit) == part_at(world, slide->ground)->body && slide_is_walkable(slide, hit->normal);
    float distance = lifts ? depth / max_of(vec_dot(hit->normal, slide->up), LEAST_RISE) : depth;
    float left = apply_push(slide, hit, lifts ? slide->up : hit->normal, distance);
    slide_add_hit(slide, *hit);
    if (left > 0.95F * distance) return left <= slop;
  }
  return depth <= slop;
}

// The depth of this hit is how far the piece went on past the place where it met the body.
static void keep_longest_overrun(const PiecePair *pair, void *context) {
  SlideHit *longest = context;
  const World *world = pair->slide->world;
  const Path *paths = pair->paths;
  Sweep sweep = sweep_for_overlap(world, &paths[0], &paths[1]);
  if (sweep.gap.distance < -metres(world, SLOP) || !sweep_paths(&world->state.heap, &paths[0], &paths[1], &sweep) ||
      !obstacle_is_solid(pair, sweep.time, &sweep.gap))
    return;
  Vec arm = vec_sub(sweep.gap.point, path_pose(&paths[1], sweep.time).center);
  Vec move = vec_sub(vec_add(paths[1].shift, spin_cross(paths[1].turn, arm)), paths[0].shift);
  float overrun = -vec_dot(move, sweep.gap.normal) * (1 - sweep.time);
  if (overrun <= longest->depth) return;
  *longest = obstacle_hit(pair, sweep.gap);
  longest->depth = overrun;
}

bool slide_push_by_kinematics(Slide *slide, Vec ridden) {
  Slide passed = *slide;
  passed.ignored_body = part_at(slide->world, slide->ground)->body;
  SlideHit pusher = {0};
  obstacles_visit_passing(&passed, ridden, keep_longest_overrun, &pusher);
  // A little overlap is left, so that being freed from it counts as a hit.
  float distance = pusher.depth - metres(slide->world, SKIN);
  return distance <= 0 || apply_push(slide, &pusher, pusher.normal, distance) <= metres(slide->world, SLOP);
}
