// Manifolds between a convex shape and a mesh. Each is a plane that the shape is in front of. All the triangles that
// lie behind that plane only add points to it, so a flat mesh gives one manifold however it is cut up, and most inner
// edges are never looked at. Faces that the shape's lowest point is over come first, then edges, then what it will
// meet.
#include "d3/mesh_collide.h"

#include <stdlib.h>

#define LIFE_SHARE 0.2F   // of the shape's inner radius: how far it may move before its manifolds are made again
#define EDGE_LIFE 0.25F   // of that, for a normal that is no face's
#define SAME_FACE 0.9998F // the cosine from which a normal is its face's
#define SAME_SLOPE 0.9F   // and from which a later hit is on the same slope as the first
#define MERGE_ERROR 2     // grains, that sliding may cost a point that is given another's normal

enum { FEW_TRIANGLES = 64, SLOPE_SAMPLES = 3, MAX_ADVANCES_TO_TRIANGLE = 16, MAX_PICKS = 8 * MAX_MESH_MANIFOLDS };

typedef struct {
  Cluster cluster;
  ClusterPoint points[2 * MAX_CONTACT_POINTS];
  CorePose pose;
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
  int count, picks;
  Touching touchings[MAX_MESH_MANIFOLDS];
} Collider;

#define FOR_OPEN_TRIANGLES(triangle, scene)                                                                            \
  for (NearTriangle *triangle = (scene)->triangles; (triangle) < (scene)->triangles + (scene)->count; (triangle)++)    \
    if (!(triangle)->is_done)

static CorePose pose_at(const Collider *collider, float time) {
  CorePose pose = collider->start;
  pose.time = time;
  if (time > 0 && collider->swing > 0) {
    Rot turned = angle_turned(ANGLE_ZERO, spin_scale(collider->turn, time));
    pose.center = vec_sub(collider->pivot, rot_apply(turned, collider->pivot));
    pose.rotation = angle_product(turned, pose.rotation);
    pose.turn = basis_of(pose.rotation);
  }
  pose.center = vec_along(pose.center, collider->shift, time);
  return pose;
}

static float gap_over(const MeshScene *scene, const CorePose *pose, const Plane *plane) {
  return plane_height(plane, pose->center) - posed_extent(scene, pose, vec_neg(plane->normal));
}

// The most that a gap along a normal can close in the step.
static float closing_along(const Collider *collider, Vec normal) {
  return collider->swing - vec_dot(collider->shift, normal);
}

// The lowest point must be over the face, or if it is well below, no nearer to an edge than to the face.
static bool is_over_face(const MeshScene *scene, const CorePose *pose, NearTriangle *triangle, float gap) {
  Vec normal = triangle->plane.normal;
  bool is_deep = gap < -SLOP * scene->query->meter && scene->core.kind != HULL_POINT;
  triangle->room = triangle_margin(&triangle->at, normal, posed_support(scene, pose, vec_neg(normal)));
  return triangle->room >= (is_deep ? -gap : -scene->rounding);
}

// Lists, after `first`, the other open triangles that are behind a plane, or only those that lie in it.
static void list_behind(MeshScene *scene, NearTriangle *first, Plane plane, bool only_flush) {
  NearTriangle *last = first;
  float leeway = scene->grain + scene->rounding;
  FOR_OPEN_TRIANGLES(triangle, scene) {
    if (triangle == first || triangle_extent(&triangle->at, plane.normal) > plane.offset + leeway ||
        (only_flush && triangle_extent(&triangle->at, vec_neg(plane.normal)) > leeway - plane.offset))
      continue;
    last->next = (int32_t)(triangle - scene->triangles);
    last = triangle;
  }
  last->next = -1;
}

