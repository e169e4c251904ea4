#include "base/map.h"

static void place(Map *map, MapEntry entry) {
  uint32_t mask = (uint32_t)map->entries.count - 1, i = map_home(map, entry.key);
  while (map->entries.at[i].key) i = (i + 1) & mask;
  map->entries.at[i] = entry;
}

// The live entries are staged past the end of the new table, so that one array is enough.
static void double_table(Memory *memory, Map *map) {
  int32_t old_count = map->entries.count, count = old_count ? 2 * old_count : 32, kept = 0;
  array_reserve(memory, map->entries, (int64_t)count + map->used);
  MapEntry *waiting = map->entries.at + count;
  for (int32_t i = 0; i < old_count; i++) {
    if (map->entries.at[i].key) waiting[kept++] = map->entries.at[i];
  }
  memset(map->entries.at, 0, (size_t)count * sizeof(MapEntry));
  map->entries.count = count;
  for (int32_t i = 0; i < kept; i++) place(map, waiting[i]);
}

void map_add(Memory *memory, Map *map, uint64_t key, Id value) {
  if (2 * (map->used + 1) > map->entries.count) double_table(memory, map);
  place(map, (MapEntry){key, value});
  map->used++;
}

void map_remove(Map *map, uint64_t key) {
  MapEntry *entries = map->entries.at;
  uint32_t mask = (uint32_t)map->entries.count - 1, hole = map_home(map, key);
  while (entries[hole].key != key) hole = (hole + 1) & mask;
  // Later entries shift back into the hole, unless that would put them before their home slot.
  for (uint32_t i = (hole + 1) & mask; entries[i].key; i = (i + 1) & mask) {
    if (((i - map_home(map, entries[i].key)) & mask) >= ((i - hole) & mask)) {
      entries[hole] = entries[i];
      hole = i;
    }
  }
  entries[hole].key = 0;
  map->used--;
}

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
  return hash;
}
