// What the runner sees of a world: see bind/host.h.
#include "bind/host.h"
#include "bind/world/pen.h"

enum { TOUR_AHEAD = 12 }; // how many shapes early their records are asked for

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

// As `body_pose_at`, but a short series does for the small turn that most bodies make in a step.
static inline Frame blended_frame(const Tour *tour, Id body) {
  const BodyState *state = state_at(tour->world, body);
  float back = 1 - tour->sight->blend, turn = state->move.angular * back, squared = turn * turn;
  if (squared > 0.1F) return pose_frame(body_pose_at(state, tour->sight->blend), state->local_center);
  Rot undone = {1 - squared * (0.5F - squared * (1.0F / 24)),
                turn * (1 - squared * (1.0F / 6 - squared * (1.0F / 120)))};
  Pose pose = {vec_along(state->center, state->move.linear, -back), rot_relative(undone, state->rotation)};
  return pose_frame(pose, state->local_center);
}

// Drops repeats too. Ids give the order in memory, while a tree's depends on when it was brought up to date.
static void sort_by_id(World *world, Ids *shapes) {
  Ranking *words = &world->scratch.ranking; // their keys hold a bit for each shape
  int32_t word_count = world->state.shapes.count / 64 + 1;
  array_resize(&world->memory, *words, word_count);
  for (int32_t i = 0; i < word_count; i++) words->at[i].key = 0;
  for (int32_t i = 0; i < shapes->count; i++) words->at[shapes->at[i] >> 6].key |= UINT64_C(1) << (shapes->at[i] & 63);
  shapes->count = 0;
  for (int32_t i = 0; i < word_count; i++)
    for (uint64_t bits = words->at[i].key; bits; bits &= bits - 1)
      shapes->at[shapes->count++] = 64 * i + __builtin_ctzll(bits);
}

// A blended pose lies a little behind the box that the broad phase has.
static Box wide_view(const Tour *tour) { return box_grown(tour->view, 0.1F * vec_largest(box_size(tour->view))); }

// Bodies that have left their boxes in the last step count as in view: that costs less than giving them new ones early.
static const Ids *shapes_in_view(const Tour *tour) {
  World *world = tour->world;
  Ids *shapes = &world->scratch.batch;
  const Ids *strays = &world->state.unplaced_bodies;
  if (world->state.unplaced_shapes.count || strays->count > world->state.moving_tree.count) broad_settle(world);
  Box box = wide_view(tour);
  shapes->count = 0;
  array_reserve(&world->memory, *shapes, 1);
  world_collect(world, &world->state.fixed_tree, box, shapes);
  world_collect(world, &world->state.moving_tree, box, shapes);
  if (world->worker_failed) memory_fail(&world->memory);
  for (int32_t i = 0; i < strays->count; i++) {
    if (i + TOUR_AHEAD < strays->count) prefetch(body_at(world, strays->at[i + TOUR_AHEAD]), sizeof(Body));
    const Body *body = body_at(world, strays->at[i]);
    for (Id shape = body->def.enabled ? body->shapes.first : 0; shape;
         shape = shape == body->shapes.last ? 0 : shape_at(world, shape)->in_body.next)
      array_push(&world->memory, *shapes, shape);
  }
  sort_by_id(world, shapes);
  return shapes;
}

static bool is_in_orders(const Tour *tour, const Part *part) {
  return part->def.traits.order >= tour->sight->first_order && part->def.traits.order < tour->sight->order_limit;
}

