// Snapshots, and what those of one world share.
#pragma once

#include "base/heap.h"

typedef struct {
  void *bytes;
  size_t capacity;
} SnapshotBuffer;

// It begins zeroed, and must stay at one address from when it is written until it is released.
typedef struct Snapshot {
  SnapshotBuffer buffer;
  size_t page_count, block_count; // the blocks are its pages and then the heap's shared blocks
  size_t copied_bytes;            // what it did not share when it was written
  struct Snapshot *newer, *older;
} Snapshot;

// This outlasts the closing of its world, until each snapshot has been released.
typedef struct {
  const ToppleAllocator *allocator;
  Snapshot *newest; // to be written or read
  // Left by a snapshot that was written over, for the next. A spare page holds the address of another.
  SharedBlock *spare_pages;
  SnapshotBuffer spare_buffer;
  size_t bytes; // of all buffers and pages
} SnapshotStore;
