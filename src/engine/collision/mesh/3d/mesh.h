// A mesh or a height field as it is stored: one shared blob, with a tree of boxes over its triangles. It is unscaled,
// and never changes once it is built.
#pragma once

#include "engine/collision/mesh/3d/facet.h"
#include "engine/collision/shapes/3d/core.h"

enum { BLOCK_CELLS = 4 };

// The blob's header. The nodes follow, and then either a mesh's points and three indices for each triangle, or heights.
typedef struct {
  int32_t node_count;
  int32_t point_count, triangle_count;
  int32_t columns; // of a height field's points; 0 for a mesh
  float width, depth;
  Box bounds; // of the triangles that have an area
} Mesh;

_Static_assert(sizeof(Mesh) % _Alignof(MeshNode) == 0, "the nodes follow it");

INTERNAL Mesh mesh_head(int32_t point_count, int32_t triangle_count);
INTERNAL Mesh heightfield_head(int32_t point_count, int32_t columns, float width, float depth);
INTERNAL size_t mesh_size(const Mesh *head);

static inline bool mesh_is_empty(const Mesh *mesh) { return mesh->bounds.min.x > mesh->bounds.max.x; }
static inline MeshNode *mesh_nodes(const Mesh *mesh) { return (MeshNode *)(mesh + 1); }
static inline Vec *mesh_points(const Mesh *mesh) { return (Vec *)(mesh_nodes(mesh) + mesh->node_count); }
static inline int32_t *mesh_indices(const Mesh *mesh) { return (int32_t *)(mesh_points(mesh) + mesh->point_count); }
static inline float *mesh_heights(const Mesh *mesh) { return (float *)mesh_points(mesh); }

static inline int32_t heightfield_rows(const Mesh *mesh) { return mesh->point_count / mesh->columns; }
static inline int32_t blocks_across(int32_t points) { return (points - 2) / BLOCK_CELLS + 1; }

static inline Vec heightfield_point(const Mesh *mesh, int32_t column, int32_t row) {
  int32_t across = mesh->columns - 1, down = heightfield_rows(mesh) - 1;
  return vec_xyz((float)(2 * column - across) * mesh->width / (float)(2 * across),
                 mesh_heights(mesh)[row * mesh->columns + column],
                 (float)(2 * row - down) * mesh->depth / (float)(2 * down));
}

static inline Vec mesh_point(const Mesh *mesh, int32_t index) {
  return mesh->columns ? heightfield_point(mesh, index % mesh->columns, index / mesh->columns)
                       : mesh_points(mesh)[index];
}

// A cell is cut from its first point to the opposite one. Both halves face upwards.
static inline void mesh_corners(const Mesh *mesh, int32_t triangle, int32_t corners[3]) {
  if (!mesh->columns) {
    memcpy(corners, mesh_indices(mesh) + (ptrdiff_t)3 * triangle, 3 * sizeof *corners);
    return;
  }
  int32_t cell = triangle / 2, first = cell + cell / (mesh->columns - 1), opposite = first + mesh->columns + 1;
  corners[0] = first;
  corners[1] = triangle & 1 ? opposite : opposite - 1;
  corners[2] = triangle & 1 ? first + 1 : opposite;
}

static inline Facet mesh_facet(const Mesh *mesh, int32_t index, Vec scale) {
  int32_t corners[3];
  mesh_corners(mesh, index, corners);
  return (Facet){{vec_mul(mesh_point(mesh, corners[0]), scale), vec_mul(mesh_point(mesh, corners[1]), scale),
                  vec_mul(mesh_point(mesh, corners[2]), scale)}};
}

// A sliver that is no wider than the rounding of its points has no reliable normal, and is left out.
INTERNAL bool facet_has_area(const Facet *triangle);

// A leaf of the tree is one triangle of a mesh, or a square block of a height field's cells.
static inline int32_t mesh_leaf_count(const Mesh *mesh) {
  return mesh->columns ? blocks_across(mesh->columns) * blocks_across(heightfield_rows(mesh)) : mesh->triangle_count;
}
INTERNAL Box mesh_leaf_bounds(const Mesh *mesh, int32_t leaf);

static inline void mesh_prefetch_leaf(const Mesh *mesh, int32_t leaf) {
  for (int i = 0; i < 3 && !mesh->columns; i++) prefetch(&mesh_points(mesh)[mesh_indices(mesh)[3 * leaf + i]], 1);
}

// Goes through a leaf's triangles that may meet a box, which is unscaled.
typedef struct {
  int32_t triangle;       // of a mesh, or -1 once it has been returned
  int32_t from[2], to[2]; // a block's cells: from the first column and row, to one past the last
  int32_t column, row, half;
  float low, high;
} LeafWalk;

#define NO_LEAF ((LeafWalk){.triangle = -1})

INTERNAL void block_begin(LeafWalk *walk, const Mesh *mesh, int32_t block, const Box *box);
INTERNAL int32_t block_next(LeafWalk *walk, const Mesh *mesh, Vec scale, Facet *triangle);

static inline void leaf_begin(LeafWalk *walk, const Mesh *mesh, int32_t leaf, const Box *box) {
  walk->triangle = leaf;
  if (mesh->columns) block_begin(walk, mesh, leaf, box);
}

// Returns the triangle's index, or -1 at the end.
static inline int32_t leaf_next(LeafWalk *walk, const Mesh *mesh, Vec scale, Facet *triangle) {
  if (mesh->columns) return block_next(walk, mesh, scale, triangle);
  int32_t index = walk->triangle;
  if (index < 0) return index;
  walk->triangle = -1;
  const int32_t *corners = mesh_indices(mesh) + (ptrdiff_t)3 * index;
#pragma GCC unroll 3
  for (int i = 0; i < 3; i++) triangle->corners[i] = vec_mul(mesh_points(mesh)[corners[i]], scale);
  return index;
}

static inline const Mesh *mesh_of(const Convex *convex) { return convex->many; }
static inline Vec mesh_scale(const Hull *hull) { return hull->half; }
