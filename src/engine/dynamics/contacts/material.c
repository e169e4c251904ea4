// A contact's friction, restitution and surface speed, from those of its two parts.
#include "engine/dynamics/contacts/contact.h"

void count_tracked(World *world, const Contact *contact, int change) {
  if (!contact_is(contact, CONTACT_TRACKED) || !contact_is_solved(contact)) return;
  State *state = &world->state;
  Id id = (Id)(contact - state->contacts.at);
  while (state->is_tracked.count <= id) array_push(&world->memory, state->is_tracked, 0);
  if (change > 0 && !state->is_tracked.at[id]) {
    array_push(&world->memory, state->tracked_contacts, id);
    state->is_tracked.at[id] = true;
  }
  if (!contact_is(contact, MANIFOLD_BOUNCY | CONTACT_HEAVY)) return;
  body_at(world, contact->manifold.body_a)->impact_contacts += change;
  body_at(world, contact->manifold.body_b)->impact_contacts += change;
}

void contact_set_material(World *world, Contact *contact, float friction, float restitution, Spin surface_speed) {
  Manifold *manifold = &contact->manifold;
  bool flips = (restitution > 0) != contact_is(contact, MANIFOLD_BOUNCY);
  if (flips) count_tracked(world, contact, -1);
  manifold->friction = friction;
  manifold->surface_speed = surface_speed;
  contact->restitution = restitution;
  manifold->flags &= ~(uint32_t)(MANIFOLD_BOUNCY | MANIFOLD_EXTRAS);
  manifold->flags |= (restitution > 0 ? MANIFOLD_BOUNCY : 0) |
                     (spin_size(surface_speed) != 0 || manifold->rolling > 0 ? MANIFOLD_EXTRAS : 0);
  if (flips) count_tracked(world, contact, 1);
}

Spin part_belt(const World *world, Id id) {
  const Part *part = part_at(world, id);
  if (part->def.traits.surface_speed == 0) return SPIN_ZERO;
  return belt_spin(part->def.traits.surface_speed, rot_of(part_world_angle(world, id)), part->placed.scale,
                   world->state.settings.up);
}

void contact_mix_materials(World *world, Id id) {
  Contact *contact = contact_at(world, id);
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  if (!((a->flags | b->flags) & SHAPE_SPECIAL_SURFACE)) {
    contact->manifold.rolling = 0;
    contact->manifold.rolling_impulse = SPIN_ZERO;
    contact_set_material(world, contact, sqrtf(a->friction * b->friction), max_of(a->restitution, b->restitution),
                         SPIN_ZERO);
    return;
  }
  Spin speed = SPIN_ZERO;
  float rolling = 0, radius = 0;
  for (int side = 0; side < 2; side++) {
    const Shape *shape = side ? b : a;
    const Part *part = part_at(world, shape->part);
    speed = spin_add(speed, part_belt(world, shape->part));
    rolling = max_of(rolling, part->def.traits.rolling);
    if (shape->flags & SHAPE_DYNAMIC)
      radius = max_of(radius, shape->hull.radius > 0 ? shape->hull.radius : shape->hull.inner);
  }
  contact->manifold.rolling = rolling * radius;
  if (rolling == 0) contact->manifold.rolling_impulse = SPIN_ZERO;
  contact_set_material(world, contact, sqrtf(a->friction * b->friction), max_of(a->restitution, b->restitution), speed);
}
