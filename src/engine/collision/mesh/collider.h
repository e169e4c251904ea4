// The working state for finding one pair's manifolds.
#pragma once

#include "engine/collision/mesh/scene.h"

#define SAME_SLOPE 0.9F // the least cosine between two normals of one smooth slope

// Trying a facet visits all the others, so the tries are capped for a shape that is deep in rough ground.
enum { MAX_TRIES = 256 };

// A manifold under construction.
typedef struct {
  Cluster cluster;
  ClusterPoint points[8]; // of two clusters that are being joined
  CorePose pose;
  int32_t first_small; // the first of the small facets that are to add points to it, or -1
  bool is_swept, is_face;
} ManifoldDraft;

typedef struct {
  MeshScene scene;
  CorePose start;
  Vec shift, pivot; // the pivot is the centre of the shape's body
  Spin turn;
  float swing, lifetime, clearance, touch;
  bool is_sweeping;
  float first_hit;
  int count;
  int tries;
  ManifoldDraft drafts[MAX_MESH_MANIFOLDS];
} Collider;

#define FOR_REMAINING_FACETS(facet, scene)                                                                             \
  for (NearFacet *facet = (scene)->facets; (facet) < (scene)->facets + (scene)->count; (facet)++)                      \
    if (!(facet)->is_done)

static inline float gap_over(const MeshScene *scene, const CorePose *pose, const Plane *plane) {
  return plane_height(plane, pose->center) - posed_extent(scene, pose, vec_neg(plane->normal));
}

// The most that a gap along a normal can close in the step.
static inline float closing_along(const Collider *collider, Vec normal) {
  return collider->swing - vec_dot(collider->shift, normal);
}

// Contacts in the starting pose

// Whether the shape's lowest point is over a facet, so that the gap above its plane is the true one.
INTERNAL bool is_over_face(const MeshScene *scene, const CorePose *pose, const NearFacet *facet, float gap);
// Of the remaining facets for which that holds, the one with the least gap, or in a sweep, the first to be reached.
INTERNAL NearFacet *next_face(Collider *collider);
INTERNAL void add_face_contact(Collider *collider, const CorePose *pose, NearFacet *facet);
INTERNAL void add_edge_contact(Collider *collider, const CorePose *pose, NearFacet *facet, Witness witness);
INTERNAL void collide_near_facets(Collider *collider);

// Swept contacts

// The shape's path is not valid after its first hit.
INTERNAL float last_useful_time(const Collider *collider);
INTERNAL void collide_swept_facets(Collider *collider);
