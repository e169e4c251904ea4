// Each manifold is a plane that the shape is in front of. All the facets that lie behind that plane only add points to
// it, so a flat mesh gives one manifold however it is cut up, and most internal edges are never looked at.
#include "mesh/collider.h"

#define SAME_FACE 0.9998F // the cosine from which a normal is its face's
#define MERGE_ERROR 2     // grains, that sliding may cost a point that is given another's normal

// If that point is well below, it must be no nearer to an edge than to the face.
bool is_over_face(const MeshScene *scene, const CorePose *pose, const NearFacet *facet, float gap) {
  Vec normal = facet->plane.normal;
  bool is_deep = gap < -SLOP * scene->query->meter && !scene->is_ball;
  return facet_margin(&facet->at, normal, posed_support(scene, pose, vec_neg(normal))) >=
         (is_deep ? -gap : -scene->rounding);
}

// Lists, after `first`, the other open facets that are behind a plane, or only those that lie in it.
static void list_behind(MeshScene *scene, NearFacet *first, Plane plane, bool only_flush) {
  NearFacet *last = first;
  float leeway = scene->grain + scene->rounding;
  FOR_OPEN_FACETS(facet, scene) {
    if (facet == first || facet_extent(&facet->at, plane.normal) > plane.offset + leeway ||
        (only_flush && facet_extent(&facet->at, vec_neg(plane.normal)) > leeway - plane.offset))
      continue;
    last->next = (int32_t)(facet - scene->facets);
    last = facet;
  }
  last->next = -1;
}

static Touching *touching_to_join(Collider *collider, Vec normal) {
  bool is_full = collider->count == MAX_MESH_MANIFOLDS;
  if (collider->is_sweeping || (collider->scene.is_ball && !is_full)) return NULL;
  float angle = MERGE_ERROR * collider->scene.grain / (collider->lifetime + vec_length(collider->shift));
  float most = is_full ? SAME_SLOPE : 1 - square(min_of(angle, 0.1F)) / 2;
  Touching *best = NULL;
  for (Touching *touching = collider->touchings; touching < collider->touchings + collider->count; touching++) {
    float cosine = vec_dot(touching->cluster.normal, normal);
    best = cosine > most ? touching : best;
    most = max_of(cosine, most);
  }
  return best;
}

static void keep_cluster(Collider *collider, const CorePose *pose, NearFacet *first, Cluster *cluster, bool is_face) {
  for (NearFacet *behind = first;; behind = &collider->scene.facets[behind->next]) {
    behind->is_done = true;
    if (behind->next < 0) break;
  }
  collider->picks++;
  if (collider->is_sweeping) collider->first_hit = min_of(collider->first_hit, pose->time);
  if (cluster->count > 1) cluster_reduce(cluster, collider->scene.grain);
  Touching *touching = touching_to_join(collider, cluster->normal);
  if (!touching && collider->count == MAX_MESH_MANIFOLDS) return;
  if (!touching) {
    touching = &collider->touchings[collider->count++];
    touching->cluster = (Cluster){cluster->normal, 0, touching->points};
    touching->pose = *pose;
    touching->is_swept = collider->is_sweeping;
    touching->is_face = true;
  }
  touching->is_face &= is_face;
  int before = touching->cluster.count;
  memcpy(touching->points + before, cluster->points, (size_t)cluster->count * sizeof(ClusterPoint));
  touching->cluster.count += cluster->count;
  if (before) cluster_reduce(&touching->cluster, collider->scene.grain);
}

static float margin_along(const Collider *collider, Vec normal, float gap) {
  if (collider->scene.query->is_whole) return FLT_MAX;
  return max_of(gap, 0) + collider->scene.query->margin + max_of(closing_along(collider, normal), collider->swing);
}

static void touch_at(Collider *collider, const CorePose *pose, NearFacet *facet, Witness witness, bool is_face) {
  MeshScene *scene = &collider->scene;
  ClusterPoint points[MAX_CLUSTER_POINTS];
  points[0] =
      (ClusterPoint){vec_along(witness.point, witness.normal, witness.gap + scene->radius), witness.gap, facet->index};
  Cluster cluster = {witness.normal, 1, points};
  Plane plane = {witness.normal, vec_dot(witness.normal, witness.point)};
  list_behind(scene, facet, plane, false);
  cluster_gather(scene, pose, facet, plane.offset, margin_along(collider, plane.normal, witness.gap), &cluster);
  keep_cluster(collider, pose, facet, &cluster, is_face);
}

static Witness witness_of_face(const MeshScene *scene, const CorePose *pose, const NearFacet *facet) {
  Vec normal = facet->plane.normal, lowest = posed_support(scene, pose, vec_neg(normal));
  float height = plane_height(&facet->plane, lowest);
  return (Witness){normal, vec_along(lowest, normal, -height), height - scene->radius};
}

