// The two sides of a manifold, and the other shapes that continue their surfaces.
#pragma once

#include "engine/dynamics/bodies/pose.h"

// The shapes that continue the surface of `piece`, as seen from `other`.
typedef struct {
  Neighbours base;
  const World *world;
  const Shape *piece, *other;
  Frame frame;    // where the piece is being tried, which in a sweep is not where it is
  bool looks_far; // for occluders all the way to the viewpoint
} Surface;

// With no pose, the shape is where its body is.
static inline void contact_side_set(ContactSide *side, const World *world, const Shape *shape, const Pose *pose) {
  const BodyState *state = state_at(world, shape->body);
  bool is_posed = pose && !(shape->flags & SHAPE_STATIC);
  convex_set_hull(&side->convex, &world->state.heap, &shape->hull);
  side->convex.frame.origin = is_posed ? pose_frame(*pose, state->local_center).origin : state->origin;
  side->convex.frame.rotation = is_posed ? pose->rotation : state->rotation;
  side->body = shape->body;
  side->local_center = state->local_center;
  side->angle = is_posed ? pose->angle : state->angle;
  side->neighbours = NULL;
}

// `starts` are the frames of the two shapes before any sweep.
INTERNAL void attach_neighbours(const World *world, const Shape *shapes[2], const Frame starts[2], bool is_swept,
                                ContactSide sides[2], Surface surfaces[2]);
