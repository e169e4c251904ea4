// The broad phase: finds the pairs of shapes whose fat AABBs overlap.
#pragma once

#include "engine/dynamics/world.h"

// Whether the next step will drop its candidates, and find them again.
INTERNAL bool broad_will_reset(const World *world, Id id);
INTERNAL void broad_remove_shape(World *world, Id shape);
// Checks that the fat AABB still holds the body, after a change of velocity or a mover's move.
INTERNAL void broad_check_fat_aabb(World *world, Id body);
// Whether a body has kept within boxes that overlap no static shape's.
INTERNAL bool broad_is_clear_of_static(const World *world, Id body);
// Brings the trees up to date. It changes no result, so queries may call it at any time.
INTERNAL void broad_update_trees(World *world);
// Adds a candidate for each pair of a moved shape.
INTERNAL void broad_find_pairs(World *world);
INTERNAL void broad_clear_marks(World *world);
// Replaces `found` with the shapes of both trees whose boxes overlap `box`.
INTERNAL void broad_collect(World *world, Box box, Ids *found);
static inline bool box_is_empty(Box box) { return box.min.x > box.max.x; }

// Whether the last search for pairs found this one, and it has not been invalidated since.
static inline bool pair_is_listed(const World *world, Id a, Id b) {
  return box_overlaps(world->state.paired_boxes.at[a].box, world->state.paired_boxes.at[b].box);
}

// Candidates take a body's spin from its last move, so a faster spin needs new ones.
static inline bool body_has_spun_up(const World *world, const BodyState *state) {
  return spin_size(state->velocity.angular) * world->state.lookahead * state->reach >
         state->move.sweep + metres(world, SLOP);
}

static inline Candidate candidate_of(const World *world, Id a, Id b) {
  Id low = a < b ? a : b, high = a < b ? b : a;
  return (Candidate){.shapes = {low, high}, .bodies = {shape_at(world, low)->body, shape_at(world, high)->body}};
}

static inline NewContact new_contact_of(Id a, Id b, float time) {
  return (NewContact){{min_int(a, b), max_int(a, b)}, time};
}

static inline void add_marked(World *world, Ids *list, uint8_t *marks, Id id, uint8_t mark) {
  if (marks[id] & mark) return;
  marks[id] |= mark;
  array_push(&world->memory, *list, id);
}

static inline void list_moved(World *world, Id shape) {
  add_marked(world, &world->state.moved_shapes, world->state.shape_marks.at, shape, MARK_MOVED);
}

// Has the shape's candidate pairs found again in the next step. So do the two `unplace` functions.
static inline void broad_mark_moved(World *world, Id shape) {
  world->state.paired_boxes.at[shape].box = NO_BOX;
  list_moved(world, shape);
}

// For a body that needs new boxes only because of how it moved in the step. It keeps its candidates.
static inline void broad_queue_fat_aabb(World *world, Id body) {
  add_marked(world, &world->state.stale_bodies, world->state.body_marks.at, body, MARK_STALE_AABB);
}

static inline void broad_invalidate_body(World *world, Id body) {
  if (body_at(world, body)->def.type == TOPPLE_STATIC_BODY) return;
  world->state.body_marks.at[body] |= MARK_RESET;
  broad_queue_fat_aabb(world, body);
}

static inline void broad_invalidate_shape(World *world, Id id) {
  const Shape *shape = shape_at(world, id);
  if (shape->flags & SHAPE_STATIC) {
    add_marked(world, &world->state.stale_shapes, world->state.shape_marks.at, id, MARK_STALE_AABB);
  } else {
    broad_invalidate_body(world, shape->body);
  }
}
