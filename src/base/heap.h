// Blocks of any size inside one array, addressed by offset, so that copying the array copies them all. A shared blob is
// outside that array and is reference-counted, so copies of the heap share it.
#pragma once

#include "base/memory.h"

// An empty blob has size 0. A shared one has the complement of its slot for `at`.
typedef struct {
  int32_t at, size;
} Blob;

typedef struct {
  _Alignas(16) uint8_t bytes[16];
} HeapUnit;

typedef struct {
  size_t references;
  ToppleAllocator allocator; // that frees it
  HeapUnit units[];
} SharedBlock;

typedef struct {
  SharedBlock *block; // NULL in a free slot
  size_t blobs;       // how many refer to it
} SharedSlot;

enum { HEAP_SIZE_CLASSES = 28 };

typedef struct {
  ARRAY(HeapUnit) units;
  int32_t free[HEAP_SIZE_CLASSES]; // for each power of two, a list of offsets plus one
  ARRAY(SharedSlot) shared;
  int32_t first_free_slot; // no earlier slot is free
  size_t shared_bytes;
} Heap;

// Allocating a blob may move the heap, which invalidates pointers from blob_data.
Blob heap_take(Memory *memory, Heap *heap, size_t size);
// It is zeroed, never moves, and must not change once the heap may have been copied.
Blob heap_take_shared(Memory *memory, Heap *heap, size_t size);
Blob heap_copy(Memory *memory, Heap *heap, Blob blob);
void heap_give(Heap *heap, Blob *blob);

// Each copy of a heap holds a reference to its shared blocks. Both of these accept NULL.
void shared_retain(SharedBlock *block);
void shared_release(SharedBlock *block);
// For a heap that is about to be freed or written over.
void heap_release_shared(Heap *heap);

static inline void *blob_data(const Heap *heap, Blob blob) {
  if (blob.size == 0) return NULL;
  return blob.at >= 0 ? heap->units.at + blob.at : heap->shared.at[~blob.at].block->units;
}

static inline bool blob_equal(const Heap *heap, Blob a, Blob b) {
  return a.size == b.size && (a.size == 0 || memcmp(blob_data(heap, a), blob_data(heap, b), (size_t)a.size) == 0);
}