static uint64_t drawing_rank(const Part *part) {
  return (uint64_t)float_rank(part->def.traits.order + 0) << 32 | (uint32_t)part->public_id;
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
  array_reserve(&world->memory, *order, shapes->count);
  order->count = 0;
  for (int32_t i = 0; i < shapes->count; i++) {
    if (i + 2 * TOUR_AHEAD < shapes->count) {
      prefetch(shape_at(world, shapes->at[i + 2 * TOUR_AHEAD]), 1);
      const Part *later = part_at(world, shape_at(world, shapes->at[i + TOUR_AHEAD])->part);
      prefetch(&later->serial, 1);
      prefetch(&later->def.traits.order, 1);
    }
    Id id = shapes->at[i];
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

// From its flags, which saves reading the body.
static HostBodyType type_of(const Shape *shape) {
  if (shape->flags & SHAPE_MOVER) return HOST_MOVER;
  return shape->flags & SHAPE_DYNAMIC ? HOST_DYNAMIC : shape->flags & SHAPE_STATIC ? HOST_STATIC : HOST_KINEMATIC;
}

// Returns how many there are. A capsule's hull has each of its two twice.
static inline int place_corners(const Convex *convex, Vec *points) {
  int count = 0;
  Vec last = corner_at(convex, convex->hull->count - 1);
  for (int i = 0; i < convex->hull->count; i++) {
    Vec corner = corner_at(convex, i);
    if (corner.x != last.x || corner.y != last.y) points[count++] = frame_apply(convex->frame, corner);
    last = corner;
  }
  if (count == 0) points[count++] = frame_apply(convex->frame, last);
  return count;
}

static inline void visit_shape(const Tour *tour, const Shape *shape, bool ends_part) {
  World *world = tour->world;
  const Part *part = part_at(world, shape->part);
  Convex convex = convex_of(&world->state.heap, &shape->hull, blended_frame(tour, shape->body));
  Points *points = &world->workshop.outline;
  array_reserve(&world->memory, *points, shape->hull.count);
  HostShape shown = {.points = points->at->raw,
                     .count = place_corners(&convex, points->at),
                     .radius = shape->hull.radius,
                     .facing = {convex.frame.rotation.cos, convex.frame.rotation.sin},
                     .color = color_of(world, part),
                     .is_sensor = shape->flags & SHAPE_SENSOR,
                     .is_awake = state_at(world, shape->body)->slot || shape->flags & SHAPE_MOVER,
                     .role = part->shape_count == 1 ? HOST_WHOLE : HOST_PIECE,
                     .type = type_of(shape),
                     .body = (part->parent ? part_at(world, body_at(world, shape->body)->root) : part)->public_id};
  tour->visitor->shape(tour->visitor->context, &shown);
  if (shown.role == HOST_PIECE && ends_part && !form_is_line(&part->def.form) &&
      (tour->sight->wants_colliders || shown.type != HOST_STATIC))
    visit_outline(tour, part, convex.frame, &shown);
}

static void visit_links(const Tour *tour, const Shape *chain) {
  PieceWalk links;
  pieces_begin(&links, tour->world, chain, blended_frame(tour, chain->body), wide_view(tour), vec_all(0));
  for (const Shape *link; (link = pieces_next(&links));) visit_shape(tour, link, false);
}

static inline void prefetch_shape(const World *world, const Ranking *order, int32_t index) {
  if (index + 2 * TOUR_AHEAD >= order->count) return;
  Id far = order->at[index + 2 * TOUR_AHEAD].id, near = order->at[index + TOUR_AHEAD].id;
  if (far > 0) prefetch(shape_at(world, far), sizeof(Shape));
  if (near < 0) return;
  const Part *part = part_at(world, shape_at(world, near)->part);
  prefetch(state_at(world, shape_at(world, near)->body), offsetof(BodyState, force));
  prefetch(&part->public_id, 1);
  prefetch(&part->def.traits.color, sizeof(Blob));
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
    prefetch_shape(world, order, i);
    if (item->id < 0) visit_image(&tour, part_at(world, -item->id));
    else if (shape_is_mesh(shape_at(world, item->id))) visit_links(&tour, shape_at(world, item->id));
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
      [JOINT_HINGE] = HOST_PIN, [JOINT_SLIDER] = HOST_RAIL, [JOINT_DISTANCE] = HOST_ROD,  [JOINT_ROPE] = HOST_ROPE,
      [JOINT_WELD] = HOST_WELD, [JOINT_WHEEL] = HOST_RAIL,  [JOINT_SPRING] = HOST_SPRING, [JOINT_TARGET] = HOST_TARGET};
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

void topple_visit_contacts_2d(lua_State *lua, int index, const HostSight *sight, const HostVisitor *visitor) {
  Tour tour = start_tour(lua, index, sight, visitor);
  const Ids *shapes = shapes_in_view(&tour);
  for (int32_t i = 0; i < shapes->count; i++) {
    FOR_CONTACTS_OF_SHAPE(edge, tour.world, shapes->at[i]) {
      if (edge_side(edge) == 0) show_contact(tour.world, edge_owner(edge), visitor->contact, visitor->context);
    }
  }
}
