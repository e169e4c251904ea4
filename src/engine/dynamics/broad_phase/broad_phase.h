// The broad phase: finds the pairs of shapes whose fat AABBs overlap, and that their filters allow.
#pragma once

#include "engine/dynamics/bodies/body.h"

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

// Has the shape's candidate pairs found again in the next step. So do the two `invalidate` functions.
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

// These read the blob of an `ignore`. The second iterates over its live parts: start `index` at 0; it ends with 0.
INTERNAL Layers layers_in_ignore(const World *world, Blob ignored);
INTERNAL Id ignored_next_part(const World *world, Blob ignored, size_t *index);
INTERNAL bool part_is_ignored(const World *world, Blob ignored, Id part);

// Whether two shapes may collide. The second also checks the joints between their bodies.
INTERNAL bool shapes_pass_filters(const World *world, const Shape *a, const Shape *b);
INTERNAL bool shapes_may_meet(const World *world, const Shape *a, const Shape *b);

INTERNAL bool joints_forbid_contact(const World *world, Id body_a, Id body_b);

static inline bool ignores(const World *world, const Shape *a, const Shape *b) {
  return (a->flags & SHAPE_IGNORES) && part_is_ignored(world, part_at(world, a->part)->def.traits.ignore, b->part);
}

static inline bool filters_allow(const World *world, const Shape *a, const Shape *b) {
  if (a->body == b->body || !(a->collides_with & b->layers) || !(b->collides_with & a->layers)) return false;
  if ((a->flags & b->flags & (SHAPE_STATIC | SHAPE_ENABLED)) != SHAPE_ENABLED) return false;
  if (a->group && a->group == b->group) return false;
  return !((a->flags | b->flags) & SHAPE_IGNORES) || !(ignores(world, a, b) || ignores(world, b, a));
}

enum { CROWD_FROM = 128 };

// Makes the searches below quick, until the tree next changes. They are safe on any worker.
INTERNAL void crowd_summarise(World *world);
// Appends the moving shapes whose boxes overlap `box`, skipping some that `shape` cannot collide with.
INTERNAL void crowd_collect(World *world, Id shape, Box box, Ids *found);
INTERNAL void crowd_collect_for_body(World *world, Id body, Box box, Ids *found);
// The same, but if there are very many it appends none, and returns false.
INTERNAL bool crowd_collect_few(World *world, Id shape, Box box, Ids *found);
// Returns whether the search goes on.
typedef bool CrowdVisitor(void *context, Id shape);
// Unlike the searches above, it also visits pairs of shapes that are both in a pile-up.
INTERNAL void crowd_search(const World *world, Id shape, Box box, CrowdVisitor *visit, void *context);

static inline bool shape_is_piled(const World *world, Id id) { return world->state.shape_marks.at[id] & MARK_PILED; }

// In order: before the search for pairs, before the search for the crowded shapes' pairs, and after both.
INTERNAL void pileup_release(World *world);
INTERNAL void pileup_add_shapes(World *world, const Ids *crowded);
INTERNAL void pileup_find_pairs(World *world);
// Near pairs that have no contact because both shapes are piled. Each has its `pair_key`, and the body's own shape.
INTERNAL Ranking *pileup_list_left_out(World *world, Id body);
