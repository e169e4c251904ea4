// A bump takes from a body's velocity, pushes a dynamic body, and is told as a hit.
#include "engine/character/slide.h"
#include "engine/dynamics/bodies/body.h"
#include "engine/dynamics/bodies/mass.h"
#include "engine/dynamics/bodies/mover_body.h"
#include "engine/dynamics/bodies/pose.h"
#include "engine/dynamics/contacts/collide.h"
#include "engine/dynamics/contacts/contact.h"
#include "engine/dynamics/events/hit.h"
#include "engine/dynamics/events/meeting.h"
#include "engine/dynamics/islands/island.h"

enum { MAX_ROW = 8 };

// The dynamic body that `body` leans on squarely in a direction, or 0.
static Id next_in_row(const World *world, Id body, Vec direction) {
  FOR_SHAPES_OF_BODY(id, world, body) {
    FOR_CONTACTS_OF_SHAPE(edge, world, id) {
      const Contact *contact = contact_at(world, edge_owner(edge));
      const Shape *other = contact_shape(world, contact, !edge_side(edge));
      if (other->flags & SHAPE_DYNAMIC && contact_is(contact, MANIFOLD_TOUCHING) &&
          !contact_is(contact, CONTACT_WATCH) &&
          vec_dot(shapes_gap(world, shape_at(world, id), other).normal, direction) > 0.95F)
        return other->body;
    }
  }
  return 0;
}

// The impulse against the bump's normal that would bring a body to `velocity`, at an arm from its centre.
static float impulse_to_match(World *world, Id body, const Bump *bump, Vec arm, Vec velocity) {
  const BodyState *state = body_state(world, body);
  Spin lever = vec_cross(arm, bump->normal);
  float closing = vec_dot(vec_sub(motion_at(&state->velocity, arm), velocity), bump->normal);
  return max_of(closing, 0) *
         inverse_or_zero(state->inverse_mass +
                         spin_dot(lever, inertia_apply(state->inverse_inertia, state->rotation, lever)));
}

// Gives a dynamic body as much of the mover's speed as its strength allows. Those in a row behind it get
// their share too, or a light crate in front would limit the push on a heavy one.
static void push_aside(World *world, const Bump *bump, Vec velocity, float *strength) {
  Id row[MAX_ROW], body = shape_at(world, bump->other)->body;
  Vec arm = vec_sub(bump->point, body_state(world, body)->center), direction = vec_neg(bump->normal);
  float impulses[MAX_ROW], sum = 0;
  int count = 0;
  for (; body && count < MAX_ROW; body = next_in_row(world, body, direction), count++) {
    row[count] = body;
    sum += impulses[count] = impulse_to_match(world, body, bump, count ? vec_all(0) : arm, velocity);
  }
  float share = sum > *strength ? *strength / sum : 1;
  *strength = max_of(*strength - sum, 0);
  for (int i = 0; i < count; i++) {
    Vec impulse = vec_scale(direction, share * impulses[i]);
    if (!vec_is_zero(impulse)) body_apply_impulse(world, row[i], impulse, i ? SPIN_ZERO : vec_cross(arm, impulse));
  }
}

// A surface that is moving away takes only the speed at which the body would catch it up. A dynamic body that is coming
// on leaves its speed to a mover that yields.
static Vec lose_velocity(const Slide *slide, const Bump *bump, Vec velocity, Vec carried, bool on_foot) {
  const World *world = slide->world;
  if (bump->is_ground)
    return vec_dot(velocity, bump->normal) < 0 && vec_dot(velocity, slide->up) < 0 ? vec_flatten(velocity, slide->up)
                                                                                   : velocity;
  float retreat = vec_dot(vec_sub(ride_velocity_at(world, bump_body(world, bump), bump->point), carried), bump->normal);
  if (!mover_yields(body_at(world, slide->body)) || !(shape_at(world, bump->other)->flags & SHAPE_DYNAMIC))
    retreat = min_of(retreat, 0);
  // On foot, its fall is for the ground to take.
  Vec kept = vec_along(vec_scale(bump->normal, retreat), slide->up, on_foot ? vec_dot(velocity, slide->up) : 0);
  return vec_add(slide_deflect(slide, bump, vec_sub(velocity, kept), on_foot), kept);
}

