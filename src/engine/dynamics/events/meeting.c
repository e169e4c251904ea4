// Each hook counts the touching contacts of each pair that it listens to. An enter or an exit is that
// count leaving or reaching zero between one step's events and the next's. An edit counts its contacts
// out and in again, so whatever it changes, every enter has exactly one exit.
#include "engine/dynamics/events/meeting.h"
#include "engine/dynamics/bodies/body.h"
#include "engine/dynamics/bodies/pose.h"
#include "engine/dynamics/contacts/collide.h"
#include "engine/dynamics/contacts/contact.h"
#include "engine/dynamics/events/hit.h"
#include "engine/dynamics/events/hook.h"

enum { COUNTED_EVENTS = 1 << TOPPLE_ENTER_EVENT | 1 << TOPPLE_EXIT_EVENT | 1 << TOPPLE_STAY_EVENT, ID_BITS = 22 };

_Static_assert(TOPPLE_MAX_OBJECTS < 1 << ID_BITS && TOPPLE_MAX_HOOKS < 1 << (64 - 2 * ID_BITS),
               "a key holds a hook and two parts");

// Something to tell the hooks that listen to one contact.
typedef struct {
  Id contact, only_hook;
  uint32_t events;
  int change; // in the count of touches
  Moment moment;
  bool has_hit;
  Hit hit;
} Tidings;

uint64_t meeting_key(Id hook, Id a, Id b) {
  return (uint64_t)hook << 2 * ID_BITS | (uint64_t)min_int(a, b) << ID_BITS | (uint64_t)max_int(a, b);
}

void meeting_key_parts(uint64_t key, Id parts[2]) {
  for (int side = 0; side < 2; side++) parts[side] = (Id)(key >> (side ? 0 : ID_BITS) & ((1 << ID_BITS) - 1));
}

static Meeting *find_meeting(World *world, Id hook_id, Id a, Id b) {
  State *state = &world->state;
  uint64_t key = meeting_key(hook_id, a, b);
  Id id = map_get(&state->meeting_map, key);
  if (!id) {
    id = pool_take(&world->memory, state->meetings);
    map_add(&world->memory, &state->meeting_map, key, id);
  }
  Meeting *meeting = meeting_at(world, id);
  uint64_t serial = hook_at(world, hook_id)->serial;
  if (meeting->hook.serial != serial)
    *meeting = (Meeting){.key = key, .hook = {serial, hook_id, 0}, .is_dirty = meeting->is_dirty};
  if (!meeting->is_dirty) array_push(&world->memory, state->dirty_meetings, id);
  meeting->is_dirty = true;
  return meeting;
}

void meeting_resume(World *world, Id hook, const Meeting *saved) {
  Id parts[2];
  meeting_key_parts(saved->key, parts);
  Meeting *meeting = find_meeting(world, hook, parts[0], parts[1]);
  // An exit is not told without a hit to name its parts.
  bool is_untellable =
      hook_at(world, hook)->event == TOPPLE_EXIT_EVENT && meeting->touches == 0 && !saved->hit.parts[0];
  meeting->is_reported = saved->is_reported && !is_untellable;
  meeting->has_hit = saved->has_hit;
  meeting->hit = saved->hit;
}

Id meeting_for_untold(World *world, Id hook, const Meeting *saved) {
  Id parts[2];
  meeting_key_parts(saved->key, parts);
  Meeting *meeting = find_meeting(world, hook, parts[0], parts[1]);
  if (!meeting->hit.parts[0]) meeting->hit = saved->hit;
  return (Id)(meeting - world->state.meetings.at);
}

// A presolve handler sees a fresh manifold, and only one that has something to solve.
static bool is_worth_asking_about(World *world, const Tidings *tidings) {
  const Contact *contact = contact_at(world, tidings->contact);
  if (contact_is(contact, CONTACT_WATCH)) return true;
  bool is_fresh = contact_is(contact, MANIFOLD_SWEPT) && !manifold_is_expired(&contact->manifold);
  if (!tidings->has_hit && !is_fresh) contact_collide(world, tidings->contact);
  return !contact_is(contact, MANIFOLD_EMPTY | MANIFOLD_PASSING);
}

