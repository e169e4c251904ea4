// Hooks, the pairs that they listen to, and the hits that they are given.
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

// `hit` may be NULL, to have it worked out if anyone listens.
INTERNAL void touch_begin(World *world, Id contact, const Hit *hit);
// Ends the touch of a contact that has one, and begins it for one that has none.
INTERNAL void touch_toggle(World *world, Id contact);
// Reports a continuing contact to the hooks of this event.
INTERNAL void touch_report(World *world, Id contact, ToppleEventType event, const Hit *hit);
// Adds a touching contact to the counts of its event pairs, or subtracts it.
INTERNAL void event_pairs_count_contact(World *world, Id contact, int change);
// The same for every touching contact, and one hook alone.
INTERNAL void event_pairs_count_for_hook(World *world, Id hook, int change);
INTERNAL uint64_t event_pair_key(Id hook, Id a, Id b);
INTERNAL void event_pair_key_parts(uint64_t key, Id parts[2]);
// Gives a new hook a saved hook's unsent state for a pair.
INTERNAL void event_pair_resume(World *world, Id hook, const EventPair *saved);
// The event pair through which a saved event is sent.
INTERNAL Id event_pair_for_unsent(World *world, Id hook, const EventPair *saved);
INTERNAL void stays_report(World *world);
// Each replaces the contents of `events`.
INTERNAL void presolves_list(World *world, PendingEvents *events);
INTERNAL void events_list(World *world, PendingEvents *events);
INTERNAL TopplePresolve presolve_values(const World *world, const EventPair *event_pair);
INTERNAL void presolve_apply(World *world, const EventPair *event_pair, TopplePresolve result);
INTERNAL void presolves_undo(World *world);
// Whether the event is still to be sent. Call it once for each pending event, in order.
INTERNAL bool pending_event_is_due(World *world, const PendingEvent *pending);
INTERNAL void event_pairs_clean_up(World *world);

typedef enum { BEFORE_SOLVING, AT_FIRST_TOUCH, AT_IMPACT, DURING_LAST_STEP, AT_PRESENT } Moment;

INTERNAL Hit contact_hit(World *world, Id contact, Moment moment);
INTERNAL Hit hit_between(const World *world, const Shape *a, const Shape *b, Gap gap);
INTERNAL Hit hit_flipped(Hit hit);
// Makes one hit of those of two pieces.
INTERNAL void hit_merge(Hit *hit, const Hit *other);
// Fills `hits` with one for each pair of parts that a body touches by.
INTERNAL void body_list_contacts(World *world, Id body, Hits *hits);
// Whether that list would have a part that is in these layers, or one that is `other` or under it.
INTERNAL bool body_touches_layers(World *world, Id body, Layers layers);
INTERNAL bool body_touches_part(World *world, Id body, Id other);
