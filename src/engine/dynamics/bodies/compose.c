// Moving parts between bodies: attaching, detaching and splitting.
#include "engine/dynamics/bodies/part.h"
#include "engine/dynamics/contacts/collide.h"
#include "engine/dynamics/islands/island.h"
#include "engine/dynamics/joints/joint.h"
#include "engine/dynamics/queries/query.h"

// The local placement under `parent` that keeps `part` where it is in the world.
static Placement placement_under(const World *world, Id part, Id parent) {
  Vec outer_scale = part_at(world, parent)->placed.scale;
  Angle turn = angle_compose(angle_inverse(part_world_angle(world, parent)), part_world_angle(world, part));
  if (spin_size(angle_between(ANGLE_ZERO, turn)) < 1e-6F) turn = ANGLE_ZERO;
  return (Placement){part_to_local(world, parent, part_to_world(world, part, vec_all(0))),
                     vec_div(part_at(world, part)->placed.scale, outer_scale), angle_mirrored(turn, outer_scale)};
}

static void change_body(World *world, Id id, Id body) {
  Part *part = part_at(world, id);
  shapes_append(world, id, body);
  body_at(world, part->body)->part_count--;
  body_at(world, body)->part_count++;
  part->body = body;
}

// Moves a part and all under it into `body`, under `parent` or as its root, leaving it where it is.
static void reparent_part(World *world, Id id, Id body, Id parent) {
  Part *part = part_at(world, id);
  Id old_body = part->body, old_parent = part->parent;
  Placement local =
      parent ? placement_under(world, id, parent) : (Placement){.scale = part->placed.scale, .angle = ANGLE_ZERO};
  if (!old_parent) body_wake_with_neighbours(world, old_body);
  body_wake(world, body);
  edit_begin(world, id);
  part_keep_traits(world, id);
  if (old_parent) mass_count(world, id, -1);
  FOR_PARTS_UNDER(under, world, id) names_remove(world, under);

  LinkField siblings = LINK_FIELD(world->state.parts, siblings);
  if (old_parent) list_remove(&part_at(world, old_parent)->children, siblings, id);
  part->siblings = (Links){0};
  part->rank = ++world->last_serial;
  part->parent = parent;
  part->def.local = local;
  if (parent) list_append(&part_at(world, parent)->children, siblings, id);
  else body_at(world, body)->root = id;
  FOR_PARTS_UNDER(under, world, id) {
    change_body(world, under, body);
    names_add(world, under);
  }
  part_reshape_tree(world, id);
  mass_count(world, id, 1);
  FOR_PARTS_UNDER(under, world, id) joints_follow_part(world, under);
  mass_changed(world, body);
  if (old_parent) mass_changed(world, old_body);
  else body_destroy(world, old_body);
  edit_end(world, id);
}

// The new body has no mass yet, so it takes the velocity at its origin. The mass update moves that to its centre.
void part_detach(World *world, Id id) {
  Id old = part_at(world, id)->body;
  const BodyState from = *state_at(world, old);
  BodyDef def = body_def_default();
  def.enabled = body_at(world, old)->def.enabled;
  def.bullet = body_at(world, old)->def.bullet;
  Id body = body_create(world, &def, part_to_world(world, id, vec_all(0)), part_world_angle(world, id), true);
  BodyState *state = state_at(world, body);
  state->velocity = (Motion){.linear = motion_at(&from.velocity, vec_sub(state->origin, from.center)),
                             .angular = from.velocity.angular};
  state->drag = from.drag;
  state->angular_drag = from.angular_drag;
  state->max_speed = from.max_speed;
  state->force.gravity = from.force.gravity;
  reparent_part(world, id, body, 0);
}

static int tree_height(const World *world, Id id) {
  int below = 0;
  for (Id child = part_at(world, id)->children.first; child; child = part_at(world, child)->siblings.next)
    below = max_int(below, tree_height(world, child));
  return below + 1;
}

const char *part_check_attach(World *world, Id host, Id guest) {
  const Body *host_body = body_at(world, part_at(world, host)->body),
             *guest_body = body_at(world, part_at(world, guest)->body);
  if (host_body == guest_body) return "is the body that it would be attached to";
  if (host_body->part_count + guest_body->part_count > TOPPLE_MAX_PARTS_IN_BODY)
    return "would pass the limit of 65536 parts in a body";
  if (part_depth(world, host) + tree_height(world, guest) > TOPPLE_MAX_NESTING)
    return "would pass the limit of 128 nested parts";
  PartDef def = part_at(world, guest)->def;
  def.local = placement_under(world, guest, host);
  return part_check_tree(world, guest, &def, &part_at(world, host)->placed);
}

typedef struct {
  Vec center, linear;
  Spin angular; // about the centre
} Momentum;

static Momentum momentum_of(const World *world, Id id) {
  Vec center = body_world_center(world, id);
  const BodyState *state = state_at(world, id);
  const Body *body = body_at(world, id);
  return (Momentum){center, vec_scale(state->velocity.linear, body->mass),
                    inertia_apply(body->inertia, state->rotation, state->velocity.angular)};
}