static void record_hit(Meeting *meeting, const Hook *hook, Hit hit) {
  bool has_no_order = !hook->part && hook->layers[0] == hook->layers[1];
  if (meeting->has_hit && has_no_order && hit.roots[0] == meeting->hit.roots[1]) hit = hit_flipped(hit);
  if (meeting->has_hit && hit.roots[0] == meeting->hit.roots[0] && hit.roots[1] == meeting->hit.roots[1]) {
    hit_merge(&meeting->hit, &hit);
  } else {
    meeting->hit = hit;
  }
  meeting->has_hit = true;
}

static void tell_hook(World *world, Tidings *tidings, Id hook_id, int first_side) {
  const Hook *hook = hook_at(world, hook_id);
  const Contact *contact = contact_at(world, tidings->contact);
  if (hook->event == TOPPLE_PRESOLVE_EVENT && !is_worth_asking_about(world, tidings)) return;
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  Meeting *meeting = hook->per_body
                         ? find_meeting(world, hook_id, body_at(world, a->body)->root, body_at(world, b->body)->root)
                         : find_meeting(world, hook_id, a->part, b->part);
  meeting->touches += tidings->change;
  // A new hook is not told of what touched before it, but it is told when that ends.
  if (tidings->only_hook) {
    meeting->is_reported = true;
    return;
  }
  if (hook->event == TOPPLE_PRESOLVE_EVENT) {
    array_push(&world->memory, world->scratch.presolved, (Presolved){tidings->contact, meeting->presolved});
    meeting->presolved = world->scratch.presolved.count;
  }
  // Until it is armed, an exit keeps the hit that an enter would, so that the two sort together.
  ToppleEventType event = hook->event == TOPPLE_EXIT_EVENT && !meeting->is_reported ? TOPPLE_ENTER_EVENT : hook->event;
  if (tidings->change < 0 && event == TOPPLE_ENTER_EVENT && meeting->touches == 0) meeting->has_hit = false;
  if (tidings->change != 0 && event != TOPPLE_EXIT_EVENT && (event != TOPPLE_ENTER_EVENT || tidings->change < 0))
    return;
  if (!tidings->has_hit) tidings->hit = contact_hit(world, tidings->contact, tidings->moment);
  tidings->has_hit = true;
  if (event == TOPPLE_EXIT_EVENT) meeting->has_hit = false;
  record_hit(meeting, hook, first_side ? hit_flipped(tidings->hit) : tidings->hit);
}

static bool is_wanted(const Tidings *tidings, const Hook *hook, Id id) {
  return (tidings->events >> hook->event & 1) && (!tidings->only_hook || tidings->only_hook == id);
}

static void spread(World *world, Tidings *tidings) {
  const Contact *contact = contact_at(world, tidings->contact);
  const Shape *shapes[2] = {contact_shape(world, contact, 0), contact_shape(world, contact, 1)};
  FOR_EACH_BIT(event, tidings->events) {
    for (Id id = world->state.hook_lists[event].first; id; id = hook_at(world, id)->in_event.next) {
      const Hook *hook = hook_at(world, id);
      for (int side = 0; side < 2 && is_wanted(tidings, hook, id); side++) {
        if (!(hook->layers[0] & shapes[side]->layers) || !(hook->layers[1] & shapes[!side]->layers)) continue;
        tell_hook(world, tidings, id, side);
        break;
      }
    }
  }
  for (int side = 0; side < 2 && world->state.part_listeners > 0; side++) {
    for (Id part = shapes[side]->part; part; part = part_at(world, part)->parent) {
      for (Id id = part_at(world, part)->hooks.first; id; id = hook_at(world, id)->in_part.next) {
        const Hook *hook = hook_at(world, id);
        if (is_wanted(tidings, hook, id) && (hook->layers[0] & shapes[!side]->layers))
          tell_hook(world, tidings, id, side);
      }
    }
  }
}

