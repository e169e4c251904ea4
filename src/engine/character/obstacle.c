// Finds the obstacles to a slide. They are first listed in scratch.obstacles, as convex pieces.
#include "engine/character/slide.h"
#include "engine/dynamics/broad_phase/broad_phase.h"
#include "engine/dynamics/contacts/contact.h"

#define LIP_HEIGHT 0.002F // metres that a piece may stand out from its neighbour, and still be part of its surface
#define LEAST_LEAN 0.1F   // the cosine of the steepest face that stops a body on the same one-way part
#define IN_PLANE 0.25F    // the sine of the angle within which two pieces of a one-way part are one slope

// Lists those of a shape's pieces that may overlap a box in the world.
static void add_obstacles(World *world, Id id, Box box) {
  const Shape *shape = shape_at(world, id);
  if (!box_overlaps(shape->box, box)) return;
  PieceWalk pieces;
  pieces_begin(&pieces, world, shape, body_frame(world, shape->body), box, vec_all(0));
  for (const Shape *piece; (piece = pieces_next(&pieces));)
    array_push(&world->memory, world->scratch.obstacles, (Obstacle){id, pieces.facet, piece->hull});
}

static Convex obstacle_convex(const World *world, const Obstacle *obstacle) {
  return convex_of(&world->state.heap, &obstacle->hull, body_frame(world, shape_at(world, obstacle->shape)->body));
}

// Static bodies do not collide in a step, but one that `body_move` sweeps must stop at another.
static bool may_meet(const World *world, const Shape *shape, const Shape *other) {
  if (!(shape->flags & SHAPE_STATIC)) return shapes_may_meet(world, shape, other);
  Shape moving = *shape;
  moving.flags &= ~(uint32_t)SHAPE_STATIC;
  return shapes_may_meet(world, &moving, other);
}

static ObstacleFilter narrowest_filter(const World *world, const Shape *shape) {
  if (shape->flags & (SHAPE_DYNAMIC | SHAPE_MOVER)) return OBSTACLES_ALL;
  const BodyState *state = state_at(world, shape->body);
  return vec_is_zero(state->velocity.linear) && spin_size(state->velocity.angular) == 0 ? OBSTACLES_STATIONARY
                                                                                        : OBSTACLES_STATIC_OR_KINEMATIC;
}

static bool is_rider(const Slide *slide, const Shape *other) {
  if (!slide->carries_riders || !(other->flags & SHAPE_MOVER)) return false;
  const GroundState *ground_state = mover_ground_state(slide->world, other->body);
  return !ground_state->crushed && part_is_live(slide->world, ground_state->ground) &&
         part_at(slide->world, ground_state->ground.slot)->body == slide->body;
}

// A dynamic body that pushed the mover has already moved, and may now be ahead of the mover's start.
static bool is_following(const Slide *slide, const Shape *other) {
  if (!(other->flags & SHAPE_DYNAMIC) || other->body == part_at(slide->world, slide->ground)->body) return false;
  const BodyState *state = state_at(slide->world, other->body);
  Vec ahead = vec_sub(state_at(slide->world, slide->body)->center, vec_sub(state->center, state->move.linear));
  return vec_dot(slide->pushed_move, state->move.linear) > 0 && vec_dot(slide->pushed_move, ahead) > 0;
}

static bool is_obstacle(const Slide *slide, Id id, Id other_id) {
  const World *world = slide->world;
  const Shape *other = shape_at(world, other_id);
  if (other->body == slide->ignored_body || other->flags & SHAPE_SENSOR ||
      !may_meet(world, shape_at(world, id), other) || narrowest_filter(world, other) < slide->filter ||
      is_rider(slide, other) || is_following(slide, other))
    return false;
  Id contact = world->scratch.presolved.count ? contact_between(world, id, other_id) : 0;
  return !contact || !contact_is(contact_at(world, contact), MANIFOLD_SKIPPED);
}

static void list_obstacles(const Slide *slide, Id shape, Box box) {
  World *world = slide->world;
  Ids *nearby = &world->scratch.batch;
  box = box_grown(box, metres(world, SLOP));
  broad_collect(world, box, nearby);
  world->scratch.obstacles.count = 0;
  FOR_ITEMS(other, *nearby) {
    if (is_obstacle(slide, shape, *other)) add_obstacles(world, *other, box);
  }
}

static Path path_from(const World *world, Id body, const Hull *hull, Vec origin, Vec delta) {
  const BodyState *state = state_at(world, body);
  return path_straight(hull, (Pose){origin, state->rotation, state->angle}, vec_all(0), delta);
}

static Path slide_path(const Slide *slide, Id shape, Vec delta) {
  return path_from(slide->world, slide->body, &shape_at(slide->world, shape)->hull, slide->origin, delta);
}

static Box bounds_along(const World *world, const Path *path) {
  Convex convex = path_convex(&world->state.heap, path, 0);
  return box_swept(convex_bounds(&convex), path->shift);
}

