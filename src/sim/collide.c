#include "sim/sim.h"

#define SEAM_WIDTH 0.002F // metres: surfaces this near each other count as one
#define LANDS_FROM 0.65F  // the cosine of the steepest landing on a one-way part
#define STAYS_UNTIL 0.1F  // and of the steepest that it goes on holding

enum { MAX_NEIGHBOURS = 64, TRAVELS = SHAPE_DYNAMIC | SHAPE_MOVER };

// The shapes that continue the surface of `piece`, as far as `other` can tell.
typedef struct {
  Neighbours base;
  const World *world;
  const Shape *piece, *other;
  Frame frame;    // where the piece is being tried, which in a sweep is not where it is
  bool looks_far; // for screens all the way to the viewpoint
} Surface;

static bool continues(const Surface *surface, const Shape *shape) {
  const Shape *piece = surface->piece;
  if (shape == piece || (shape->flags & SHAPE_SENSOR) || (shape->flags & ~piece->flags & SHAPE_ONE_WAY)) return false;
  if (piece->flags & (SHAPE_DYNAMIC | SHAPE_MOVER) ? shape->part != piece->part
                                                   : !(piece->flags & SHAPE_STATIC) && shape->body != piece->body)
    return false;
  return shapes_may_meet(surface->world, shape, surface->other);
}

static const Tree *tree_of(const Surface *surface) {
  const State *state = &surface->world->state;
  return surface->piece->flags & SHAPE_STATIC ? &state->fixed_tree : &state->moving_tree;
}

// The leeway is an angle, so that a long neighbour that is flush does not count by rounding.
static bool extends_past(const Surface *surface, const Convex *convex, Vec point, Vec normal) {
  return convex_extent(convex, point, normal) > 0.1F * surface->base.tolerance + 1e-4F * convex->hull->outer;
}

// The line from the other shape's centre to a point runs through room that the shape fills or sweeps.
// So a neighbour that crosses it is met first, and what lies behind is reached only by sinking in.
static bool screens(const Surface *surface, const Convex *convex, Vec viewpoint, Vec point) {
  Vec sight = vec_sub(point, viewpoint);
  RayHit hit;
  return convex_raycast(convex, viewpoint, sight, 1, &hit) == RAY_HITS &&
         (hit.fraction - 1) * vec_dot(sight, hit.normal) > surface->base.tolerance / 2;
}

static bool surface_hides(const Neighbours *neighbours, Vec point, Vec normal) {
  const Surface *surface = (const Surface *)neighbours;
  const World *world = surface->world;
  const Tree *tree = tree_of(surface);
  if (tree->count < 2) return false;
  Frame present = body_frame(world, surface->piece->body);
  if (!(surface->piece->flags & SHAPE_STATIC)) {
    point = frame_apply(present, frame_undo(surface->frame, point));
    normal = rot_apply(present.rotation, rot_undo(surface->frame.rotation, normal));
  }
  Vec viewpoint = neighbours->is_viewed ? frame_apply(present, neighbours->viewpoint) : point;
  // A shape sinks in only a little, but a sweep may take it right through the surface. In a crowd, less is searched.
  const float sights[] = {vec_distance(viewpoint, point), surface->other->hull.inner, 0};
  Id nearby[MAX_NEIGHBOURS + TREE_WIDTH];
  int32_t count = INT32_MAX;
  for (int i = surface->looks_far ? 0 : 1; i < COUNT_OF(sights) && count > MAX_NEIGHBOURS; i++) {
    Box box = box_swept(box_at(point), vec_limit(vec_sub(viewpoint, point), sights[i]));
    count = world->kernels->tree.collect(tree->nodes.at, tree_top(tree, box), box, nearby, COUNT_OF(nearby));
  }
  if (count > MAX_NEIGHBOURS) return false; // a heap of shapes at one point is no surface
  for (int32_t i = 0; i < count; i++) {
    const Shape *shape = shape_at(world, nearby[i]);
    if (!continues(surface, shape)) continue;
    Convex convex = shape_convex(world, shape);
    if (!extends_past(surface, &convex, point, normal)) continue;
    if (convex_gap_to_point(&convex, point).distance <= neighbours->tolerance ||
        screens(surface, &convex, viewpoint, point))
      return true;
  }
  return false;
}

// With no pose, the shape is where its body is.
static inline void set_party(Party *party, const World *world, const Shape *shape, const Pose *pose) {
  const BodyState *state = state_at(world, shape->body);
  bool is_posed = pose && !(shape->flags & SHAPE_STATIC);
  party->convex = shape_convex(world, shape);
  if (is_posed) party->convex.frame = pose_frame(*pose, state->local_center);
  party->body = shape->body;
  party->local_center = state->local_center;
  party->angle = is_posed ? pose->angle : state->angle;
  party->neighbours = NULL;
}

static Frame start_frame(const World *world, const Shape *shape, const Path *path) {
  if (shape->flags & SHAPE_STATIC) return body_frame(world, shape->body);
  return pose_frame(path->start, state_at(world, shape->body)->local_center);
}

