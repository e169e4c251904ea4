#include "engine/dynamics/contacts/surface.h"
#include "engine/dynamics/broad_phase/broad_phase.h"
#include "engine/dynamics/contacts/collide.h"
#include "engine/dynamics/contacts/meshes.h"

enum { MAX_NEIGHBOURS = 64, MOVING_FLAGS = SHAPE_DYNAMIC | SHAPE_MOVER };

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
  return surface->piece->flags & SHAPE_STATIC ? &state->static_tree : &state->moving_tree;
}

// The leeway is an angle, so that a long neighbour that is flush does not count by rounding.
static bool extends_past(const Surface *surface, const Convex *convex, Vec point, Vec normal) {
  return convex_extent(convex, point, normal) > 0.1F * surface->base.tolerance + 1e-4F * convex->hull->outer;
}

// The line from the other shape's centre to a point runs through room that the shape fills or sweeps.
// So a neighbour that crosses it is met first, and what lies behind is reached only by sinking in.
static bool occludes(const Surface *surface, const Convex *convex, Vec viewpoint, Vec point) {
  Vec sight = vec_sub(point, viewpoint);
  RayHit hit;
  return convex_raycast(convex, viewpoint, sight, 1, &hit) == RAY_HITS &&
         (hit.fraction - 1) * vec_dot(sight, hit.normal) > surface->base.tolerance / 2;
}

static bool piece_hides(const Surface *surface, const Shape *piece, Vec viewpoint, Vec point, Vec normal) {
  Convex convex = shape_convex(surface->world, piece);
  return extends_past(surface, &convex, point, normal) &&
         (convex_gap_to_point(&convex, point).distance <= surface->base.tolerance ||
          occludes(surface, &convex, viewpoint, point));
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
  // A shape sinks in only a little, but a sweep may take it right through the surface. If there are too many
  // neighbours, the search is shortened.
  const float sights[] = {vec_distance(viewpoint, point), surface->other->hull.inner, 0};
  Id nearby[MAX_NEIGHBOURS + TREE_WIDTH];
  int32_t count = INT32_MAX;
  for (int i = surface->looks_far ? 0 : 1; i < COUNT_OF(sights) && count > MAX_NEIGHBOURS; i++) {
    Box box = box_swept(box_at(point), vec_limit(vec_sub(viewpoint, point), sights[i]));
    count = world->kernels->tree.collect(tree->nodes.at, tree_top(tree, box), box, nearby, COUNT_OF(nearby));
  }
  if (count > MAX_NEIGHBOURS) return false; // too many shapes at one point to treat as a surface
  for (int32_t i = 0; i < count; i++) {
    const Shape *shape = shape_at(world, nearby[i]);
    if (!continues(surface, shape)) continue;
    PieceWalk pieces;
    pieces_begin(&pieces, world, shape, body_frame(world, shape->body), box_grown(box_at(point), neighbours->tolerance),
                 vec_sub(viewpoint, point));
    for (const Shape *piece; (piece = pieces_next(&pieces));) {
      if (piece_hides(surface, piece, viewpoint, point, normal)) return true;
    }
  }
  return false;
}

// A mover keeps a gap from static geometry, so only dynamic bodies can reach its internal edges.
static bool needs_neighbours(const World *world, const Shape *shape, const Shape *other) {
  if (shape->flags & SHAPE_MOVER) return shape->flags & SHAPE_INTERNAL_EDGES && other->flags & SHAPE_DYNAMIC;
  return shape->flags & SHAPE_INTERNAL_EDGES &&
         (shape->flags & SHAPE_STATIC || body_has_many_shapes(world, shape->body));
}

void attach_neighbours(const World *world, const Shape *shapes[2], const Frame starts[2], bool is_swept,
                       ContactSide sides[2], Surface surfaces[2]) {
  for (int side = 0; side < 2; side++) {
    if (!needs_neighbours(world, shapes[side], shapes[!side])) continue;
    Vec center = frame_apply(starts[!side], shapes[!side]->hull.center);
    float lift = shape_lift(world, shapes[!side]);
    center = vec_along(center, world->state.settings.up, lift);
    float tolerance = metres(world, WELD_DISTANCE) + 4 * FLT_EPSILON * vec_largest(vec_abs(center));
    bool is_viewed = shapes[!side]->flags & MOVING_FLAGS || !(shapes[side]->flags & MOVING_FLAGS);
    // Not for a mover, which finds its hits one at a time. Nor for a one-way shape: a neighbour in the line of sight
    // may be one that is being passed.
    bool looks_far = is_swept && shapes[!side]->flags & SHAPE_DYNAMIC && !(shapes[side]->flags & SHAPE_ONE_WAY);
    surfaces[side] = (Surface){
        {surface_hides, tolerance, frame_undo(starts[side], center), is_viewed, lift > 0, world->state.settings.up},
        world,
        shapes[side],
        shapes[!side],
        sides[side].convex.frame,
        looks_far};
    sides[side].neighbours = &surfaces[side].base;
  }
}
