#include "base/sort.h"

enum { RADIX_FROM = 48, RADIX = 256 };

static void insertion_sort(Ranked *items, int32_t count) {
  for (int32_t i = 1; i < count; i++) {
    Ranked item = items[i];
    int32_t j = i;
    for (; j > 0 && items[j - 1].key > item.key; j--) items[j] = items[j - 1];
    items[j] = item;
  }
}

static void sort_by_byte(const Ranked *from, Ranked *to, int32_t count, int shift) {
  int32_t next[RADIX] = {0};
  for (int32_t i = 0; i < count; i++) next[from[i].key >> shift & (RADIX - 1)]++;
  for (int32_t digit = 0, start = 0; digit < RADIX; digit++) {
    int32_t size = next[digit];
    next[digit] = start;
    start += size;
  }
  for (int32_t i = 0; i < count; i++) to[next[from[i].key >> shift & (RADIX - 1)]++] = from[i];
}

void ranking_sort(Memory *memory, Ranking *ranking) {
  int32_t count = ranking->count;
  if (count < RADIX_FROM) {
    insertion_sort(ranking->at, count);
    return;
  }
  array_reserve(memory, *ranking, 2 * (int64_t)count);
  Ranked *from = ranking->at, *to = from + count;
  uint64_t varying = 0;
  for (int32_t i = 1; i < count; i++) varying |= from[i].key ^ from[0].key;
  for (int shift = 0; shift < 64; shift += 8) {
    if ((varying >> shift & (RADIX - 1)) == 0) continue;
    sort_by_byte(from, to, count, shift);
    Ranked *sorted = to;
    to = from;
    from = sorted;
  }
  if (from != ranking->at) memcpy(ranking->at, from, (size_t)count * sizeof *from);
}

void ranking_heap_push(Memory *memory, Ranking *heap, Ranked item) {
  array_push(memory, *heap, item);
  int32_t at = heap->count - 1;
  for (; at > 0 && item.key < heap->at[(at - 1) / 2].key; at = (at - 1) / 2) heap->at[at] = heap->at[(at - 1) / 2];
  heap->at[at] = item;
}

Ranked ranking_heap_pop(Ranking *heap) {
  Ranked least = heap->at[0], last = heap->at[--heap->count];
  int32_t at = 0;
  for (int32_t child = 1; child < heap->count; at = child, child = 2 * child + 1) {
    child += child + 1 < heap->count && heap->at[child + 1].key < heap->at[child].key;
    if (last.key <= heap->at[child].key) break;
    heap->at[at] = heap->at[child];
  }
  heap->at[at] = last;
  return least;
}
