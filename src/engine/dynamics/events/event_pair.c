// Turns touches between shapes into events between parts or bodies.
//
// An event pair counts the touching contacts that one hook sees between two of them. An enter or an exit is that count
// leaving or reaching zero between one step's events and the next's. An edit counts its contacts out and in again, so
// whatever it changes, every enter has exactly one exit.
#include "engine/dynamics/contacts/contact.h"
#include "engine/dynamics/events/events.h"

enum { COUNTED_EVENTS = 1 << TOPPLE_ENTER_EVENT | 1 << TOPPLE_EXIT_EVENT | 1 << TOPPLE_STAY_EVENT, ID_BITS = 22 };

_Static_assert(TOPPLE_MAX_OBJECTS < 1 << ID_BITS && TOPPLE_MAX_HOOKS < 1 << (64 - 2 * ID_BITS),
               "a key holds a hook and two parts");

// What is sent to the hooks that listen to one contact.
typedef struct {
  Id contact, only_hook;
  uint32_t events;
  int change; // in the count of touches
  Moment moment;
  bool has_hit;
  Hit hit;
} TouchMessage;

uint64_t event_pair_key(Id hook, Id a, Id b) {
  return (uint64_t)hook << 2 * ID_BITS | (uint64_t)min_int(a, b) << ID_BITS | (uint64_t)max_int(a, b);
}

void event_pair_key_parts(uint64_t key, Id parts[2]) {
  for (int side = 0; side < 2; side++) parts[side] = (Id)(key >> (side ? 0 : ID_BITS) & ((1 << ID_BITS) - 1));
}

static EventPair *find_event_pair(World *world, Id hook_id, Id a, Id b) {
  State *state = &world->state;
  uint64_t key = event_pair_key(hook_id, a, b);
  Id id = map_get(&state->event_pair_map, key);
  if (!id) {
    id = pool_take(&world->memory, state->event_pairs);
    map_add(&world->memory, &state->event_pair_map, key, id);
  }
  EventPair *event_pair = event_pair_at(world, id);
  uint64_t serial = hook_at(world, hook_id)->serial;
  if (event_pair->hook.serial != serial)
    *event_pair = (EventPair){.key = key, .hook = {serial, hook_id, 0}, .is_dirty = event_pair->is_dirty};
  if (!event_pair->is_dirty) array_push(&world->memory, state->dirty_event_pairs, id);
  event_pair->is_dirty = true;
  return event_pair;
}

void event_pair_resume(World *world, Id hook, const EventPair *saved) {
  Id parts[2];
  event_pair_key_parts(saved->key, parts);
  EventPair *event_pair = find_event_pair(world, hook, parts[0], parts[1]);
  // An exit cannot be sent without a hit to name its parts.
  bool cannot_be_sent =
      hook_at(world, hook)->event == TOPPLE_EXIT_EVENT && event_pair->touches == 0 && !saved->hit.parts[0];
  event_pair->is_reported = saved->is_reported && !cannot_be_sent;
  event_pair->has_hit = saved->has_hit;
  event_pair->hit = saved->hit;
}

Id event_pair_for_unsent(World *world, Id hook, const EventPair *saved) {
  Id parts[2];
  event_pair_key_parts(saved->key, parts);
  EventPair *event_pair = find_event_pair(world, hook, parts[0], parts[1]);
  if (!event_pair->hit.parts[0]) event_pair->hit = saved->hit;
  return (Id)(event_pair - world->state.event_pairs.at);
}

// A presolve handler sees a fresh manifold, and only one that has something to solve.
static bool needs_presolve(World *world, const TouchMessage *message) {
  const Contact *contact = contact_at(world, message->contact);
  if (contact_is(contact, CONTACT_OVERLAP_ONLY)) return true;
  bool is_fresh = contact_is(contact, MANIFOLD_SWEPT) && !manifold_is_expired(&contact->manifold);
  if (!message->has_hit && !is_fresh) contact_collide(world, message->contact);
  return !contact_is(contact, MANIFOLD_EMPTY | MANIFOLD_PASSING);
}

