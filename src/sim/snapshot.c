// A snapshot is the State, followed by the contents of each of its arrays. It refers to the heap's shared blocks.
#include "sim/sim.h"

typedef struct {
  size_t offset, item_size; // the offset of the array in the State; an item size of 0 ends the list
} Chapter;

static bool is_in_state(const World *world, const RawArray *array) {
  return (uintptr_t)array - (uintptr_t)&world->state < sizeof(State);
}

size_t snapshot_size(const World *world) {
  size_t size = sizeof(State) + sizeof(Chapter);
  for (int i = 0; i < world->memory.count; i++) {
    const RawArray *array = world->memory.owned[i].array;
    if (is_in_state(world, array)) size += sizeof(Chapter) + (size_t)array->count * world->memory.owned[i].item_size;
  }
  return size;
}

static void visit_shared_blocks(const void *snapshot, void (*visit)(SharedBlock *)) {
  Chapter chapter;
  for (const char *from = (const char *)snapshot + sizeof(State);
       memcpy(&chapter, from, sizeof chapter), chapter.item_size;) {
    RawArray array;
    memcpy(&array, (const char *)snapshot + chapter.offset, sizeof array);
    from += sizeof chapter;
    for (int32_t i = 0; chapter.offset == offsetof(State, heap.shared) && i < array.count; i++) {
      SharedSlot slot;
      memcpy(&slot, from + (size_t)i * sizeof slot, sizeof slot);
      visit(slot.block);
    }
    from += (size_t)array.count * chapter.item_size;
  }
}

void snapshot_release(const void *snapshot) { visit_shared_blocks(snapshot, shared_release); }

static char *put(char *to, const void *from, size_t size) { return (char *)memcpy(to, from, size) + size; }

void snapshot_write(const World *world, void *snapshot) {
  char *to = put(snapshot, &world->state, sizeof(State));
  for (int i = 0; i < world->memory.count; i++) {
    const RawArray *array = world->memory.owned[i].array;
    if (!is_in_state(world, array)) continue;
    Chapter chapter = {(size_t)((const char *)array - (const char *)&world->state), world->memory.owned[i].item_size};
    to = put(put(to, &chapter, sizeof chapter), array->at, (size_t)array->count * chapter.item_size);
  }
  put(to, &(Chapter){0}, sizeof(Chapter));
  visit_shared_blocks(snapshot, shared_retain);
}

// Arrays never shrink, so each has room for what it once held, and nothing here can fail.
void snapshot_read(World *world, const void *snapshot) {
  visit_shared_blocks(snapshot, shared_retain);
  heap_release_shared(&world->state.heap);
  RawArray present[MEMORY_MAX_ARRAYS] = {0};
  for (int i = 0; i < world->memory.count; i++) present[i] = *world->memory.owned[i].array;
  memcpy(&world->state, snapshot, sizeof(State));
  world->scratch.is_arranged = world->scratch.mechanisms.is_current = false;
  for (int i = 0; i < world->memory.count; i++) {
    world->memory.owned[i].array->at = present[i].at;
    world->memory.owned[i].array->capacity = present[i].capacity;
  }
  Chapter chapter;
  for (const char *from = (const char *)snapshot + sizeof(State);
       memcpy(&chapter, from, sizeof chapter), chapter.item_size;) {
    RawArray *array = (RawArray *)((char *)&world->state + chapter.offset);
    size_t size = (size_t)array->count * chapter.item_size;
    memcpy(array->at, from + sizeof chapter, size);
    from += sizeof chapter + size;
  }
}