static uint32_t heard_events(const World *world, uint32_t events) {
  uint32_t heard = 0;
  FOR_EACH_BIT(event, events) heard |= (uint32_t)(world->state.hook_counts[event] > 0) << event;
  return heard;
}

static void announce(World *world, Id contact, uint32_t events, int change, Moment moment, const Hit *hit) {
  events = heard_events(world, events);
  if (!events) return;
  Tidings tidings = {.contact = contact, .events = events, .change = change, .moment = moment, .has_hit = hit != NULL};
  if (hit) tidings.hit = *hit;
  spread(world, &tidings);
}

void meetings_count(World *world, Id contact, int change) {
  announce(world, contact, COUNTED_EVENTS, change, AT_PRESENT, NULL);
}

void touch_begin(World *world, Id id, const Hit *hit) {
  Contact *contact = contact_at(world, id);
  contact->manifold.flags |= MANIFOLD_TOUCHING;
  announce(world, id, COUNTED_EVENTS, 1, AS_IT_BEGAN, hit);
  // The solver reports its own impacts.
  bool is_solid = !((contact_shape(world, contact, 0)->flags | contact_shape(world, contact, 1)->flags) & SHAPE_SENSOR);
  if (hit || !contact_is(contact, CONTACT_WATCH) || !is_solid || !heard_events(world, 1 << TOPPLE_IMPACT_EVENT)) return;
  Hit own = contact_hit(world, id, AS_IT_BEGAN);
  touch_report(world, id, TOPPLE_IMPACT_EVENT, &own);
}

void touch_toggle(World *world, Id contact) {
  if (!contact_is(contact_at(world, contact), MANIFOLD_TOUCHING)) {
    touch_begin(world, contact, NULL);
    return;
  }
  meetings_count(world, contact, -1);
  contact_at(world, contact)->manifold.flags &= ~(uint32_t)MANIFOLD_TOUCHING;
}

void touch_report(World *world, Id contact, ToppleEventType event, const Hit *hit) {
  if (!heard_events(world, 1U << event)) return;
  // The solver suspects an impact of any fast point, even one that is still far off.
  Hit own = hit ? *hit : contact_hit(world, contact, event == TOPPLE_IMPACT_EVENT ? AS_IT_STRUCK : DURING_LAST_STEP);
  if (event != TOPPLE_IMPACT_EVENT || own.speed > metres(world, IMPACT_SPEED))
    announce(world, contact, 1U << event, 0, DURING_LAST_STEP, &own);
}

static void count_one(World *world, Id contact, Id hook, int change) {
  if (!contact_is(contact_at(world, contact), MANIFOLD_TOUCHING)) return;
  spread(
      world,
      &(Tidings){.contact = contact, .only_hook = hook, .events = 1U << hook_at(world, hook)->event, .change = change});
}

