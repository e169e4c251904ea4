// Builds a mesh's tree top-down: each node's leaves are split at the median twice, along their longest extent.
#include "engine/collision/mesh/mesh.h"
#include "engine/collision/shapes/shape_def.h"

// A multiple of four, so that the lowest nodes are full.
static int32_t lower_half(int32_t count) { return count <= 4 ? count : (count + 7) / 8 * 4; }

// Where the range of leaves of each of a node's four children ends.
static void quarter(int32_t count, int32_t ends[4]) {
  int32_t half = lower_half(count);
  ends[0] = lower_half(half);
  ends[1] = half;
  ends[2] = half + lower_half(count - half);
  ends[3] = count;
  for (int i = 0; i < 4 && count <= 4; i++) ends[i] = min_int(i + 1, count);
}

int32_t mesh_count_nodes(int32_t leaves) {
  int32_t ends[4], count = 1;
  quarter(leaves, ends);
  for (int32_t i = 0, start = 0; i < 4; start = ends[i++])
    count += ends[i] - start > 1 ? mesh_count_nodes(ends[i] - start) : 0;
  return count;
}

static void swap_leaves(MeshLeaf *a, MeshLeaf *b) {
  MeshLeaf spare = *a;
  *a = *b;
  *b = spare;
}

// Quickselect, with pivots from a hash so that no regular order of facets makes it slow.
static void select_leaves(MeshLeaf *leaves, int32_t count, int32_t nth, int axis) {
  uint32_t hash = (uint32_t)count;
  for (int32_t low = 0, high = count - 1; low < high;) {
    hash = hash * 1664525U + 1013904223U;
    float pivot = leaves[low + (int32_t)((hash >> 8) % (uint32_t)(high - low + 1))].center.raw[axis];
    int32_t i = low, k = high;
    while (i <= k) {
      while (leaves[i].center.raw[axis] < pivot) i++;
      while (leaves[k].center.raw[axis] > pivot) k--;
      if (i <= k) swap_leaves(&leaves[i++], &leaves[k--]);
    }
    if (k < nth) low = i;
    if (nth < i) high = k;
  }
}

static void halve_leaves(MeshLeaf *leaves, int32_t count) {
  if (count <= 4) return;
  Box spread = box_at(leaves[0].center);
  for (int32_t i = 1; i < count; i++) spread = box_union(spread, box_at(leaves[i].center));
  select_leaves(leaves, count, lower_half(count), vec_largest_axis(box_size(spread)));
}

// Builds the next free node, and returns its bounds.
static Box build_mesh_node(Mesh *mesh, MeshLeaf *leaves, int32_t count, int32_t *built) {
  MeshNode *node = &mesh_nodes(mesh)[(*built)++];
  int32_t ends[4];
  quarter(count, ends);
  halve_leaves(leaves, count);
  halve_leaves(leaves, ends[1]);
  halve_leaves(leaves + ends[1], count - ends[1]);
  Box all = NO_BOX;
  for (int32_t i = 0, start = 0; i < 4; start = ends[i++]) {
    int32_t share = ends[i] - start, child = share == 1 ? ~leaves[start].index : *built;
    Box bounds = share == 0   ? NO_BOX
                 : share == 1 ? mesh_leaf_bounds(mesh, ~child)
                              : build_mesh_node(mesh, leaves + start, share, built);
    node->children[i] = bounds.min.x <= bounds.max.x ? child : 0;
    for (int axis = 0; axis < DIM; axis++) {
      node->boxes.min[axis][i] = node->children[i] ? bounds.min.raw[axis] : 0;
      node->boxes.max[axis][i] = node->children[i] ? bounds.max.raw[axis] : 0;
    }
    all = box_union(all, bounds);
  }
  return all;
}

void mesh_build(ShapeScratch *scratch, Mesh *mesh) {
  int32_t count = mesh_leaf_count(mesh), built = 0;
  array_resize(scratch->memory, scratch->leaves, count);
  for (int32_t i = 0; i < count; i++) scratch->leaves.at[i] = (MeshLeaf){box_middle(mesh_leaf_bounds(mesh, i)), i};
  mesh->bounds = build_mesh_node(mesh, scratch->leaves.at, count, &built);
}
