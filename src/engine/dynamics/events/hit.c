// Hits: the point, normal, depth, speed and impulse that are reported for a contact.
#include "engine/dynamics/broad_phase/broad_phase.h"
#include "engine/dynamics/contacts/contact.h"
#include "engine/dynamics/events/events.h"

Hit hit_between(const World *world, const Shape *a, const Shape *b, Gap gap) {
  return (Hit){.parts = {a->part, b->part},
               .roots = {body_at(world, a->body)->root, body_at(world, b->body)->root},
               .normal = gap.normal,
               .point = gap.point,
               .depth = max_of(-gap.distance, 0),
               .facet = gap.facet};
}

Hit hit_flipped(Hit hit) {
  Hit flipped = hit;
  for (int side = 0; side < 2; side++) {
    flipped.parts[side] = hit.parts[!side];
    flipped.roots[side] = hit.roots[!side];
  }
  flipped.normal = vec_sub(vec_all(0), hit.normal);
  return flipped;
}

void hit_merge(Hit *hit, const Hit *other) {
  float impulse = hit->impulse + other->impulse, speed = max_of(hit->speed, other->speed);
  bool is_level = fabsf(other->time - hit->time) < 1e-3F &&
                  fabsf(other->depth - hit->depth) <= 0.1F * max_of(other->depth, hit->depth);
  if (is_level && vec_dot(hit->normal, other->normal) > 0.999F) {
    hit->point = vec_scale(vec_add(hit->point, other->point), 0.5F);
  } else if (other->time < hit->time || (other->time == hit->time && other->depth > hit->depth)) {
    *hit = *other;
  }
  hit->impulse = impulse;
  hit->speed = speed;
}

static const Motion *velocity_before(const BodyState *state, Moment moment) {
  return moment == BEFORE_SOLVING ? &state->velocity : &state->start_velocity;
}

static Hit overlap_hit(World *world, const Contact *contact, Moment moment) {
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  float time = moment == AT_FIRST_TOUCH ? contact->met_at : moment == DURING_LAST_STEP ? 0 : 1;
  Path paths[2] = {path_between(world, a, time, time), path_between(world, b, time, time)};
  Convex first = path_convex(&world->state.heap, &paths[0], 0), second = path_convex(&world->state.heap, &paths[1], 0);
  Hit hit = hit_between(world, a, b, convex_gap(&first, &second));
  Vec velocities[2];
  for (int side = 0; side < 2; side++) {
    const Motion *velocity = velocity_before(state_at(world, (side ? b : a)->body), moment);
    velocities[side] = motion_at(velocity, vec_sub(hit.point, paths[side].start.center));
  }
  hit.speed = max_of(vec_dot(hit.normal, vec_sub(velocities[0], velocities[1])), 0);
  if (moment == AT_FIRST_TOUCH && time > 0) {
    hit.time = time;
    hit.depth = 0;
  }
  return hit;
}

static float closing_speed(const WorldManifold *touch, int point, const Motion *a, const Motion *b) {
  return vec_dot(touch->normal,
                 vec_sub(motion_at(a, touch->points[point].arm_a), motion_at(b, touch->points[point].arm_b)));
}

// An impact is where the fast points land, and not at a corner that was resting already.
static void keep_fast_points(const World *world, WorldManifold *touch, const Motion *a, const Motion *b) {
  int kept = 0;
  for (int i = 0; i < touch->count; i++) {
    float closing = closing_speed(touch, i, a, b);
    if (closing > metres(world, IMPACT_SPEED) && touch->points[i].gap - closing * world->dt <= metres(world, SLOP))
      touch->points[kept++] = touch->points[i];
  }
  touch->count = kept;
}

