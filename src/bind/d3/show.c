// Shapes for the runner to draw.
#include "bind/d3/solids.h"
#include "bind/world/pen.h"

enum { BOX_POINTS = 8 };

static void show_faces(HostSolid *solid, const int32_t *corners, const int32_t *ends, int count) {
  solid->kind = HOST_POLYHEDRON;
  solid->corners = corners;
  solid->ends = ends;
  solid->face_count = count;
}

static void show_box(const Hull *hull, Frame frame, Vec *points, HostSolid *solid) {
  static const int32_t CORNERS[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
  static const int32_t ENDS[] = {4, 8, 12, 16, 20, 24};
  for (int i = 0; i < BOX_POINTS; i++) {
    Vec corner = vec_mul(hull->half, vec_xyz(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1));
    points[i] = frame_apply(frame, vec_add(hull->center, rot_apply(hull->rotation, corner)));
  }
  solid->count = BOX_POINTS;
  show_faces(solid, CORNERS, ENDS, COUNT_OF(ENDS));
}

static void visit_triangles(const World *world, const Hull *hull, Frame frame, HostSolid solid, HostSolidVisitor *visit,
                            void *context) {
  static const int32_t CORNERS[] = {0, 1, 2}, ENDS[] = {3};
  Convex convex = convex_of(&world->state.heap, hull, frame);
  const Mesh *mesh = mesh_of(&convex);
  if (!mesh) return;
  frame = core_frame(&convex);
  show_faces(&solid, CORNERS, ENDS, 1);
  for (int32_t index = 0; index < mesh->triangle_count; index++) {
    Facet triangle = mesh_facet(mesh, index, hull->half);
    if (!facet_has_area(&triangle)) continue;
    for (int i = 0; i < 3; i++) triangle.corners[i] = frame_apply(frame, triangle.corners[i]);
    solid.points = triangle.corners->raw;
    solid.count = 3;
    visit(context, &solid);
  }
}

static void show_polytope(World *world, const Shape *shape, Frame frame, HostSolid *solid) {
  const Polyhedron *surface = &world->workshop.surface;
  Convex convex = convex_of(&world->state.heap, &shape->hull, frame);
  hull_surface(&world->workshop, &convex);
  solid->points = surface->points.at->raw;
  solid->count = surface->points.count;
  show_faces(solid, surface->corners.at, surface->ends.at, surface->ends.count);
}

static void show_rod(const Hull *hull, Frame frame, Vec *points, HostSolid *solid) {
  Vec half = hull->kind == HULL_POINT ? vec_all(0) : rot_apply(hull->rotation, vec_xyz(0, hull->half.y, 0));
  points[0] = frame_apply(frame, vec_sub(hull->center, half));
  points[1] = frame_apply(frame, vec_add(hull->center, half));
  solid->count = 2;
  solid->kind = hull->kind == HULL_CYLINDER ? HOST_CYLINDER : HOST_ROUND;
  if (hull->kind == HULL_CYLINDER) solid->radius += hull->half.x;
}

// A hull or a mesh need not lie about its part's origin.
static Box box_of_form(const World *world, const Form *form) {
  if (form_is_scenery(form)) return ((const Mesh *)blob_data(&world->state.heap, form->points))->bounds;
  if (form->kind != FORM_HULL) return (Box){vec_scale(form->size, -0.5F), vec_scale(form->size, 0.5F)};
  const Vec *points = blob_data(&world->state.heap, form->points);
  int count = (int)((size_t)form->points.size / sizeof *points);
  Box box = box_at(points[0]);
  for (int i = 1; i < count; i++) box = box_union(box, box_at(points[i]));
  return box;
}

static HostSkin describe_skin(const World *world, const Part *part, Frame frame) {
  const ImageBlob *blob = blob_data(&world->state.heap, part->def.image);
  HostSkin skin = {(const char *)(blob + 1), (size_t)part->def.image.size - sizeof *blob, blob->rect, blob->size};
  Box box = box_of_form(world, &part->def.form);
  Vec center = frame_apply(frame, placement_apply(&part->placed, box_middle(box)));
  for (int i = 0; i < DIM; i++) {
    skin.center[i] = center.raw[i];
    skin.extents[i] = fabsf(box_size(box).raw[i] * part->placed.scale.raw[i]);
  }
  return skin;
}

static HostSolid describe_part(const World *world, const Part *part, Frame frame) {
  const Body *body = body_at(world, part->body);
  const Traits *traits = &part->def.traits;
  HostSolid solid = {.has_color = traits->color.size > 0,
                     .is_visible = traits->visible,
                     .collides = traits->collide,
                     .is_sensor = traits->sensor,
                     .is_awake = body_is_active(world, part->body),
                     .type = (HostBodyType)body->def.type,
                     .body = part_at(world, body->root)->public_id};
  if (solid.has_color) memcpy(solid.color, blob_data(&world->state.heap, traits->color), sizeof solid.color);
  if (part->def.image.size) solid.skin = describe_skin(world, part, frame);
  Basis basis = basis_of(angle_product(frame.rotation, part->placed.angle));
  memcpy(solid.x_axis, basis.axes[0].raw, sizeof solid.x_axis);
  memcpy(solid.y_axis, basis.axes[1].raw, sizeof solid.y_axis);
  return solid;
}

void topple_visit_solids(lua_State *lua, int index, int selected, float blend, HostSolidVisitor *visit, void *context) {
  Owner *owner = check_kind(lua, index, world_kind(), WHERE_AT(NULL, "draw"));
  World *world = enter_world(lua, owner);
  const Handle *handle = as_kind(lua, selected, part_kind());
  Id top = handle && handle->owner == owner && part_is_live(world, handle->ref) ? handle->ref.id : 0;
  rank_parts_for_drawing(world, true);
  for (int32_t i = 0; i < world->scratch.ranking.count; i++) {
    Id part_id = world->scratch.ranking.at[i].id;
    const BodyState *state = state_at(world, part_at(world, part_id)->body);
    Frame frame = pose_frame(body_pose_at(state, blend), state->local_center);
    HostSolid solid = describe_part(world, part_at(world, part_id), frame);
    solid.is_selected = top && part_is_under(world, part_id, top);
    FOR_SHAPES_OF_PART(id, world, part_id) {
      const Shape *shape = shape_at(world, id);
      Vec points[BOX_POINTS];
      solid.points = points->raw;
      solid.radius = shape->hull.radius;
      if (shape_is_mesh(shape)) {
        visit_triangles(world, &shape->hull, frame, solid, visit, context);
        continue;
      }
      if (shape->hull.kind == HULL_BOX) show_box(&shape->hull, frame, points, &solid);
      else if (shape->hull.kind == HULL_POLYTOPE) show_polytope(world, shape, frame, &solid);
      else show_rod(&shape->hull, frame, points, &solid);
      visit(context, &solid);
    }
  }
}

void topple_visit_contacts_3d(lua_State *lua, int index, HostContactVisitor *visit, void *context) {
  World *world = enter_world(lua, check_kind(lua, index, world_kind(), WHERE_AT(NULL, "draw")));
  for (Id shape = 1; shape < world->state.shapes.count; shape++) {
    if (!(shape_at(world, shape)->flags & SHAPE_ENABLED)) continue;
    FOR_CONTACTS_OF_SHAPE(edge, world, shape) {
      if (edge_side(edge) == 0) show_contact(world, edge_owner(edge), visit, context);
    }
  }
}
