// The response to a slide's hits: each clips the body's velocity, pushes a dynamic body, and is reported.
#include "engine/character/slide.h"
#include "engine/dynamics/contacts/contact.h"
#include "engine/dynamics/events/events.h"
#include "engine/dynamics/islands/island.h"

enum { MAX_ROW = 8 };

// The dynamic body that `body` touches with a normal close to `direction`, or 0.
static Id next_in_row(const World *world, Id body, Vec direction) {
  FOR_SHAPES_OF_BODY(id, world, body) {
    FOR_CONTACTS_OF_SHAPE(edge, world, id) {
      const Contact *contact = contact_at(world, edge_owner(edge));
      const Shape *other = contact_shape(world, contact, !edge_side(edge));
      if (other->flags & SHAPE_DYNAMIC && contact_is(contact, MANIFOLD_TOUCHING) &&
          !contact_is(contact, CONTACT_OVERLAP_ONLY) &&
          vec_dot(shapes_gap(world, shape_at(world, id), other).normal, direction) > 0.95F)
        return other->body;
    }
  }
  return 0;
}

// The impulse against the hit's normal that would bring a body to `velocity`, at an arm from its centre.
static float impulse_to_match(World *world, Id body, const SlideHit *slide_hit, Vec arm, Vec velocity) {
  const BodyState *state = body_state(world, body);
  Spin lever = vec_cross(arm, slide_hit->normal);
  float closing = vec_dot(vec_sub(motion_at(&state->velocity, arm), velocity), slide_hit->normal);
  return max_of(closing, 0) *
         inverse_or_zero(state->inverse_mass +
                         spin_dot(lever, inertia_apply(state->inverse_inertia, state->rotation, lever)));
}

// Gives a dynamic body as much of the mover's speed as its push force allows. Those in a row behind it get their share
// too, or a light crate in front would limit the push on a heavy one.
static void push_dynamic_body(World *world, const SlideHit *slide_hit, Vec velocity, float *impulse_left) {
  Id row[MAX_ROW], body = shape_at(world, slide_hit->other)->body;
  Vec arm = vec_sub(slide_hit->point, body_state(world, body)->center), direction = vec_neg(slide_hit->normal);
  float impulses[MAX_ROW], sum = 0;
  int count = 0;
  for (; body && count < MAX_ROW; body = next_in_row(world, body, direction), count++) {
    row[count] = body;
    sum += impulses[count] = impulse_to_match(world, body, slide_hit, count ? vec_all(0) : arm, velocity);
  }
  float share = sum > *impulse_left ? *impulse_left / sum : 1;
  *impulse_left = max_of(*impulse_left - sum, 0);
  for (int i = 0; i < count; i++) {
    Vec impulse = vec_scale(direction, share * impulses[i]);
    if (!vec_is_zero(impulse)) body_apply_impulse(world, row[i], impulse, i ? SPIN_ZERO : vec_cross(arm, impulse));
  }
}

// Clips the velocity against a hit. Only a dynamic body that approaches a pushable mover can add speed to it; a
// receding surface removes only the closing speed.
static Vec clip_velocity(const Slide *slide, const SlideHit *slide_hit, Vec velocity, Vec carried, bool is_grounded) {
  const World *world = slide->world;
  if (slide_hit->is_ground)
    return vec_dot(velocity, slide_hit->normal) < 0 && vec_dot(velocity, slide->up) < 0
               ? vec_flatten(velocity, slide->up)
               : velocity;
  float retreat =
      vec_dot(vec_sub(body_velocity_with_ground(world, slide_hit_body(world, slide_hit), slide_hit->point), carried),
              slide_hit->normal);
  if (!mover_is_pushable(body_at(world, slide->body)) || !(shape_at(world, slide_hit->other)->flags & SHAPE_DYNAMIC))
    retreat = min_of(retreat, 0);
  // When grounded, the vertical velocity is left for the ground to remove.
  Vec kept =
      vec_along(vec_scale(slide_hit->normal, retreat), slide->up, is_grounded ? vec_dot(velocity, slide->up) : 0);
  return vec_add(slide_deflect(slide, slide_hit, vec_sub(velocity, kept), is_grounded), kept);
}