// The first point to touch sets the time. The hit's point is the mean of those that are as deep at that time.
static Hit solved_hit(World *world, const Contact *contact, Moment moment) {
  const Manifold *manifold = &contact->manifold;
  const BodyState *a = state_at(world, manifold->body_a), *b = state_at(world, manifold->body_b);
  const Motion *velocity_a = velocity_before(a, moment), *velocity_b = velocity_before(b, moment);
  float fraction = moment == BEFORE_SOLVING || moment == AT_PRESENT ? 1 : 0, dt = moment == AT_PRESENT ? 0 : world->dt,
        level = metres(world, SLOP / 5);
  Pose pose_a = body_pose_at(a, fraction);
  WorldManifold touch = manifold_read(manifold, pose_a, body_pose_at(b, fraction));
  if (moment == AT_IMPACT) keep_fast_points(world, &touch, velocity_a, velocity_b);
  bool flipped = contact_is(contact, MANIFOLD_FLIPPED);
  Hit hit = hit_between(world, contact_shape(world, contact, flipped), contact_shape(world, contact, !flipped),
                        (Gap){.normal = touch.normal, .facet = manifold_facet(manifold)});

  float closings[MAX_CONTACT_POINTS] = {0}, deepest = FLT_MAX;
  hit.time = 1;
  for (int i = 0; i < touch.count; i++) {
    float gap = touch.points[i].gap;
    closings[i] = closing_speed(&touch, i, velocity_a, velocity_b);
    hit.depth = max_of(hit.depth, -gap);
    bool is_there = gap <= metres(world, TOUCH) || dt == 0;
    hit.time = min_of(hit.time, is_there ? 0 : closings[i] * dt > gap ? gap / (closings[i] * dt) : 1);
  }
  for (int i = 0; i < touch.count; i++) deepest = min_of(deepest, touch.points[i].gap - closings[i] * dt * hit.time);
  Vec sum = vec_all(0);
  float points = 0;
  for (int i = 0; i < touch.count; i++) {
    float gap = touch.points[i].gap - closings[i] * dt * hit.time;
    if (gap <= deepest + level || touch.points[i].gap - closings[i] * dt <= metres(world, SLOP))
      hit.speed = max_of(hit.speed, closings[i]);
    if (gap > deepest + level) continue;
    sum = vec_add(sum, vec_along(touch.points[i].arm_a, touch.normal, gap / 2));
    points++;
  }
  hit.point = vec_along(vec_along(pose_a.center, velocity_a->linear, dt * hit.time), sum, inverse_or_zero(points));
  hit.impulse = moment == BEFORE_SOLVING ? 0 : manifold->total_impulse;
  return flipped ? hit_flipped(hit) : hit;
}

Hit contact_hit(World *world, Id id, Moment moment) {
  const Contact *contact = contact_at(world, id);
  if (!contact_is(contact, CONTACT_OVERLAP_ONLY | MANIFOLD_EMPTY)) return solved_hit(world, contact, moment);
  bool is_early = moment == AT_FIRST_TOUCH || moment == AT_IMPACT;
  return overlap_hit(world, contact,
                     is_early && !contact_is(contact, CONTACT_OVERLAP_ONLY) ? DURING_LAST_STEP : moment);
}

// What the last step found counts only if no change since has parted the shapes.
static bool still_touches(const World *world, const Contact *contact) {
  return contact_is(contact, MANIFOLD_TOUCHING) &&
         shapes_gap(world, contact_shape(world, contact, 0), contact_shape(world, contact, 1)).distance <=
             metres(world, NEAR);
}

static void list_contact(World *world, Id edge) {
  const Contact *contact = contact_at(world, edge_owner(edge));
  if (!still_touches(world, contact)) return;
  const Manifold *manifold = &contact->manifold;
  bool is_stale = manifold_is_expired(manifold) || body_at(world, manifold->body_a)->center_has_moved ||
                  body_at(world, manifold->body_b)->center_has_moved;
  Hit hit = is_stale ? overlap_hit(world, contact, AT_PRESENT) : contact_hit(world, edge_owner(edge), AT_PRESENT);
  hit.impulse = contact_is(contact, CONTACT_OVERLAP_ONLY) ? 0 : contact->manifold.total_impulse;
  array_push(&world->memory, world->scratch.unmerged, edge_side(edge) ? hit_flipped(hit) : hit);
}

static const Shape *other_of_pair(const World *world, Ranked pair) {
  return shape_at(world, (Id)(pair.key >> 32) ^ (Id)(pair.key & UINT32_MAX) ^ pair.id);
}

// Shapes in a pile-up that overlap are touching, even if they have no contact.
static bool left_out_touches(const World *world, Ranked pair, Hit *hit) {
  const Shape *own = shape_at(world, pair.id), *other = other_of_pair(world, pair);
  if (!shapes_may_meet(world, own, other)) return false;
  Gap gap = shapes_gap(world, own, other);
  *hit = hit_between(world, own, other, gap);
  return gap.distance < 0;
}

