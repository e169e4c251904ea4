// A mesh or a height field as it is stored: one shared blob, with a tree of boxes over its triangles. It is unscaled,
// and never changes once it is built.
#pragma once

#include "base/quad.h"
#include "d3/polyhedron.h"
#include "d3/triangle.h"

enum { MAX_HEIGHTS = 4097 * 4097, BLOCK_CELLS = 4 };

typedef struct {
  Quad min[3], max[3];
} FourBoxes;

// A child is a node, or the complement of a leaf, or 0 for none. A leaf is one triangle of a mesh, or a square block of
// a height field's cells.
typedef struct {
  FourBoxes boxes;
  int32_t children[4];
} MeshNode;

// The head of the blob. Its nodes follow, and then a mesh's points and three indices for each triangle, or else
// heights.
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
// Builds the tree and the bounds, once the rest is filled in.
INTERNAL void mesh_build(Workshop *shop, Mesh *mesh);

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

static inline Triangle mesh_triangle(const Mesh *mesh, int32_t index, Vec scale) {
  int32_t corners[3];
  mesh_corners(mesh, index, corners);
  return (Triangle){{vec_mul(mesh_point(mesh, corners[0]), scale), vec_mul(mesh_point(mesh, corners[1]), scale),
                     vec_mul(mesh_point(mesh, corners[2]), scale)}};
}

// A sliver that is no wider than the rounding of its points has no normal worth the name, and is left out.
INTERNAL bool triangle_has_area(const Triangle *triangle);

// A leaf's cells: from the first column and row, to one past the last.
typedef struct {
  int32_t from[2], to[2];
} Cells;

static inline Cells block_cells(const Mesh *mesh, int32_t block) {
  int32_t across = blocks_across(mesh->columns), column = block % across * BLOCK_CELLS,
          row = block / across * BLOCK_CELLS;
  return (Cells){
      {column, row},
      {min_int(column + BLOCK_CELLS, mesh->columns - 1), min_int(row + BLOCK_CELLS, heightfield_rows(mesh) - 1)}};
}
