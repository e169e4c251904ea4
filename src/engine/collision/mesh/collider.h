// The work of finding one pair's manifolds, for touch.c, ahead.c and collide.c.
#pragma once

#include "engine/collision/mesh/scene.h"

#define SAME_SLOPE 0.9F // the cosine from which two normals are of one slope

// Trying a facet goes through all the others, so a shape that is buried in rough ground tries only so many.
enum { MAX_TRIES = 256 };

// A manifold in the making.
typedef struct {
  Cluster cluster;
  ClusterPoint points[8]; // of two clusters that are being joined
  CorePose pose;
  int32_t fine; // the first of the fine facets that are to add points to it, or -1
  bool is_swept, is_face;
} Touching;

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
  Touching touchings[MAX_MESH_MANIFOLDS];
} Collider;

#define FOR_OPEN_FACETS(facet, scene)                                                                                  \
  for (NearFacet *facet = (scene)->facets; (facet) < (scene)->facets + (scene)->count; (facet)++)                      \
    if (!(facet)->is_done)

static inline float gap_over(const MeshScene *scene, const CorePose *pose, const Plane *plane) {
  return plane_height(plane, pose->center) - posed_extent(scene, pose, vec_neg(plane->normal));
}

// The most that a gap along a normal can close in the step.
static inline float closing_along(const Collider *collider, Vec normal) {
  return collider->swing - vec_dot(collider->shift, normal);
}

// touch.c

// Whether the shape's lowest point is over a facet, so that the gap above its plane is the true one.
INTERNAL bool is_over_face(const MeshScene *scene, const CorePose *pose, const NearFacet *facet, float gap);
// The open facet of which that holds that has the least gap, or in a sweep, is reached first.
INTERNAL NearFacet *next_face(Collider *collider);
INTERNAL void touch_face(Collider *collider, const CorePose *pose, NearFacet *facet);
INTERNAL void touch_edge(Collider *collider, const CorePose *pose, NearFacet *facet, Witness witness);
INTERNAL void touch_what_is_near(Collider *collider);

// ahead.c

// Past its first hit, a shape's path means nothing.
INTERNAL float last_useful_time(const Collider *collider);
INTERNAL void touch_what_is_ahead(Collider *collider);
