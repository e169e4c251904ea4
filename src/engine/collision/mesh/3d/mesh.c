#include "engine/collision/mesh/mesh.h"
#include "engine/collision/convex/3d/manifold_points.h"
#include "engine/collision/mesh/3d/mesh.h"

Mesh mesh_head(int32_t point_count, int32_t triangle_count) {
  return (Mesh){mesh_count_nodes(triangle_count), point_count, triangle_count};
}

Mesh heightfield_head(int32_t point_count, int32_t columns, float width, float depth) {
  Mesh head = {0, point_count, 2 * (columns - 1) * (point_count / columns - 1), columns, width, depth};
  head.node_count = mesh_count_nodes(mesh_leaf_count(&head));
  return head;
}

size_t mesh_size(const Mesh *head) {
  size_t points = (size_t)head->point_count, triangles = (size_t)head->triangle_count;
  return sizeof *head + (size_t)head->node_count * sizeof(MeshNode) +
         (head->columns ? points * sizeof(float) : points * sizeof(Vec) + 3 * triangles * sizeof(int32_t));
}

bool facet_has_area(const Facet *triangle) {
  Box bounds = facet_bounds(triangle);
  float rounding = 2 * FLT_EPSILON * vec_largest(vec_max(vec_abs(bounds.min), vec_abs(bounds.max)));
  return facet_width(triangle) > max_of(rounding, 1e-6F * vec_largest(box_size(bounds))) + 1e-9F;
}

static LeafWalk whole_block(const Mesh *mesh, int32_t block) {
  int32_t across = blocks_across(mesh->columns), column = block % across * BLOCK_CELLS,
          row = block / across * BLOCK_CELLS;
  return (LeafWalk){
      .from = {column, row},
      .to = {min_int(column + BLOCK_CELLS, mesh->columns - 1), min_int(row + BLOCK_CELLS, heightfield_rows(mesh) - 1)}};
}

Box mesh_leaf_bounds(const Mesh *mesh, int32_t leaf) {
  if (!mesh->columns) {
    Facet triangle = mesh_facet(mesh, leaf, vec_all(1));
    return facet_has_area(&triangle) ? facet_bounds(&triangle) : NO_BOX;
  }
  LeafWalk cells = whole_block(mesh, leaf);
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

void block_begin(LeafWalk *walk, const Mesh *mesh, int32_t block, const Box *box) {
  *walk = whole_block(mesh, block);
  for (int i = 0; i < 2; i++) {
    float count = (float)((i ? heightfield_rows(mesh) : mesh->columns) - 1), size = i ? mesh->depth : mesh->width;
    float first = (float)walk->from[i], last = (float)walk->to[i] - 1, rounding = 8 * FLT_EPSILON;
    walk->from[i] = (int32_t)clamp_to(((i ? box->min.z : box->min.x) / size + 0.5F - rounding) * count, first, last);
    walk->to[i] = (int32_t)clamp_to(((i ? box->max.z : box->max.x) / size + 0.5F + rounding) * count, first, last) + 1;
  }
  walk->column = walk->from[0];
  walk->row = walk->from[1];
  walk->low = box->min.y;
  walk->high = box->max.y;
}

int32_t block_next(LeafWalk *walk, const Mesh *mesh, Vec scale, Facet *triangle) {
  while (walk->row < walk->to[1]) {
    int32_t column = walk->column, row = walk->row, half = walk->half;
    walk->half = !half;
    walk->column += half;
    if (walk->column == walk->to[0]) {
      walk->column = walk->from[0];
      walk->row++;
    }
    const float *first = mesh_heights(mesh) + (ptrdiff_t)row * mesh->columns + column;
    float opposite = first[mesh->columns + 1], third = first[half ? 1 : mesh->columns];
    if (min_of(min_of(*first, opposite), third) > walk->high || max_of(max_of(*first, opposite), third) < walk->low)
      continue;
    Vec low = vec_mul(heightfield_point(mesh, column, row), scale);
    Vec high = vec_mul(heightfield_point(mesh, column + 1, row + 1), scale);
    *triangle = half ? (Facet){{low, high, vec_xyz(high.x, third * scale.y, low.z)}}
                     : (Facet){{low, vec_xyz(low.x, third * scale.y, high.z), high}};
    return 2 * (row * (mesh->columns - 1) + column) + half;
  }
  return -1;
}
