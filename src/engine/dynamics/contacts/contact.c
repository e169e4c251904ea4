// Creating and destroying contacts, mixing their materials, and colouring the constraint graph.
#include "engine/dynamics/contacts/contact.h"
#include "engine/dynamics/broad_phase/broad_phase.h"
#include "engine/dynamics/events/events.h"
#include "engine/dynamics/islands/island.h"

// The last colours are solved last, and so have the least error. They are kept for contacts with immovable bodies.
enum { FIXED_ONLY_COLORS = 3 };

#define SMALL_SHAPE 0.1F // metres from its centre

int color_take(uint32_t *used_a, uint32_t *used_b, uint32_t allowed, bool highest) {
  uint32_t open = allowed & ~(used_a ? *used_a : 0) & ~(used_b ? *used_b : 0);
  if (!open) return -1;
  int color = highest ? 31 - __builtin_clz(open) : __builtin_ctz(open);
  if (used_a) *used_a |= 1U << color;
  if (used_b) *used_b |= 1U << color;
  return color;
}

static uint32_t *colors_of(World *world, const Shape *shape) {
  return shape->flags & (SHAPE_DYNAMIC | SHAPE_MOVER) ? &body_at(world, shape->body)->contact_colors : NULL;
}

static int choose_group(World *world, const Contact *contact) {
  if (contact_is(contact, CONTACT_OVERLAP_ONLY)) return GROUP_OVERLAP;
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  if (!state_at(world, a->body)->slot && !state_at(world, b->body)->slot) return GROUP_NONE;
  bool both_move = a->flags & b->flags & SHAPE_DYNAMIC;
  uint32_t allowed = (1U << (both_move ? CONTACT_COLORS - FIXED_ONLY_COLORS : CONTACT_COLORS)) - 1;
  return GROUP_FIRST_COLOR + color_take(colors_of(world, a), colors_of(world, b), allowed, !both_move);
}

static inline void enter_contact_group(World *world, Id id, int group) {
  Contact *contact = contact_at(world, id);
  Ids *list = &world->state.contact_groups[group];
  contact->manifold.flags |= (uint32_t)group << CONTACT_GROUP_SHIFT;
  contact->index = list->count;
  array_push(&world->memory, *list, id);
  if (group == GROUP_OVERLAP) return;
  count_link(world, contact->manifold.body_a, contact->manifold.body_b, 1);
  count_tracked(world, contact, 1);
}

void contact_link(World *world, Id id) {
  Contact *contact = contact_at(world, id);
  bool is_solved = !contact_is(contact, CONTACT_OVERLAP_ONLY);
  // Even if it is linked already, since its other body may have woken since.
  if (is_solved) {
    regions_join(world, &world->state.regions.of_contacts, id, contact->manifold.body_a, contact->manifold.body_b);
    effort_join(world, &world->state.efforts.of_contacts, id, contact->manifold.body_a, contact->manifold.body_b);
  }
  int group = contact_group(contact) == GROUP_NONE ? choose_group(world, contact) : GROUP_NONE;
  if (group == GROUP_NONE) return;
  if (is_solved) contact->manifold.flags &= ~(uint32_t)MANIFOLD_MUTED;
  enter_contact_group(world, id, group);
}

void contact_unlink(World *world, Id id) {
  Contact *contact = contact_at(world, id);
  int group = contact_group(contact);
  if (group == GROUP_NONE) return;
  count_tracked(world, contact, -1);
  contact_at(world, ids_swap_remove(&world->state.contact_groups[group], contact->index))->index = contact->index;
  contact->manifold.flags &= (1U << CONTACT_GROUP_SHIFT) - 1;
  if (group == GROUP_OVERLAP) return;
  count_link(world, contact->manifold.body_a, contact->manifold.body_b, -1);
  if (group == GROUP_OVERFLOW) return;
  body_at(world, contact->manifold.body_a)->contact_colors &= ~(1U << (group - GROUP_FIRST_COLOR));
  body_at(world, contact->manifold.body_b)->contact_colors &= ~(1U << (group - GROUP_FIRST_COLOR));
}

