// Tests all the children of a tree's node at once, in SIMD lanes.
#pragma once

#include "base/lanes.h"
#include "engine/collision/tree/tree_node.h"

enum { TREE_STACK = 512, BREADTH_FIRST = 256 };

#define CHILD_LANES(array, first) (*(const Lanes *)&(array)[first])

LANES_INLINE uint32_t overlapping_children(const TreeNode *node, Box box) {
  uint32_t bits = 0;
#pragma GCC unroll 4
  for (int first = 0; first < TREE_WIDTH; first += LANES) {
    Mask overlaps = at_most(CHILD_LANES(node->min[0], first), splat(box.max.raw[0])) &
                    at_most(splat(box.min.raw[0]), CHILD_LANES(node->max[0], first));
#pragma GCC unroll 2
    for (int axis = 1; axis < DIM; axis++) {
      overlaps &= at_most(CHILD_LANES(node->min[axis], first), splat(box.max.raw[axis])) &
                  at_most(splat(box.min.raw[axis]), CHILD_LANES(node->max[axis], first));
    }
    bits |= mask_bits(overlaps) << first;
  }
  return bits;
}

#if LANES == 8
// For each set of eight bits, the places of those that are set, four bits each.
#define PLACE(bits, i) (((bits) >> (i)&1U) * (i) << 4 * __builtin_popcount((bits) & ((1U << (i)) - 1)))
#define PLACES(bits)                                                                                                   \
  (PLACE(bits, 1) | PLACE(bits, 2) | PLACE(bits, 3) | PLACE(bits, 4) | PLACE(bits, 5) | PLACE(bits, 6) | PLACE(bits, 7))
#define PLACES_4(from) PLACES(from), PLACES((from) + 1), PLACES((from) + 2), PLACES((from) + 3)
#define PLACES_16(from) PLACES_4(from), PLACES_4((from) + 4), PLACES_4((from) + 8), PLACES_4((from) + 12)
#define PLACES_64(from) PLACES_16(from), PLACES_16((from) + 16), PLACES_16((from) + 32), PLACES_16((from) + 48)
static const uint32_t SET_BITS[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128), PLACES_64(192)};

LANES_INLINE int32_t compress_eight(const Id *from, uint32_t bits, Id *to) {
  Offsets order = ((Offsets){0} + SET_BITS[bits]) >> (Offsets){0, 4, 8, 12, 16, 20, 24, 28};
  _mm256_storeu_si256((__m256i *)to, _mm256_permutevar8x32_epi32(*(const __m256i *)from, (__m256i)order));
  return __builtin_popcount(bits);
}
#endif

// Writes the chosen children and returns how many. It may overwrite up to TREE_WIDTH places.
LANES_INLINE int32_t copy_children(const TreeNode *node, uint32_t bits, Id *to) {
#if LANES == 16
  _mm512_storeu_si512(to, _mm512_maskz_compress_epi32((Mask)bits, _mm512_load_si512(node->children)));
  return __builtin_popcount(bits);
#elif LANES == 8
  int32_t count = compress_eight(node->children, bits & UINT8_MAX, to);
  return count + compress_eight(node->children + LANES, bits >> LANES, to + count);
#else
  int32_t count = 0;
  FOR_EACH_BIT(child, bits) to[count++] = node->children[child];
  return count;
#endif
}

// Breadth first, so that one node's test need not wait for the last one's; but depth first when the queue is long.
static int32_t tree_collect_lanes(const TreeNode *nodes, Id root, Box box, Id *items, int32_t room) {
  Id queue[TREE_STACK], spare[TREE_WIDTH];
  int32_t head = 0, tail = 1, count = 0;
  queue[0] = root;
  while (head < tail && count <= room) {
    const TreeNode *node = &nodes[tail < BREADTH_FIRST ? queue[head++] : queue[--tail]];
    uint32_t bits = overlapping_children(node, box);
    if (node->is_leaf) count += copy_children(node, bits, count + TREE_WIDTH <= room ? items + count : spare);
    else tail += copy_children(node, bits, queue + tail);
  }
  return count;
}

static uint32_t tree_raycast_lanes(const TreeNode *node, const TreeRay *ray, float limit, float *fractions) {
  uint32_t bits = 0;
  for (int first = 0; first < node->count; first += LANES) {
    Lanes enters = splat(0), leaves = splat(limit);
    for (int axis = 0; axis < DIM; axis++) {
      Lanes low =
          (CHILD_LANES(node->min[axis], first) - (ray->from.raw[axis] + ray->half.raw[axis])) * ray->inverse.raw[axis];
      Lanes high =
          (CHILD_LANES(node->max[axis], first) - (ray->from.raw[axis] - ray->half.raw[axis])) * ray->inverse.raw[axis];
      enters = lanes_max(enters, lanes_min(low, high));
      leaves = lanes_min(leaves, lanes_max(low, high));
    }
    memcpy(fractions + first, &enters, sizeof enters);
    bits |= mask_bits(at_most(enters * 0.99999F, leaves)) << first;
  }
  return bits & ((1U << node->count) - 1);
}

LANES_INLINE float least_of(const float *values) {
  Lanes least = CHILD_LANES(values, 0);
  for (int first = LANES; first < TREE_WIDTH; first += LANES) least = lanes_min(least, CHILD_LANES(values, first));
#if LANES == 16
  return _mm512_reduce_min_ps(least);
#else
  float lanes[LANES];
  memcpy(lanes, &least, sizeof lanes);
  for (int half = LANES / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; i++) lanes[i] = min_of(lanes[i], lanes[i + half]);
  }
  return lanes[0];
#endif
}

// The cost is how much the child's perimeter grows, and a little of that perimeter, so that a
// small box joins a small child and not a huge one that happens to hold it.
LANES_INLINE int cheapest_child(const TreeNode *node, Box box) {
  _Alignas(64) float costs[TREE_WIDTH];
  for (int first = 0; first < TREE_WIDTH; first += LANES) {
    Lanes cost = splat(0);
    for (int axis = 0; axis < DIM; axis++) {
      Lanes min = CHILD_LANES(node->min[axis], first), max = CHILD_LANES(node->max[axis], first);
      Lanes grown = lanes_max(max, splat(box.max.raw[axis])) - lanes_min(min, splat(box.min.raw[axis]));
      cost += grown - 0.97F * (max - min); // an unused place has an infinite cost
    }
    memcpy(costs + first, &cost, sizeof cost);
  }
  Lanes least = splat(least_of(costs));
  uint32_t bits = 1U << (node->count - 1);
  for (int first = 0; first < TREE_WIDTH; first += LANES)
    bits |= mask_bits(at_most(CHILD_LANES(costs, first), least)) << first;
  return __builtin_ctz(bits);
}

static Id tree_choose_lanes(const TreeNode *nodes, Id root, Box box) {
  Id id = root;
  while (!nodes[id].is_leaf) id = nodes[id].children[cheapest_child(&nodes[id], box)];
  return id;
}
