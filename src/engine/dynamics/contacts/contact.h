// Contacts, and the colouring of the constraint graph.
#pragma once

#include "engine/collision/convex/manifold.h"
#include "engine/dynamics/bodies/body.h"
#include "engine/dynamics/contacts/collide.h"
#include "engine/dynamics/contacts/meshes.h"

static inline uint64_t pair_key(Id a, Id b) {
  return a < b ? (uint64_t)a << 32 | (uint32_t)b : (uint64_t)b << 32 | (uint32_t)a;
}
// A pair with a mesh may have several, which are not in the map. This gives one of them.
static inline Id contact_between(const World *world, Id a, Id b) {
  if (!pair_has_mesh(shape_at(world, a), shape_at(world, b))) return map_get(&world->state.contact_map, pair_key(a, b));
  Id convex = shape_is_mesh(shape_at(world, a)) ? b : a;
  FOR_CONTACTS_OF_SHAPE(edge, world, convex) {
    if (contact_at(world, edge_owner(edge))->shapes[!edge_side(edge)] == (convex == a ? b : a)) return edge_owner(edge);
  }
  return 0;
}
static inline int contact_group(const Contact *contact) {
  return (int)(contact->manifold.flags >> CONTACT_GROUP_SHIFT);
}
static inline bool contact_is(const Contact *contact, uint32_t flags) { return (contact->manifold.flags & flags) != 0; }
static inline bool contact_is_solved(const Contact *contact) {
  return contact_group(contact) != GROUP_NONE && !contact_is(contact, CONTACT_OVERLAP_ONLY);
}
static inline Shape *contact_shape(const World *world, const Contact *contact, int side) {
  return shape_at(world, contact->shapes[side]);
}

static inline Id contact_other_body(const Contact *contact, Id body) {
  return contact->manifold.body_a ^ contact->manifold.body_b ^ body;
}

static inline Id body_across(const World *world, Id edge) {
  return contact_shape(world, contact_at(world, edge_owner(edge)), !edge_side(edge))->body;
}

// Whether it is an overlap pair, which the solver ignores: a sensor, or two bodies that it does not move.
static inline bool pair_is_overlap_only(const Shape *a, const Shape *b) {
  return ((a->flags | b->flags) & SHAPE_SENSOR) || !((a->flags | b->flags) & SHAPE_DYNAMIC);
}

// A bound on how far one shape moves as the other sees it.
static inline float relative_travel(const Shape *a, const Shape *b, const Motion *of_a, const Motion *of_b) {
  return vec_distance(of_a->linear, of_b->linear) + spin_size(of_a->angular) * a->reach +
         spin_size(of_b->angular) * b->reach;
}

// The manifold of two such balls is exact in every pose.
static inline bool is_ball_pair(const Shape *a, const Shape *b) {
  return hull_is_ball(&a->hull) && hull_is_ball(&b->hull) && a->reach + b->reach == 0 &&
         !((a->flags | b->flags) & (SHAPE_INTERNAL_EDGES | SHAPE_ONE_WAY));
}

// The speed that its steady load would give its two bodies in a step.
static inline float contact_load_speed(const World *world, const Contact *contact) {
  const Manifold *manifold = &contact->manifold;
  float impulse = min_of(manifold_load(manifold) * (float)world->state.settings.substeps, manifold->total_impulse);
  return impulse * (state_at(world, manifold->body_a)->inverse_mass + state_at(world, manifold->body_b)->inverse_mass);
}

// Whether its two bodies are free, and have no constraints but a few contacts with each other.
INTERNAL bool contact_is_isolated(const World *world, const Contact *contact);
// Returns 0 at the limit of contacts.
INTERNAL Id contact_create(World *world, Id shape_a, Id shape_b);
// Adds a loaded contact, which has its shapes and flags, to every list. Returns false if its colour is taken.
INTERNAL bool contact_restore(World *world, Id contact, int group);
// As contact_create, for a pair that may still have a candidate.
INTERNAL Id contact_create_early(World *world, Id shape_a, Id shape_b);
INTERNAL void contact_destroy(World *world, Id contact);
// Destroys it, but keeps the pair as a candidate.
INTERNAL void contact_revert_to_candidate(World *world, Id contact);
INTERNAL void contact_link(World *world, Id contact);
INTERNAL void contact_unlink(World *world, Id contact);
INTERNAL void contact_suspend(World *world, Id contact);
INTERNAL void contact_resume(World *world, Id contact);
INTERNAL void contact_mix_materials(World *world, Id contact);
INTERNAL Spin part_belt(const World *world, Id id);
INTERNAL void contact_set_material(World *world, Contact *contact, float friction, float restitution,
                                   Spin surface_speed);
// Takes the lowest or highest colour that is free in both bodies, and returns it; or -1.
INTERNAL int color_take(uint32_t *used_a, uint32_t *used_b, uint32_t allowed, bool highest);

// Keeps the impact solver's list and counts of contacts up to date.
INTERNAL void count_tracked(World *world, const Contact *contact, int change);