void meetings_count_for(World *world, Id id, int change) {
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

static uint64_t delivery_rank(const World *world, const Delivery *delivery, SortKey key) {
  if (key == BY_HOOK) return delivery->hook.serial;
  const Hit *hit = &delivery->hit;
  ToppleEventType event = hook_at(world, delivery->hook.slot)->event;
  if (key == BY_TIME) return event == TOPPLE_EXIT_EVENT && !delivery->arms_exit ? 0 : float_rank(hit->time);
  const Id *pair = hook_at(world, delivery->hook.slot)->per_body ? hit->roots : hit->parts;
  return ((uint64_t)min_int(pair[0], pair[1]) << ID_BITS | (uint64_t)max_int(pair[0], pair[1])) << 3 | event;
}

// By time, then by pair, then by event, then by hook.
static void sort_deliveries(World *world, Deliveries *events) {
  Scratch *scratch = &world->scratch;
  int32_t count = scratch->unsorted.count;
  array_resize(&world->memory, scratch->ranking, count);
  array_resize(&world->memory, *events, count);
  for (int32_t i = 0; i < count; i++) scratch->ranking.at[i].id = i;
  for (SortKey key = 0; key < SORT_KEYS; key++) {
    for (int32_t i = 0; i < count; i++)
      scratch->ranking.at[i].key = delivery_rank(world, &scratch->unsorted.at[scratch->ranking.at[i].id], key);
    ranking_sort(&world->memory, &scratch->ranking);
  }
  for (int32_t i = 0; i < count; i++) events->at[i] = scratch->unsorted.at[scratch->ranking.at[i].id];
}

// Edits made by handlers change meetings, so a delivery carries the hit as it was when it was listed.
static void list_meeting(World *world, Id id, bool is_presolve) {
  Meeting *meeting = meeting_at(world, id);
  if (!hook_is_live(world, meeting->hook)) return;
  const Hook *hook = hook_at(world, meeting->hook.slot);
  if ((hook->event == TOPPLE_PRESOLVE_EVENT) != is_presolve) return;
  if (hook_is_waiting(world, hook)) {
    // What ends before a hook starts is not kept for it, since its parts may be gone by then.
    if (meeting->touches == 0) meeting->is_reported = false;
    return;
  }
  bool is_met = meeting->touches > 0, was_reported = meeting->is_reported, is_due = meeting->has_hit;
  if (hook->event == TOPPLE_EXIT_EVENT) is_due = is_met != was_reported;
  if (hook->event == TOPPLE_ENTER_EVENT) is_due = is_met && !was_reported;
  if (hook->event == TOPPLE_STAY_EVENT) is_due = is_due && is_met && was_reported;
  meeting->is_reported = is_met && (hook->event != TOPPLE_EXIT_EVENT || was_reported);
  meeting->has_hit = false;
  if (is_due)
    array_push(&world->memory, world->scratch.unsorted,
               (Delivery){.hook = meeting->hook,
                          .meeting = id,
                          .arms_exit = hook->event == TOPPLE_EXIT_EVENT && is_met,
                          .hit = meeting->hit});
}

static void list_meetings(World *world, Deliveries *events, bool is_presolve) {
  world->scratch.unsorted.count = 0;
  for (int32_t i = 0; i < world->state.dirty_meetings.count; i++)
    list_meeting(world, world->state.dirty_meetings.at[i], is_presolve);
  sort_deliveries(world, events);
}

static void announce_to_awake(World *world, ToppleEventType event, Moment moment,
                              bool (*applies)(const World *, const Contact *)) {
  for (int group = GROUP_OVERFLOW; group < CONTACT_GROUPS && world->state.hook_counts[event] > 0; group++) {
    const Ids *contacts = &world->state.contact_groups[group];
    for (int32_t i = 0; i < contacts->count; i++) {
      if (applies(world, contact_at(world, contacts->at[i])))
        announce(world, contacts->at[i], 1U << event, 0, moment, NULL);
    }
  }
}

static bool stays(const World *world, const Contact *contact) {
  bool is_awake = body_is_active(world, contact->manifold.body_a) || body_is_active(world, contact->manifold.body_b);
  return is_awake && contact_is(contact, MANIFOLD_TOUCHING) && !contact_is(contact, MANIFOLD_SKIPPED);
}

void stays_report(World *world) { announce_to_awake(world, TOPPLE_STAY_EVENT, DURING_LAST_STEP, stays); }

void events_list(World *world, Deliveries *events) {
  world->state.parts_to_release = world->state.removed_parts.count;
  list_meetings(world, events, false);
}

static bool will_be_solved(const World *world, const Contact *contact) {
  uint32_t flags = contact_shape(world, contact, 0)->flags | contact_shape(world, contact, 1)->flags;
  return !contact_is(contact, CONTACT_WATCH) || (flags & (SHAPE_MOVER | SHAPE_SENSOR)) == SHAPE_MOVER;
}

void presolves_list(World *world, Deliveries *events) {
  announce_to_awake(world, TOPPLE_PRESOLVE_EVENT, BEFORE_SOLVING, will_be_solved);
  list_meetings(world, events, true);
}

#define FOR_PRESOLVED(entry, world, meeting)                                                                           \
  for (const Presolved *entry = (world)->scratch.presolved.at + (meeting)->presolved - 1; entry;                       \
       (entry) = (entry)->next ? (world)->scratch.presolved.at + (entry)->next - 1 : NULL)

// What a surface speed of 1 means to a handler: a belt on the part that has one, or else on the scenery.
static Spin unit_belt(const World *world, const Contact *contact) {
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  bool is_second = part_at(world, a->part)->def.traits.surface_speed == 0 &&
                   (part_at(world, b->part)->def.traits.surface_speed != 0 || a->flags & SHAPE_DYNAMIC);
  return belt_spin(1, rot_of(part_world_angle(world, (is_second ? b : a)->part)), vec_all(1), world->state.settings.up);
}

TopplePresolve presolve_values(const World *world, const Meeting *meeting) {
  const Contact *contact = contact_at(world, world->scratch.presolved.at[meeting->presolved - 1].contact);
  return (TopplePresolve){contact->manifold.friction, contact->restitution,
                          spin_dot(contact->manifold.surface_speed, unit_belt(world, contact)) + 0};
}

void presolve_apply(World *world, const Meeting *meeting, TopplePresolve verdict) {
  TopplePresolve shown = presolve_values(world, meeting);
  bool is_changed = verdict.friction != shown.friction || verdict.restitution != shown.restitution ||
                    verdict.surface_speed != shown.surface_speed;
  FOR_PRESOLVED(entry, world, meeting) {
    Contact *contact = contact_at(world, entry->contact);
    if (is_changed)
      contact_set_material(world, contact, verdict.friction, verdict.restitution,
                           spin_scale(unit_belt(world, contact), verdict.surface_speed));
    if (verdict.skip) contact->manifold.flags |= MANIFOLD_SKIPPED;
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

bool delivery_is_due(World *world, const Delivery *delivery) {
  if (!hook_is_live(world, delivery->hook)) return false;
  const Hook *hook = hook_at(world, delivery->hook.slot);
  if (!delivery->meeting) {
    if (hook->part && !part_at(world, hook->part)->serial) return false;
    return !delivery->subject.slot ||
           (hook->event == TOPPLE_BREAK_EVENT ? joint_is_live : part_is_live)(world, delivery->subject);
  }
  if (hook->event == TOPPLE_EXIT_EVENT && !delivery->arms_exit) return true;
  bool are_alive = true;
  for (int side = 0; side < 2; side++) {
    const Part *part = part_at(world, (hook->per_body ? delivery->hit.roots : delivery->hit.parts)[side]);
    are_alive = are_alive && part->serial && !(hook->per_body && part->parent);
  }
  // An enter that is held back is told later, should the two be a touching pair again by then.
  if (delivery->arms_exit || hook->event == TOPPLE_ENTER_EVENT)
    meeting_at(world, delivery->meeting)->is_reported = are_alive;
  return are_alive && !delivery->arms_exit;
}

// A meeting that has something still to tell stays on the list for the next step.
void meetings_tidy(World *world) {
  State *state = &world->state;
  int32_t kept = 0;
  for (int32_t i = 0; i < state->dirty_meetings.count; i++) {
    Id id = state->dirty_meetings.at[i];
    Meeting *meeting = meeting_at(world, id);
    bool is_live = hook_is_live(world, meeting->hook), is_met = meeting->touches > 0;
    meeting->presolved = 0;
    if (is_live && is_met != meeting->is_reported) {
      state->dirty_meetings.at[kept++] = id;
      continue;
    }
    meeting->is_dirty = meeting->has_hit = false;
    if (is_live && is_met) continue;
    map_remove(&state->meeting_map, meeting->key);
    pool_give(&world->memory, state->meetings, id);
  }
  state->dirty_meetings.count = kept;
}
