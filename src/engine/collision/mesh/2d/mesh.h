// The chain of a static or kinematic body, as it is stored: one shared blob, with a tree of boxes over its links. It is
// in its body's frame, and never changes once it is built.
#pragma once

#include "engine/collision/mesh/2d/facet.h"
#include "engine/collision/shapes/2d/hull.h"
#include "engine/collision/shapes/2d/polygon.h"

// The blob's header. The nodes follow, and then the points. A loop repeats its first point at the end.
typedef struct {
  _Alignas(16) int32_t node_count;
  int32_t link_count;
  Box bounds;
} Mesh;

static inline MeshNode *mesh_nodes(const Mesh *mesh) { return (MeshNode *)(mesh + 1); }
static inline Vec *mesh_points(const Mesh *mesh) { return (Vec *)(mesh_nodes(mesh) + mesh->node_count); }
static inline Facet mesh_link(const Mesh *mesh, int32_t index) {
  return (Facet){{mesh_points(mesh)[index], mesh_points(mesh)[index + 1]}};
}

// A leaf of the tree is one link.
static inline int32_t mesh_leaf_count(const Mesh *mesh) { return mesh->link_count; }
static inline void mesh_prefetch_leaf(const Mesh *mesh, int32_t leaf) { prefetch(&mesh_points(mesh)[leaf], 1); }

static inline Box mesh_leaf_bounds(const Mesh *mesh, int32_t leaf) {
  Facet link = mesh_link(mesh, leaf);
  return facet_bounds(&link);
}

typedef int32_t LeafWalk; // the link, or -1 once it has been returned

#define NO_LEAF (-1)

static inline void leaf_begin(LeafWalk *walk, const Mesh *mesh, int32_t leaf, const Box *box) {
  (void)mesh, (void)box;
  *walk = leaf;
}

static inline int32_t leaf_next(LeafWalk *walk, const Mesh *mesh, Vec scale, Facet *link) {
  (void)scale;
  int32_t index = *walk;
  if (index >= 0) *link = mesh_link(mesh, index);
  *walk = NO_LEAF;
  return index;
}

static inline const Mesh *mesh_of(const Convex *convex) { return (const Mesh *)convex->corners; }
static inline Vec mesh_scale(const Hull *hull) { return (void)hull, vec_all(1); }