static void count_thin(World *world, const Contact *contact, int change) {
  if (!contact_is(contact, CONTACT_THIN)) return;
  Id body = contact_shape(world, contact, contact_shape(world, contact, 0)->flags & SHAPE_STATIC ? 1 : 0)->body;
  body_at(world, body)->thin_contacts += change;
  mass_set_core(world, body);
}

// On a mesh, all but the thinnest shapes are reported as penetrating before their centre can pass through.
static bool is_thin_wall(const World *world, const Shape *wall, const Shape *other) {
  if (!(wall->flags & SHAPE_STATIC)) return false;
  return shape_is_mesh(wall) ? other->hull.inner < metres(world, 3 * SLOP) : wall->hull.inner < other->hull.inner / 2;
}

static bool is_small(const World *world, const Shape *shape) {
  return shape->flags & SHAPE_DYNAMIC && shape->hull.outer + shape->hull.radius < metres(world, SMALL_SHAPE);
}

static bool bodies_are_alone(const World *world, Id body_a, Id body_b) {
  const Body *a = body_at(world, body_a), *b = body_at(world, body_b);
  if (a->linked != b->linked || a->linked > MAX_ISOLATED_CONTACTS) return false;
  if (a->linked == 0) return true;
  int32_t shared = 0;
  FOR_SHAPES_OF_BODY(shape, world, body_a) {
    FOR_CONTACTS_OF_SHAPE(edge, world, shape) {
      const Contact *contact = contact_at(world, edge_owner(edge));
      if (!contact_is_solved(contact)) continue;
      if (contact_other_body(contact, body_a) != body_b) return false;
      shared++;
    }
    if (shared == a->linked) return true;
  }
  return false;
}

bool contact_is_isolated(const World *world, const Contact *contact) {
  Id a = contact->manifold.body_a, b = contact->manifold.body_b;
  return contact_is(contact, CONTACT_ISOLATED) && contact_is_solved(contact) &&
         (body_at(world, a)->linked + body_at(world, b)->linked == 2 || bodies_are_alone(world, a, b));
}

// Flags the cases that the contact solver handles badly, for the impact solver to track.
static uint32_t impact_flags(const World *world, Id body_a, Id body_b) {
  const Body *a = body_at(world, body_a), *b = body_at(world, body_b);
  bool is_isolated = a->def.type == TOPPLE_DYNAMIC_BODY && b->def.type == TOPPLE_DYNAMIC_BODY &&
                     bodies_are_alone(world, body_a, body_b);
  return (bodies_have_high_mass_ratio(a, b) ? CONTACT_HEAVY : 0) | (is_isolated ? CONTACT_ISOLATED : 0);
}

// Sets the flags, bodies and material that follow from the two shapes, and links the contact.
static void init_contact(World *world, Id id) {
  Contact *contact = contact_at(world, id);
  Manifold *manifold = &contact->manifold;
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  bool is_overlap_only = pair_is_overlap_only(a, b), flipped = manifold->flags & MANIFOLD_FLIPPED;
  manifold->flags &= MANIFOLD_TOUCHING | MANIFOLD_FLIPPED | MANIFOLD_COUNT |
                     ((a->flags | b->flags) & SHAPE_ONE_WAY ? MANIFOLD_PASSING : 0);
  manifold->flags |= MANIFOLD_EMPTY | (is_overlap_only                                          ? CONTACT_OVERLAP_ONLY
                                       : is_thin_wall(world, a, b) || is_thin_wall(world, b, a) ? CONTACT_THIN
                                                                                                : 0);
  if (is_small(world, a) || is_small(world, b)) manifold->flags |= MANIFOLD_SMALL;
  if (!is_overlap_only) manifold->flags |= impact_flags(world, a->body, b->body);
  manifold->body_a = flipped ? b->body : a->body;
  manifold->body_b = flipped ? a->body : b->body;
  manifold_expire(manifold);
  contact_mix_materials(world, id);
  count_thin(world, contact, 1);
  contact_link(world, id);
}

static bool has_mesh(const World *world, const Contact *contact) {
  return pair_has_mesh(contact_shape(world, contact, 0), contact_shape(world, contact, 1));
}

