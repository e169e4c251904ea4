// Brings a dynamic body out on top if it is placed up to two thirds of the way through thin ground.
//
// Thin ground pushes a shape to the side that its centre is on, so until then its centres count as being higher.
#include "engine/dynamics/broad_phase/broad_phase.h"
#include "engine/dynamics/contacts/collide.h"
#include "engine/dynamics/parallel.h"

#define SUNK_HEIGHT (2.0F / 3)

void emergence_add_body(World *world, Id body) {
  uint8_t *marks = &world->state.body_marks.at[body];
  if (*marks & MARK_EMERGING || body_at(world, body)->def.type != TOPPLE_DYNAMIC_BODY) return;
  *marks |= MARK_EMERGING;
  array_push(&world->memory, world->state.emerging, body);
}

static float level_above_center(const World *world, Id body) {
  Vec up = world->state.settings.up, center = state_at(world, body)->center;
  float above = -FLT_MAX, below = -FLT_MAX;
  FOR_SHAPES_OF_BODY(id, world, body) {
    if (shape_at(world, id)->flags & (SHAPE_SENSOR | SHAPE_HIDDEN)) continue;
    Convex convex = shape_convex(world, shape_at(world, id));
    above = max_of(above, convex_extent(&convex, center, up));
    below = max_of(below, convex_extent(&convex, center, vec_neg(up)));
  }
  return above == -FLT_MAX ? 0 : SUNK_HEIGHT * (above + below) - below;
}

// Whether the top of some ground lies between the shape's lifted centre and a little under its true one.
static bool is_under_ground(World *world, const Shape *shape) {
  Convex convex = shape_convex(world, shape);
  Vec up = world->state.settings.up, center = frame_apply(convex.frame, shape->hull.center);
  float lift = shape_lift(world, shape);
  Vec from = vec_along(center, up, lift), down = vec_scale(up, -lift - shape->hull.inner / 4);
  Ids *nearby = &world->scratch.workers[0].nearby;
  nearby->count = 0;
  world_collect(world, &world->state.static_tree, box_swept(box_at(from), down), nearby);
  FOR_ITEMS(id, *nearby) {
    const Shape *ground = shape_at(world, *id);
    Convex under = shape_convex(world, ground);
    RayHit hit;
    if (!((ground->flags | shape->flags) & (SHAPE_SENSOR | SHAPE_ONE_WAY)) && shapes_may_meet(world, shape, ground) &&
        convex_raycast(&under, from, down, 1, &hit) == RAY_HITS)
      return true;
  }
  return false;
}

static bool is_emerging(World *world, Id id) {
  Body *body = body_at(world, id);
  if (body->def.type != TOPPLE_DYNAMIC_BODY || !body->def.enabled || broad_is_clear_of_static(world, id)) return false;
  body->lift = level_above_center(world, id);
  FOR_SHAPES_OF_BODY(shape, world, id) {
    if (is_under_ground(world, shape_at(world, shape))) return true;
  }
  return false;
}

void emergences_update(World *world) {
  Ids *bodies = &world->state.emerging;
  int32_t kept = 0;
  FOR_ITEMS(body, *bodies) {
    if (is_emerging(world, *body)) {
      bodies->at[kept++] = *body;
    } else {
      body_at(world, *body)->lift = 0;
      world->state.body_marks.at[*body] &= (uint8_t)~MARK_EMERGING;
    }
  }
  bodies->count = kept;
}