static Touching *touching_to_join(Collider *collider, Vec normal) {
  bool is_full = collider->count == MAX_MESH_MANIFOLDS;
  if (collider->is_sweeping || (collider->scene.core.kind == HULL_POINT && !is_full)) return NULL;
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

static void keep_cluster(Collider *collider, const CorePose *pose, NearTriangle *first, Cluster *cluster,
                         bool is_face) {
  for (NearTriangle *behind = first;; behind = &collider->scene.triangles[behind->next]) {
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

static void touch_at(Collider *collider, const CorePose *pose, NearTriangle *triangle, Witness witness, bool is_face) {
  MeshScene *scene = &collider->scene;
  ClusterPoint points[MAX_CLUSTER_POINTS];
  points[0] = (ClusterPoint){vec_along(witness.point, witness.normal, witness.gap + scene->radius), witness.gap,
                             triangle->index};
  Cluster cluster = {witness.normal, 1, points};
  Plane plane = {witness.normal, vec_dot(witness.normal, witness.point)};
  list_behind(scene, triangle, plane, false);
  cluster_gather(scene, pose, triangle, plane.offset, margin_along(collider, plane.normal, witness.gap), &cluster);
  keep_cluster(collider, pose, triangle, &cluster, is_face);
}

static Witness witness_of_face(const MeshScene *scene, const CorePose *pose, const NearTriangle *triangle) {
  Vec normal = triangle->plane.normal, lowest = posed_support(scene, pose, vec_neg(normal));
  float height = plane_height(&triangle->plane, lowest);
  return (Witness){normal, vec_along(lowest, normal, -height), height - scene->radius};
}

static void touch_face(Collider *collider, const CorePose *pose, NearTriangle *triangle) {
  MeshScene *scene = &collider->scene;
  triangle->is_done = true;
  // Only a shape that is sunk that far could reach a hidden face so far from its edges.
  if (triangle->room > NEAR * scene->query->meter || !mesh_face_is_hidden(scene, triangle))
    touch_at(collider, pose, triangle, witness_of_face(scene, pose, triangle), true);
}

// An inner edge does not push, but its face may. Unless the shape is sunk in it, that must be no deeper than the edge
// was: a shape that only brushes a ledge is not lifted onto it.
static void touch_face_instead(Collider *collider, const CorePose *pose, NearTriangle *triangle, float gap) {
  MeshScene *scene = &collider->scene;
  triangle->is_done = true;
  if (mesh_face_is_hidden(scene, triangle)) return;
  bool is_sunk = -gap > max_of(scene->core.hull->inner / 2, 2 * scene->grain);
  ClusterPoint points[MAX_CLUSTER_POINTS];
  Cluster cluster = {triangle->plane.normal, 0, points};
  list_behind(scene, triangle, triangle->plane, true);
  cluster_gather(scene, pose, triangle, triangle->plane.offset, margin_along(collider, cluster.normal, 0), &cluster);
  if (cluster.count == 0 && is_sunk) {
    Witness lowest = witness_of_face(scene, pose, triangle);
    points[cluster.count++] =
        (ClusterPoint){vec_along(lowest.point, lowest.normal, lowest.gap + scene->radius), lowest.gap, triangle->index};
  }
  for (int i = 0; i < cluster.count && !is_sunk; i++) {
    if (points[i].gap < min_of(2 * gap, 0) - SLOP * scene->query->meter) return;
  }
  if (cluster.count) keep_cluster(collider, pose, triangle, &cluster, true);
}

static void touch_edge(Collider *collider, const CorePose *pose, NearTriangle *triangle, Witness witness) {
  MeshScene *scene = &collider->scene;
  float lean = vec_dot(witness.normal, triangle->plane.normal);
  if (lean >= SAME_FACE) {
    witness.normal = triangle->plane.normal;
    Vec own = basis_undo(&pose->turn, vec_sub(witness.point, pose->center));
    own = vec_sub(core_in_line(&scene->core, basis_undo(&pose->turn, witness.normal), own), own);
    witness.point = vec_add(witness.point, basis_apply(&pose->turn, own));
    witness.point = vec_along(witness.point, witness.normal, -plane_height(&triangle->plane, witness.point));
    triangle->is_done = true;
    if (!mesh_face_is_hidden(scene, triangle)) touch_at(collider, pose, triangle, witness, true);
  } else if (lean > -SAME_FACE && !mesh_edge_is_hidden(scene, triangle, witness.point, witness.normal)) {
    touch_at(collider, pose, triangle, witness, false);
  } else if (witness.gap <= collider->touch || collider->is_sweeping) {
    touch_face_instead(collider, pose, triangle, witness.gap);
  }
}

// The open triangle with an exact face that has the least gap, or in a sweep, the earliest.
static NearTriangle *next_face(Collider *collider) {
  NearTriangle *best = NULL;
  FOR_OPEN_TRIANGLES(triangle, &collider->scene) {
    if (triangle->is_exact &&
        (!best || (collider->is_sweeping ? triangle->time < best->time : triangle->gap < best->gap)))
      best = triangle;
  }
  return collider->picks < MAX_PICKS ? best : NULL;
}

static void touch_near_edge(Collider *collider, NearTriangle *triangle) {
  const MeshQuery *query = collider->scene.query;
  Witness witness = mesh_witness(&collider->scene, &collider->start, triangle, query->margin);
  // An edge's plane is wider than the edge, so one made for a fast near miss would be a ghost. That is left to the
  // sweep.
  bool is_passing = witness.gap > collider->touch &&
                    vec_length(vec_flatten(collider->shift, witness.normal)) + collider->swing > query->margin;
  if (witness.gap <= query->margin && !is_passing) touch_edge(collider, &collider->start, triangle, witness);
  if (triangle->is_done) return;
  collider->clearance = min_of(collider->clearance, witness.gap + 2 * collider->scene.grain);
  triangle->is_done = closing_along(collider, witness.normal) * query->sweep_end < witness.gap;
}

static void touch_what_is_near(Collider *collider) {
  MeshScene *scene = &collider->scene;
  float margin = scene->query->margin, slop = SLOP * scene->query->meter;
  FOR_OPEN_TRIANGLES(triangle, scene) {
    triangle->is_exact = triangle->gap <= margin && is_over_face(scene, &collider->start, triangle, triangle->gap);
  }
  for (NearTriangle *face; (face = next_face(collider));) touch_face(collider, &collider->start, face);
  // Those whose planes hardly cut the shape are the likeliest to be touching it, and so to cover others.
  for (int pass = 0; pass < 2; pass++) {
    FOR_OPEN_TRIANGLES(triangle, scene) {
      if ((triangle->gap < -slop) != pass || collider->picks >= MAX_PICKS) continue;
      if (triangle->gap <= margin - 3 * slop) touch_near_edge(collider, triangle);
      else collider->clearance = min_of(collider->clearance, triangle->gap);
    }
  }
}

// Conservative advancement, to the triangle's plane alone.
static void advance_to_plane(const Collider *collider, NearTriangle *triangle) {
  const MeshScene *scene = &collider->scene;
  float closing = closing_along(collider, triangle->plane.normal), gap = triangle->gap, end = scene->query->sweep_end;
  float tolerance = collider->touch + 1e-3F * gap;
  CorePose pose = collider->start;
  triangle->is_exact = false;
  for (int advances = 0; gap > tolerance; advances++) {
    triangle->is_done = closing * (end - triangle->time) < gap;
    if (triangle->is_done || advances == MAX_ADVANCES_TO_TRIANGLE) return;
    pose = pose_at(collider, triangle->time += gap / closing);
    gap = gap_over(scene, &pose, &triangle->plane);
  }
  triangle->is_exact = triangle->time > 0 && is_over_face(scene, &pose, triangle, gap);
}

static void advance_to_edge(Collider *collider, NearTriangle *triangle, float end) {
  float tolerance = collider->touch, time = triangle->time;
  for (int advances = 0; time <= end; advances++) {
    CorePose pose = pose_at(collider, time);
    Witness witness = mesh_witness(&collider->scene, &pose, triangle, collider->scene.query->margin);
    if (advances == 0) tolerance += 1e-3F * max_of(witness.gap, 0);
    float closing = closing_along(collider, witness.normal);
    // Only fast spin takes this long; then what counts is whether the shape is heading for it.
    bool gives_up = advances == MAX_ADVANCES_TO_TRIANGLE;
    if ((gives_up ? closing - collider->swing : closing) * (end - time) < witness.gap) return;
    if (witness.gap <= tolerance || gives_up) {
      touch_edge(collider, &pose, triangle, mesh_witness(&collider->scene, &pose, triangle, FLT_MAX));
      return;
    }
    time += witness.gap / closing;
  }
}

// Past its first hit, a shape's path means nothing.
static float last_useful_time(const Collider *collider) {
  float leeway = 2 * NEAR * collider->scene.query->meter * inverse_or_zero(vec_length(collider->shift));
  return min_of(collider->first_hit + (leeway > 0 ? leeway : 1), collider->scene.query->sweep_end);
}

static bool continues_slope(const Collider *collider, Vec normal) {
  for (const Touching *touching = collider->touchings; touching < collider->touchings + collider->count; touching++) {
    if (touching->is_face && vec_dot(touching->cluster.normal, normal) > SAME_SLOPE) return true;
  }
  return false;
}

// Up a curve, a straight path crosses each face's plane before it is over that face. So the faces are taken that it
// would be under at a few times, each of which turns it a little.
static void follow_slope(Collider *collider) {
  MeshScene *scene = &collider->scene;
  int samples = vec_length(collider->shift) > 4 * scene->query->margin ? SLOPE_SAMPLES : 1;
  for (int sample = 1; sample <= samples; sample++) {
    CorePose pose = {.time = 0};
    NearTriangle *deepest = NULL;
    float least = -collider->touch, time = scene->query->sweep_end * (float)sample / (float)samples;
    FOR_OPEN_TRIANGLES(triangle, scene) {
      if (triangle->gap < -SLOP * scene->query->meter || !continues_slope(collider, triangle->plane.normal)) continue;
      if (pose.time == 0) pose = pose_at(collider, time);
      float gap = gap_over(scene, &pose, &triangle->plane);
      if (gap >= least || !is_over_face(scene, &pose, triangle, 0)) continue;
      least = gap;
      deepest = triangle;
    }
    if (!deepest) continue;
    pose.time = min_of(deepest->time, collider->first_hit);
    touch_face(collider, &pose, deepest);
  }
}

static void touch_what_is_ahead(Collider *collider) {
  MeshScene *scene = &collider->scene;
  collider->is_sweeping = true;
  FOR_OPEN_TRIANGLES(triangle, scene) advance_to_plane(collider, triangle);
  for (NearTriangle *face; (face = next_face(collider)) && face->time <= last_useful_time(collider);) {
    CorePose pose = pose_at(collider, face->time);
    touch_face(collider, &pose, face);
  }
  if (!scene->query->bounces) follow_slope(collider);
  FOR_OPEN_TRIANGLES(triangle, scene) {
    if (collider->picks < MAX_PICKS) advance_to_edge(collider, triangle, last_useful_time(collider));
  }
}

static bool lies_level(const Cluster *cluster, float meter) {
  for (int i = 1; i < cluster->count; i++) {
    if (cluster->points[i].gap - cluster->points[0].gap > SLOP * meter / 2) return false;
  }
  return cluster->count > 2;
}

// Each point is put as far above the anchor, along the normal, as it is above its own triangle.
static void write_manifold(const Collider *collider, const Touching *touching, const Cluster *cluster,
                           MeshManifolds *found) {
  if (found->count == MAX_MESH_MANIFOLDS) return;
  const MeshScene *scene = &collider->scene;
  const Party *mesh = &scene->query->mesh, *convex = &scene->query->convex;
  const Hull *ground = mesh->convex.hull, *hull = convex->convex.hull;
  const ClusterPoint *points = cluster->points;
  Vec normal = cluster->normal, anchor = vec_along(points[0].at, normal, -points[0].gap - scene->radius);
  MeshManifold *out = &found->at[found->count++];
  out->normal = hull_outwards(ground, normal);
  out->anchor =
      vec_add(vec_sub(ground->center, mesh->local_center), hull_outwards(ground, vec_add(scene->origin, anchor)));
  out->count = cluster->count;
  out->triangle = points[0].index + 1;
  out->gap = points[0].gap;
  out->time = touching->pose.time;
  out->turn = touching->pose.rotation;
  if (hull_has_own_axes(ground)) out->turn = angle_product(ground->rotation, out->turn);
  if (hull_has_own_axes(hull)) out->turn = angle_product(out->turn, angle_inverse(hull->rotation));
  out->lifetime = collider->lifetime * (touching->is_face ? 1 : EDGE_LIFE);
  out->is_swept = touching->is_swept;
  out->is_curved = hull->kind == HULL_CYLINDER && !lies_level(cluster, scene->query->meter);
  for (int i = 0; i < cluster->count; i++) {
    Vec at =
        vec_along(points[i].at, normal, points[i].gap + scene->radius - vec_dot(vec_sub(points[i].at, anchor), normal));
    // A sphere's own centre is exact, so that rounding gives it no torque.
    Vec own = hull_is_ball(hull) ? vec_all(0) : basis_undo(&touching->pose.turn, vec_sub(at, touching->pose.center));
    out->points[i] = vec_add(vec_sub(hull->center, convex->local_center), hull_outwards(hull, own));
  }
  found->clearance = min_of(found->clearance, out->is_swept || out->is_curved ? 0 : out->lifetime);
}

static void write_manifolds(Collider *collider, MeshManifolds *found) {
  found->count = 0;
  found->clearance = collider->clearance;
  ClusterPoint odd_points[MAX_MESH_MANIFOLDS];
  bool has_odd_point[MAX_MESH_MANIFOLDS] = {0};
  for (int i = 0; i < collider->count; i++) {
    Touching *touching = &collider->touchings[i];
    Cluster *cluster = &touching->cluster;
    if (touching->pose.time > last_useful_time(collider)) continue;
    int odd = cluster_odd_point(cluster, collider->scene.grain);
    if (odd >= 0) {
      has_odd_point[i] = true;
      odd_points[i] = cluster->points[odd];
      memmove(cluster->points + odd, cluster->points + odd + 1,
              (size_t)(--cluster->count - odd) * sizeof(ClusterPoint));
    }
    write_manifold(collider, touching, cluster, found);
  }
  for (int i = 0; i < collider->count; i++) {
    const Touching *touching = &collider->touchings[i];
    if (has_odd_point[i])
      write_manifold(collider, touching, &(Cluster){touching->cluster.normal, 1, &odd_points[i]}, found);
  }
}

static void open_collider(Collider *collider, const MeshQuery *query) {
  MeshScene *scene = &collider->scene;
  const Convex *convex = &query->convex.convex;
  const Hull *hull = convex->hull;
  Frame mesh = core_frame(&query->mesh.convex), own = core_frame(convex), seen = frame_relative(mesh, own);
  scene->query = query;
  core_open(&scene->core, convex);
  scene->radius = hull->radius;
  scene->frame = (Frame){own.origin, mesh.rotation};
  scene->origin = seen.origin;
  scene->grain = min_of(0.1F * SLOP * query->meter, 0.02F * (hull->outer + hull->radius));
  scene->rounding = 2 * FLT_EPSILON * (vec_largest(vec_abs(seen.origin)) + hull->outer + hull->radius);
  scene->seam = SEAM_WIDTH * query->meter + 2 * scene->rounding;
  scene->viewpoint = vec_scale(rot_undo(mesh.rotation, query->up), query->lift);
  collider->start = (CorePose){vec_all(0), seen.rotation, basis_of(seen.rotation), 0};
  collider->shift = rot_undo(mesh.rotation, query->shift);
  collider->swing = spin_size(query->turn) * query->reach;
  if (collider->swing > 0) {
    collider->turn = rot_undo(mesh.rotation, query->turn);
    collider->pivot = frame_undo(scene->frame, frame_apply(convex->frame, query->convex.local_center));
  }
  collider->lifetime = collider->clearance =
      clamp_to(LIFE_SHARE * hull->inner, 0.1F * SLOP * query->meter, NEAR * query->meter);
  collider->touch = TOUCH * query->meter + scene->rounding;
  collider->is_sweeping = false;
  collider->first_hit = FLT_MAX;
  collider->count = collider->picks = 0;
}

// Returns false if it has no area at this scale.
static bool face_the_shape(const Collider *collider, NearTriangle *triangle) {
  const MeshScene *scene = &collider->scene;
  Vec *corners = triangle->at.corners, normal = triangle_normal(&triangle->at);
  for (int i = 0; i < 3; i++) corners[i] = vec_sub(corners[i], scene->origin);
  if (vec_dot(normal, vec_sub(scene->viewpoint, corners[0])) < 0) {
    triangle->at = (Triangle){{corners[0], corners[2], corners[1]}};
    normal = vec_neg(normal);
  }
  triangle->plane = (Plane){normal, vec_dot(normal, corners[0])};
  triangle->gap = gap_over(scene, &collider->start, &triangle->plane);
  triangle->time = 0;
  triangle->is_done = false;
  return !vec_is_zero(normal);
}

// They start in `few`. A worker cannot grow the world's arrays from here, so more go in a block of their own.
static bool collect_triangles(Collider *collider, NearTriangle *few) {
  MeshScene *scene = &collider->scene;
  Vec reach;
  for (int axis = 0; axis < 3; axis++) {
    Vec direction = vec_xyz(axis == 0, axis == 1, axis == 2);
    reach.raw[axis] = posed_extent(scene, &collider->start, direction);
    if (scene->core.kind > HULL_BOX)
      reach.raw[axis] = max_of(reach.raw[axis], posed_extent(scene, &collider->start, vec_neg(direction)));
  }
  float margin = scene->query->margin + min_of(collider->swing, 2 * scene->query->reach);
  MeshWalk walk;
  mesh_walk_begin_within(&walk, &scene->query->mesh.convex,
                         box_grown((Box){vec_sub(scene->origin, reach), vec_add(scene->origin, reach)}, margin),
                         vec_scale(collider->shift, scene->query->sweep_end));
  scene->triangles = few;
  scene->count = 0;
  for (int32_t capacity = FEW_TRIANGLES;;) {
    NearTriangle *next = &scene->triangles[scene->count];
    next->index = mesh_walk_next(&walk, &next->at);
    if (next->index < 0) return true;
    scene->count += face_the_shape(collider, next);
    if (scene->count < capacity) continue;
    NearTriangle *more =
        realloc(scene->triangles == few ? NULL : scene->triangles, 2 * (size_t)capacity * sizeof *more);
    if (!more) return false;
    scene->triangles = scene->triangles == few ? memcpy(more, few, (size_t)capacity * sizeof *more) : more;
    capacity *= 2;
  }
}

bool mesh_collide(const MeshQuery *query, MeshManifolds *found) {
  NearTriangle few[FEW_TRIANGLES];
  Collider collider;
  open_collider(&collider, query);
  bool is_collected = collect_triangles(&collider, few);
  if (is_collected && collider.scene.count > 0) {
    touch_what_is_near(&collider);
    if (query->sweep_end > 0) touch_what_is_ahead(&collider);
  }
  write_manifolds(&collider, found);
  if (collider.scene.triangles != few) free(collider.scene.triangles);
  return is_collected;
}