void part_attach(World *world, Id host, Id guest) {
  Id id = part_at(world, host)->body;
  Momentum before[2] = {momentum_of(world, id), momentum_of(world, part_at(world, guest)->body)};
  reparent_part(world, guest, id, host);

  const BodyState *state = state_at(world, id);
  const Body *body = body_at(world, id);
  if (body->mass == 0 || body->def.type == TOPPLE_STATIC_BODY || body->def.type == TOPPLE_KINEMATIC_BODY) return;
  Spin angular = SPIN_ZERO;
  for (int i = 0; i < 2; i++)
    angular = spin_add(
        angular, spin_add(before[i].angular, vec_cross(vec_sub(before[i].center, state->center), before[i].linear)));
  body_set_velocity(world, id, vec_scale(vec_add(before[0].linear, before[1].linear), 1 / body->mass),
                    body->def.upright ? state->velocity.angular
                                      : inertia_apply(state->inverse_inertia, state->rotation, angular));
}

// For two shapes of one body.
static bool are_within(const World *world, const Shape *a, const Shape *b, float margin) {
  float reach = a->hull.outer + a->hull.radius + b->hull.outer + b->hull.radius + margin;
  return vec_distance(a->hull.center, b->hull.center) <= reach && shapes_gap(world, a, b).distance <= margin;
}

static int longest_axis(const World *world, Id body) {
  Box bounds = box_at(vec_all(0));
  part_bounds(world, body_at(world, body)->root, &bounds);
  int axis = 0;
  while (box_size(bounds).raw[axis] < vec_largest(box_size(bounds))) axis++;
  return axis;
}

// `clusters` is a union-find forest over part ids, with 0 for a part that is in none yet.
// Sorted along one axis, a shape need only be tried against the next few.
static void join_touching(World *world, Id body, Id *clusters) {
  Ranking *order = &world->scratch.ranking;
  float margin = metres(world, SLOP);
  int axis = longest_axis(world, body);
  order->count = 0;
  FOR_SHAPES_OF_BODY(id, world, body) {
    const Shape *shape = shape_at(world, id);
    if (shape->flags & (SHAPE_HIDDEN | SHAPE_SENSOR)) continue;
    Convex convex = shape_convex(world, shape);
    array_push(&world->memory, *order, (Ranked){float_rank(convex_bounds(&convex).min.raw[axis]), id});
    clusters[shape->part] = shape->part;
  }
  ranking_sort(&world->memory, order);
  // Those from `i` up to `joined` are one cluster already. Skipping them avoids quadratic time when many overlap.
  for (int32_t i = 0, joined = 0; i < order->count; i++) {
    const Shape *a = shape_at(world, order->at[i].id);
    joined = max_int(joined, i + 1);
    Convex convex = shape_convex(world, a);
    uint32_t end = float_rank(convex_bounds(&convex).max.raw[axis] + margin);
    for (int32_t j = joined; j < order->count && order->at[j].key <= end; j++) {
      const Shape *b = shape_at(world, order->at[j].id);
      Id first = ids_find_root(clusters, a->part), second = ids_find_root(clusters, b->part);
      if (first != second && !are_within(world, a, b, margin)) continue;
      clusters[second] = first;
      joined += j == joined;
    }
  }
}

// A part with no solid shape joins the cluster of the first solid part under it, or else that of its parent.
static void assign_clusters(World *world, const Ids *parts, Id *clusters) {
  for (int32_t i = 0; i < parts->count; i++) {
    Id part = parts->at[i];
    if (clusters[part]) clusters[part] = ids_find_root(clusters, part);
  }
  for (int32_t i = 0; i < parts->count; i++) {
    Id cluster = clusters[parts->at[i]];
    for (Id above = part_at(world, parts->at[i])->parent; cluster && above && !clusters[above];
         above = part_at(world, above)->parent)
      clusters[above] = cluster;
  }
  for (int32_t i = 1; i < parts->count; i++) {
    if (!clusters[parts->at[i]]) clusters[parts->at[i]] = clusters[part_at(world, parts->at[i])->parent];
  }
}

Id body_split(World *world, Id body, Ids *roots) {
  Scratch *scratch = &world->scratch;
  Ids *parts = &scratch->batch;
  int32_t slots = world->state.parts.count;
  array_resize(&world->memory, scratch->clusters, 2 * (int64_t)slots);
  Id *clusters = scratch->clusters.at, *homes = clusters + slots, root = body_at(world, body)->root;
  parts->count = roots->count = 0;
  FOR_PARTS_UNDER(part, world, root) {
    array_push(&world->memory, *parts, part);
    clusters[part] = homes[part] = 0;
  }
  join_touching(world, body, clusters);
  assign_clusters(world, parts, clusters);
  FOR_PARTS_UNDER(part, world, root) {
    if (shape_def_is_static_only(&part_at(world, part)->def.shape_def) && clusters[part] != clusters[root]) return part;
  }

  homes[clusters[root]] = root;
  array_push(&world->memory, *roots, root);
  for (int32_t i = 1; i < parts->count; i++) {
    Id part = parts->at[i], *home = &homes[clusters[part]];
    if (clusters[part] == clusters[part_at(world, part)->parent]) continue;
    if (!*home) {
      part_detach(world, part);
      array_push(&world->memory, *roots, *home = part);
    } else if (part_at(world, *home)->body != part_at(world, part)->body) {
      reparent_part(world, part, part_at(world, *home)->body, *home);
    }
  }
  return 0;
}
