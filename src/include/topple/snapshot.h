// Copies of a world: snapshots to go back to, and bytes to send or store. Either goes on with the same bits.
#pragma once

#include "world.h"

TOPPLE_BEGIN

typedef struct ToppleSnapshot ToppleSnapshot;

// Makes one if `*snapshot` is NULL, or else writes over it, which allocates nothing once a ring of them is warm.
// If memory runs out here, the world and the snapshot stay as they were.
TOPPLE_API ToppleError topple_snapshot_write(ToppleWorld *world, ToppleSnapshot **snapshot);
// Ids that were alive when it was written are so again.
TOPPLE_API ToppleError topple_snapshot_restore(ToppleWorld *world, ToppleSnapshot *snapshot);
// The bytes that it did not share with the snapshot before it.
TOPPLE_API size_t topple_snapshot_size(const ToppleSnapshot *snapshot);
// Takes NULL too.
TOPPLE_API void topple_snapshot_destroy(ToppleSnapshot *snapshot);

// The bytes last until this is next called.
TOPPLE_API ToppleError topple_world_encode(ToppleWorld *world, ToppleBytes *bytes);
// The bytes may come from a stranger, another platform or an earlier version. Of `def`, which may be NULL, it takes
// the threads, the allocator, the job system and the observer. Objects keep TOPPLE_PART_ID and TOPPLE_JOINT_ID, but not
// their ToppleId. Hooks are to be made again; those made before the first step go on from where the old ones were.
TOPPLE_API ToppleError topple_world_decode(ToppleBytes bytes, const ToppleWorldDef *def, ToppleWorld **world);

TOPPLE_END
