// Each manifold is a plane that the shape is in front of. All the facets that lie behind that plane only add points to
// it, so a flat mesh gives one manifold however it is cut up, and most internal edges are never looked at.
#include "engine/collision/mesh/collider.h"

#define SAME_FACE 0.9998F         // the least cosine at which a normal counts as its face's
#define SMALL_FACET_COSINE 0.996F // the least cosine at which a small facet takes a manifold's normal
#define SMALL_FACET_SIZE 0.4F     // of the shape's radius: a facet whose box is smaller counts as small
#define MERGE_ERROR 2             // resolutions: the error in a sliding point's gap allowed for merging normals

// If the lowest point is well below the face, it must be no nearer to an edge than to the face.
bool is_over_face(const MeshScene *scene, const CorePose *pose, const NearFacet *facet, float gap) {
  Vec normal = facet->plane.normal;
  bool is_deep = gap < -SLOP * scene->query->meter && !scene->is_ball;
  Vec lowest = posed_support(scene, pose, vec_neg(normal));
  return facet_covers(&facet->at, normal, lowest, is_deep ? -gap : -scene->rounding);
}

// Lists, after `first`, the other remaining facets that are behind a plane, or only those that lie in it.
static void list_behind(MeshScene *scene, NearFacet *first, Plane plane, bool only_flush) {
  NearFacet *last = first;
  float leeway = scene->resolution + scene->rounding;
  FOR_REMAINING_FACETS(facet, scene) {
    if (facet == first || facet_extent(&facet->at, plane.normal) > plane.offset + leeway ||
        (only_flush && facet_extent(&facet->at, vec_neg(plane.normal)) > leeway - plane.offset))
      continue;
    last->next = (int32_t)(facet - scene->facets);
    last = facet;
  }
  last->next = -1;
}

// The manifold with the nearest normal, if its cosine is over `most`.
static ManifoldDraft *nearest_draft(Collider *collider, Vec normal, float most) {
  ManifoldDraft *best = NULL;
  for (ManifoldDraft *draft = collider->drafts; draft < collider->drafts + collider->count; draft++) {
    float cosine = vec_dot(draft->cluster.normal, normal);
    best = cosine > most ? draft : best;
    most = max_of(cosine, most);
  }
  return best;
}

static ManifoldDraft *draft_to_join(Collider *collider, Vec normal) {
  bool is_full = collider->count == MAX_MESH_MANIFOLDS;
  if (collider->is_sweeping || (collider->scene.is_ball && !is_full)) return NULL;
  float angle = MERGE_ERROR * collider->scene.resolution / (collider->lifetime + vec_length(collider->shift));
  float most = is_full ? SAME_SLOPE : 1 - square(min_of(angle, 0.1F)) / 2;
  return nearest_draft(collider, normal, most);
}

static void join_cluster(const MeshScene *scene, ManifoldDraft *draft, const Cluster *cluster) {
  int before = draft->cluster.count;
  memcpy(draft->points + before, cluster->points, (size_t)cluster->count * sizeof(ClusterPoint));
  draft->cluster.count += cluster->count;
  if (before) cluster_reduce(&draft->cluster, scene->resolution);
}

static void keep_cluster(Collider *collider, const CorePose *pose, NearFacet *first, Cluster *cluster, bool is_face) {
  for (NearFacet *behind = first;; behind = &collider->scene.facets[behind->next]) {
    behind->is_done = true;
    if (behind->next < 0) break;
  }
  if (collider->is_sweeping) collider->first_hit = min_of(collider->first_hit, pose->time);
  if (cluster->count > 1) cluster_reduce(cluster, collider->scene.resolution);
  ManifoldDraft *draft = draft_to_join(collider, cluster->normal);
  if (!draft && collider->count == MAX_MESH_MANIFOLDS) return;
  if (!draft) {
    draft = &collider->drafts[collider->count++];
    draft->cluster = (Cluster){cluster->normal, 0, draft->points};
    draft->pose = *pose;
    draft->is_swept = collider->is_sweeping;
    draft->is_face = true;
    draft->first_small = -1;
  }
  draft->is_face &= is_face;
  join_cluster(&collider->scene, draft, cluster);
}

static float margin_along(const Collider *collider, Vec normal, float gap) {
  if (collider->scene.query->is_whole) return FLT_MAX;
  return max_of(gap, 0) + collider->scene.query->margin + max_of(closing_along(collider, normal), collider->swing);
}