void touch_face(Collider *collider, const CorePose *pose, NearFacet *facet) {
  MeshScene *scene = &collider->scene;
  facet->is_done = true;
  if (!mesh_face_is_hidden(scene, facet)) touch_at(collider, pose, facet, witness_of_face(scene, pose, facet), true);
}

// An inner edge does not push, but its face may. Unless the shape is sunk in it, that must be no deeper than the edge
// was: a shape that only brushes a ledge is not lifted onto it.
static void touch_face_instead(Collider *collider, const CorePose *pose, NearFacet *facet, float gap) {
  MeshScene *scene = &collider->scene;
  facet->is_done = true;
  if (mesh_face_is_hidden(scene, facet)) return;
  bool is_sunk = -gap > max_of(scene->core.hull->inner / 2, 2 * scene->grain);
  ClusterPoint points[MAX_CLUSTER_POINTS];
  Cluster cluster = {facet->plane.normal, 0, points};
  list_behind(scene, facet, facet->plane, true);
  cluster_gather(scene, pose, facet, facet->plane.offset, margin_along(collider, cluster.normal, 0), &cluster);
  if (cluster.count == 0 && is_sunk) {
    Witness lowest = witness_of_face(scene, pose, facet);
    points[cluster.count++] =
        (ClusterPoint){vec_along(lowest.point, lowest.normal, lowest.gap + scene->radius), lowest.gap, facet->index};
  }
  for (int i = 0; i < cluster.count && !is_sunk; i++) {
    if (points[i].gap < min_of(2 * gap, 0) - SLOP * scene->query->meter) return;
  }
  if (cluster.count) keep_cluster(collider, pose, facet, &cluster, true);
}

void touch_edge(Collider *collider, const CorePose *pose, NearFacet *facet, Witness witness) {
  MeshScene *scene = &collider->scene;
  float lean = vec_dot(witness.normal, facet->plane.normal);
  if (lean >= SAME_FACE) {
    witness.normal = facet->plane.normal;
    Vec own = turn_undo(&pose->turn, vec_sub(witness.point, pose->center));
    own = vec_sub(core_in_line(&scene->core, turn_undo(&pose->turn, witness.normal), own), own);
    witness.point = vec_add(witness.point, turn_apply(&pose->turn, own));
    witness.point = vec_along(witness.point, witness.normal, -plane_height(&facet->plane, witness.point));
    facet->is_done = true;
    if (!mesh_face_is_hidden(scene, facet)) touch_at(collider, pose, facet, witness, true);
  } else if (core_side_is_hidden(scene, pose, witness)) {
    facet->is_done = true;
  } else if (lean > -SAME_FACE && !mesh_edge_is_hidden(scene, facet, witness.point, witness.normal)) {
    touch_at(collider, pose, facet, witness, false);
  } else if (witness.gap <= collider->touch || collider->is_sweeping) {
    touch_face_instead(collider, pose, facet, witness.gap);
  }
}

NearFacet *next_face(Collider *collider) {
  NearFacet *best = NULL;
  FOR_OPEN_FACETS(facet, &collider->scene) {
    if (facet->is_exact && (!best || (collider->is_sweeping ? facet->time < best->time : facet->gap < best->gap)))
      best = facet;
  }
  return collider->picks < MAX_PICKS ? best : NULL;
}

static void touch_near_edge(Collider *collider, NearFacet *facet) {
  const MeshQuery *query = collider->scene.query;
  Witness witness = mesh_witness(&collider->scene, &collider->start, facet, query->margin);
  // An edge's plane is wider than the edge, so one made for a fast near miss would be a ghost. That is left to the
  // sweep.
  bool is_passing = witness.gap > collider->touch &&
                    vec_length(vec_flatten(collider->shift, witness.normal)) + collider->swing > query->margin;
  if (witness.gap <= query->margin && !is_passing) touch_edge(collider, &collider->start, facet, witness);
  if (facet->is_done) return;
  collider->clearance = min_of(collider->clearance, witness.gap + 2 * collider->scene.grain);
  facet->is_done = closing_along(collider, witness.normal) * query->sweep_end < witness.gap;
}

void touch_what_is_near(Collider *collider) {
  MeshScene *scene = &collider->scene;
  float margin = scene->query->margin, slop = SLOP * scene->query->meter;
  FOR_OPEN_FACETS(facet, scene) {
    facet->is_exact = facet->gap <= margin && is_over_face(scene, &collider->start, facet, facet->gap);
  }
  for (NearFacet *face; (face = next_face(collider));) touch_face(collider, &collider->start, face);
  // Those whose planes hardly cut the shape are the likeliest to be touching it, and so to cover others.
  for (int pass = 0; pass < 2; pass++) {
    FOR_OPEN_FACETS(facet, scene) {
      if ((facet->gap < -slop) != pass || collider->picks >= MAX_PICKS) continue;
      if (facet->gap <= margin - 3 * slop) touch_near_edge(collider, facet);
      else collider->clearance = min_of(collider->clearance, facet->gap);
    }
  }
}