void obstacles_visit(const Slide *slide, Vec delta, PieceVisitor *visit, void *context) {
  World *world = slide->world;
  FOR_SHAPES_OF_BODY(id, world, slide->body) {
    if (shape_at(world, id)->flags & (SHAPE_SENSOR | SHAPE_HIDDEN)) continue;
    PiecePair pair = {slide, id, .paths = {slide_path(slide, id, delta)}};
    list_obstacles(slide, id, bounds_along(world, &pair.paths[0]));
    FOR_ITEMS(obstacle, world->scratch.obstacles) {
      Id body = shape_at(world, obstacle->shape)->body;
      pair.obstacle = obstacle;
      pair.paths[1] = path_from(world, body, &obstacle->hull, state_at(world, body)->origin, vec_all(0));
      visit(&pair, context);
    }
  }
}

// A fast body may be far past the mover by now, so these are found from the contacts that were made before it moved.
static void list_passing_obstacles(const Slide *slide, Id id, Box box, Vec ridden) {
  World *world = slide->world;
  world->scratch.obstacles.count = 0;
  FOR_CONTACTS_OF_SHAPE(edge, world, id) {
    Id other_id = contact_at(world, edge_owner(edge))->shapes[!edge_side(edge)];
    const Shape *other = shape_at(world, other_id);
    if (narrowest_filter(world, other) != OBSTACLES_STATIC_OR_KINEMATIC || !is_obstacle(slide, id, other_id)) continue;
    const BodyState *state = state_at(world, other->body);
    float arm = vec_distance(box_middle(box), state->center) + vec_length(box_size(box));
    float swing = spin_size(state->move.angular) * arm;
    // A slower one leaves an overlap whose shortest way out is the right one.
    if (vec_distance(state->move.linear, ridden) + swing < shape_at(world, id)->hull.inner / 2) continue;
    add_obstacles(world, other_id, box_grown(box_swept(box, state->move.linear), swing));
  }
}

void obstacles_visit_passing(const Slide *slide, Vec ridden, PieceVisitor *visit, void *context) {
  World *world = slide->world;
  FOR_SHAPES_OF_BODY(id, world, slide->body) {
    if (shape_at(world, id)->flags & (SHAPE_SENSOR | SHAPE_HIDDEN)) continue;
    PiecePair pair = {slide, id, .paths = {slide_path(slide, id, ridden)}};
    pair.paths[0].start.center = vec_sub(slide->origin, ridden);
    list_passing_obstacles(slide, id, bounds_along(world, &pair.paths[0]), ridden);
    FOR_ITEMS(obstacle, world->scratch.obstacles) {
      pair.obstacle = obstacle;
      pair.paths[1] = path_behind(world, shape_at(world, obstacle->shape));
      pair.paths[1].hull = &obstacle->hull;
      visit(&pair, context);
    }
  }
}

// Poses another listed obstacle at the same time of the sweep as the pair's own. Returns false if it cannot be placed.
static bool place_neighbour(const PiecePair *pair, const Obstacle *neighbour, const Convex *piece, Convex *convex) {
  const World *world = pair->slide->world;
  if (neighbour == pair->obstacle) return false;
  *convex = obstacle_convex(world, neighbour);
  if (shape_at(world, neighbour->shape)->body != shape_at(world, pair->obstacle->shape)->body)
    return vec_is_zero(pair->paths[1].shift) && spin_size(pair->paths[1].turn) == 0;
  convex->frame = piece->frame;
  return true;
}

// Removes internal edges, where two pieces join. If the body also touches a neighbour, and this piece lies behind the
// plane of that contact, then that plane is the surface.
static Gap gap_without_internal_edges(const PiecePair *pair, const Convex *own, const Convex *piece, Gap gap) {
  World *world = pair->slide->world;
  const Shape *shape = shape_at(world, pair->obstacle->shape);
  float rounding = metres(world, TOUCH / 10) + 4 * FLT_EPSILON * vec_largest(vec_abs(gap.point));
  float nearest = metres(world, SLOP);
  Gap corrected = gap;
  FOR_ITEMS(neighbour, world->scratch.obstacles) {
    const Shape *next = shape_at(world, neighbour->shape);
    Convex convex;
    if (next->flags & ~shape->flags & SHAPE_ONE_WAY || !place_neighbour(pair, neighbour, piece, &convex) ||
        vec_distance(frame_apply(convex.frame, convex.hull->center), gap.point) >
            convex.hull->outer + convex.hull->radius + metres(world, NEAR))
      continue;
    Gap beside = convex_gap(own, &convex);
    // Another body that it is deep in may be crushing it, and a one-way part may be letting it through.
    bool is_one_solid =
        (next->body == shape->body || next->flags & shape->flags & SHAPE_STATIC) && !(next->flags & SHAPE_ONE_WAY);
    if (beside.distance >= nearest || (beside.distance < -metres(world, SLOP) && !is_one_solid)) continue;
    float distance =
        -convex_extent(own, gap.point, beside.normal) - convex_extent(piece, gap.point, vec_neg(beside.normal));
    float lip = metres(world, LIP_HEIGHT) * min_of(1 - vec_dot(beside.normal, gap.normal), 1);
    if (distance < beside.distance - lip - rounding) continue;
    nearest = beside.distance;
    corrected = (Gap){distance, beside.normal, gap.point};
  }
  return corrected;
}