// Sliding off one wall of a crease may lead into the other. Only the way along the crease is left.
static Vec lose_in_crease(const Slide *slide, const Bump *last, Vec wish, Vec velocity) {
  for (const Bump *bump = slide->bumps; bump < last && !last->is_ground; bump++) {
    bool are_fixed =
        shape_at(slide->world, bump->other)->flags & shape_at(slide->world, last->other)->flags & SHAPE_STATIC;
    float bluntness = vec_dot(bump->normal, last->normal);
    bool leads_back =
        !bump->is_ground && bluntness < 0 && vec_dot(velocity, bump->normal) < -1e-4F * vec_length(velocity);
    if (are_fixed && (leads_back || (bluntness <= 0.9999F && slide_is_cornered(slide, bump, last, wish))))
      velocity = vec_flatten(vec_flatten(velocity, last->normal), vec_unit(vec_flatten(bump->normal, last->normal)));
  }
  return velocity;
}

static Hit hit_of_bump(const World *world, const Bump *bump, Vec velocity) {
  const Shape *other = shape_at(world, bump->other);
  Hit hit = hit_between(world, shape_at(world, bump->shape), other,
                        (Gap){-bump->depth, vec_sub(vec_all(0), bump->normal), bump->point, bump->facet});
  hit.time = bump->time;
  hit.speed = max_of(vec_dot(vec_sub(velocity, ride_velocity_at(world, other->body, bump->point)), hit.normal), 0);
  return hit;
}

static void report_bump(World *world, const Bump *bump, Hit hit) {
  Id id = contact_between(world, bump->shape, bump->other);
  // A body in the solver has no contact with a sleeping one.
  bool is_solved = state_at(world, shape_at(world, bump->shape)->body)->slot;
  if (!id && is_solved && shape_at(world, bump->other)->flags & SHAPE_DYNAMIC) body_wake(world, bump_body(world, bump));
  if (!id) id = contact_create_early(world, bump->shape, bump->other);
  if (!id) return;
  Contact *contact = contact_at(world, id);
  if (contact->shapes[0] != bump->shape) hit = hit_flipped(hit);
  if (contact_is(contact, CONTACT_WATCH)) contact->manifold.flags |= CONTACT_FRESH;
  if (!contact_is(contact, MANIFOLD_TOUCHING)) touch_begin(world, id, &hit);
  if (hit.speed > metres(world, IMPACT_SPEED)) touch_report(world, id, TOPPLE_IMPACT_EVENT, &hit);
}

void bumps_report(const Slide *slide, Vec velocity) {
  for (const Bump *bump = slide->bumps; bump < slide->bumps + slide->count; bump++)
    report_bump(slide->world, bump, hit_of_bump(slide->world, bump, velocity));
}

Vec bumps_apply(const Slide *slide, Vec velocity, Vec carried, bool on_foot, float dt, Hits *hits) {
  World *world = slide->world;
  bool is_mover = body_at(world, slide->body)->def.type == TOPPLE_MOVER_BODY;
  float strength = is_mover ? mover_push_force(world, slide->body) * dt : 0,
        mass = body_acting_mass(body_at(world, slide->body));
  Vec wish = velocity;
  hits->count = 0;
  for (const Bump *bump = slide->bumps; bump < slide->bumps + slide->count; bump++) {
    Hit hit = hit_of_bump(world, bump, bump->is_ground && on_foot ? carried : vec_add(velocity, carried));
    if (shape_at(world, bump->other)->flags & SHAPE_DYNAMIC && !bump->is_ground)
      push_aside(world, bump, vec_add(velocity, carried), &strength);
    Vec after = lose_in_crease(slide, bump, wish, lose_velocity(slide, bump, velocity, carried, on_foot));
    hit.impulse = mass * max_of(vec_dot(vec_sub(after, velocity), bump->normal), 0);
    velocity = after;
    if (is_mover) report_bump(world, bump, hit);
    bool is_new = true;
    for (int32_t i = 0; i < hits->count; i++)
      is_new &= hits->at[i].parts[0] != hit.parts[0] || hits->at[i].parts[1] != hit.parts[1];
    if (is_new) array_push(&world->memory, *hits, hit);
  }
  return velocity;
}