static bool touches_in_pileup(World *world, Id body, Layers layers, Id part) {
  Ranking *pairs = pileup_list_left_out(world, body);
  Hit hit;
  FOR_ITEMS(pair, *pairs) {
    const Shape *other = other_of_pair(world, *pair);
    if (((other->layers & layers) || part_is_under(world, other->part, part)) && left_out_touches(world, *pair, &hit))
      return true;
  }
  return false;
}

void body_list_contacts(World *world, Id body, Hits *hits) {
  Scratch *scratch = &world->scratch;
  scratch->unmerged.count = hits->count = 0;
  FOR_SHAPES_OF_BODY(shape, world, body) { FOR_CONTACTS_OF_SHAPE(edge, world, shape) list_contact(world, edge); }
  Ranking *left_out = pileup_list_left_out(world, body);
  FOR_ITEMS(pair, *left_out) {
    Hit hit;
    if (left_out_touches(world, *pair, &hit)) array_push(&world->memory, scratch->unmerged, hit);
  }
  array_resize(&world->memory, scratch->ranking, scratch->unmerged.count);
  for (int32_t i = 0; i < scratch->unmerged.count; i++)
    scratch->ranking.at[i] = (Ranked){pair_key(scratch->unmerged.at[i].parts[0], scratch->unmerged.at[i].parts[1]), i};
  ranking_sort(&world->memory, &scratch->ranking);
  for (int32_t i = 0; i < scratch->ranking.count; i++) {
    const Hit *hit = &scratch->unmerged.at[scratch->ranking.at[i].id];
    if (i > 0 && scratch->ranking.at[i].key == scratch->ranking.at[i - 1].key) {
      hit_merge(&hits->at[hits->count - 1], hit);
    } else {
      array_push(&world->memory, *hits, *hit);
    }
  }
}

static const Shape *shape_across(const World *world, Id edge) {
  return contact_shape(world, contact_at(world, edge_owner(edge)), !edge_side(edge));
}

bool body_touches_layers(World *world, Id body, Layers layers) {
  FOR_SHAPES_OF_BODY(shape, world, body) {
    FOR_CONTACTS_OF_SHAPE(edge, world, shape) {
      if ((shape_across(world, edge)->layers & layers) && still_touches(world, contact_at(world, edge_owner(edge))))
        return true;
    }
  }
  return touches_in_pileup(world, body, layers, 0);
}

// Goes through the parts under `top`, their shapes and those shapes' contacts, one at a time.
typedef struct {
  Id top, part, shape, edge;
  int32_t shapes_left; // in the part, counting `shape`
} ContactWalk;

static void enter_part(const World *world, ContactWalk *walk, Id part) {
  walk->part = part;
  walk->shape = part_at(world, part)->first_shape;
  walk->shapes_left = part_at(world, part)->shape_count;
}

// Returns false at the end. A step may come to no contact, and then leaves `edge` 0.
static bool walk_on(const World *world, ContactWalk *walk) {
  if (walk->edge) {
    walk->edge = contact_at(world, edge_owner(walk->edge))->edges[edge_side(walk->edge)].next;
  } else if (walk->shapes_left > 0) {
    walk->edge = shape_at(world, walk->shape)->contacts;
    walk->shape = shape_at(world, walk->shape)->in_body.next;
    walk->shapes_left--;
  } else {
    enter_part(world, walk, part_after(world, walk->part, walk->top));
  }
  return walk->part != 0;
}

// Either side's contacts give the answer. Walking both in turn costs only as much as the shorter list.
bool body_touches_part(World *world, Id body, Id other) {
  if (part_at(world, other)->body == body) return false;
  ContactWalk walks[2] = {{.top = body_at(world, body)->root}, {.top = other}};
  for (int side = 0; side < 2; side++) enter_part(world, &walks[side], walks[side].top);
  for (int side = 0; walk_on(world, &walks[side]); side = !side) {
    Id edge = walks[side].edge;
    if (edge && part_is_under(world, shape_across(world, edge)->part, walks[!side].top) &&
        still_touches(world, contact_at(world, edge_owner(edge))))
      return true;
  }
  return touches_in_pileup(world, body, 0, other);
}
