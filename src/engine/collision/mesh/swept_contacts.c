// Swept manifolds, for the facets that a shape will meet in this step.
#include "engine/collision/mesh/collider.h"

enum { SLOPE_SAMPLES = 3, MAX_ADVANCES_TO_FACET = 16 };

static CorePose pose_at(const Collider *collider, float time) {
  CorePose pose = collider->start;
  pose.time = time;
  if (time > 0 && collider->swing > 0) {
    Rot turned = rot_of(angle_turned(ANGLE_ZERO, spin_scale(collider->turn, time)));
    pose.center = vec_sub(collider->pivot, rot_apply(turned, collider->pivot));
    pose.rotation = rot_relative(rot_inverse(turned), pose.rotation);
    pose.turn = turn_of(pose.rotation);
  }
  pose.center = vec_along(pose.center, collider->shift, time);
  return pose;
}

// Conservative advancement, to the facet's plane alone.
static void advance_to_plane(const Collider *collider, const CorePose *last, NearFacet *facet) {
  const MeshScene *scene = &collider->scene;
  float closing = closing_along(collider, facet->plane.normal), gap = facet->gap, end = scene->query->sweep_end;
  float tolerance = collider->touch + 1e-3F * gap;
  CorePose pose = collider->start;
  facet->is_exact = false;
  // A turning point dips below the chord of its arc by no more than this.
  float sagitta = collider->swing > 0 ? collider->swing * spin_size(collider->turn) / 8 : 0;
  facet->is_done = gap > sagitta && (closing * end < gap || gap_over(scene, last, &facet->plane) > sagitta);
  if (facet->is_done) return;
  for (int advances = 0; gap > tolerance; advances++) {
    facet->is_done = closing * (end - facet->time) < gap;
    if (facet->is_done || advances == MAX_ADVANCES_TO_FACET) return;
    pose = pose_at(collider, facet->time += gap / closing);
    gap = gap_over(scene, &pose, &facet->plane);
  }
  facet->is_exact = facet->time > 0 && is_over_face(scene, &pose, facet, gap);
}

static void advance_to_edge(Collider *collider, NearFacet *facet, float end) {
  float tolerance = collider->touch, time = facet->time;
  for (int advances = 0; time <= end; advances++) {
    CorePose pose = pose_at(collider, time);
    Witness witness = mesh_witness(&collider->scene, &pose, facet, collider->scene.query->margin);
    if (advances == 0) tolerance += 1e-3F * max_of(witness.gap, 0);
    float closing = closing_along(collider, witness.normal);
    // Only fast spin needs this many iterations. Then the linear motion alone decides whether it hits.
    bool gives_up = advances == MAX_ADVANCES_TO_FACET;
    if ((gives_up ? closing - collider->swing : closing) * (end - time) < witness.gap) return;
    if (witness.gap <= tolerance || gives_up) {
      if (witness.gap > collider->scene.query->margin) witness = mesh_witness(&collider->scene, &pose, facet, FLT_MAX);
      add_edge_contact(collider, &pose, facet, witness);
      return;
    }
    time += witness.gap / closing;
  }
}

float last_useful_time(const Collider *collider) {
  float leeway = 2 * NEAR * collider->scene.query->meter * inverse_or_zero(vec_length(collider->shift));
  return min_of(collider->first_hit + (leeway > 0 ? leeway : 1), collider->scene.query->sweep_end);
}

static bool continues_slope(const Collider *collider, Vec normal) {
  for (const ManifoldDraft *draft = collider->drafts; draft < collider->drafts + collider->count; draft++) {
    if (draft->is_face && vec_dot(draft->cluster.normal, normal) > SAME_SLOPE) return true;
  }
  return false;
}

// On ground that curves up, a straight path crosses each face's plane before it is over that face. So the path is
// sampled at a few times, and the deepest face at each gets a manifold, which deflects the shape a little.
static void follow_slope(Collider *collider) {
  MeshScene *scene = &collider->scene;
  int samples = vec_length(collider->shift) > 4 * scene->query->margin ? SLOPE_SAMPLES : 1;
  for (int sample = 1; sample <= samples; sample++) {
    CorePose pose = {.time = 0};
    NearFacet *deepest = NULL;
    float least = -collider->touch, time = scene->query->sweep_end * (float)sample / (float)samples;
    FOR_REMAINING_FACETS(facet, scene) {
      if (facet->gap < -SLOP * scene->query->meter || !continues_slope(collider, facet->plane.normal)) continue;
      if (pose.time == 0) pose = pose_at(collider, time);
      float gap = gap_over(scene, &pose, &facet->plane);
      if (gap >= least || !is_over_face(scene, &pose, facet, 0)) continue;
      least = gap;
      deepest = facet;
    }
    if (!deepest) continue;
    pose.time = min_of(deepest->time, collider->first_hit);
    add_face_contact(collider, &pose, deepest);
  }
}

void collide_swept_facets(Collider *collider) {
  MeshScene *scene = &collider->scene;
  collider->is_sweeping = true;
  collider->tries = 0;
  CorePose last = {.time = 0};
  for (NearFacet *facet = scene->facets; facet < scene->facets + scene->count; facet++) {
    facet->is_done &= !facet->is_deferred;
    if (facet->is_done) continue;
    if (last.time == 0) last = pose_at(collider, scene->query->sweep_end);
    advance_to_plane(collider, &last, facet);
  }
  for (NearFacet *face; (face = next_face(collider)) && face->time <= last_useful_time(collider);) {
    CorePose pose = pose_at(collider, face->time);
    add_face_contact(collider, &pose, face);
  }
  if (last.time == 0) return;
  if (!scene->query->bounces) follow_slope(collider);
  FOR_REMAINING_FACETS(facet, scene) {
    if (collider->tries < MAX_TRIES && !facet->is_deferred)
      advance_to_edge(collider, facet, last_useful_time(collider));
  }
}
