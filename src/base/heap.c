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

Blob heap_take_shared(Memory *memory, Heap *heap, size_t size) {
  if (size > INT32_MAX / 2) memory_fail(memory);
  int32_t slot = heap->first_free_slot;
  while (slot < heap->shared.count && heap->shared.at[slot].block) slot++;
  if (slot == heap->shared.count) array_push(memory, heap->shared, (SharedSlot){0});
  SharedBlock *block = reallocate(&memory->allocator, NULL, sizeof *block + size);
  if (!block) memory_fail(memory);
  *block = (SharedBlock){1, memory->allocator};
  memset(block->units, 0, size);
  heap->shared.at[slot] = (SharedSlot){block, 1};
  heap->first_free_slot = slot + 1;
  heap->shared_bytes += size;
  return (Blob){~slot, (int32_t)size};
}

void shared_retain(SharedBlock *block) {
  if (block) block->references++;
}

void shared_release(SharedBlock *block) {
  if (!block || --block->references > 0) return;
  ToppleAllocator allocator = block->allocator;
  reallocate(&allocator, block, 0);
}

void heap_release_shared(Heap *heap) {
  while (heap->shared.count > 0) shared_release(heap->shared.at[--heap->shared.count].block);
}

Blob heap_copy(Memory *memory, Heap *heap, Blob blob) {
  if (blob.at < 0) {
    heap->shared.at[~blob.at].blobs++;
    return blob;
  }
  Blob copy = heap_take(memory, heap, (size_t)blob.size);
  if (copy.size) memcpy(heap->units.at + copy.at, heap->units.at + blob.at, (size_t)blob.size);
  return copy;
}

static void give_shared(Heap *heap, Blob blob) {
  SharedSlot *slot = &heap->shared.at[~blob.at];
  if (--slot->blobs > 0) return;
  shared_release(slot->block);
  slot->block = NULL;
  heap->shared_bytes -= (size_t)blob.size;
  if (~blob.at < heap->first_free_slot) heap->first_free_slot = ~blob.at;
}

void heap_give(Heap *heap, Blob *blob) {
  if (blob->size == 0) return;
  if (blob->at < 0) {
    give_shared(heap, *blob);
  } else {
    int power = size_class((size_t)blob->size);
    memcpy(&heap->units.at[blob->at], &heap->free[power], sizeof(int32_t));
    heap->free[power] = blob->at + 1;
  }
  *blob = (Blob){0};
}