static void record_hit(EventPair *event_pair, const Hook *hook, Hit hit) {
  bool has_no_order = !hook->part && hook->layers[0] == hook->layers[1];
  if (event_pair->has_hit && has_no_order && hit.roots[0] == event_pair->hit.roots[1]) hit = hit_flipped(hit);
  if (event_pair->has_hit && hit.roots[0] == event_pair->hit.roots[0] && hit.roots[1] == event_pair->hit.roots[1]) {
    hit_merge(&event_pair->hit, &hit);
  } else {
    event_pair->hit = hit;
  }
  event_pair->has_hit = true;
}

static void send_to_hook(World *world, TouchMessage *message, Id hook_id, int first_side) {
  const Hook *hook = hook_at(world, hook_id);
  const Contact *contact = contact_at(world, message->contact);
  if (hook->event == TOPPLE_PRESOLVE_EVENT && !needs_presolve(world, message)) return;
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  EventPair *event_pair =
      hook->per_body ? find_event_pair(world, hook_id, body_at(world, a->body)->root, body_at(world, b->body)->root)
                     : find_event_pair(world, hook_id, a->part, b->part);
  event_pair->touches += message->change;
  // A new hook gets no enter for what was already touching, but it does get the exit.
  if (message->only_hook) {
    event_pair->is_reported = true;
    return;
  }
  if (hook->event == TOPPLE_PRESOLVE_EVENT) {
    array_push(&world->memory, world->scratch.presolved, (Presolved){message->contact, event_pair->presolved});
    event_pair->presolved = world->scratch.presolved.count;
  }
  // Until the pair's enter has been sent, an exit hook keeps the enter's hit, so that the two sort together.
  ToppleEventType event =
      hook->event == TOPPLE_EXIT_EVENT && !event_pair->is_reported ? TOPPLE_ENTER_EVENT : hook->event;
  if (message->change < 0 && event == TOPPLE_ENTER_EVENT && event_pair->touches == 0) event_pair->has_hit = false;
  if (message->change != 0 && event != TOPPLE_EXIT_EVENT && (event != TOPPLE_ENTER_EVENT || message->change < 0))
    return;
  if (!message->has_hit) message->hit = contact_hit(world, message->contact, message->moment);
  message->has_hit = true;
  if (event == TOPPLE_EXIT_EVENT) event_pair->has_hit = false;
  record_hit(event_pair, hook, first_side ? hit_flipped(message->hit) : message->hit);
}

static bool is_wanted(const TouchMessage *message, const Hook *hook, Id id) {
  return (message->events >> hook->event & 1) && (!message->only_hook || message->only_hook == id);
}

static void send_to_listeners(World *world, TouchMessage *message) {
  const Contact *contact = contact_at(world, message->contact);
  const Shape *shapes[2] = {contact_shape(world, contact, 0), contact_shape(world, contact, 1)};
  FOR_EACH_BIT(event, message->events) {
    for (Id id = world->state.hook_lists[event].first; id; id = hook_at(world, id)->in_event.next) {
      const Hook *hook = hook_at(world, id);
      for (int side = 0; side < 2 && is_wanted(message, hook, id); side++) {
        if (!(hook->layers[0] & shapes[side]->layers) || !(hook->layers[1] & shapes[!side]->layers)) continue;
        send_to_hook(world, message, id, side);
        break;
      }
    }
  }
  for (int side = 0; side < 2 && world->state.part_listeners > 0; side++) {
    for (Id part = shapes[side]->part; part; part = part_at(world, part)->parent) {
      for (Id id = part_at(world, part)->hooks.first; id; id = hook_at(world, id)->in_part.next) {
        const Hook *hook = hook_at(world, id);
        if (is_wanted(message, hook, id) && (hook->layers[0] & shapes[!side]->layers))
          send_to_hook(world, message, id, side);
      }
    }
  }
}

static uint32_t events_with_hooks(const World *world, uint32_t events) {
  uint32_t with_hooks = 0;
  FOR_EACH_BIT(event, events) with_hooks |= (uint32_t)(world->state.hook_counts[event] > 0) << event;
  return with_hooks;
}

static void send_touch(World *world, Id contact, uint32_t events, int change, Moment moment, const Hit *hit) {
  events = events_with_hooks(world, events);
  if (!events) return;
  TouchMessage message = {
      .contact = contact, .events = events, .change = change, .moment = moment, .has_hit = hit != NULL};
  if (hit) message.hit = *hit;
  send_to_listeners(world, &message);
}

