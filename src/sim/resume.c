// A hook's function is not saved, so a script adds its hooks again. One that is added before a loaded world's first
// step, with all the options of a saved one, takes over from it: a force wakes nothing and is known as the same force,
// a repeating timer keeps its time, and a handler is told of what edits had left to tell.
#include "sim/codec.h"

static bool has_anything_to_keep(const Hook *hook) {
  return hook->event == EVENT_FORCE || hook->repeats || hook->event < EVENT_PRESOLVE;
}

static uint64_t signature_of(const World *world, const Hook *hook) {
  uint64_t hash = hash_record(HASH_SEED, &world->state.heap, RECORD_HOOK, hook);
  const Ref *bodies = blob_data(&world->state.heap, hook->bodies);
  for (size_t i = 0; i < (size_t)hook->bodies.size / sizeof(Ref); i++) {
    if (part_is_live(world, bodies[i])) hash = hash_number(hash, (uint64_t)bodies[i].id);
  }
  return hash_number(hash, part_is_live(world, hook->region) ? (uint64_t)hook->region.id : 0);
}

// The first that has not been taken over, or NULL.
static SavedHook *find_saved(SavedHooks *saved, uint64_t signature) {
  int32_t low = 0, high = saved->all.count;
  while (low < high) {
    const SavedHook *middle = &saved->all.at[(low + high) / 2];
    if (middle->signature < signature || (middle->signature == signature && middle->is_taken)) {
      low = (low + high) / 2 + 1;
    } else {
      high = (low + high) / 2;
    }
  }
  return low < saved->all.count && saved->all.at[low].signature == signature ? &saved->all.at[low] : NULL;
}

bool hook_resume(World *world, Id id) {
  SavedHooks *all = &world->state.saved_hooks;
  Hook *hook = hook_at(world, id);
  SavedHook *saved = all->all.count ? find_saved(all, signature_of(world, hook)) : NULL;
  if (!saved) return false;
  saved->is_taken = true;
  hook->maker = saved->maker;
  hook->due = saved->due;
  for (int32_t i = 0; i < saved->meeting_count && hook->event < EVENT_PRESOLVE; i++)
    meeting_resume(world, id, &all->meetings.at[saved->first_meeting + i]);
  return true;
}

// Whether adding its hook again would not give it.
static bool has_news(const World *world, const Meeting *meeting) {
  return hook_is_live(world, meeting->hook) && (meeting->has_hit || (meeting->touches > 0) != meeting->is_reported);
}

// Appends them by hook, and then by pair.
static void list_news(World *world, SavedHooks *list, Ids *first_of_hook) {
  Ranking *order = &world->scratch.ranking;
  order->count = first_of_hook->count = 0;
  FOR_ITEMS(id, world->state.dirty_meetings) {
    if (has_news(world, meeting_at(world, *id)))
      array_push(&world->memory, *order, (Ranked){meeting_at(world, *id)->key, *id});
  }
  ranking_sort(&world->memory, order);
  FOR_ITEMS(item, *order) {
    Meeting meeting = *meeting_at(world, item->id);
    while (first_of_hook->count <= meeting.hook.id) array_push(&world->memory, *first_of_hook, list->meetings.count);
    bool is_held_back = hook_at(world, meeting.hook.id)->event == EVENT_ENTER && !meeting.is_reported;
    if (!meeting.has_hit && !is_held_back) meeting.hit = (Hit){0};
    array_push(&world->memory, list->meetings, meeting);
  }
  while (first_of_hook->count <= world->state.hooks.count)
    array_push(&world->memory, *first_of_hook, list->meetings.count);
}