// A body that is part-way through a one-way slope must not land on the next piece of it.
static bool is_passing_through(const PiecePair *pair, const Convex *own, const Convex *piece, Gap gap) {
  World *world = pair->slide->world;
  Id part = shape_at(world, pair->obstacle->shape)->part;
  Vec down = slide_is_walkable(pair->slide, vec_neg(gap.normal)) ? vec_neg(pair->slide->up) : gap.normal;
  FOR_ITEMS(neighbour, world->scratch.obstacles) {
    const Shape *shape = shape_at(world, neighbour->shape);
    Convex convex;
    if (!(shape->flags & SHAPE_ONE_WAY) || !place_neighbour(pair, neighbour, piece, &convex)) continue;
    Vec chord = vec_scale(down, 2 * (convex.hull->outer + convex.hull->radius));
    Vec from = vec_sub(frame_apply(convex.frame, convex.hull->center), chord);
    RayHit face;
    if (convex_raycast(&convex, from, chord, 2, &face) != RAY_HITS) continue;
    Vec offset = vec_sub(vec_along(from, chord, face.fraction), gap.point);
    float leeway = metres(world, SLOP) + (shape->part == part ? IN_PLANE * vec_length(offset) : 0);
    bool is_same_slope = -vec_dot(face.normal, down) > LEAST_LEAN && fabsf(vec_dot(offset, face.normal)) <= leeway;
    if (is_same_slope && convex_gap(own, &convex).distance < min_of(gap.distance, 0) - metres(world, SLOP)) return true;
  }
  return false;
}

static bool one_way_holds(const PiecePair *pair, Gap gap) {
  const Slide *slide = pair->slide;
  const World *world = slide->world;
  const Shape *shape = shape_at(world, pair->shape), *other = shape_at(world, pair->obstacle->shape);
  bool is_ground = other->part == slide->ground || slide_is_walkable(slide, vec_neg(gap.normal));
  if (!one_way_allows(world, shape, other, gap.normal) &&
      !(is_ground && one_way_cosine(world, shape, other, gap.normal) > LEAST_LEAN))
    return false;
  // It has landed if it was clear before the other moved.
  const BodyState *state = state_at(world, other->body);
  float rise = max_of(-vec_dot(motion_at(&state->move, vec_sub(gap.point, state->center)), gap.normal), 0);
  return -gap.distance <= metres(world, SLOP) + rise + spin_size(state->move.angular) * shape->reach;
}

bool obstacle_is_solid(const PiecePair *pair, float time, Gap *gap) {
  const World *world = pair->slide->world;
  const Shape *shape = shape_at(world, pair->shape), *other = shape_at(world, pair->obstacle->shape);
  Convex own = path_convex(&world->state.heap, &pair->paths[0], time);
  Convex piece = path_convex(&world->state.heap, &pair->paths[1], time);
  if (other->flags & SHAPE_INTERNAL_EDGES) *gap = gap_without_internal_edges(pair, &own, &piece, *gap);
  if (!((shape->flags | other->flags) & SHAPE_ONE_WAY)) return true;
  return one_way_holds(pair, *gap) &&
         (other->part == pair->slide->ground || !is_passing_through(pair, &own, &piece, *gap));
}

SlideHit obstacle_hit(const PiecePair *pair, Gap gap) {
  Convex piece = obstacle_convex(pair->slide->world, pair->obstacle);
  return (SlideHit){pair->shape,
                    pair->obstacle->shape,
                    vec_sub(vec_all(0), gap.normal),
                    gap.point,
                    .peak = vec_is_zero(pair->slide->up) ? 0 : convex_extent(&piece, gap.point, pair->slide->up),
                    .facet = pair->obstacle->facet};
}

ObstacleRayHit obstacles_raycast(const Slide *slide, const SlideHit *hit, Vec from, Vec delta) {
  World *world = slide->world;
  ObstacleRayHit first = {RAY_MISSES};
  float limit = 1;
  list_obstacles(slide, hit->shape, box_swept(box_at(from), delta));
  FOR_ITEMS(obstacle, world->scratch.obstacles) {
    const Shape *shape = shape_at(world, obstacle->shape);
    if (shape->flags & SHAPE_ONE_WAY && shape->part != shape_at(world, hit->other)->part) continue;
    Convex convex = obstacle_convex(world, obstacle);
    RayHit ray_hit;
    RayResult result = convex_raycast(&convex, from, delta, limit, &ray_hit);
    if (result == RAY_STARTS_INSIDE) return (ObstacleRayHit){RAY_STARTS_INSIDE};
    if (result == RAY_MISSES) continue;
    first = (ObstacleRayHit){RAY_HITS, ray_hit.normal, obstacle->hull.inner};
    limit = ray_hit.fraction;
  }
  return first;
}