void event_pairs_count_contact(World *world, Id contact, int change) {
  send_touch(world, contact, COUNTED_EVENTS, change, AT_PRESENT, NULL);
}

void touch_begin(World *world, Id id, const Hit *hit) {
  Contact *contact = contact_at(world, id);
  contact->manifold.flags |= MANIFOLD_TOUCHING;
  send_touch(world, id, COUNTED_EVENTS, 1, AT_FIRST_TOUCH, hit);
  // The solver reports its own impacts.
  bool is_solid = !((contact_shape(world, contact, 0)->flags | contact_shape(world, contact, 1)->flags) & SHAPE_SENSOR);
  if (hit || !contact_is(contact, CONTACT_OVERLAP_ONLY) || !is_solid ||
      !events_with_hooks(world, 1 << TOPPLE_IMPACT_EVENT))
    return;
  Hit own = contact_hit(world, id, AT_FIRST_TOUCH);
  touch_report(world, id, TOPPLE_IMPACT_EVENT, &own);
}

void touch_toggle(World *world, Id contact) {
  if (!contact_is(contact_at(world, contact), MANIFOLD_TOUCHING)) {
    touch_begin(world, contact, NULL);
    return;
  }
  event_pairs_count_contact(world, contact, -1);
  contact_at(world, contact)->manifold.flags &= ~(uint32_t)MANIFOLD_TOUCHING;
}

void touch_report(World *world, Id contact, ToppleEventType event, const Hit *hit) {
  if (!events_with_hooks(world, 1U << event)) return;
  // The solver suspects an impact of any fast point, even one that is still far off.
  Hit own = hit ? *hit : contact_hit(world, contact, event == TOPPLE_IMPACT_EVENT ? AT_IMPACT : DURING_LAST_STEP);
  if (event != TOPPLE_IMPACT_EVENT || own.speed > metres(world, IMPACT_SPEED))
    send_touch(world, contact, 1U << event, 0, DURING_LAST_STEP, &own);
}

static void count_one(World *world, Id contact, Id hook, int change) {
  if (!contact_is(contact_at(world, contact), MANIFOLD_TOUCHING)) return;
  send_to_listeners(
      world, &(TouchMessage){
                 .contact = contact, .only_hook = hook, .events = 1U << hook_at(world, hook)->event, .change = change});
}

void event_pairs_count_for_hook(World *world, Id id, int change) {
  const Hook *hook = hook_at(world, id);
  if (hook->part && hook->event < PAIR_EVENTS && change > 0) world->state.part_listeners++;
  if ((COUNTED_EVENTS >> hook->event & 1) && !hook->part) {
    for (Id contact = 1; contact < world->state.contacts.count; contact++) count_one(world, contact, id, change);
  } else if ((COUNTED_EVENTS >> hook->event & 1) && part_at(world, hook->part)->serial) {
    FOR_PARTS_UNDER(part, world, hook->part) {
      FOR_SHAPES_OF_PART(shape, world, part) {
        FOR_CONTACTS_OF_SHAPE(edge, world, shape) count_one(world, edge_owner(edge), id, change);
      }
    }
  }
  if (hook->part && hook->event < PAIR_EVENTS && change < 0) world->state.part_listeners--;
}

typedef enum { BY_HOOK, BY_PAIR, BY_TIME, SORT_KEYS } SortKey;

static uint64_t pending_event_rank(const World *world, const PendingEvent *pending, SortKey key) {
  if (key == BY_HOOK) return pending->hook.serial;
  const Hit *hit = &pending->hit;
  ToppleEventType event = hook_at(world, pending->hook.slot)->event;
  if (key == BY_TIME) return event == TOPPLE_EXIT_EVENT && !pending->arms_exit ? 0 : float_rank(hit->time);
  const Id *pair = hook_at(world, pending->hook.slot)->per_body ? hit->roots : hit->parts;
  return ((uint64_t)min_int(pair[0], pair[1]) << ID_BITS | (uint64_t)max_int(pair[0], pair[1])) << 3 | event;
}

