#include "base/heap.h"

static int size_class(size_t size) {
  int power = 0;
  while ((sizeof(HeapUnit) << power) < size) power++;
  return power;
}

Blob heap_take(Memory *memory, Heap *heap, size_t size) {
  if (size == 0) return (Blob){0};
  if (size > INT32_MAX / 2) memory_fail(memory);
  int power = size_class(size);
  Blob blob = {heap->free[power] - 1, (int32_t)size};
  if (blob.at >= 0) {
    memcpy(&heap->free[power], &heap->units.at[blob.at], sizeof(int32_t));
  } else {
    blob.at = heap->units.count;
    array_resize(memory, heap->units, blob.at + ((int64_t)1 << power));
  }
  return blob;
}

Blob heap_copy(Memory *memory, Heap *heap, Blob blob) {
  Blob copy = heap_take(memory, heap, (size_t)blob.size);
  if (copy.size) memcpy(heap->units.at + copy.at, heap->units.at + blob.at, (size_t)blob.size);
  return copy;
}

void heap_give(Heap *heap, Blob *blob) {
  if (blob->size == 0) return;
  int power = size_class((size_t)blob->size);
  memcpy(&heap->units.at[blob->at], &heap->free[power], sizeof(int32_t));
  heap->free[power] = blob->at + 1;
  *blob = (Blob){0};
}
