// Blocks of any size inside one array, named by offset, so that copying the array copies them all.
#pragma once

#include "base/memory.h"

// An empty blob has size 0.
typedef struct {
  int32_t at, size;
} Blob;

typedef struct {
  _Alignas(16) uint8_t bytes[16];
} HeapUnit;

enum { HEAP_SIZE_CLASSES = 28 };

typedef struct {
  ARRAY(HeapUnit) units;
  int32_t free[HEAP_SIZE_CLASSES]; // for each power of two, a list of offsets plus one
} Heap;

// Taking a blob may move the heap: pointers from blob_data do not survive it.
Blob heap_take(Memory *memory, Heap *heap, size_t size);
Blob heap_copy(Memory *memory, Heap *heap, Blob blob);
void heap_give(Heap *heap, Blob *blob);

static inline void *blob_data(const Heap *heap, Blob blob) { return blob.size ? heap->units.at + blob.at : NULL; }

static inline bool blob_equal(const Heap *heap, Blob a, Blob b) {
  return a.size == b.size && (a.size == 0 || memcmp(blob_data(heap, a), blob_data(heap, b), (size_t)a.size) == 0);
}
