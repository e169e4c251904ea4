// Sorts the solver's lists for locality.
//
// Bodies are sorted along the world's longest axis, and constraints by their bodies' slots. Then neighbours in the
// world are neighbours in memory, and each thread's share of every list is the same region.
#include "engine/dynamics/islands/island.h"
#include "engine/solver/region.h"
#include "engine/solver/solve.h"

enum { SORT_FROM = 1024 }; // awake bodies

static void rank_slots(World *world, Ranking *order) {
  const Ids *awake = &world->state.awake;
  Box spread = box_at(state_at(world, awake->at[1])->center);
  for (int32_t slot = 2; slot < awake->count; slot++)
    spread = box_union(spread, box_at(state_at(world, awake->at[slot])->center));
  Vec size = box_size(spread);
  int widest = vec_largest_axis(size);
  float scale = 65535 * inverse_or_zero(size.raw[widest]);
  array_resize(&world->memory, *order, awake->count - 1);
  for (int32_t slot = 1; slot < awake->count; slot++) {
    float along = state_at(world, awake->at[slot])->center.raw[widest] - spread.min.raw[widest];
    Id body = awake->at[slot];
    // A body with no constraints has no neighbours to be near, and is best read in order of id.
    order->at[slot - 1] = (Ranked){
        body_at(world, body)->linked ? (uint64_t)clamp_to(along * scale, 0, 65535) : 65536 + (uint64_t)body, body};
  }
}

static void sort_slots(World *world) {
  Ranking *order = &world->scratch.ranking;
  rank_slots(world, order);
  ranking_sort(&world->memory, order);
  for (int32_t i = 0; i < order->count; i++) {
    world->state.awake.at[i + 1] = order->at[i].id;
    body_at(world, order->at[i].id)->awake_index = state_at(world, order->at[i].id)->slot = i + 1;
  }
}

static void sort_group(World *world, Ids *group, bool is_contacts) {
  Ranking *order = &world->scratch.ranking;
  array_resize(&world->memory, *order, group->count);
  for (int32_t i = 0; i < group->count; i++) {
    Id id = group->at[i];
    int32_t later = max_int(constraint_slot(world, is_contacts, id, 0), constraint_slot(world, is_contacts, id, 1));
    order->at[i] = (Ranked){(uint64_t)later, id};
  }
  ranking_sort(&world->memory, order);
  for (int32_t i = 0; i < group->count; i++) {
    Id id = group->at[i] = order->at[i].id;
    *(is_contacts ? &contact_at(world, id)->index : &joint_at(world, id)->index) = i;
  }
}

void solver_sort(World *world) {
  State *state = &world->state;
  if (state->awake.count < SORT_FROM || state->disorder < (state->awake.count + pool_used(state->contacts)) / 3) return;
  state->disorder = 0;
  sort_slots(world);
  regions_partition(world);
  for (int group = GROUP_FIRST_COLOR; group < GROUP_OVERLAP; group++)
    sort_group(world, &state->contact_groups[group], true);
  for (int family = 0; family < JOINT_FAMILIES; family++) {
    for (int group = GROUP_FIRST_COLOR; group < JOINT_GROUPS; group++)
      sort_group(world, &state->joint_groups[family][group], false);
  }
}
