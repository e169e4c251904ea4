// Hooks: event handlers, timers and forces.
#pragma once

#include "engine/dynamics/world.h"

// A hook that is made during a step starts with the next.
static inline bool hook_is_waiting(const World *world, const Hook *hook) {
  return hook->serial > world->last_serial_before_step;
}

INTERNAL Id hook_create(World *world, const Hook *def);
// Must follow hook_create, unless the hook takes over from a saved one.
INTERNAL void hook_start(World *world, Id hook);
INTERNAL void hook_remove(World *world, Id hook);
// Each replaces the contents of `events`.
INTERNAL void hooks_list(World *world, ToppleEventType event, PendingEvents *events);
INTERNAL void timers_list_due(World *world, PendingEvents *events);
// Just before its function is called, so that a save by an earlier timer finds it still due.
INTERNAL void timer_fire(World *world, Id timer);
// Appends the sleep, wake, escape and break events.
INTERNAL void object_events_list(World *world, PendingEvents *events);

INTERNAL void saved_hooks_clear(SavedHooks *saved);

static inline void object_event_post(World *world, ToppleEventType event, Ref subject) {
  if (world->state.hook_counts[event] > 0)
    array_push(&world->memory, world->state.object_events, (ObjectEvent){event, subject});
}
