// Hooks (handlers, timers and forces), and the events of single bodies and joints.
#include "engine/dynamics/bodies/force.h"
#include "engine/dynamics/events/events.h"

// A part's handlers are found through the part. What runs every step is listed for the world too.
static bool is_listed(const Hook *hook) { return !hook->part || hook->event >= TOPPLE_STEP_EVENT; }

static double time_now(const World *world) { return world->is_stepping ? world->step_end : world->state.time; }

Id hook_create(World *world, const Hook *def) {
  State *state = &world->state;
  Id id = pool_take(&world->memory, state->hooks);
  Hook *hook = hook_at(world, id);
  *hook = *def;
  hook->serial = ++world->last_serial;
  hook->due = time_now(world) + hook->period;
  if (is_listed(hook)) list_append(&state->hook_lists[hook->event], LINK_FIELD(state->hooks, in_event), id);
  if (hook->part) list_append(&part_at(world, hook->part)->hooks, LINK_FIELD(state->hooks, in_part), id);
  state->hook_counts[hook->event]++;
  event_pairs_count_for_hook(world, id, 1);
  return id;
}

void hook_start(World *world, Id id) {
  Hook *hook = hook_at(world, id);
  if (hook->event != TOPPLE_FORCE_EVENT) return;
  hook->force_id = ++world->state.last_force_id;
  force_wake_targets(world, id);
}

void hook_remove(World *world, Id id) {
  State *state = &world->state;
  Hook *hook = hook_at(world, id);
  if (hook->event == TOPPLE_FORCE_EVENT && hook->enabled) force_wake_targets(world, id);
  event_pairs_count_for_hook(world, id, -1);
  if (is_listed(hook)) list_remove(&state->hook_lists[hook->event], LINK_FIELD(state->hooks, in_event), id);
  if (hook->part) list_remove(&part_at(world, hook->part)->hooks, LINK_FIELD(state->hooks, in_part), id);
  state->hook_counts[hook->event]--;
  heap_give(&state->heap, &hook->bodies);
  hook->serial = 0;
  pool_give(&world->memory, state->hooks, id);
  array_push(&world->memory, world->scratch.ended_hooks, id);
}

static void queue_event_for(World *world, PendingEvents *events, Id hook, Ref subject) {
  array_push(&world->memory, *events,
             (PendingEvent){.hook = {hook_at(world, hook)->serial, hook, 0}, .subject = subject});
}

#define FOR_HOOKS(id, world, event)                                                                                    \
  for (Id id = (world)->state.hook_lists[event].first; id; (id) = hook_at(world, id)->in_event.next)

void hooks_list(World *world, ToppleEventType event, PendingEvents *events) {
  events->count = 0;
  FOR_HOOKS(id, world, event) {
    if (!hook_is_waiting(world, hook_at(world, id))) queue_event_for(world, events, id, (Ref){0});
  }
}

// A timer fires in the step that reaches its time, earliest first.
void timers_list_due(World *world, PendingEvents *events) {
  Ranking *due = &world->scratch.ranking;
  due->count = events->count = 0;
  FOR_HOOKS(id, world, TOPPLE_TIMER_EVENT) {
    const Hook *timer = hook_at(world, id);
    if (timer->due > world->step_end + 1e-4 * world->dt) continue;
    array_push(&world->memory, *due, (Ranked){float_rank((float)(timer->due - world->state.time)), id});
  }
  ranking_sort(&world->memory, due);
  for (int32_t i = 0; i < due->count; i++) queue_event_for(world, events, due->at[i].id, (Ref){0});
}

void timer_fire(World *world, Id id) {
  Hook *timer = hook_at(world, id);
  timer->due = timer->due + timer->period > world->step_end ? timer->due + timer->period : world->step_end;
  if (!timer->repeats) hook_remove(world, id);
}

static void notify(World *world, PendingEvents *events, Id id, ObjectEvent object_event, Layers layers) {
  const Hook *hook = hook_at(world, id);
  if (hook->event == object_event.event && (hook->layers[0] & layers) && !hook_is_waiting(world, hook))
    queue_event_for(world, events, id, object_event.subject);
}

static void notify_part(World *world, PendingEvents *events, Id part, ObjectEvent object_event, Layers layers) {
  for (Id id = part_at(world, part)->hooks.first; id; id = hook_at(world, id)->in_part.next)
    notify(world, events, id, object_event, layers);
}

static void list_break(World *world, PendingEvents *events, ObjectEvent object_event) {
  if (!joint_is_live(world, object_event.subject)) return;
  const JointFrame *frames = joint_at(world, object_event.subject.slot)->def.frames;
  Layers layers = part_at(world, frames[0].part)->def.traits.layers | part_at(world, frames[1].part)->def.traits.layers;
  FOR_HOOKS(id, world, TOPPLE_BREAK_EVENT) notify(world, events, id, object_event, layers);
  for (int side = 0; side < 2; side++) {
    for (Id part = frames[side].part; part; part = part_at(world, part)->parent)
      notify_part(world, events, part, object_event, layers);
  }
}

static void list_body_event(World *world, PendingEvents *events, ObjectEvent object_event) {
  if (!part_is_live(world, object_event.subject) || part_at(world, object_event.subject.slot)->parent) return;
  Id body = part_at(world, object_event.subject.slot)->body;
  FOR_HOOKS(id, world, object_event.event) notify(world, events, id, object_event, body_at(world, body)->layers);
  FOR_PARTS_UNDER(part, world, object_event.subject.slot)
  notify_part(world, events, part, object_event, body_at(world, body)->layers);
}

void object_events_list(World *world, PendingEvents *events) {
  for (int32_t i = 0; i < world->state.object_events.count; i++) {
    ObjectEvent object_event = world->state.object_events.at[i];
    (object_event.event == TOPPLE_BREAK_EVENT ? list_break : list_body_event)(world, events, object_event);
  }
  world->state.object_events.count = 0;
}

void saved_hooks_clear(SavedHooks *saved) { saved->all.count = saved->event_pairs.count = saved->unsent.count = 0; }
