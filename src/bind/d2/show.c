// What the runner sees of a world: see bind/host.h.
#include "bind/host.h"
#include "bind/world/bind.h"

typedef struct {
  Owner *owner;
  World *world;
  const HostSight *sight;
  const HostVisitor *visitor;
  Box view;
} Tour;

static Tour start_tour(lua_State *lua, int index, const HostSight *sight, const HostVisitor *visitor) {
  Owner *owner = check_kind(lua, index, world_kind(), WHERE_AT(NULL, "draw"));
  Box view = {vec_xy(sight->view[0], sight->view[1]), vec_xy(sight->view[2], sight->view[3])};
  return (Tour){owner, enter_world(lua, owner), sight, visitor, view};
}

static Frame blended_frame(const Tour *tour, Id body) {
  const BodyState *state = state_at(tour->world, body);
  return pose_frame(body_pose_at(state, tour->sight->blend), state->local_center);
}

static const Ids *shapes_in_view(const Tour *tour) {
  World *world = tour->world;
  Ids *shapes = &world->scratch.batch;
  broad_settle(world);
  // A blended pose lies a little behind the box that the broad phase has.
  Box box = box_grown(tour->view, 0.1F * vec_largest(box_size(tour->view)));
  shapes->count = 0;
  array_reserve(&world->memory, *shapes, 1);
  world_collect(world, &world->state.fixed_tree, box, shapes);
  world_collect(world, &world->state.moving_tree, box, shapes);
  if (world->worker_failed) memory_fail(&world->memory);
  return shapes;
}

static bool is_in_orders(const Tour *tour, const Part *part) {
  return part->def.traits.order >= tour->sight->first_order && part->def.traits.order < tour->sight->order_limit;
}

static uint64_t drawing_rank(const Part *part) {
  return (uint64_t)float_rank(part->def.traits.order + 0) << 32 | (uint32_t)part->serial;
}

// The ranking holds shapes by their ids, and the parts that have images by the negatives of theirs.
static void rank_images(const Tour *tour, Ranking *order) {
  World *world = tour->world;
  for (Id id = 1; id < world->state.parts.count; id++) {
    const Part *part = part_at(world, id);
    if (part->def.image.size && part->serial && part->def.traits.visible && is_in_orders(tour, part) &&
        body_at(world, part->body)->def.enabled)
      array_push(&world->memory, *order, (Ranked){drawing_rank(part), -id});
  }
}

static void rank_shapes(const Tour *tour, Ranking *order) {
  World *world = tour->world;
  const Ids *shapes = shapes_in_view(tour);
  // By id first: that is the order in memory, and a tree's order depends on when it was brought up to date.
  array_resize(&world->memory, *order, shapes->count);
  for (int32_t i = 0; i < shapes->count; i++) order->at[i] = (Ranked){(uint64_t)shapes->at[i], shapes->at[i]};
  ranking_sort(&world->memory, order);
  order->count = 0;
  for (int32_t i = 0; i < shapes->count; i++) {
    Id id = order->at[i].id;
    const Part *part = part_at(world, shape_at(world, id)->part);
    bool is_wanted = tour->sight->wants_colliders
                         ? part->def.traits.collide
                         : part->def.traits.visible && !(tour->owner->has_images && part->def.image.size);
    if (is_wanted && is_in_orders(tour, part)) order->at[order->count++] = (Ranked){drawing_rank(part), id};
  }
}

static bool is_sorted(const Ranking *order) {
  for (int32_t i = 1; i < order->count; i++)
    if (order->at[i].key < order->at[i - 1].key) return false;
  return true;
}

static const float *color_of(const World *world, const Part *part) {
  return part->def.traits.color.size ? blob_data(&world->state.heap, part->def.traits.color) : NULL;
}

static void visit_outline(const Tour *tour, const Part *part, Frame frame, HostShape *shown) {
  World *world = tour->world;
  Points *points = &world->workshop.outline;
  form_outline(&world->workshop, &world->state.heap, &part->def.form, part->def.finish);
  Frame placed = {part->placed.position, rot_of(part->placed.angle)};
  for (int i = 0; i < points->count; i++)
    points->at[i] = frame_apply(frame, frame_apply(placed, vec_mul(points->at[i], part->placed.scale)));
  shown->points = points->at->raw;
  shown->count = points->count;
  shown->radius = 0;
  shown->role = HOST_OUTLINE;
  tour->visitor->shape(tour->visitor->context, shown);
}

