// A body's extent, reach and thickness, which need a look at every shape.
#include "engine/dynamics/joints/joint.h"

static void measure_shapes(World *world, Id id) {
  Body *body = body_at(world, id);
  BodyState *state = state_at(world, id);
  state->extent = state->reach = 0;
  body->thinnest = FLT_MAX;
  FOR_SHAPES_OF_BODY(shape_id, world, id) {
    Shape *shape = shape_at(world, shape_id);
    Convex convex = shape_convex(world, shape);
    shape->reach = convex_reach(&convex, state->local_center);
    state->reach = max_of(state->reach, shape->reach);
    state->extent = max_of(state->extent, shape->reach + shape->hull.radius);
    if (!(shape->flags & SHAPE_HIDDEN))
      body->thinnest = min_of(body->thinnest, max_of(shape->hull.inner, metres(world, SLOP)));
  }
}

void mass_set_core(World *world, Id id) {
  const Body *body = body_at(world, id);
  state_at(world, id)->core = body->def.type != TOPPLE_DYNAMIC_BODY ? FLT_MAX
                              : body->thin_contacts > 0             ? 0
                                                                    : UNSWEPT_SHARE * body->thinnest;
}

void rebuild_joints(World *world, Id id) { FOR_JOINTS_OF_BODY(edge, world, id) joint_rebuild(world, edge_owner(edge)); }

void mass_refresh(World *world, Id id) {
  Body *body = body_at(world, id);
  measure_shapes(world, id);
  mass_set_core(world, id);
  rebuild_joints(world, id);
  if (body->center_has_moved) {
    FOR_SHAPES_OF_BODY(shape, world, id) {
      FOR_CONTACTS_OF_SHAPE(edge, world, shape) manifold_expire(&contact_at(world, edge_owner(edge))->manifold);
    }
  }
  body->is_unmeasured = body->center_has_moved = false;
}