static inline void attach_to_shapes(World *world, Id id) {
  State *state = &world->state;
  const Contact *contact = contact_at(world, id);
  for (int side = 0; side < 2; side++)
    edges_push(&contact_shape(world, contact, side)->contacts, LINK_FIELD(state->contacts, edges), 2 * id + side);
  if (!has_mesh(world, contact))
    map_add(&world->memory, &state->contact_map, pair_key(contact->shapes[0], contact->shapes[1]), id);
}

// The smaller shape's pairs are quicker to find again.
static Id smaller_shape(const World *world, Id a, Id b) {
  const Hull *first = &shape_at(world, a)->hull, *second = &shape_at(world, b)->hull;
  return first->outer + first->radius <= second->outer + second->radius ? a : b;
}

Id contact_create(World *world, Id shape_a, Id shape_b) {
  State *state = &world->state;
  if (pool_used(state->contacts) >= MAX_CONTACTS) {
    world->has_contact_overflow = true;
    broad_mark_moved(world, smaller_shape(world, shape_a, shape_b));
    return 0;
  }
  Id id = pool_take(&world->memory, state->contacts);
  Contact *contact = contact_at(world, id);
  contact->shapes[0] = min_int(shape_a, shape_b);
  contact->shapes[1] = max_int(shape_a, shape_b);
  attach_to_shapes(world, id);
  init_contact(world, id);
  return id;
}

bool contact_restore(World *world, Id id, int group) {
  Contact *contact = contact_at(world, id);
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  bool flipped = contact_is(contact, MANIFOLD_FLIPPED);
  contact->manifold.body_a = flipped ? b->body : a->body;
  contact->manifold.body_b = flipped ? a->body : b->body;
  attach_to_shapes(world, id);
  count_thin(world, contact, 1);
  if (group != GROUP_NONE) enter_contact_group(world, id, group);
  return group < GROUP_FIRST_COLOR || group == GROUP_OVERLAP ||
         color_take(colors_of(world, a), colors_of(world, b), 1U << (group - GROUP_FIRST_COLOR), false) >= 0;
}

Id contact_create_early(World *world, Id shape_a, Id shape_b) {
  broad_mark_moved(world, smaller_shape(world, shape_a, shape_b));
  return contact_create(world, shape_a, shape_b);
}

void contact_suspend(World *world, Id id) {
  Contact *contact = contact_at(world, id);
  if (contact_is(contact, CONTACT_SUSPENDED)) return;
  if (contact_is(contact, MANIFOLD_TOUCHING)) event_pairs_count_contact(world, id, -1);
  count_thin(world, contact, -1);
  contact_unlink(world, id);
  contact->manifold.flags |= CONTACT_SUSPENDED;
}

void contact_resume(World *world, Id id) {
  Contact *contact = contact_at(world, id);
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  if (!shapes_may_meet(world, a, b)) {
    contact_destroy(world, id);
    return;
  }
  init_contact(world, id);
  if (contact_is(contact, MANIFOLD_TOUCHING)) event_pairs_count_contact(world, id, 1);
}

void contact_destroy(World *world, Id id) {
  State *state = &world->state;
  Contact *contact = contact_at(world, id);
  contact_suspend(world, id);
  for (int side = 0; side < 2; side++)
    edges_remove(&contact_shape(world, contact, side)->contacts, LINK_FIELD(state->contacts, edges), 2 * id + side);
  if (!has_mesh(world, contact)) map_remove(&state->contact_map, pair_key(contact->shapes[0], contact->shapes[1]));
  contact->shapes[0] = contact->shapes[1] = 0;
  contact->manifold.flags = 0;
  pool_give(&world->memory, state->contacts, id);
}

void contact_revert_to_candidate(World *world, Id id) {
  const Contact *contact = contact_at(world, id);
  // A mesh pair stays listed while it has contacts.
  if (!has_mesh(world, contact) && pair_is_listed(world, contact->shapes[0], contact->shapes[1]))
    array_push(&world->memory, world->state.candidates, candidate_of(world, contact->shapes[0], contact->shapes[1]));
  contact_destroy(world, id);
}