static void visit_shape(const Tour *tour, const Shape *shape, bool ends_part) {
  World *world = tour->world;
  const Part *part = part_at(world, shape->part);
  const Body *body = body_at(world, shape->body);
  Convex convex = convex_of(&world->state.heap, &shape->hull, blended_frame(tour, shape->body));
  Points *points = &world->workshop.outline;
  array_reserve(&world->memory, *points, shape->hull.count);
  int count = 0;
  for (int i = 0; i < shape->hull.count; i++) {
    if (shape->hull.count == 1 || !vec_is_zero(vec_sub(corner_at(&convex, i), corner_after(&convex, i))))
      points->at[count++] = frame_apply(convex.frame, corner_at(&convex, i));
  }
  HostShape shown = {.points = points->at->raw,
                     .count = count,
                     .radius = shape->hull.radius,
                     .facing = {convex.frame.rotation.cos, convex.frame.rotation.sin},
                     .color = color_of(world, part),
                     .is_sensor = shape->flags & SHAPE_SENSOR,
                     .is_awake = body_is_active(world, shape->body),
                     .role = part->shape_count == 1 ? HOST_WHOLE : HOST_PIECE,
                     .type = (HostBodyType)body->def.type,
                     .body = part_at(world, body->root)->serial};
  if (count > 0) tour->visitor->shape(tour->visitor->context, &shown);
  if (shown.role == HOST_PIECE && ends_part && !form_is_line(&part->def.form) &&
      (tour->sight->wants_colliders || body->def.type != BODY_STATIC))
    visit_outline(tour, part, convex.frame, &shown);
}

// In the part's own frame.
static Box box_of_form(const World *world, const Form *form) {
  if (!form->points.size) return (Box){vec_scale(form->size, -0.5F), vec_scale(form->size, 0.5F)};
  const Vec *points = blob_data(&world->state.heap, form->points);
  Box box = box_at(points[0]);
  for (size_t i = 1; i < form->points.size / sizeof *points; i++) box = box_union(box, box_at(points[i]));
  return box;
}

static void visit_image(const Tour *tour, const Part *part) {
  const World *world = tour->world;
  const ImageBlob *blob = blob_data(&world->state.heap, part->def.image);
  Box box = part->def.form.kind == FORM_NONE ? box_at(vec_all(0)) : box_of_form(world, &part->def.form);
  Frame frame = blended_frame(tour, part->body);
  Rot turn = rot_of(part->placed.angle);
  Vec size = blob->size[0] > 0 ? vec_xy(blob->size[0], blob->size[1]) : box_size(box);
  Vec center = frame_apply(frame, placement_apply(&part->placed, vec_scale(vec_add(box.min, box.max), 0.5F)));
  Vec across = rot_apply(frame.rotation, rot_apply(turn, vec_xy(part->placed.scale.x, 0)));
  Vec along = rot_apply(frame.rotation, rot_apply(turn, vec_xy(0, part->placed.scale.y)));
  HostImage image = {.path = (const char *)(blob + 1),
                     .path_length = part->def.image.size - sizeof *blob,
                     .rect = blob->rect,
                     .size = {size.x, size.y},
                     .center = {center.x, center.y},
                     .axes = {{across.x, across.y}, {along.x, along.y}},
                     .tint = part->def.own_traits >> FIELD_COLOR & 1 ? color_of(world, part) : NULL};
  tour->visitor->image(tour->visitor->context, &image);
}

void topple_visit_parts_2d(lua_State *lua, int index, const HostSight *sight, const HostVisitor *visitor) {
  Tour tour = start_tour(lua, index, sight, visitor);
  World *world = tour.world;
  Ranking *order = &world->scratch.ranking;
  rank_shapes(&tour, order);
  if (tour.owner->has_images && !sight->wants_colliders) rank_images(&tour, order);
  if (!is_sorted(order)) ranking_sort(&world->memory, order);
  for (int32_t i = 0; i < order->count; i++) {
    const Ranked *item = &order->at[i];
    if (item->id < 0) visit_image(&tour, part_at(world, -item->id));
    else visit_shape(&tour, shape_at(world, item->id), i + 1 == order->count || item[1].key != item->key);
  }
}

// False if that end is not to be shown.
static bool place_joint_end(const Tour *tour, const Mount *mount, float anchor[2], float center[2]) {
  Vec at = mount->anchor, middle = at;
  if (mount->part) {
    const Part *part = part_at(tour->world, mount->part);
    const Body *body = body_at(tour->world, part->body);
    bool is_hidden = body->def.type != BODY_STATIC && !part->def.traits.visible;
    if (!body->def.enabled || (is_hidden && !tour->sight->wants_colliders)) return false;
    Frame frame = blended_frame(tour, part->body);
    at = frame_apply(frame, placement_apply(&part->placed, mount->anchor));
    middle = body->def.type == BODY_STATIC ? at : frame_apply(frame, state_at(tour->world, part->body)->local_center);
  }
  memcpy(anchor, at.raw, sizeof at.raw);
  memcpy(center, middle.raw, sizeof middle.raw);
  return true;
}

