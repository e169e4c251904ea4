// A convex shape among the facets near it, for the files that make their manifolds. All of it is in the mesh's axes,
// about where the shape's centre starts.
#pragma once

#include "engine/collision/mesh/contact.h"
#include "engine/collision/mesh/walk.h"

#if TOPPLE_DIMENSIONS == 2
#include "engine/collision/mesh/2d/core.h"
#else
#include "engine/collision/mesh/3d/core.h"
#endif

// A facet near the shape. Its normal points to the side that the shape starts on.
typedef struct {
  Facet at;
  Plane plane;
  float gap;  // of the shape's lowest point above that plane, at the start
  float time; // before which the shape cannot reach it
  int32_t index;
  bool is_exact;    // that lowest point is over it, at that time
  bool is_done;     // it has a manifold, is behind the plane of one, or is not reached
  bool is_deferred; // it is done for the starting pose, but must still be swept
  int32_t next;     // in the list of those behind one plane, or -1
} NearFacet;

// Where the shape's core is at some fraction of the step.
typedef struct {
  Vec center;
  Rot rotation;
  Turn turn;
  float time;
} CorePose;

typedef struct {
  Vec at; // on the core
  float gap;
  int32_t index; // of the facet under it
} ClusterPoint;

enum { MAX_CLUSTER_POINTS = 96 };

// Contact points that share one normal.
typedef struct {
  Vec normal;
  int count;
  ClusterPoint *points;
} Cluster;

typedef struct {
  const MeshQuery *query;
  Core core;
  bool is_ball;
  float radius;
  Frame frame;         // of these axes, in the world
  Vec origin;          // in the mesh's own
  float resolution;    // points nearer to each other than this count as one
  float weld_distance; // and so do surfaces nearer than this
  float rounding;
  Vec viewpoint;
  NearFacet *facets;
  int32_t count;
} MeshScene;

static inline const NearFacet *facet_after(const MeshScene *scene, const NearFacet *facet) {
  return facet->next < 0 ? NULL : &scene->facets[facet->next];
}

LANES_INLINE Vec posed_support(const MeshScene *scene, const CorePose *pose, Vec direction) {
  if (scene->is_ball) return pose->center;
  Vec own = core_support(&scene->core, turn_undo(&pose->turn, direction));
  return vec_add(pose->center, turn_apply(&pose->turn, own));
}

LANES_INLINE float posed_extent(const MeshScene *scene, const CorePose *pose, Vec direction) {
  return scene->radius + (scene->is_ball ? 0 : core_extent(&scene->core, turn_undo(&pose->turn, direction)));
}

// witness.c

// Where a facet and the core are nearest, or deepest.
typedef struct {
  Vec normal, point; // out of the facet, and on it
  float gap;
} Witness;

// Past `enough`, its gap may be only a lower bound along its normal.
INTERNAL Witness mesh_witness(const MeshScene *scene, const CorePose *pose, const NearFacet *facet, float enough);
// The same by a closed form. Returns false if the dimension has none for this case.
INTERNAL bool closed_form_witness(const MeshScene *scene, const CorePose *pose, const NearFacet *facet, float enough,
                                  Witness *witness);

static inline Witness witness_of_offset(const NearFacet *facet, Vec on_core, Vec offset, float radius) {
  float distance = vec_length(offset);
  return (Witness){distance > 1e-9F ? vec_scale(offset, 1 / distance) : facet->plane.normal, vec_sub(on_core, offset),
                   distance - radius};
}

// Internal edges

// Whether the surface goes on past a point of a facet's outline, along a normal, or stands in front of it.
INTERNAL bool mesh_edge_is_hidden(const MeshScene *scene, const NearFacet *facet, Vec point, Vec normal);
// Whether the shape's own surface goes on past the witness, in another piece of its part.
INTERNAL bool core_side_is_hidden(const MeshScene *scene, const CorePose *pose, Witness witness);
// Whether other facets or shapes stand between the viewpoint and a face.
INTERNAL bool mesh_face_is_hidden(const MeshScene *scene, const NearFacet *facet);

// Each dimension's points.c

// Adds contact points where the core's supporting feature lies over the listed facets, within a gap of `margin`.
// `cover`, if given, is a plane with the cluster's normal that they are all on or behind.
INTERNAL void cluster_gather(const MeshScene *scene, const CorePose *pose, const NearFacet *first, const Plane *cover,
                             float margin, Cluster *cluster);
// Reduces the points to at most four that would touch first if the shape rocked, in order round their patch.
INTERNAL void cluster_reduce(Cluster *cluster, float resolution);
// The point that does not fit in one manifold with the others, and needs its own; or -1.
INTERNAL int cluster_outlier(const Cluster *cluster, float resolution);
