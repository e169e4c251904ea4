// The engine's invariants, for tests to check after any call.
#include "engine/state/audit.h"
#include "engine/dynamics/broad_phase/broad_phase.h"
#include "engine/dynamics/contacts/contact.h"
#include "engine/dynamics/parallel.h"

#include <stdlib.h>

#define REQUIRE(condition)                                                                                             \
  if (!(condition)) return #condition

static const char *audit_body(const World *world, Id id) {
  const Body *body = body_at(world, id);
  const BodyState *state = state_at(world, id);
  REQUIRE(part_at(world, body->root)->serial && !part_at(world, body->root)->parent);
  REQUIRE(!state->slot || (world->state.awake.at[body->awake_index] == id && body->def.enabled));
  REQUIRE(isfinite(vec_length(state->center)) && isfinite(vec_length(state->velocity.linear)) &&
          isfinite(spin_size(state->velocity.angular)));
  REQUIRE(rot_is_unit(state->rotation));
  int parts = 0, shapes = 0, joints = 0, joints_of_parts = 0;
  FOR_PARTS_UNDER(part, world, body->root) {
    REQUIRE(part_at(world, part)->body == id);
    FOR_SHAPES_OF_PART(shape, world, part) REQUIRE(shape_at(world, shape)->part == part);
    shapes += part_at(world, part)->shape_count;
    FOR_JOINTS_OF_PART(edge, world, part) joints_of_parts++;
    parts++;
  }
  FOR_SHAPES_OF_BODY(shape_id, world, id) {
    const Shape *shape = shape_at(world, shape_id);
    Convex convex = shape_convex(world, shape);
    REQUIRE(shape->body == id && shapes-- > 0);
    REQUIRE(tree_has(body->def.type == TOPPLE_STATIC_BODY ? &world->state.static_tree : &world->state.moving_tree,
                     shape_id) == body->def.enabled);
    REQUIRE(!body->def.enabled || box_holds(shape->box, convex_bounds(&convex)));
  }
  FOR_JOINTS_OF_BODY(edge, world, id) {
    const Joint *joint = joint_at(world, edge_owner(edge));
    REQUIRE(joint->serial && joint->def.frames[edge_side(edge)].body == id &&
            part_at(world, joint->def.frames[edge_side(edge)].part)->body == id);
    REQUIRE(joint->group == GROUP_NONE || state->slot || body->def.type != TOPPLE_DYNAMIC_BODY);
    joints++;
  }
  REQUIRE(parts == body->part_count && shapes == 0 && joints == body->joint_count && joints_of_parts == joints);
  return NULL;
}

static const char *audit_contact(const World *world, Id id, int32_t *mapped) {
  const Contact *contact = contact_at(world, id);
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  int group = contact_group(contact);
  Id found = contact_between(world, contact->shapes[0], contact->shapes[1]);
  *mapped += !pair_has_mesh(a, b);
  REQUIRE((pair_has_mesh(a, b) ? found != 0 : found == id) && !contact_is(contact, CONTACT_SUSPENDED));
  REQUIRE(shapes_may_meet(world, a, b) && contact_is(contact, CONTACT_OVERLAP_ONLY) == pair_is_overlap_only(a, b));
  REQUIRE(pair_key(contact->manifold.body_a, contact->manifold.body_b) == pair_key(a->body, b->body));
  REQUIRE(group == GROUP_NONE || world->state.contact_groups[group].at[contact->index] == id);
  if (contact_is(contact, CONTACT_OVERLAP_ONLY)) return NULL;
  for (int side = 0; side < 2; side++) {
    const Shape *shape = side ? b : a;
    if (shape->flags & SHAPE_DYNAMIC) REQUIRE((state_at(world, shape->body)->slot != 0) == (group != GROUP_NONE));
  }
  return NULL;
}

static const char *audit_color(World *world, const Ids *group, bool is_contacts) {
  uint32_t mark = ++world->state.visit;
  for (int32_t i = 0; i < 2 * group->count; i++) {
    Id id = group->at[i / 2];
    Body *body = body_at(world, is_contacts ? contact_shape(world, contact_at(world, id), i % 2)->body
                                            : joint_at(world, id)->def.frames[i % 2].body);
    REQUIRE(body->def.type != TOPPLE_DYNAMIC_BODY || body->visit != mark);
    body->visit = mark;
  }
  return NULL;
}

