// Finding parts by name.
//
// The parts whose names have one hash are in one search tree (a treap), sorted by name, then bodies before children,
// and then in the order of a walk of the whole world. So a search wants the first part after some key.
#include "engine/dynamics/bodies/part.h"

// A place in that order.
typedef struct {
  const char *name;
  size_t length;
  bool is_child;
  Id part; // 0 comes before all
} NameKey;

static NameKey key_of(const World *world, Id id) {
  const Part *part = part_at(world, id);
  const char *name = blob_data(&world->state.heap, part->def.name);
  return (NameKey){name ? name : "", name ? (size_t)part->def.name.size - 1 : 0, part->parent != 0, id};
}

static int compare_names(NameKey a, NameKey b) {
  if (a.length != b.length) return a.length < b.length ? -1 : 1;
  int order = memcmp(a.name, b.name, a.length);
  return order ? order : a.is_child - b.is_child;
}

// Parents come before their children, and siblings, or bodies, in order of rank.
static bool is_walked_before(const World *world, Id a, Id b) {
  int deeper = part_depth(world, a) - part_depth(world, b);
  for (int i = 0; i < deeper; i++) a = part_at(world, a)->parent;
  for (int i = 0; i > deeper; i--) b = part_at(world, b)->parent;
  if (a == b) return deeper < 0;
  while (part_at(world, a)->parent != part_at(world, b)->parent) {
    a = part_at(world, a)->parent;
    b = part_at(world, b)->parent;
  }
  return part_at(world, a)->rank < part_at(world, b)->rank;
}

static bool comes_after(const World *world, Id id, NameKey key) {
  int order = compare_names(key_of(world, id), key);
  return order ? order > 0 : is_walked_before(world, key.part, id);
}

static uint64_t priority_of(Id id) {
  uint64_t bits = (uint64_t)id * 0x9E3779B97F4A7C15U;
  return (bits ^ bits >> 32) * 0x9E3779B97F4A7C15U;
}

static Id *branch_towards(World *world, Id id, NameKey key) {
  return comes_after(world, id, key) ? &part_at(world, id)->by_name.before : &part_at(world, id)->by_name.after;
}

static uint64_t hash_of(NameKey key) { return hash_bytes(HASH_SEED, key.name, key.length) | 1; }

static void set_top(World *world, uint64_t hash, Id old_top, Id top) {
  if (top == old_top) return;
  if (old_top) map_remove(&world->state.named, hash);
  if (top) map_add(&world->memory, &world->state.named, hash, top);
}

void names_add(World *world, Id id) {
  Part *part = part_at(world, id);
  if (!part->def.name.size) return;
  NameKey key = key_of(world, id);
  uint64_t hash = hash_of(key);
  Id old_top = map_get(&world->state.named, hash), top = old_top, *link = &top;
  while (*link && priority_of(*link) > priority_of(id)) link = branch_towards(world, *link, key);
  // The subtree that was there is split between the part's two branches.
  Id *before = &part->by_name.before, *after = &part->by_name.after;
  for (Id rest = *link; rest;) {
    if (comes_after(world, rest, key)) {
      *after = rest;
      after = &part_at(world, rest)->by_name.before;
      rest = *after;
    } else {
      *before = rest;
      before = &part_at(world, rest)->by_name.after;
      rest = *before;
    }
  }
  *before = *after = 0;
  *link = id;
  set_top(world, hash, old_top, top);
}

void names_remove(World *world, Id id) {
  const Part *part = part_at(world, id);
  if (!part->def.name.size) return;
  NameKey key = key_of(world, id);
  uint64_t hash = hash_of(key);
  Id old_top = map_get(&world->state.named, hash), top = old_top, *link = &top;
  while (*link != id) link = branch_towards(world, *link, key);
  // Its two branches are merged in its place.
  Id before = part->by_name.before, after = part->by_name.after;
  while (before && after) {
    if (priority_of(before) > priority_of(after)) {
      *link = before;
      link = &part_at(world, before)->by_name.after;
      before = *link;
    } else {
      *link = after;
      link = &part_at(world, after)->by_name.before;
      after = *link;
    }
  }
  *link = before ? before : after;
  set_top(world, hash, old_top, top);
}

Id names_find(const World *world, Id top, const char *name, size_t length) {
  NameKey key = {name, length, top != 0, top};
  Id first = 0;
  for (Id id = map_get(&world->state.named, hash_of(key)); id;) {
    bool is_after = comes_after(world, id, key);
    if (is_after) first = id;
    id = is_after ? part_at(world, id)->by_name.before : part_at(world, id)->by_name.after;
  }
  if (!first || compare_names(key_of(world, first), key) != 0) return 0;
  return !top || part_is_under(world, first, top) ? first : 0;
}