// By time, then by pair, then by event, then by hook.
static void sort_pending_events(World *world, PendingEvents *events) {
  Scratch *scratch = &world->scratch;
  int32_t count = scratch->unsorted.count;
  array_resize(&world->memory, scratch->ranking, count);
  array_resize(&world->memory, *events, count);
  for (int32_t i = 0; i < count; i++) scratch->ranking.at[i].id = i;
  for (SortKey key = 0; key < SORT_KEYS; key++) {
    for (int32_t i = 0; i < count; i++)
      scratch->ranking.at[i].key = pending_event_rank(world, &scratch->unsorted.at[scratch->ranking.at[i].id], key);
    ranking_sort(&world->memory, &scratch->ranking);
  }
  for (int32_t i = 0; i < count; i++) events->at[i] = scratch->unsorted.at[scratch->ranking.at[i].id];
}

// Handlers' edits change event pairs, so a pending event has its own copy of the hit.
static void list_event_pair(World *world, Id id, bool is_presolve) {
  EventPair *event_pair = event_pair_at(world, id);
  if (!hook_is_live(world, event_pair->hook)) return;
  const Hook *hook = hook_at(world, event_pair->hook.slot);
  if ((hook->event == TOPPLE_PRESOLVE_EVENT) != is_presolve) return;
  if (hook_is_waiting(world, hook)) {
    // What ends before a hook starts is not kept for it, since its parts may be gone by then.
    if (event_pair->touches == 0) event_pair->is_reported = false;
    return;
  }
  bool is_touching = event_pair->touches > 0, was_reported = event_pair->is_reported, is_due = event_pair->has_hit;
  if (hook->event == TOPPLE_EXIT_EVENT) is_due = is_touching != was_reported;
  if (hook->event == TOPPLE_ENTER_EVENT) is_due = is_touching && !was_reported;
  if (hook->event == TOPPLE_STAY_EVENT) is_due = is_due && is_touching && was_reported;
  event_pair->is_reported = is_touching && (hook->event != TOPPLE_EXIT_EVENT || was_reported);
  event_pair->has_hit = false;
  if (is_due)
    array_push(&world->memory, world->scratch.unsorted,
               (PendingEvent){.hook = event_pair->hook,
                              .event_pair = id,
                              .arms_exit = hook->event == TOPPLE_EXIT_EVENT && is_touching,
                              .hit = event_pair->hit});
}

static void list_event_pairs(World *world, PendingEvents *events, bool is_presolve) {
  world->scratch.unsorted.count = 0;
  for (int32_t i = 0; i < world->state.dirty_event_pairs.count; i++)
    list_event_pair(world, world->state.dirty_event_pairs.at[i], is_presolve);
  sort_pending_events(world, events);
}

static void send_for_awake_contacts(World *world, ToppleEventType event, Moment moment,
                                    bool (*applies)(const World *, const Contact *)) {
  for (int group = GROUP_OVERFLOW; group < CONTACT_GROUPS && world->state.hook_counts[event] > 0; group++) {
    const Ids *contacts = &world->state.contact_groups[group];
    for (int32_t i = 0; i < contacts->count; i++) {
      if (applies(world, contact_at(world, contacts->at[i])))
        send_touch(world, contacts->at[i], 1U << event, 0, moment, NULL);
    }
  }
}

static bool stays(const World *world, const Contact *contact) {
  bool is_awake = body_is_active(world, contact->manifold.body_a) || body_is_active(world, contact->manifold.body_b);
  return is_awake && contact_is(contact, MANIFOLD_TOUCHING) && !contact_is(contact, MANIFOLD_SKIPPED);
}

void stays_report(World *world) { send_for_awake_contacts(world, TOPPLE_STAY_EVENT, DURING_LAST_STEP, stays); }

void events_list(World *world, PendingEvents *events) {
  world->state.parts_to_release = world->state.removed_parts.count;
  list_event_pairs(world, events, false);
}

static bool will_be_solved(const World *world, const Contact *contact) {
  uint32_t flags = contact_shape(world, contact, 0)->flags | contact_shape(world, contact, 1)->flags;
  return !contact_is(contact, CONTACT_OVERLAP_ONLY) || (flags & (SHAPE_MOVER | SHAPE_SENSOR)) == SHAPE_MOVER;
}

void presolves_list(World *world, PendingEvents *events) {
  send_for_awake_contacts(world, TOPPLE_PRESOLVE_EVENT, BEFORE_SOLVING, will_be_solved);
  list_event_pairs(world, events, true);
}