// Sliding off one wall of a crease may lead into the other. Keep only the velocity along the crease.
static Vec clip_in_crease(const Slide *slide, const SlideHit *last, Vec desired, Vec velocity) {
  for (const SlideHit *slide_hit = slide->hits; slide_hit < last && !last->is_ground; slide_hit++) {
    bool are_fixed =
        shape_at(slide->world, slide_hit->other)->flags & shape_at(slide->world, last->other)->flags & SHAPE_STATIC;
    float bluntness = vec_dot(slide_hit->normal, last->normal);
    bool leads_back =
        !slide_hit->is_ground && bluntness < 0 && vec_dot(velocity, slide_hit->normal) < -1e-4F * vec_length(velocity);
    if (are_fixed && (leads_back || (bluntness <= 0.9999F && slide_is_cornered(slide, slide_hit, last, desired))))
      velocity =
          vec_flatten(vec_flatten(velocity, last->normal), vec_unit(vec_flatten(slide_hit->normal, last->normal)));
  }
  return velocity;
}

static Hit to_event_hit(const World *world, const SlideHit *slide_hit, Vec velocity) {
  const Shape *other = shape_at(world, slide_hit->other);
  Hit hit =
      hit_between(world, shape_at(world, slide_hit->shape), other,
                  (Gap){-slide_hit->depth, vec_sub(vec_all(0), slide_hit->normal), slide_hit->point, slide_hit->facet});
  hit.time = slide_hit->time;
  hit.speed = max_of(
      vec_dot(vec_sub(velocity, body_velocity_with_ground(world, other->body, slide_hit->point)), hit.normal), 0);
  return hit;
}

static void report_slide_hit(World *world, const SlideHit *slide_hit, Hit hit) {
  Id id = contact_between(world, slide_hit->shape, slide_hit->other);
  // A body in the solver has no contact with a sleeping one.
  bool is_solved = state_at(world, shape_at(world, slide_hit->shape)->body)->slot;
  if (!id && is_solved && shape_at(world, slide_hit->other)->flags & SHAPE_DYNAMIC)
    body_wake(world, slide_hit_body(world, slide_hit));
  if (!id) id = contact_create_early(world, slide_hit->shape, slide_hit->other);
  if (!id) return;
  Contact *contact = contact_at(world, id);
  if (contact->shapes[0] != slide_hit->shape) hit = hit_flipped(hit);
  if (contact_is(contact, CONTACT_OVERLAP_ONLY)) contact->manifold.flags |= CONTACT_FRESH;
  if (!contact_is(contact, MANIFOLD_TOUCHING)) touch_begin(world, id, &hit);
  if (hit.speed > metres(world, IMPACT_SPEED)) touch_report(world, id, TOPPLE_IMPACT_EVENT, &hit);
}

void slide_hits_report(const Slide *slide, Vec velocity) {
  for (const SlideHit *slide_hit = slide->hits; slide_hit < slide->hits + slide->count; slide_hit++)
    report_slide_hit(slide->world, slide_hit, to_event_hit(slide->world, slide_hit, velocity));
}

Vec slide_hits_apply(const Slide *slide, Vec velocity, Vec carried, bool is_grounded, float dt, Hits *hits) {
  World *world = slide->world;
  bool is_mover = body_at(world, slide->body)->def.type == TOPPLE_MOVER_BODY;
  float impulse_left = is_mover ? mover_push_force(world, slide->body) * dt : 0,
        mass = body_acting_mass(body_at(world, slide->body));
  Vec desired = velocity;
  hits->count = 0;
  for (const SlideHit *slide_hit = slide->hits; slide_hit < slide->hits + slide->count; slide_hit++) {
    Hit hit =
        to_event_hit(world, slide_hit, slide_hit->is_ground && is_grounded ? carried : vec_add(velocity, carried));
    if (shape_at(world, slide_hit->other)->flags & SHAPE_DYNAMIC && !slide_hit->is_ground)
      push_dynamic_body(world, slide_hit, vec_add(velocity, carried), &impulse_left);
    Vec after =
        clip_in_crease(slide, slide_hit, desired, clip_velocity(slide, slide_hit, velocity, carried, is_grounded));
    hit.impulse = mass * max_of(vec_dot(vec_sub(after, velocity), slide_hit->normal), 0);
    velocity = after;
    if (is_mover) report_slide_hit(world, slide_hit, hit);
    bool is_new = true;
    for (int32_t i = 0; i < hits->count; i++)
      is_new &= hits->at[i].parts[0] != hit.parts[0] || hits->at[i].parts[1] != hit.parts[1];
    if (is_new) array_push(&world->memory, *hits, hit);
  }
  return velocity;
}
