// A stable sort that allocates nothing once its array has grown. qsort promises neither.
#pragma once

#include "base/memory.h"

typedef struct {
  uint64_t key;
  Id id;
} Ranked;

typedef ARRAY(Ranked) Ranking;

// Sorts by rising key. The array's spare capacity is its workspace.
void ranking_sort(Memory *memory, Ranking *ranking);

// The same array as a binary heap, which gives the least key first.
void ranking_heap_push(Memory *memory, Ranking *heap, Ranked item);
Ranked ranking_heap_pop(Ranking *heap);

// A key that sorts as the float does.
static inline uint32_t float_rank(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits >> 31 ? ~bits : bits | 0x80000000U;
}
