// Finds the facets near a convex shape, and gives its manifolds in the frames of the two bodies.
#include "engine/collision/mesh/collider.h"

#define LIFETIME_FRACTION 0.2F // of the shape's inner radius: how far it may move before its manifolds are made again
#define EDGE_LIFETIME 0.25F    // of that, for a normal that is not a face's

enum { FEW_FACETS = 64 };

static bool lies_level(const Cluster *cluster, float meter) {
  for (int i = 1; i < cluster->count; i++) {
    if (cluster->points[i].gap - cluster->points[0].gap > SLOP * meter / 2) return false;
  }
  return cluster->count > 2;
}

// Each point is put as far above the anchor, along the normal, as it is above its own facet.
static void write_manifold(const Collider *collider, const ManifoldDraft *draft, const Cluster *cluster,
                           MeshManifolds *found) {
  if (found->count == MAX_MESH_MANIFOLDS) return;
  const MeshScene *scene = &collider->scene;
  const ContactSide *mesh = &scene->query->mesh, *convex = &scene->query->convex;
  const Hull *ground = mesh->convex.hull, *hull = convex->convex.hull;
  const ClusterPoint *points = cluster->points;
  Vec normal = cluster->normal, anchor = vec_along(points[0].at, normal, -points[0].gap - scene->radius);
  MeshManifold *out = &found->at[found->count++];
  out->normal = hull_outwards(ground, normal);
  out->anchor =
      vec_add(vec_sub(ground->center, mesh->local_center), hull_outwards(ground, vec_add(scene->origin, anchor)));
  out->count = cluster->count;
  out->facet = points[0].index + 1;
  out->gap = points[0].gap;
  out->time = draft->pose.time;
  out->turn = rot_relative(rot_relative(scene->frame.rotation, mesh->convex.frame.rotation),
                           hull_body_rotation(hull, draft->pose.rotation));
  out->lifetime = collider->lifetime * (draft->is_face ? 1 : EDGE_LIFETIME);
  out->is_swept = draft->is_swept;
  out->is_curved = hull_is_curved(hull) && !lies_level(cluster, scene->query->meter);
  for (int i = 0; i < cluster->count; i++) {
    Vec at =
        vec_along(points[i].at, normal, points[i].gap + scene->radius - vec_dot(vec_sub(points[i].at, anchor), normal));
    // A sphere's own centre is exact, so that rounding gives it no torque.
    Vec own = hull_is_ball(hull) ? vec_all(0) : turn_undo(&draft->pose.turn, vec_sub(at, draft->pose.center));
    out->points[i] = vec_add(vec_sub(hull->center, convex->local_center), hull_outwards(hull, own));
  }
  found->clearance = min_of(found->clearance, out->is_swept || out->is_curved ? 0 : out->lifetime);
}

static void write_manifolds(Collider *collider, MeshManifolds *found) {
  found->count = 0;
  found->clearance = collider->clearance;
  ClusterPoint outliers[MAX_MESH_MANIFOLDS];
  bool has_outlier[MAX_MESH_MANIFOLDS] = {0};
  for (int i = 0; i < collider->count; i++) {
    ManifoldDraft *draft = &collider->drafts[i];
    Cluster *cluster = &draft->cluster;
    if (draft->pose.time > last_useful_time(collider)) continue;
    int outlier = cluster_outlier(cluster, collider->scene.resolution);
    if (outlier >= 0) {
      has_outlier[i] = true;
      outliers[i] = cluster->points[outlier];
      memmove(cluster->points + outlier, cluster->points + outlier + 1,
              (size_t)(--cluster->count - outlier) * sizeof(ClusterPoint));
    }
    write_manifold(collider, draft, cluster, found);
  }
  for (int i = 0; i < collider->count; i++) {
    const ManifoldDraft *draft = &collider->drafts[i];
    if (has_outlier[i]) write_manifold(collider, draft, &(Cluster){draft->cluster.normal, 1, &outliers[i]}, found);
  }
}

static void init_collider(Collider *collider, const MeshQuery *query) {
  MeshScene *scene = &collider->scene;
  const Convex *convex = &query->convex.convex;
  const Hull *hull = convex->hull;
  Frame mesh = core_frame(&query->mesh.convex), own = core_frame(convex), seen = frame_relative(mesh, own);
  scene->query = query;
  core_init(&scene->core, convex);
  scene->is_ball = hull_is_ball(hull);
  scene->radius = hull->radius;
  scene->frame = (Frame){own.origin, mesh.rotation};
  scene->origin = seen.origin;
  scene->resolution = min_of(0.1F * SLOP * query->meter, 0.02F * (hull->outer + hull->radius));
  scene->rounding = 2 * FLT_EPSILON * (vec_largest(vec_abs(seen.origin)) + hull->outer + hull->radius);
  scene->weld_distance = WELD_DISTANCE * query->meter + 2 * scene->rounding;
  scene->viewpoint = vec_scale(rot_undo(mesh.rotation, query->up), query->lift);
  collider->start = (CorePose){vec_all(0), seen.rotation, turn_of(seen.rotation), 0};
  collider->shift = rot_undo(mesh.rotation, query->shift);
  collider->swing = spin_size(query->turn) * query->reach;
  if (collider->swing > 0) {
    collider->turn = spin_turned(query->turn, rot_inverse(mesh.rotation));
    collider->pivot = frame_undo(scene->frame, frame_apply(convex->frame, query->convex.local_center));
  }
  collider->lifetime = collider->clearance =
      clamp_to(LIFETIME_FRACTION * hull->inner, 0.1F * SLOP * query->meter, NEAR * query->meter);
  collider->touch = TOUCH * query->meter + scene->rounding;
  collider->is_sweeping = false;
  collider->first_hit = FLT_MAX;
  collider->count = collider->tries = 0;
}