static void add_witness_contact(Collider *collider, const CorePose *pose, NearFacet *facet, Witness witness,
                                bool is_face) {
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

void add_face_contact(Collider *collider, const CorePose *pose, NearFacet *facet) {
  MeshScene *scene = &collider->scene;
  collider->tries++;
  facet->is_done = true;
  if (!mesh_face_is_hidden(scene, facet))
    add_witness_contact(collider, pose, facet, witness_of_face(scene, pose, facet), true);
}

// An internal edge gives no contact, but its face may. Unless the shape is deep in the face, that contact must be no
// deeper than the edge's was, so that a shape that only brushes a ledge is not lifted onto it.
static void add_face_contact_instead(Collider *collider, const CorePose *pose, NearFacet *facet, float gap) {
  MeshScene *scene = &collider->scene;
  facet->is_done = true;
  if (mesh_face_is_hidden(scene, facet)) return;
  bool is_sunk = -gap > max_of(scene->core.hull->inner / 2, 2 * scene->resolution);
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

void add_edge_contact(Collider *collider, const CorePose *pose, NearFacet *facet, Witness witness) {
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
    if (!mesh_face_is_hidden(scene, facet)) add_witness_contact(collider, pose, facet, witness, true);
  } else if (core_side_is_hidden(scene, pose, witness)) {
    facet->is_done = true;
  } else if (lean > -SAME_FACE && !mesh_edge_is_hidden(scene, facet, witness.point, witness.normal)) {
    add_witness_contact(collider, pose, facet, witness, false);
  } else if (witness.gap <= collider->touch || collider->is_sweeping) {
    add_face_contact_instead(collider, pose, facet, witness.gap);
  }
}

NearFacet *next_face(Collider *collider) {
  NearFacet *best = NULL;
  FOR_REMAINING_FACETS(facet, &collider->scene) {
    if (facet->is_exact && (!best || (collider->is_sweeping ? facet->time < best->time : facet->gap < best->gap)))
      best = facet;
  }
  return collider->tries < MAX_TRIES ? best : NULL;
}

static void try_near_edge(Collider *collider, NearFacet *facet, float margin) {
  const MeshQuery *query = collider->scene.query;
  Witness witness = mesh_witness(&collider->scene, &collider->start, facet, margin);
  // An edge's contact plane is wider than the edge, so a fast near miss would give a ghost collision. That case is left
  // to the sweep.
  bool is_passing = witness.gap > collider->touch &&
                    vec_length(vec_flatten(collider->shift, witness.normal)) + collider->swing > query->margin;
  if (witness.gap <= margin && !is_passing) add_edge_contact(collider, &collider->start, facet, witness);
  if (facet->is_done) return;
  collider->clearance = min_of(collider->clearance, witness.gap + 2 * collider->scene.resolution);
  facet->is_done = closing_along(collider, witness.normal) * query->sweep_end < witness.gap;
}

// Smooth, finely tessellated ground has many edges under a shape, each with almost the normal of an existing manifold.
// Those facets only add points to that manifold.
static bool defer_small_facet(Collider *collider, NearFacet *facet) {
  const MeshScene *scene = &collider->scene;
  if (scene->is_ball ||
      vec_largest(box_size(facet_bounds(&facet->at))) > SMALL_FACET_SIZE * (scene->core.hull->outer + scene->radius))
    return false;
  ManifoldDraft *draft = nearest_draft(collider, facet->plane.normal, SMALL_FACET_COSINE);
  if (!draft) return false;
  facet->next = draft->first_small;
  facet->is_done = facet->is_deferred = true;
  draft->first_small = (int32_t)(facet - scene->facets);
  return true;
}

static void gather_small_facets(Collider *collider, ManifoldDraft *draft) {
  const MeshScene *scene = &collider->scene;
  ClusterPoint points[MAX_CLUSTER_POINTS];
  Cluster cluster = {draft->cluster.normal, 0, points};
  cluster_gather(scene, &collider->start, &scene->facets[draft->first_small], NULL,
                 SLOP * scene->query->meter + collider->swing, &cluster);
  if (cluster.count > 1) cluster_reduce(&cluster, scene->resolution);
  if (cluster.count > 0) join_cluster(scene, draft, &cluster);
}

void collide_near_facets(Collider *collider) {
  MeshScene *scene = &collider->scene;
  float margin = scene->query->margin, slop = SLOP * scene->query->meter, edge_margin = margin - 3 * slop;
  FOR_REMAINING_FACETS(facet, scene) {
    facet->is_exact = facet->gap <= margin && is_over_face(scene, &collider->start, facet, facet->gap);
  }
  for (NearFacet *face; (face = next_face(collider));) add_face_contact(collider, &collider->start, face);
  // Facets whose planes hardly cut the shape go first: they are the likeliest to touch it, and so to cull others.
  for (int pass = 0; pass < 2; pass++) {
    FOR_REMAINING_FACETS(facet, scene) {
      if ((facet->gap < -slop) != pass || collider->tries >= MAX_TRIES) continue;
      if (facet->gap > edge_margin) collider->clearance = min_of(collider->clearance, facet->gap);
      else if (!defer_small_facet(collider, facet)) try_near_edge(collider, facet, edge_margin);
    }
  }
  for (int i = 0; i < collider->count; i++) {
    if (collider->drafts[i].first_small >= 0) gather_small_facets(collider, &collider->drafts[i]);
  }
}
