// Copies of a world's state.
#pragma once

#include "engine/dynamics/world.h"

// The snapshot may be one that was written before. Returns false, and leaves it as it was, if there is not enough
// memory.
INTERNAL bool snapshot_write(World *world, Snapshot *snapshot);
INTERNAL void snapshot_read(World *world, Snapshot *snapshot);
// Frees a snapshot. Its world may have been closed.
INTERNAL void snapshot_release(SnapshotStore *store, Snapshot *snapshot);