#define FOR_PRESOLVED(entry, world, event_pair)                                                                        \
  for (const Presolved *entry = (world)->scratch.presolved.at + (event_pair)->presolved - 1; entry;                    \
       (entry) = (entry)->next ? (world)->scratch.presolved.at + (entry)->next - 1 : NULL)

// What a surface speed of 1 means to a handler: a belt on the part that has one, or else on the non-dynamic one.
static Spin unit_belt(const World *world, const Contact *contact) {
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  bool is_second = part_at(world, a->part)->def.traits.surface_speed == 0 &&
                   (part_at(world, b->part)->def.traits.surface_speed != 0 || a->flags & SHAPE_DYNAMIC);
  return belt_spin(1, rot_of(part_world_angle(world, (is_second ? b : a)->part)), vec_all(1), world->state.settings.up);
}

TopplePresolve presolve_values(const World *world, const EventPair *event_pair) {
  const Contact *contact = contact_at(world, world->scratch.presolved.at[event_pair->presolved - 1].contact);
  return (TopplePresolve){contact->manifold.friction, contact->restitution,
                          spin_dot(contact->manifold.surface_speed, unit_belt(world, contact)) + 0};
}

void presolve_apply(World *world, const EventPair *event_pair, TopplePresolve result) {
  TopplePresolve shown = presolve_values(world, event_pair);
  bool is_changed = result.friction != shown.friction || result.restitution != shown.restitution ||
                    result.surface_speed != shown.surface_speed;
  FOR_PRESOLVED(entry, world, event_pair) {
    Contact *contact = contact_at(world, entry->contact);
    if (is_changed)
      contact_set_material(world, contact, result.friction, result.restitution,
                           spin_scale(unit_belt(world, contact), result.surface_speed));
    if (result.skip) contact->manifold.flags |= MANIFOLD_SKIPPED;
  }
}

void presolves_undo(World *world) {
  for (int32_t i = 0; i < world->scratch.presolved.count; i++) {
    Id id = world->scratch.presolved.at[i].contact;
    if (!contact_at(world, id)->shapes[0]) continue;
    contact_at(world, id)->manifold.flags &= ~(uint32_t)MANIFOLD_SKIPPED;
    contact_mix_materials(world, id);
  }
  world->scratch.presolved.count = 0;
}

bool pending_event_is_due(World *world, const PendingEvent *pending) {
  if (!hook_is_live(world, pending->hook)) return false;
  const Hook *hook = hook_at(world, pending->hook.slot);
  if (!pending->event_pair) {
    if (hook->part && !part_at(world, hook->part)->serial) return false;
    return !pending->subject.slot ||
           (hook->event == TOPPLE_BREAK_EVENT ? joint_is_live : part_is_live)(world, pending->subject);
  }
  if (hook->event == TOPPLE_EXIT_EVENT && !pending->arms_exit) return true;
  bool are_alive = true;
  for (int side = 0; side < 2; side++) {
    const Part *part = part_at(world, (hook->per_body ? pending->hit.roots : pending->hit.parts)[side]);
    are_alive = are_alive && part->serial && !(hook->per_body && part->parent);
  }
  // An enter that is held back is sent later, if the two are a touching pair again by then.
  if (pending->arms_exit || hook->event == TOPPLE_ENTER_EVENT)
    event_pair_at(world, pending->event_pair)->is_reported = are_alive;
  return are_alive && !pending->arms_exit;
}

// An event pair with an event still to send stays on the list for the next step.
void event_pairs_clean_up(World *world) {
  State *state = &world->state;
  int32_t kept = 0;
  for (int32_t i = 0; i < state->dirty_event_pairs.count; i++) {
    Id id = state->dirty_event_pairs.at[i];
    EventPair *event_pair = event_pair_at(world, id);
    bool is_live = hook_is_live(world, event_pair->hook), is_touching = event_pair->touches > 0;
    event_pair->presolved = 0;
    if (is_live && is_touching != event_pair->is_reported) {
      state->dirty_event_pairs.at[kept++] = id;
      continue;
    }
    event_pair->is_dirty = event_pair->has_hit = false;
    if (is_live && is_touching) continue;
    map_remove(&state->event_pair_map, event_pair->key);
    pool_give(&world->memory, state->event_pairs, id);
  }
  state->dirty_event_pairs.count = kept;
}