// The world's own hooks, oldest first, and then the saved ones that have not been taken over.
static void list_hooks(World *world, SavedHooks *list) {
  SavedHooks *waiting = &world->state.saved_hooks;
  Ranking *order = &world->scratch.ranking;
  Ids *first = &world->scratch.batch;
  list->all.count = list->meetings.count = 0;
  FOR_ITEMS(meeting, waiting->meetings) array_push(&world->memory, list->meetings, *meeting);
  list_news(world, list, first);
  order->count = 0;
  for (Id id = 1; id < world->state.hooks.count; id++) {
    const Hook *hook = hook_at(world, id);
    if (hook->serial && has_anything_to_keep(hook)) array_push(&world->memory, *order, (Ranked){hook->serial, id});
  }
  ranking_sort(&world->memory, order);
  FOR_ITEMS(item, *order) {
    const Hook *hook = hook_at(world, item->id);
    array_push(&world->memory, list->all,
               (SavedHook){signature_of(world, hook), hook->maker, hook->repeats ? hook->due : 0, first->at[item->id],
                           first->at[item->id + 1] - first->at[item->id]});
  }
  FOR_ITEMS(saved, waiting->all) {
    if (!saved->is_taken) array_push(&world->memory, list->all, *saved);
  }
}

// `is_lingering` is by part.
static void code_meeting(Codec *codec, Meeting *meeting, const uint8_t *is_lingering) {
  World *world = codec->world;
  Id pair[2];
  meeting_key_parts(meeting->key, pair);
  for (int side = 0; side < 2; side++) pair[side] = code_id(codec, pair[side], world->state.parts.count);
  meeting->key = meeting_key(0, pair[0], pair[1]);
  code_record(codec, RECORD_MEETING, meeting);
  bool is_whole = true;
  for (int i = 0; i < 4; i++) {
    Id *part = i < 2 ? &meeting->hit.parts[i] : &meeting->hit.roots[i - 2];
    *part = code_id(codec, *part, world->state.parts.count);
    is_whole &= part_at(world, *part)->serial || is_lingering[*part];
  }
  // A hit that an earlier step left may name parts that have gone.
  if (!is_whole && codec->is_reading) meeting->hit = (Hit){0};
}

#define RECORD SavedHook
static const StateField SAVED_HOOK[] = {WHOLE(signature, 0x1p64F), WHOLE(maker, MOST_COUNT), SECONDS(due, FLT_MAX)};
#undef RECORD

// They go in order of signature.
void code_hooks(Codec *codec) {
  World *world = codec->world;
  SavedHooks *list = codec->is_reading ? &world->state.saved_hooks : &world->scratch.listed_hooks;
  Ranking *order = &world->scratch.ranking;
  Bytes *is_lingering = &world->scratch.news;
  array_resize(&world->memory, *is_lingering, world->state.parts.count);
  memset(is_lingering->at, 0, (size_t)is_lingering->count);
  const Ids *removed = &world->state.removed_parts;
  for (int32_t i = world->state.parts_to_release; i < removed->count; i++)
    is_lingering->at[removed->at[i]] = codec->has_removed_handles;
  if (!codec->is_reading) list_hooks(world, list);
  array_resize(&world->memory, *order, list->all.count);
  for (int32_t i = 0; i < list->all.count; i++) order->at[i] = (Ranked){list->all.at[i].signature, i};
  ranking_sort(&world->memory, order);

  for (int32_t i = 0, count = code_count(codec, order->count); i < count; i++) {
    SavedHook hook =
        codec->is_reading ? (SavedHook){.first_meeting = list->meetings.count} : list->all.at[order->at[i].id];
    for (int k = 0; k < COUNT_OF(SAVED_HOOK); k++) code_field(codec, &SAVED_HOOK[k], &hook);
    CODEC_REQUIRE(codec, i == 0 || hook.signature >= list->all.at[i - 1].signature);
    hook.meeting_count = code_count(codec, hook.meeting_count);
    for (int32_t k = 0; k < hook.meeting_count; k++) {
      if (codec->is_reading) array_push(&world->memory, list->meetings, (Meeting){0});
      code_meeting(codec, &list->meetings.at[hook.first_meeting + k], is_lingering->at);
    }
    if (codec->is_reading) array_push(&world->memory, list->all, hook);
  }
}
