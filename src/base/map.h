// A hash map from non-zero 64-bit keys to ids, with linear probing.
#pragma once

#include "base/memory.h"

typedef struct __attribute__((packed, aligned(4))) {
  uint64_t key;
  Id value;
} MapEntry;

typedef struct {
  ARRAY(MapEntry) entries; // a power of two of them, or none
  int32_t used;
} Map;

static inline uint32_t map_home(const Map *map, uint64_t key) {
  key = (key ^ key >> 29) * 0x9E3779B97F4A7C15U;
  return (uint32_t)(key >> 32) & (uint32_t)(map->entries.count - 1);
}

static inline void map_prefetch(const Map *map, uint64_t key) {
  if (map->used) prefetch(&map->entries.at[map_home(map, key)], 1);
}

// Returns 0 if the key is absent.
static inline Id map_get(const Map *map, uint64_t key) {
  if (map->used == 0) return 0;
  uint32_t mask = (uint32_t)map->entries.count - 1;
  for (uint32_t i = map_home(map, key); map->entries.at[i].key; i = (i + 1) & mask) {
    if (map->entries.at[i].key == key) return map->entries.at[i].value;
  }
  return 0;
}

// The key must be absent.
void map_add(Memory *memory, Map *map, uint64_t key, Id value);
// The key must be present.
void map_remove(Map *map, uint64_t key);

#define HASH_SEED UINT64_C(0xCBF29CE484222325)

// FNV-1a, continued from `hash`.
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size);