// A mover keeps clear of the scenery, so nothing there can reach its own joins.
static bool needs_neighbours(const World *world, const Shape *shape, const Shape *other) {
  if (shape->flags & SHAPE_MOVER) return shape->flags & SHAPE_SEAMS && other->flags & SHAPE_DYNAMIC;
  return shape->flags & SHAPE_SEAMS && (shape->flags & SHAPE_STATIC || body_has_many_shapes(world, shape->body));
}

// `starts` are the frames of the two shapes before any sweep.
static void give_neighbours(const World *world, const Shape *shapes[2], const Frame starts[2], bool is_swept,
                            Party parties[2], Surface surfaces[2]) {
  for (int side = 0; side < 2; side++) {
    if (!needs_neighbours(world, shapes[side], shapes[!side])) continue;
    Vec center = frame_apply(starts[!side], shapes[!side]->hull.center);
    float tolerance = metres(world, SEAM_WIDTH) + 4 * FLT_EPSILON * vec_largest(vec_abs(center));
    bool is_viewed = shapes[!side]->flags & TRAVELS || !(shapes[side]->flags & TRAVELS);
    // A mover meets things in turn. A one-way neighbour in the line of sight may be one that is being passed.
    bool looks_far = is_swept && shapes[!side]->flags & SHAPE_DYNAMIC && !(shapes[side]->flags & SHAPE_ONE_WAY);
    surfaces[side] =
        (Surface){{surface_hides, tolerance, frame_undo(starts[side], center), is_viewed, world->state.settings.up},
                  world,
                  shapes[side],
                  shapes[!side],
                  parties[side].convex.frame,
                  looks_far};
    parties[side].neighbours = &surfaces[side].base;
  }
}

Gap shapes_gap(const World *world, const Shape *a, const Shape *b) {
  Convex first = shape_convex(world, a), second = shape_convex(world, b);
  return convex_gap(&first, &second);
}

// The direction of a one-way shape's solid side.
static Vec solid_side(const World *world, const Shape *shape) {
  const Part *part = part_at(world, shape->part);
  Vec side = rot_apply(rot_of(part->placed.angle), vec_div(part->def.traits.one_way.direction, part->placed.scale));
  return vec_unit(rot_apply(state_at(world, shape->body)->rotation, side));
}

// The cosine between that and a normal that points out of the shape.
static float one_way_lean(const World *world, const Shape *shape, Vec normal) {
  return shape->flags & SHAPE_ONE_WAY ? vec_dot(solid_side(world, shape), normal) : 1;
}

float pair_lean(const World *world, const Shape *a, const Shape *b, Vec normal) {
  return min_of(one_way_lean(world, a, normal), one_way_lean(world, b, vec_neg(normal)));
}

bool one_way_allows(const World *world, const Shape *a, const Shape *b, Vec normal) {
  return pair_lean(world, a, b, normal) > LANDS_FROM;
}

static Pose present_pose(const World *world, Id body) { return body_pose_at(state_at(world, body), 1); }

// The manifold's normal from the contact's first shape to its second, and its least gap.
static Gap manifold_gap(const Manifold *manifold, Pose first, Pose second) {
  bool flipped = manifold->flags & MANIFOLD_FLIPPED;
  Touch touch = manifold_read(manifold, flipped ? second : first, flipped ? first : second);
  Gap gap = {.distance = FLT_MAX, .normal = flipped ? vec_neg(touch.normal) : touch.normal};
  for (int i = 0; i < touch.count; i++) gap.distance = min_of(gap.distance, touch.points[i].gap);
  return gap;
}

static float level_of(const World *world, const Shape *shape, Vec from, Vec normal) {
  Convex convex = shape_convex(world, shape);
  return convex_extent(&convex, from, normal);
}

// A body whose legs are still in a platform does not land on it by its chin. `normal` points out of the platform.
static bool is_astride(const World *world, const Shape *platform, const Shape *lander, Vec normal) {
  if (!(platform->flags & SHAPE_ONE_WAY) || !body_has_many_shapes(world, lander->body)) return false;
  Vec from = state_at(world, lander->body)->center;
  float level = level_of(world, platform, from, normal), near = metres(world, NEAR);
  FOR_SHAPES_OF_BODY(id, world, lander->body) {
    const Shape *limb = shape_at(world, id);
    if (limb == lander || limb->flags & SHAPE_SENSOR ||
        -level_of(world, limb, from, vec_neg(normal)) > level - 2 * near)
      continue;
    FOR_CONTACTS_OF_SHAPE(edge, world, id) {
      const Shape *other = contact_shape(world, contact_at(world, edge_owner(edge)), !edge_side(edge));
      if (other->flags & SHAPE_ONE_WAY && fabsf(level_of(world, other, from, normal) - level) < near &&
          shapes_gap(world, limb, other).distance < -2 * near)
        return true;
    }
  }
  return false;
}

static bool either_is_astride(const World *world, const Shape *a, const Shape *b, Vec normal) {
  return is_astride(world, a, b, normal) || is_astride(world, b, a, vec_neg(normal));
}

