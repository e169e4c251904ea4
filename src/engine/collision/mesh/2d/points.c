// The points of a manifold that spans many links.
#include "engine/collision/mesh/scene.h"

#define STEEPEST 0.2F // the cosine of the tilt from which a side touches only at its lowest point

// SAT is quick enough for every shape in the plane.
bool closed_form_witness(const MeshScene *scene, const CorePose *pose, const NearFacet *facet, float enough,
                         Witness *witness) {
  return (void)scene, (void)pose, (void)facet, (void)enough, (void)witness, false;
}

// The side that faces most nearly along a direction.
static void supporting_side(const MeshScene *scene, const CorePose *pose, Vec direction, Vec ends[2]) {
  const Core *core = &scene->core;
  Vec own = turn_undo(&pose->turn, direction);
  int best = 0;
  float most = -FLT_MAX;
  for (int i = 0; i < core->hull->count; i++) {
    // A capsule's ends are sides of no length.
    if (vec_dot(normal_at(core, i), own) <= most || vec_is_zero(vec_sub(corner_after(core, i), corner_at(core, i))))
      continue;
    most = vec_dot(normal_at(core, i), own);
    best = i;
  }
  for (int end = 0; end < 2; end++)
    ends[end] = vec_add(pose->center, turn_apply(&pose->turn, core_corner(core, (best + end) % core->hull->count)));
}

void cluster_gather(const MeshScene *scene, const CorePose *pose, const NearFacet *first, const Plane *cover,
                    float margin, Cluster *cluster) {
  (void)cover;
  if (scene->is_ball) return;
  Vec normal = cluster->normal, ends[2];
  supporting_side(scene, pose, vec_neg(normal), ends);
  Vec side = vec_sub(ends[1], ends[0]);
  float length = vec_cross(side, normal);
  if (fabsf(length) <= STEEPEST * vec_length(side)) return;
  for (const NearFacet *link = first; link; link = facet_after(scene, link)) {
    const Vec *at = link->at.corners;
    float shares[2] = {vec_cross(vec_sub(at[0], ends[0]), normal) / length,
                       vec_cross(vec_sub(at[1], ends[0]), normal) / length};
    if (max_of(shares[0], shares[1]) < 0 || min_of(shares[0], shares[1]) > 1) continue;
    for (int end = 0; end < 2; end++) {
      float share = clamp_to(shares[end], 0, 1);
      Vec on_link = share == shares[end]
                        ? at[end]
                        : vec_along(at[0], facet_edge(&link->at), (share - shares[0]) / (shares[1] - shares[0]));
      Vec on_core = vec_along(ends[0], side, share);
      float gap = vec_dot(vec_sub(on_core, on_link), normal) - scene->radius;
      if (cluster->count == MAX_CLUSTER_POINTS) cluster_reduce(cluster, scene->resolution);
      if (gap <= margin) cluster->points[cluster->count++] = (ClusterPoint){on_core, gap, link->index};
    }
  }
}

// Of the points to one side of `from`, the first to touch if the shape rocks that way; or -1.
static int first_to_touch(const Cluster *cluster, Vec from, float sense, float lowest, float resolution) {
  int best = -1;
  float most = 0;
  for (int i = 0; i < cluster->count; i++) {
    float distance = sense * vec_cross(vec_sub(cluster->points[i].at, from), cluster->normal);
    float score = distance / (cluster->points[i].gap - lowest + 2 * resolution);
    if (distance <= 2 * resolution || score <= most) continue;
    most = score;
    best = i;
  }
  return best;
}

// Keeps the deepest point, and one to each side of it. The deepest is dropped if it is in line with those.
void cluster_reduce(Cluster *cluster, float resolution) {
  ClusterPoint *points = cluster->points, kept[3] = {points[0]};
  for (int i = 1; i < cluster->count; i++) kept[0] = points[i].gap < kept[0].gap ? points[i] : kept[0];
  int count = 1;
  for (int sense = -1; sense <= 1; sense += 2) {
    int found = first_to_touch(cluster, kept[0].at, (float)sense, kept[0].gap, resolution);
    if (found >= 0) kept[count++] = points[found];
  }
  if (count == 3) {
    float share = vec_cross(vec_sub(kept[0].at, kept[1].at), cluster->normal) /
                  vec_cross(vec_sub(kept[2].at, kept[1].at), cluster->normal);
    if (kept[1].gap + share * (kept[2].gap - kept[1].gap) - kept[0].gap <= 0.2F * resolution) kept[0] = kept[--count];
  }
  memcpy(points, kept, (size_t)count * sizeof *kept);
  cluster->count = count;
}

int cluster_outlier(const Cluster *cluster, float resolution) {
  (void)resolution;
  return cluster->count < 3 ? -1 : 1 + (cluster->points[2].gap > cluster->points[1].gap);
}