// A bound on what the shape may come near in this step, tighter than a box in the mesh's axes.
typedef struct {
  Vec shift;
  float margin;
  bool is_boxed;
  Box box; // in the shape's own axes
} Envelope;

static Envelope envelope_of(const Collider *collider, float margin) {
  const MeshScene *scene = &collider->scene;
  Vec half = hull_tight_half(scene->core.hull);
  // Points join a manifold from up to one more margin away.
  Envelope envelope = {vec_scale(collider->shift, scene->query->sweep_end),
                       margin + scene->query->margin + scene->weld_distance, !vec_is_zero(half)};
  if (scene->query->is_whole) return (Envelope){.margin = FLT_MAX};
  envelope.box = box_swept(box_grown((Box){vec_neg(half), half}, scene->radius + envelope.margin),
                           turn_undo(&collider->start.turn, envelope.shift));
  return envelope;
}

// Separates by the faces of the shape's box, or else along the line to the facet's middle.
static bool is_out_of_reach(const Collider *collider, const Envelope *envelope, const Facet *facet) {
  if (envelope->is_boxed) {
    Box bounds = box_at(turn_undo(&collider->start.turn, facet->corners[0]));
#pragma GCC unroll 2
    for (int i = 1; i < DIM; i++)
      bounds = box_union(bounds, box_at(turn_undo(&collider->start.turn, facet->corners[i])));
    return !box_overlaps(bounds, envelope->box);
  }
  Vec outwards = vec_unit(facet_middle(facet));
  float room =
      -facet_extent(facet, vec_neg(outwards)) - max_of(vec_dot(envelope->shift, outwards), 0) - envelope->margin;
  return room > collider->scene.core.hull->inner && room > posed_extent(&collider->scene, &collider->start, outwards);
}

// Moves a facet into the scene's frame, with its normal towards the shape. Returns false if it is out of reach, or has
// no area at this scale.
static bool orient_facet(const Collider *collider, const Envelope *envelope, NearFacet *facet) {
  const MeshScene *scene = &collider->scene;
  const Facet stored = facet->at;
  Vec *corners = facet->at.corners;
#pragma GCC unroll 3
  for (int i = 0; i < DIM; i++) corners[i] = vec_sub(corners[i], scene->origin);
  if (is_out_of_reach(collider, envelope, &facet->at)) return false;
  Vec normal = facet_normal(&stored);
  if (vec_dot(normal, vec_sub(scene->viewpoint, corners[0])) < 0) {
    facet_reverse(&facet->at);
    normal = vec_neg(normal);
  }
  facet->plane = (Plane){normal, vec_dot(normal, corners[0])};
  facet->gap = gap_over(scene, &collider->start, &facet->plane);
  facet->time = 0;
  facet->is_done = facet->is_deferred = false;
  return !vec_is_zero(normal);
}

// Facets start in `few`. A worker thread cannot grow the world's arrays, so more go in a block of their own.
static bool collect_facets(Collider *collider, const ToppleAllocator *allocator, NearFacet *few) {
  MeshScene *scene = &collider->scene;
  Vec reach;
  for (int axis = 0; axis < DIM; axis++) {
    Vec direction = vec_axis(axis);
    reach.raw[axis] = posed_extent(scene, &collider->start, direction);
    if (!hull_is_symmetric(scene->core.hull))
      reach.raw[axis] = max_of(reach.raw[axis], posed_extent(scene, &collider->start, vec_neg(direction)));
  }
  float margin = scene->query->margin + min_of(collider->swing, 2 * scene->query->reach);
  MeshWalk walk;
  mesh_walk_begin_within(&walk, &scene->query->mesh.convex,
                         box_grown((Box){vec_sub(scene->origin, reach), vec_add(scene->origin, reach)}, margin),
                         vec_scale(collider->shift, scene->query->sweep_end));
  if (scene->query->cache) mesh_walk_use_cache(&walk, scene->query->cache);
  Envelope envelope = envelope_of(collider, margin);
  scene->facets = few;
  scene->count = 0;
  for (int32_t capacity = FEW_FACETS;;) {
    NearFacet *next = &scene->facets[scene->count];
    next->index = mesh_walk_next(&walk, &next->at);
    if (next->index < 0) return true;
    scene->count += orient_facet(collider, &envelope, next);
    if (scene->count < capacity) continue;
    NearFacet *more =
        reallocate(allocator, scene->facets == few ? NULL : scene->facets, 2 * (size_t)capacity * sizeof *more);
    if (!more) return false;
    scene->facets = scene->facets == few ? memcpy(more, few, (size_t)capacity * sizeof *more) : more;
    capacity *= 2;
  }
}

bool mesh_collide(const MeshQuery *query, MeshManifolds *found) {
  NearFacet few[FEW_FACETS];
  Collider collider;
  init_collider(&collider, query);
  bool is_collected = collect_facets(&collider, query->allocator, few);
  if (is_collected && collider.scene.count > 0) {
    collide_near_facets(&collider);
    // A slower shape can only reach facets that are near already.
    if (query->sweep_end > 0 && vec_length(collider.shift) + collider.swing > SLOP * query->meter)
      collide_swept_facets(&collider);
  }
  write_manifolds(&collider, found);
  if (collider.scene.facets != few) reallocate(query->allocator, collider.scene.facets, 0);
  return is_collected;
}