// A pair that has begun to pass goes on passing until it is clear. Any other has landed if it was clear a step ago.
static bool passes(const World *world, const Shape *a, const Shape *b, Gap gap, uint32_t flags) {
  if (flags & MANIFOLD_PASSING && gap.distance < -metres(world, SLOP / 2)) return true;
  if (flags & MANIFOLD_TOUCHING) return pair_lean(world, a, b, gap.normal) <= STAYS_UNTIL;
  const BodyState *first = state_at(world, a->body), *second = state_at(world, b->body);
  Vec side = a->flags & SHAPE_ONE_WAY ? solid_side(world, a) : vec_neg(solid_side(world, b));
  float closing = vec_dot(gap.normal, vec_sub(first->velocity.linear, second->velocity.linear)) * world->dt;
  float closed = max_of(vec_dot(side, vec_sub(first->velocity.linear, second->velocity.linear)) * world->dt,
                        vec_dot(side, vec_sub(first->move.linear, second->move.linear)));
  float swing = first->move.sweep + second->move.sweep;
  bool is_leaving = closing + swing < -metres(world, SLOP / 5) && gap.distance < 0;
  return !one_way_allows(world, a, b, gap.normal) || is_leaving ||
         -gap.distance > metres(world, NEAR) + max_of(closed + swing, 0) || either_is_astride(world, a, b, gap.normal);
}

static bool may_turn_its_belt(const World *world, const Shape *shape) {
  return (shape->flags & (SHAPE_SPECIAL_SURFACE | SHAPE_STATIC)) == SHAPE_SPECIAL_SURFACE &&
         part_at(world, shape->part)->def.traits.surface_speed != 0;
}

void contact_collide(World *world, Id id) {
  Contact *contact = contact_at(world, id);
  Manifold *manifold = &contact->manifold;
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  Surface surfaces[2];
  Party parties[2];
  set_party(&parties[0], world, a, NULL);
  set_party(&parties[1], world, b, NULL);
  bool has_seams = (a->flags | b->flags) & SHAPE_SEAMS;
  if (has_seams)
    give_neighbours(world, (const Shape *[]){a, b}, (Frame[]){parties[0].convex.frame, parties[1].convex.frame}, false,
                    parties, surfaces);
  manifold_make(manifold, &parties[0], &parties[1], world->state.settings.meter, false);
  // A corner's normal swings as the other shape passes, and a neighbour may hide the corner as soon as it does.
  if (has_seams && manifold->flags & MANIFOLD_CORNERS && !hull_is_ball(&(a->flags & SHAPE_SEAMS ? a : b)->hull))
    manifold_expire(manifold);
  if (SPIN_SIZE > 1 && (may_turn_its_belt(world, a) || may_turn_its_belt(world, b))) {
    if (world->scratch.presolved.count == 0) contact_mix_materials(world, id);
    manifold_expire(manifold);
  }
  if (!((a->flags | b->flags) & SHAPE_ONE_WAY) || (manifold->flags & MANIFOLD_EMPTY)) return;
  bool is_passing = passes(
      world, a, b, manifold_gap(manifold, present_pose(world, a->body), present_pose(world, b->body)), manifold->flags);
  manifold->flags = (manifold->flags & ~(uint32_t)MANIFOLD_PASSING) | (is_passing ? MANIFOLD_PASSING : 0);
  manifold_expire(manifold);
}

bool collide_paths(World *world, const Shape *a, const Shape *b, const Path paths[2], float time, Manifold *manifold,
                   Gap *gap) {
  // It would be pushed the way that it faces now, so it is left for the guard to stop where it meets the wall.
  if ((a->flags | b->flags) & SHAPE_STATIC && path_whirls(&paths[a->flags & SHAPE_STATIC ? 1 : 0], time)) return false;
  Pose poses[2] = {path_pose(&paths[0], time), path_pose(&paths[1], time)};
  Surface surfaces[2];
  Party parties[2];
  set_party(&parties[0], world, a, &poses[0]);
  set_party(&parties[1], world, b, &poses[1]);
  if ((a->flags | b->flags) & SHAPE_SEAMS) {
    Frame starts[2] = {start_frame(world, a, &paths[0]), start_frame(world, b, &paths[1])};
    give_neighbours(world, (const Shape *[]){a, b}, starts, time > 0, parties, surfaces);
  }
  manifold_make(manifold, &parties[0], &parties[1], world->state.settings.meter, true);
  if (manifold->flags & MANIFOLD_EMPTY) return false;
  Gap found = manifold_gap(manifold, poses[0], poses[1]);
  gap->distance = found.distance;
  gap->normal = found.normal;
  if (!((a->flags | b->flags) & SHAPE_ONE_WAY)) return true;
  // What comes in from the side meets a join's hidden end, which is mended into a top that it was never above.
  bool was_under = !((a->flags | b->flags) & SHAPE_MOVER) && found.distance < -metres(world, NEAR) &&
                   manifold_gap(manifold, paths[0].start, paths[1].start).distance < -metres(world, NEAR);
  return !was_under && !either_is_astride(world, a, b, found.normal);
}
