// Turns contacts between shapes into events between parts.
#pragma once

#include "engine/dynamics/world.h"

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
