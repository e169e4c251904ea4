#include "engine/collision/mesh/walk.h"

#define ROUNDING (8 * FLT_EPSILON)
#define CACHE_LEAD 4.0F   // moves
#define CACHE_SLACK 0.08F // of a box's size

Box box_within(Frame frame, Box box) {
  Vec half = vec_scale(box_size(box), 0.5F), middle = frame_undo(frame, box_middle(box));
  float rounding = ROUNDING * vec_largest(vec_add(vec_abs(box_middle(box)), vec_abs(frame.origin)));
  Vec reach;
  for (int axis = 0; axis < DIM; axis++)
    reach.raw[axis] = vec_dot(vec_abs(rot_apply(frame.rotation, vec_axis(axis))), half);
  return box_grown((Box){vec_sub(middle, reach), vec_add(middle, reach)}, rounding);
}

MovingBox moving_box(Box box, Vec delta, Vec scale) {
  box = box_grown(box, ROUNDING * vec_largest(vec_add(vec_max(vec_abs(box.min), vec_abs(box.max)), vec_abs(delta))));
  MovingBox probe = {.is_long = vec_largest(vec_abs(delta)) > vec_smallest(box_size(box))};
  probe.box = box_union(box_at(vec_div(box.min, scale)), box_at(vec_div(box.max, scale)));
  delta = vec_div(delta, scale);
  probe.swept = box_swept(probe.box, delta);
  for (int axis = 0; axis < DIM && probe.is_long; axis++)
    probe.inverse_delta.raw[axis] = fabsf(delta.raw[axis]) > 1e-18F ? 1 / delta.raw[axis] : 1e18F;
  return probe;
}

void mesh_walk_begin_within(MeshWalk *walk, const Convex *mesh, Box box, Vec delta) {
  walk->hull = mesh->hull;
  walk->mesh = mesh_of(mesh);
  walk->probe = moving_box(box, delta, mesh_scale(mesh->hull));
  walk->stack[0] = 0;
  walk->depth = 1;
  walk->leaf_count = 0;
  walk->leaf = NO_LEAF;
}

void mesh_walk_begin(MeshWalk *walk, const Convex *mesh, Box box, Vec delta) {
  Frame frame = core_frame(mesh);
  mesh_walk_begin_within(walk, mesh, box_within(frame, box), rot_undo(frame.rotation, delta));
}

// Finds a batch of leaves, with no branch on a node's children to mispredict.
static void find_leaves(MeshWalk *walk) {
  const MeshNode *nodes = mesh_nodes(walk->mesh);
  const MovingBox probe = walk->probe;
  int depth = walk->depth, count = 0;
  while (depth > 0 && count <= MESH_BATCH - 4) {
    const MeshNode *node = &nodes[walk->stack[--depth]];
    uint32_t met = quad_bits(entry_times(&probe, &node->boxes) <= 1);
    int below = depth;
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; lane++) {
      int32_t child = node->children[lane], is_met = (int32_t)(met >> lane & 1);
      walk->stack[depth] = child;
      walk->leaves[count] = ~child;
      depth += is_met & (child > 0);
      count += is_met & (child < 0);
    }
    for (; below < depth - 1; below++) prefetch(&nodes[walk->stack[below]], sizeof *nodes);
  }
  walk->depth = depth;
  walk->leaf_count = count;
  for (int i = 0; i < count; i++) mesh_prefetch_leaf(walk->mesh, walk->leaves[i]);
}

// Caches the nodes for a few more moves like this one, plus a margin. Returns false if there are too many.
static bool fill_cache(MeshCache *cache, const MeshNode *nodes, const MovingBox *path) {
  Box swept = path->swept, start = path->box;
  Box ahead = {vec_along(swept.min, vec_sub(swept.min, start.min), CACHE_LEAD),
               vec_along(swept.max, vec_sub(swept.max, start.max), CACHE_LEAD)};
  Vec slack = vec_scale(box_size(start), CACHE_SLACK);
  const MovingBox probe = {.swept = {vec_sub(ahead.min, slack), vec_add(ahead.max, slack)}};
  *cache = (MeshCache){NO_BOX};
  int32_t stack[MESH_STACK];
  stack[0] = 0;
  for (int depth = 1; depth > 0;) {
    int32_t index = stack[--depth], has_leaf = false;
    uint32_t met = quad_bits(entry_times(&probe, &nodes[index].boxes) <= 1);
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; lane++) {
      int32_t child = stack[depth] = nodes[index].children[lane], is_met = (int32_t)(met >> lane & 1);
      depth += is_met & (child > 0);
      has_leaf |= is_met & (child < 0);
    }
    if (has_leaf && cache->count == CACHED_NODES) return false;
    if (has_leaf) cache->nodes[cache->count++] = index;
  }
  cache->box = probe.swept;
  return true;
}

void mesh_walk_use_cache(MeshWalk *walk, MeshCache *cache) {
  _Static_assert(4 * CACHED_NODES <= MESH_BATCH - 4,
                 "the same leaves are one batch with no cache, and so in the same order");
  const MeshNode *nodes = mesh_nodes(walk->mesh);
  if (!box_holds(cache->box, walk->probe.swept) && !fill_cache(cache, nodes, &walk->probe)) return;
  int count = 0;
  for (int i = 0; i < cache->count; i++) {
    const MeshNode *node = &nodes[cache->nodes[i]];
    uint32_t met = quad_bits(entry_times(&walk->probe, &node->boxes) <= 1);
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; lane++) {
      walk->leaves[count] = ~node->children[lane];
      count += (int32_t)(met >> lane & 1) & (node->children[lane] < 0);
    }
  }
  walk->depth = 0;
  walk->leaf_count = count;
  for (int i = 0; i < count; i++) mesh_prefetch_leaf(walk->mesh, walk->leaves[i]);
}

int32_t mesh_walk_next(MeshWalk *walk, Facet *facet) {
  for (;;) {
    int32_t index = leaf_next(&walk->leaf, walk->mesh, mesh_scale(walk->hull), facet);
    if (index >= 0) return index;
    if (walk->leaf_count == 0 && walk->depth > 0) find_leaves(walk);
    if (walk->leaf_count == 0) return -1;
    leaf_begin(&walk->leaf, walk->mesh, walk->leaves[--walk->leaf_count], &walk->probe.swept);
  }
}

// The translation is applied last, so that a distant part's position does not round the facet's shape.
bool mesh_hull_of(const Hull *mesh, const Facet *facet, Hull *hull) {
  Vec corners[DIM];
  for (int i = 0; i < DIM; i++) corners[i] = hull_outwards(mesh, facet->corners[i]);
  *hull = hull_of_facet(corners);
  hull->center = vec_add(hull->center, mesh->center);
  Convex convex = convex_of_facet(hull, FRAME_IDENTITY);
  return !vec_is_zero(convex_flat_normal(&convex));
}

int32_t mesh_walk_next_hull(MeshWalk *walk, Hull *facet) {
  Facet own;
  int32_t index;
  do index = mesh_walk_next(walk, &own);
  while (index >= 0 && !mesh_hull_of(walk->hull, &own, facet));
  return index + 1;
}
