#include "runner/render/3d/world_view.h"

#include "base/scalar.h"
#include "binding/look.h"
#include "runner/render/view_scratch.h"
#include "topple/3d.h"
#include "topple/lua.h"

typedef struct {
  ViewScratch *scratch;
  ToppleWorld *world;
  DrawSolidVisitor *show;
  void *context;
  const ToppleShape *shape; // the current one
  DrawSolid solid;          // with what all the shapes of its part share
} Visit;

static ToppleWorld *check_world(lua_State *lua, int index) {
  ToppleWorld *world = topple_to_world(lua, index);
  if (!world) fail_not_world(lua, index, 3);
  return world;
}

static ToppleValue get(const Visit *visit, ToppleId id, ToppleField field) {
  ToppleValue value;
  check_view_call(visit->scratch->lua, topple_get(visit->world, id, field, &value));
  return value;
}

static inline void transform_point(const ToppleTransform *transform, ToppleVec point, float to[3]) {
  const ToppleVec *axes = transform->axes;
  to[0] = transform->origin.x + (axes[0].x * point.x + axes[1].x * point.y + axes[2].x * point.z);
  to[1] = transform->origin.y + (axes[0].y * point.x + axes[1].y * point.y + axes[2].y * point.z);
  to[2] = transform->origin.z + (axes[0].z * point.x + axes[1].z * point.y + axes[2].z * point.z);
}

// A sphere is given its one point twice.
static void show_geometry(void *context, const ToppleGeometry *geometry) {
  Visit *visit = context;
  ViewScratch *scratch = visit->scratch;
  DrawSolid *solid = &visit->solid;
  solid->count = max_int(geometry->points.count, 2);
  array_reserve(&scratch->memory, scratch->points, 3 * (int64_t)solid->count);
  for (int i = 0; i < solid->count; i++) {
    transform_point(&visit->shape->transform, geometry->points.at[min_int(i, geometry->points.count - 1)],
                    &scratch->points.at[(ptrdiff_t)3 * i]);
  }
  solid->kind = geometry->face_count ? DRAW_POLYHEDRON : geometry->is_cylinder ? DRAW_CYLINDER : DRAW_ROUND;
  solid->points = scratch->points.at;
  solid->radius = geometry->radius;
  solid->corners = geometry->corners;
  solid->ends = geometry->ends;
  solid->face_count = geometry->face_count;
  visit->show(visit->context, solid);
}

// The centre of the shape's bounding box. A hull, a mesh or a height field need not lie about its part's origin.
static ToppleVec middle_of_shape(const ToppleShapeDef *shape) {
  float low[3] = {FLT_MAX, FLT_MAX, FLT_MAX};
  for (int32_t i = 0; i < shape->height_count; i++) low[1] = min_of(low[1], shape->heights[i]);
  if (shape->points.count == 0) return (ToppleVec){.y = shape->height_count ? low[1] + shape->size.y / 2 : 0};
  for (int32_t i = 0; i < 3 * shape->points.count; i++)
    low[i % 3] = min_of(low[i % 3], ((const float *)shape->points.at)[i]);
  return (ToppleVec){low[0] + shape->size.x / 2, low[1] + shape->size.y / 2, low[2] + shape->size.z / 2};
}

// The path is read last, so no later call of the API invalidates it while the part is drawn.
static DrawTexture describe_texture(const Visit *visit, ToppleId part, const ToppleTransform *transform,
                                    const float scale[3]) {
  ToppleShapeDef shape = get(visit, part, TOPPLE_PART_SHAPE).shape;
  DrawTexture texture = {.extents = {shape.size.x * scale[0], shape.size.y * scale[1], shape.size.z * scale[2]}};
  transform_point(transform, middle_of_shape(&shape), texture.center);
  ToppleBytes bytes = get(visit, part, TOPPLE_PART_USER_DATA).bytes;
  const PartImage *image = bytes.data;
  if (bytes.size < sizeof *image) return (DrawTexture){0};
  texture.path = (const char *)(image + 1);
  texture.path_length = bytes.size - sizeof *image;
  texture.rect = image->rect;
  texture.size = image->size;
  return texture;
}

static bool is_under(const Visit *visit, ToppleId part, ToppleId top) {
  while (part.slot && part.serial != top.serial) part = get(visit, part, TOPPLE_PART_PARENT).id;
  return part.slot != 0;
}

static void describe_part(Visit *visit, float blend, ToppleId selected) {
  const ToppleShape *shape = visit->shape;
  DrawSolid *solid = &visit->solid;
  *solid = (DrawSolid){.has_color = shape->tags[COLOR_TAG],
                       .is_visible = !shape->tags[HIDDEN_TAG],
                       .collides = shape->collides,
                       .is_sensor = shape->is_sensor,
                       .is_awake = shape->is_awake,
                       .is_selected = selected.slot && is_under(visit, shape->part, selected),
                       .type = (DrawBodyType)shape->body_type,
                       .body = (uint64_t)shape->body_id};
  if (solid->has_color) memcpy(solid->color, shape->tags[COLOR_TAG], sizeof solid->color);
  ToppleTransform transform;
  check_view_call(visit->scratch->lua, topple_part_transform(visit->world, shape->part, blend, &transform));
  float scale[3];
  for (int i = 0; i < 3; i++)
    scale[i] = sqrtf(square(transform.axes[i].x) + square(transform.axes[i].y) + square(transform.axes[i].z));
  for (int i = 0; i < 3; i++) {
    solid->x_axis[i] = ((const float *)&transform.axes[0])[i] / scale[0];
    solid->y_axis[i] = ((const float *)&transform.axes[1])[i] / scale[1];
  }
  if (shape->user_data) solid->texture = describe_texture(visit, shape->part, &transform, scale);
}

void topple_visit_solids(lua_State *lua, int index, int selected, float blend, DrawSolidVisitor *show, void *context) {
  ViewScratch *scratch = view_scratch(lua);
  Visit visit = {scratch, check_world(lua, index), show, context};
  ToppleId top = topple_to_id(lua, selected, visit.world);
  ToppleShapes shapes;
  check_view_call(lua, topple_world_shapes(visit.world, NULL, blend, &shapes));
  for (int32_t i = 0; i < shapes.count; i++) {
    uint64_t rank = drawing_rank(order_in_tag(shapes.at[i].tags[ORDER_TAG]), shapes.at[i].part_id);
    array_push(&scratch->memory, scratch->order, (Ranked){rank, i});
  }
  sort_for_drawing(scratch);
  FOR_ITEMS(item, scratch->order) {
    visit.shape = &shapes.at[item->id];
    describe_part(&visit, blend, top);
    check_view_call(lua, topple_shape_geometry(visit.world, visit.shape, NULL, show_geometry, &visit));
  }
}

void topple_visit_contacts_3d(lua_State *lua, int index, DrawContactVisitor *show, void *context) {
  ToppleContactPoints points;
  check_view_call(lua, topple_world_contact_points(check_world(lua, index), NULL, &points));
  for (int32_t i = 0; i < points.count; i++)
    show(context, (const float *)&points.at[i].point, (const float *)&points.at[i].normal, points.at[i].size);
}
