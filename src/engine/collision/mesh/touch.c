// Each manifold is a plane that the shape is in front of. All the facets that lie behind that plane only add points to
// it, so a flat mesh gives one manifold however it is cut up, and most internal edges are never looked at.
#include "engine/collision/mesh/collider.h"

#define SAME_FACE 0.9998F // the cosine from which a normal is its face's
#define FINE_SLOPE 0.996F // and from which the edges of a fine facet may push along a manifold's
#define FINE_SIZE 0.4F    // of the shape's radius: a facet whose box is smaller is fine
#define MERGE_ERROR 2     // grains, that sliding may cost a point that is given another's normal

// If that point is well below, it must be no nearer to an edge than to the face.
bool is_over_face(const MeshScene *scene, const CorePose *pose, const NearFacet *facet, float gap) {
  Vec normal = facet->plane.normal;
  bool is_deep = gap < -SLOP * scene->query->meter && !scene->is_ball;
  Vec lowest = posed_support(scene, pose, vec_neg(normal));
  return facet_covers(&facet->at, normal, lowest, is_deep ? -gap : -scene->rounding);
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

// The one with the nearest normal, if its cosine is over `most`.
static Touching *likest_touching(Collider *collider, Vec normal, float most) {
  Touching *best = NULL;
  for (Touching *touching = collider->touchings; touching < collider->touchings + collider->count; touching++) {
    float cosine = vec_dot(touching->cluster.normal, normal);
    best = cosine > most ? touching : best;
    most = max_of(cosine, most);
  }
  return best;
}

static Touching *touching_to_join(Collider *collider, Vec normal) {
  bool is_full = collider->count == MAX_MESH_MANIFOLDS;
  if (collider->is_sweeping || (collider->scene.is_ball && !is_full)) return NULL;
  float angle = MERGE_ERROR * collider->scene.grain / (collider->lifetime + vec_length(collider->shift));
  float most = is_full ? SAME_SLOPE : 1 - square(min_of(angle, 0.1F)) / 2;
  return likest_touching(collider, normal, most);
}

static void join_cluster(const MeshScene *scene, Touching *touching, const Cluster *cluster) {
  int before = touching->cluster.count;
  memcpy(touching->points + before, cluster->points, (size_t)cluster->count * sizeof(ClusterPoint));
  touching->cluster.count += cluster->count;
  if (before) cluster_reduce(&touching->cluster, scene->grain);
}

static void keep_cluster(Collider *collider, const CorePose *pose, NearFacet *first, Cluster *cluster, bool is_face) {
  for (NearFacet *behind = first;; behind = &collider->scene.facets[behind->next]) {
    behind->is_done = true;
    if (behind->next < 0) break;
  }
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
    touching->fine = -1;
  }
  touching->is_face &= is_face;
  join_cluster(&collider->scene, touching, cluster);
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
  cluster_gather(scene, pose, facet, &plane, margin_along(collider, plane.normal, witness.gap), &cluster);
  keep_cluster(collider, pose, facet, &cluster, is_face);
}

static Witness witness_of_face(const MeshScene *scene, const CorePose *pose, const NearFacet *facet) {
  Vec normal = facet->plane.normal, lowest = posed_support(scene, pose, vec_neg(normal));
  float height = plane_height(&facet->plane, lowest);
  return (Witness){normal, vec_along(lowest, normal, -height), height - scene->radius};
}

void touch_face(Collider *collider, const CorePose *pose, NearFacet *facet) {
  MeshScene *scene = &collider->scene;
  collider->tries++;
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
  cluster_gather(scene, pose, facet, &facet->plane, margin_along(collider, cluster.normal, 0), &cluster);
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
  collider->tries++;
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
  return collider->tries < MAX_TRIES ? best : NULL;
}

static void touch_near_edge(Collider *collider, NearFacet *facet, float margin) {
  const MeshQuery *query = collider->scene.query;
  Witness witness = mesh_witness(&collider->scene, &collider->start, facet, margin);
  // An edge's plane is wider than the edge, so one made for a fast near miss would be a ghost. That is left to the
  // sweep.
  bool is_passing = witness.gap > collider->touch &&
                    vec_length(vec_flatten(collider->shift, witness.normal)) + collider->swing > query->margin;
  if (witness.gap <= margin && !is_passing) touch_edge(collider, &collider->start, facet, witness);
  if (facet->is_done) return;
  collider->clearance = min_of(collider->clearance, witness.gap + 2 * collider->scene.grain);
  facet->is_done = closing_along(collider, witness.normal) * query->sweep_end < witness.gap;
}

// Smooth ground that is cut fine has scores of edges under a shape, each with almost the normal of a manifold that is
// known already. Those only add points to that one.
static bool is_left_as_fine(Collider *collider, NearFacet *facet) {
  const MeshScene *scene = &collider->scene;
  if (scene->is_ball ||
      vec_largest(box_size(facet_bounds(&facet->at))) > FINE_SIZE * (scene->core.hull->outer + scene->radius))
    return false;
  Touching *touching = likest_touching(collider, facet->plane.normal, FINE_SLOPE);
  if (!touching) return false;
  facet->next = touching->fine;
  facet->is_done = facet->is_fine = true;
  touching->fine = (int32_t)(facet - scene->facets);
  return true;
}

static void gather_fine_facets(Collider *collider, Touching *touching) {
  const MeshScene *scene = &collider->scene;
  ClusterPoint points[MAX_CLUSTER_POINTS];
  Cluster cluster = {touching->cluster.normal, 0, points};
  cluster_gather(scene, &collider->start, &scene->facets[touching->fine], NULL,
                 SLOP * scene->query->meter + collider->swing, &cluster);
  if (cluster.count > 1) cluster_reduce(&cluster, scene->grain);
  if (cluster.count > 0) join_cluster(scene, touching, &cluster);
}

void touch_what_is_near(Collider *collider) {
  MeshScene *scene = &collider->scene;
  float margin = scene->query->margin, slop = SLOP * scene->query->meter, edge_margin = margin - 3 * slop;
  FOR_OPEN_FACETS(facet, scene) {
    facet->is_exact = facet->gap <= margin && is_over_face(scene, &collider->start, facet, facet->gap);
  }
  for (NearFacet *face; (face = next_face(collider));) touch_face(collider, &collider->start, face);
  // Those whose planes hardly cut the shape are the likeliest to be touching it, and so to cover others.
  for (int pass = 0; pass < 2; pass++) {
    FOR_OPEN_FACETS(facet, scene) {
      if ((facet->gap < -slop) != pass || collider->tries >= MAX_TRIES) continue;
      if (facet->gap > edge_margin) collider->clearance = min_of(collider->clearance, facet->gap);
      else if (!is_left_as_fine(collider, facet)) touch_near_edge(collider, facet, edge_margin);
    }
  }
  for (int i = 0; i < collider->count; i++) {
    if (collider->touchings[i].fine >= 0) gather_fine_facets(collider, &collider->touchings[i]);
  }
}
