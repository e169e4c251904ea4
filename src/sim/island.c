// Bodies that push or hold each other, unless one is static or a mover, sleep and wake together.
#include "sim/sim.h"

#define SLEEP_AFTER 0.5F // seconds of stillness

static bool can_sleep(const World *world, Id body) {
  const BodyDef *def = &body_at(world, body)->def;
  return def->enabled && (def->type == BODY_DYNAMIC || def->type == BODY_KINEMATIC);
}

void body_activate(World *world, Id id) {
  State *state = &world->state;
  const BodyDef *def = &body_at(world, id)->def;
  if (can_sleep(world, id)) {
    state_at(world, id)->slot = FIRST_SLOT;
    body_at(world, id)->awake_index = state->awake.count;
    state_at(world, id)->velocity.still_for = 0;
    array_push(&world->memory, state->awake, id);
    state->awake_kinematics += def->type == BODY_KINEMATIC;
    regions_admit(world, id);
  } else if (def->enabled && def->type == BODY_MOVER) {
    array_push(&world->memory, state->movers, id);
    *mover_footing(world, id) = (Footing){0};
  }
}

void body_deactivate(World *world, Id id) {
  State *all = &world->state;
  BodyState *state = state_at(world, id);
  if (state->slot) {
    int32_t index = body_at(world, id)->awake_index;
    body_at(world, ids_swap_remove(&all->awake, index))->awake_index = index;
    world->scratch.is_arranged = false;
    state->slot = 0;
    all->awake_kinematics -= body_at(world, id)->def.type == BODY_KINEMATIC;
  } else if (body_is_active(world, id)) {
    int32_t index = all->movers.count - 1;
    while (all->movers.at[index] != id) index--;
    memmove(all->movers.at + index, all->movers.at + index + 1, (size_t)(--all->movers.count - index) * sizeof(Id));
  }
  state->move = state->start_velocity = state->standing = state->last_standing = (Motion){0};
  state->force = (Motion){.gravity = state->force.gravity};
}

static Id body_beyond(const World *world, Id joint_edge) {
  return joint_at(world, edge_owner(joint_edge))->def.mounts[!edge_side(joint_edge)].body;
}

static void rouse(World *world, Id id) {
  if (state_at(world, id)->slot || !can_sleep(world, id)) return;
  body_activate(world, id);
  array_push(&world->memory, world->scratch.island, id);
  notice_post(world, EVENT_WAKE, part_ref(world, body_at(world, id)->root));
}

void body_wake(World *world, Id first) {
  if (state_at(world, first)->slot) return;
  Ids *island = &world->scratch.island;
  island->count = 0;
  rouse(world, first);
  for (int32_t i = 0; i < island->count; i++) {
    Id body = island->at[i];
    FOR_SHAPES_OF_BODY(shape, world, body) {
      broad_mark_moved(world, shape); // its candidates were dropped while it slept
      FOR_CONTACTS_OF_SHAPE(edge, world, shape) {
        if (!contact_is(contact_at(world, edge_owner(edge)), CONTACT_WATCH)) rouse(world, body_across(world, edge));
        contact_link(world, edge_owner(edge));
      }
    }
    FOR_JOINTS_OF_BODY(edge, world, body) {
      rouse(world, body_beyond(world, edge));
      joint_relink(world, edge_owner(edge));
    }
  }
}

void body_disturb(World *world, Id body) {
  body_wake(world, body);
  FOR_JOINTS_OF_BODY(edge, world, body) body_wake(world, body_beyond(world, edge));
  if (state_at(world, body)->slot) return;
  FOR_SHAPES_OF_BODY(shape, world, body) {
    FOR_CONTACTS_OF_SHAPE(edge, world, shape) {
      if (!contact_is(contact_at(world, edge_owner(edge)), CONTACT_WATCH)) body_wake(world, body_across(world, edge));
      contact_link(world, edge_owner(edge));
    }
  }
}

typedef struct {
  uint32_t since, mark; // visits from `since` on are this round's, and `mark` is this walk's
  bool by_force;
} Walk;

// Returns false if the body keeps the island awake. So does one that an earlier walk left awake.
static bool reach(World *world, const Walk *walk, Id id) {
  Body *body = body_at(world, id);
  const BodyState *state = state_at(world, id);
  if (!state->slot || body->visit == walk->mark) return true;
  if (!walk->by_force &&
      (state->velocity.still_for < SLEEP_AFTER || body->visit - walk->since < walk->mark - walk->since))
    return false;
  body->visit = walk->mark;
  array_push(&world->memory, world->scratch.island, id);
  return true;
}

static bool reach_neighbours(World *world, const Walk *walk, Id body) {
  FOR_SHAPES_OF_BODY(shape, world, body) {
    FOR_CONTACTS_OF_SHAPE(edge, world, shape) {
      const Contact *contact = contact_at(world, edge_owner(edge));
      if (contact_is(contact, CONTACT_WATCH)) continue;
      bool is_driven = spin_size(contact->manifold.surface_speed) != 0 && contact_is(contact, MANIFOLD_TOUCHING);
      if ((is_driven && !walk->by_force) ||
          !reach(world, walk, contact->manifold.body_a ^ contact->manifold.body_b ^ body))
        return false;
    }
  }
  FOR_JOINTS_OF_BODY(edge, world, body) {
    bool is_driven = joint_is_driving(world, edge_owner(edge));
    if ((is_driven && !walk->by_force) || !reach(world, walk, body_beyond(world, edge))) return false;
  }
  return true;
}

static void try_to_sleep(World *world, Walk *walk, Id first) {
  Ids *island = &world->scratch.island;
  island->count = 0;
  walk->mark = ++world->state.visit;
  if (!reach(world, walk, first)) return;
  for (int32_t i = 0; i < island->count; i++) {
    if (!reach_neighbours(world, walk, island->at[i])) return;
  }
  for (int32_t i = 0; i < island->count; i++) {
    Id body = island->at[i];
    body_state(world, body)->velocity = (Motion){0};
    body_deactivate(world, body);
    notice_post(world, EVENT_SLEEP, part_ref(world, body_at(world, body)->root));
  }
  for (int32_t i = 0; i < island->count; i++) {
    FOR_SHAPES_OF_BODY(shape, world, island->at[i]) {
      FOR_CONTACTS_OF_SHAPE(edge, world, shape) {
        if (!contact_is(contact_at(world, edge_owner(edge)), CONTACT_WATCH)) contact_unlink(world, edge_owner(edge));
      }
    }
    FOR_JOINTS_OF_BODY(edge, world, island->at[i]) joint_unlink(world, edge_owner(edge));
  }
}

void body_put_to_sleep(World *world, Id body) {
  if (world->state.settings.sleep) try_to_sleep(world, &(Walk){.by_force = true}, body);
}

void islands_sleep(World *world) {
  const Ids *awake = &world->state.awake;
  Walk walk = {.since = world->state.visit + 1};
  // Backwards, since a body that falls asleep gives its slot to the last.
  for (int32_t slot = awake->count - 1; slot > 0; slot = min_int(slot, awake->count) - 1) {
    if (state_at(world, awake->at[slot])->velocity.still_for >= SLEEP_AFTER)
      try_to_sleep(world, &walk, awake->at[slot]);
  }
}
