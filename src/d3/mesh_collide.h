// A convex shape among the triangles near it, for the files that make their manifolds. All of it is in the mesh's axes,
// about where the shape's centre starts.
#pragma once

#include "d3/mesh_contact.h"
#include "d3/mesh_tree.h"

// It runs anticlockwise about its normal, which is on the side that the shape starts on.
typedef struct {
  Triangle at;
  Plane plane;
  float gap;  // of the shape's lowest point above that plane, at the start
  float time; // before which the shape cannot reach it
  float room; // from that lowest point to its nearest edge, at that time
  int32_t index;
  bool is_exact; // that lowest point is over it, at that time
  bool is_done;  // it has a manifold, is behind the plane of one, or is not reached
  int32_t next;  // in the list of those behind one plane, or -1
} NearTriangle;

// Where the shape's core is at some fraction of the step.
typedef struct {
  Vec center;
  Rot rotation;
  Basis turn;
  float time;
} CorePose;

typedef struct {
  Vec at; // on the core
  float gap;
  int32_t index; // of the triangle under it
} ClusterPoint;

enum { MAX_CLUSTER_POINTS = 96 };

// Points that push along one normal.
typedef struct {
  Vec normal;
  int count;
  ClusterPoint *points;
} Cluster;

typedef struct {
  const MeshQuery *query;
  Core core;
  float radius;
  Frame frame; // of these axes, in the world
  Vec origin;  // in the mesh's own
  float grain; // points nearer to each other than this count as one
  float seam;  // and surfaces
  float rounding;
  Vec viewpoint;
  NearTriangle *triangles;
  int32_t count;
} MeshScene;

static inline Vec posed_support(const MeshScene *scene, const CorePose *pose, Vec direction) {
  if (scene->core.kind == HULL_POINT) return pose->center;
  Vec own = core_support(&scene->core, basis_undo(&pose->turn, direction));
  return vec_add(pose->center, basis_apply(&pose->turn, own));
}

static inline float posed_extent(const MeshScene *scene, const CorePose *pose, Vec direction) {
  return scene->radius +
         (scene->core.kind == HULL_POINT ? 0 : core_extent(&scene->core, basis_undo(&pose->turn, direction)));
}

// mesh_witness.c

// Where a triangle and the core are nearest, or deepest.
typedef struct {
  Vec normal, point; // out of the triangle, and on it
  float gap;
} Witness;

// Past `enough`, its gap may be only a lower bound along its normal.
INTERNAL Witness mesh_witness(const MeshScene *scene, const CorePose *pose, const NearTriangle *triangle, float enough);

// mesh_edges.c

// Whether the surface goes on past a point of a triangle's outline, along a normal, or stands in front of it.
INTERNAL bool mesh_edge_is_hidden(const MeshScene *scene, const NearTriangle *triangle, Vec point, Vec normal);
// Whether other triangles or shapes stand between the viewpoint and a face.
INTERNAL bool mesh_face_is_hidden(const MeshScene *scene, const NearTriangle *triangle);

// mesh_points.c

// Adds the places where the side of the core that faces these triangles lies over them, within a gap of `margin`. They
// are all on or behind a plane with the cluster's normal.
INTERNAL void cluster_gather(const MeshScene *scene, const CorePose *pose, const NearTriangle *first, float level,
                             float margin, Cluster *cluster);
// Leaves the four, at most, that would touch first if the shape rocked, in order round their patch.
INTERNAL void cluster_reduce(Cluster *cluster, float grain);
// The point that keeps four from being one convex, flat patch, or -1.
INTERNAL int cluster_odd_point(const Cluster *cluster, float grain);
