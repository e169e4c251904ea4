#include "engine/state/snapshot.h"
#include "engine/api/entry.h"

struct ToppleSnapshot {
  Snapshot engine;
  ToppleWorld *world; // whose store has its pages
};

static ToppleError check_snapshot(const ToppleWorld *self, const ToppleSnapshot *snapshot) {
  if (!snapshot) return FAILURE(TOPPLE_BAD_VALUE, "expected a snapshot");
  return snapshot->world == self ? SUCCESS : FAILURE(TOPPLE_BAD_VALUE, "that snapshot is of another world");
}

ToppleError topple_snapshot_write(ToppleWorld *self, ToppleSnapshot **snapshot) {
  TRY(check_between_steps(self));
  if (*snapshot) {
    TRY(check_snapshot(self, *snapshot));
    return snapshot_write(&self->engine, &(*snapshot)->engine) ? SUCCESS : OUT_OF_MEMORY;
  }
  ToppleSnapshot *made = reallocate(&self->engine.memory.allocator, NULL, sizeof *made);
  if (!made) return OUT_OF_MEMORY;
  *made = (ToppleSnapshot){.world = self};
  self->holders++;
  if (!snapshot_write(&self->engine, &made->engine)) return topple_snapshot_destroy(made), OUT_OF_MEMORY;
  *snapshot = made;
  return SUCCESS;
}

ToppleError topple_snapshot_restore(ToppleWorld *self, ToppleSnapshot *snapshot) {
  TRY(check_between_steps(self));
  TRY(check_snapshot(self, snapshot));
  snapshot_read(&self->engine, &snapshot->engine);
  notify_observer(self, TOPPLE_WORLD_RESTORED, TOPPLE_NO_ID);
  return self->failure;
}

size_t topple_snapshot_size(const ToppleSnapshot *snapshot) { return snapshot ? snapshot->engine.copied_bytes : 0; }

void topple_snapshot_destroy(ToppleSnapshot *snapshot) {
  if (!snapshot) return;
  ToppleWorld *self = snapshot->world;
  snapshot_release(&self->engine.snapshots, &snapshot->engine);
  reallocate(&self->engine.memory.allocator, snapshot, 0);
  drop_holder(self);
}
