// Builds a mesh's tree from the top: each node's leaves are halved twice, across their longest extent.
#include "d3/mesh.h"

#define NO_BOX ((Box){vec_all(FLT_MAX), vec_all(-FLT_MAX)})

// A multiple of four, so that the lowest nodes are full.
static int32_t first_half(int32_t count) { return count <= 4 ? count : (count + 7) / 8 * 4; }

// Where each of a node's four shares of its leaves ends.
static void quarter(int32_t count, int32_t ends[4]) {
  int32_t half = first_half(count);
  ends[0] = first_half(half);
  ends[1] = half;
  ends[2] = half + first_half(count - half);
  ends[3] = count;
  for (int i = 0; i < 4 && count <= 4; i++) ends[i] = min_int(i + 1, count);
}

static int32_t count_nodes(int32_t leaves) {
  int32_t ends[4], count = 1;
  quarter(leaves, ends);
  for (int32_t i = 0, start = 0; i < 4; start = ends[i++])
    count += ends[i] - start > 1 ? count_nodes(ends[i] - start) : 0;
  return count;
}

static int32_t count_leaves(const Mesh *mesh) {
  return mesh->columns ? blocks_across(mesh->columns) * blocks_across(heightfield_rows(mesh)) : mesh->triangle_count;
}

Mesh mesh_head(int32_t point_count, int32_t triangle_count) {
  return (Mesh){count_nodes(triangle_count), point_count, triangle_count};
}

Mesh heightfield_head(int32_t point_count, int32_t columns, float width, float depth) {
  Mesh head = {0, point_count, 2 * (columns - 1) * (point_count / columns - 1), columns, width, depth};
  head.node_count = count_nodes(count_leaves(&head));
  return head;
}

size_t mesh_size(const Mesh *head) {
  size_t points = (size_t)head->point_count, triangles = (size_t)head->triangle_count;
  return sizeof *head + (size_t)head->node_count * sizeof(MeshNode) +
         (head->columns ? points * sizeof(float) : points * sizeof(Vec) + 3 * triangles * sizeof(int32_t));
}

bool triangle_has_area(const Triangle *triangle) {
  Box bounds = triangle_bounds(triangle);
  float rounding = 2 * FLT_EPSILON * vec_largest(vec_max(vec_abs(bounds.min), vec_abs(bounds.max)));
  return triangle_width(triangle) > max_of(rounding, 1e-6F * vec_largest(box_size(bounds))) + 1e-9F;
}

static Box leaf_bounds(const Mesh *mesh, int32_t leaf) {
  if (!mesh->columns) {
    Triangle triangle = mesh_triangle(mesh, leaf, vec_all(1));
    return triangle_has_area(&triangle) ? triangle_bounds(&triangle) : NO_BOX;
  }
  Cells cells = block_cells(mesh, leaf);
  Box bounds = {heightfield_point(mesh, cells.from[0], cells.from[1]),
                heightfield_point(mesh, cells.to[0], cells.to[1])};
  for (int32_t row = cells.from[1]; row <= cells.to[1]; row++) {
    for (int32_t column = cells.from[0]; column <= cells.to[0]; column++) {
      float height = mesh_heights(mesh)[row * mesh->columns + column];
      bounds.min.y = min_of(bounds.min.y, height);
      bounds.max.y = max_of(bounds.max.y, height);
    }
  }
  return bounds;
}

static void swap_leaves(MeshLeaf *a, MeshLeaf *b) {
  MeshLeaf spare = *a;
  *a = *b;
  *b = spare;
}

// Hoare's selection, with pivots from a hash so that no tidy order of triangles makes it slow.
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
  select_leaves(leaves, count, first_half(count), vec_largest_axis(box_size(spread)));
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
                 : share == 1 ? leaf_bounds(mesh, ~child)
                              : build_mesh_node(mesh, leaves + start, share, built);
    node->children[i] = bounds.min.x <= bounds.max.x ? child : 0;
    for (int axis = 0; axis < 3; axis++) {
      node->boxes.min[axis][i] = node->children[i] ? bounds.min.raw[axis] : 0;
      node->boxes.max[axis][i] = node->children[i] ? bounds.max.raw[axis] : 0;
    }
    all = box_union(all, bounds);
  }
  return all;
}

void mesh_build(Workshop *shop, Mesh *mesh) {
  int32_t count = count_leaves(mesh), built = 0;
  array_resize(shop->memory, shop->leaves, count);
  for (int32_t i = 0; i < count; i++) shop->leaves.at[i] = (MeshLeaf){box_middle(leaf_bounds(mesh, i)), i};
  mesh->bounds = build_mesh_node(mesh, shop->leaves.at, count, &built);
}