static bool is_paired(const World *world, Id id) { return !broad_will_reset(world, id) && !shape_is_piled(world, id); }

static void list_pair(World *world, const Id shapes[2]) {
  if (is_paired(world, shapes[0]) && is_paired(world, shapes[1]))
    array_push(&world->memory, world->scratch.ranking, (Ranked){pair_key(shapes[0], shapes[1])});
}

static int compare_keys(const void *a, const void *b) {
  uint64_t first = ((const Ranked *)a)->key, second = ((const Ranked *)b)->key;
  return (first > second) - (first < second);
}

static const char *audit_pairs_of(World *world, Id id) {
  const Shape *shape = shape_at(world, id);
  const Ranking *listed = &world->scratch.ranking;
  Ids *nearby = &world->scratch.workers[0].nearby;
  nearby->count = 0;
  Box box = world->state.paired_boxes.at[id].box;
  if (!crowd_collect_few(world, id, box, nearby)) return NULL;
  world_collect(world, &world->state.static_tree, box, nearby);
  FOR_ITEMS(other, *nearby) {
    const Shape *second = shape_at(world, *other);
    if (!is_paired(world, *other) || !shapes_may_meet(world, shape, second)) continue;
    bool is_listed = listed->count && bsearch(&(Ranked){pair_key(id, *other)}, listed->at, (size_t)listed->count,
                                              sizeof(Ranked), compare_keys);
    bool has_contact = !pair_has_mesh(shape, second) && contact_between(world, id, *other);
    REQUIRE(is_listed != has_contact);
  }
  return NULL;
}

// Puts in the tree the boxes that moving shapes were paired by, or their own again.
static void swap_in_paired_boxes(World *world, bool is_in) {
  for (Id id = 1; id < world->state.shapes.count; id++) {
    const Shape *shape = shape_at(world, id);
    Box paired = world->state.paired_boxes.at[id].box;
    if (shape->flags & SHAPE_STATIC || !is_paired(world, id) ||
        (box_holds(paired, shape->box) && box_holds(shape->box, paired)))
      continue;
    tree_place(&world->tree_scratch, &world->state.moving_tree, id, is_in ? paired : shape->box);
  }
}

const char *audit_pairs(World *world) {
  State *state = &world->state;
  Ranking *listed = &world->scratch.ranking;
  listed->count = 0;
  FOR_ITEMS(pair, state->candidates) list_pair(world, pair->shapes);
  FOR_ITEMS(pair, *listed) REQUIRE(!contact_between(world, (Id)(pair->key >> 32), (Id)(uint32_t)pair->key));
  FOR_ITEMS(pair, state->mesh_pairs) list_pair(world, pair->shapes);
  ranking_sort(&world->memory, listed);
  for (int32_t i = 1; i < listed->count; i++) REQUIRE(listed->at[i].key != listed->at[i - 1].key);
  const char *fault = NULL;
  swap_in_paired_boxes(world, true);
  for (Id id = 1; id < state->shapes.count && !fault; id++) {
    if (is_paired(world, id) && body_is_active(world, shape_at(world, id)->body)) fault = audit_pairs_of(world, id);
  }
  swap_in_paired_boxes(world, false);
  return fault;
}

const char *world_audit(World *world) {
  const State *state = &world->state;
  const char *fault = NULL;
  int32_t mapped = 0;
  broad_update_trees(world);
  for (Id id = state->all_bodies.first; id && !fault; id = body_at(world, id)->in_world.next)
    fault = audit_body(world, id);
  for (Id id = 1; id < state->contacts.count && !fault; id++)
    fault = contact_at(world, id)->shapes[0] ? audit_contact(world, id, &mapped) : NULL;
  for (int group = GROUP_FIRST_COLOR; group < GROUP_OVERLAP && !fault; group++)
    fault = audit_color(world, &state->contact_groups[group], true);
  for (int i = 0; i < JOINT_FAMILIES * JOINT_COLORS && !fault; i++) {
    fault = audit_color(world, &state->joint_groups[i / JOINT_COLORS][GROUP_FIRST_COLOR + i % JOINT_COLORS], false);
  }
  if (!fault) fault = audit_pairs(world);
  if (fault) return fault;
  REQUIRE(state->contact_map.used == mapped && state->event_pair_map.used == pool_used(state->event_pairs));
  return NULL;
}
