// Manifolds between a convex shape and a mesh: one for each normal along which they touch, or are about to.
#pragma once

#include "engine/collision/convex/contact.h"
#include "engine/collision/mesh/mesh_tree.h"

enum { MAX_MESH_MANIFOLDS = 8 };

// A convex shape beside a mesh, and its motion relative to the mesh. All of it is in the world's axes.
typedef struct {
  ContactSide mesh, convex;
  Vec shift; // of the convex shape's body
  Spin turn;
  float reach;     // of the convex shape from its body's centre
  float margin;    // a gap of more gives no manifold, unless it is swept
  float sweep_end; // the fraction of the step that is swept
  bool bounces;    // so its path after the first hit is unknown
  bool is_whole;   // a manifold keeps even the points that are high above the mesh
  Vec up;
  float lift; // a centre that is less than this under a surface counts as above it
  float meter;
  MeshCache *cache; // or NULL
  const ToppleAllocator *allocator;
} MeshQuery;

// A manifold's geometry, with the mesh as its body `a`.
typedef struct {
  Vec normal, anchor, points[MAX_CONTACT_POINTS];
  int count;
  int32_t facet; // under its deepest point
  float gap, time;
  Rot turn;       // of the convex shape's body from the mesh's, in the pose that gave the points
  float lifetime; // how far the shapes may slide or rock before it is stale
  bool is_swept, is_curved;
} MeshManifold;

typedef struct {
  MeshManifold at[MAX_MESH_MANIFOLDS];
  int count;
  float clearance; // how far the shapes may move before there may be others
} MeshManifolds;

// Returns false if memory ran out.
INTERNAL bool mesh_collide(const MeshQuery *query, MeshManifolds *found);
// How much the new geometry differs from the old; under 1 if it is plausibly the same contact.
INTERNAL float mesh_manifold_mismatch(const Manifold *manifold, const MeshManifold *geometry,
                                      const ContactSide *convex);
// Replaces the points and the relative rotation, and carries the impulses over.
INTERNAL void mesh_manifold_set_points(Manifold *manifold, const MeshManifold *geometry, const ContactSide *mesh,
                                       const ContactSide *convex);