void topple_visit_joints_2d(lua_State *lua, int index, const HostSight *sight, const HostVisitor *visitor) {
  static const HostJointType TYPES[JOINT_TYPES] = {
      [JOINT_HINGE] = HOST_PIN,     [JOINT_SLIDER] = HOST_RAIL, [JOINT_DISTANCE] = HOST_ROD,
      [JOINT_ROPE] = HOST_ROPE,     [JOINT_WELD] = HOST_WELD,   [JOINT_WHEEL] = HOST_RAIL,
      [JOINT_SPRING] = HOST_SPRING, [JOINT_TARGET] = HOST_TARGET};
  Tour tour = start_tour(lua, index, sight, visitor);
  for (Id id = tour.world->state.all_joints.first; id; id = joint_at(tour.world, id)->in_world.next) {
    const JointDef *def = &joint_at(tour.world, id)->def;
    HostJoint shown = {.type = TYPES[def->tuning.type], .length = def->tuning.length};
    if (place_joint_end(&tour, &def->mounts[0], shown.anchors[0], shown.centers[0]) &&
        place_joint_end(&tour, &def->mounts[1], shown.anchors[1], shown.centers[1]))
      visitor->joint(visitor->context, &shown);
  }
}

void topple_visit_bodies_2d(lua_State *lua, int index, const HostSight *sight, const HostVisitor *visitor) {
  Tour tour = start_tour(lua, index, sight, visitor);
  World *world = tour.world;
  broad_settle(world);
  for (Id id = world->state.all_bodies.first; id; id = body_at(world, id)->in_world.next) {
    const Body *body = body_at(world, id);
    const BodyState *state = state_at(world, id);
    if (!body->def.enabled) continue;
    Box box = box_at(state->center);
    FOR_SHAPES_OF_BODY(shape, world, id) {
      Convex convex = shape_convex(world, shape_at(world, shape));
      box = shape == body->shapes.first ? convex_bounds(&convex) : box_union(box, convex_bounds(&convex));
    }
    HostBody shown = {.center = {state->center.x, state->center.y},
                      .velocity = {state->velocity.linear.x, state->velocity.linear.y},
                      .bounds = {box.min.x, box.min.y, box.max.x, box.max.y},
                      .type = (HostBodyType)body->def.type,
                      .is_awake = body_is_active(world, id)};
    visitor->body(visitor->context, &shown);
  }
}

static void visit_contact(const Tour *tour, Id id) {
  World *world = tour->world;
  const Contact *contact = contact_at(world, id);
  const Manifold *manifold = &contact->manifold;
  const Shape *a = contact_shape(world, contact, 0), *b = contact_shape(world, contact, 1);
  if (!contact_is(contact, MANIFOLD_TOUCHING) || (a->flags | b->flags) & SHAPE_SENSOR) return;
  float size = 2 * min_of(a->hull.outer + a->hull.radius, b->hull.outer + b->hull.radius);
  if (contact_is(contact, CONTACT_WATCH | MANIFOLD_EMPTY) || manifold_is_expired(manifold)) {
    Gap gap = shapes_gap(world, a, b);
    if (gap.distance <= metres(world, NEAR))
      tour->visitor->contact(tour->visitor->context, gap.point.raw, gap.normal.raw, size);
    return;
  }
  Pose pose = body_pose_at(state_at(world, manifold->body_a), 1);
  Touch touch = manifold_read(manifold, pose, body_pose_at(state_at(world, manifold->body_b), 1));
  // Away from what cannot move, so that the ground's normals all point out of it.
  Vec normal = state_at(world, manifold->body_b)->inverse_mass == 0 ? vec_neg(touch.normal) : touch.normal;
  for (int i = 0; i < touch.count; i++) {
    Vec point = vec_add(pose.center, touch.points[i].arm_a);
    if (touch.points[i].gap <= metres(world, NEAR))
      tour->visitor->contact(tour->visitor->context, point.raw, normal.raw, size);
  }
}

void topple_visit_contacts_2d(lua_State *lua, int index, const HostSight *sight, const HostVisitor *visitor) {
  Tour tour = start_tour(lua, index, sight, visitor);
  const Ids *shapes = shapes_in_view(&tour);
  for (int32_t i = 0; i < shapes->count; i++) {
    FOR_CONTACTS_OF_SHAPE(edge, tour.world, shapes->at[i]) {
      if (edge_side(edge) == 0) visit_contact(&tour, edge_owner(edge));
    }
  }
}
