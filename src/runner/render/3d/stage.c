#include "runner/render/3d/stage.h"

#include "base/scalar.h"

void stage_clear(Stage *stage) {
  stage->props.count = stage->faces.count = stage->corners.count = stage->rods.count = stage->wrappings.count = 0;
  skins_tidy(&stage->skins);
}

Rod rod_between(vec3s start, vec3s end, float radius, vec3s axis) {
  vec3s span = glms_vec3_sub(end, start);
  float length = glms_vec3_norm(span);
  return (Rod){start, length > 0 ? glms_vec3_divs(span, length) : axis, length, radius};
}

void stage_add_rod(Stage *stage, Rod rod, vec3s across, const Material *material) {
  Prop prop = {.center = glms_vec3_add(rod.start, glms_vec3_scale(rod.axis, rod.length / 2)),
               .reach = rod.length / 2 + rod.radius,
               .across = across,
               .first_rod = stage->rods.count,
               .rod_count = 1,
               .material = *material};
  array_push(stage->memory, stage->rods, rod);
  array_push(stage->memory, stage->props, prop);
}

static void add_face(Stage *stage, const Polyhedron *polyhedron, const int32_t *indices, int count) {
  const vec3s *points = polyhedron->points;
  vec3s origin = points[indices[0]], area = {0};
  for (int i = 2; i < count; i++) {
    vec3s from = glms_vec3_sub(points[indices[i - 1]], origin), to = glms_vec3_sub(points[indices[i]], origin);
    area = glms_vec3_add(area, glms_vec3_cross(from, to));
  }
  float size = glms_vec3_norm(area);
  if (!(size > 0)) return;

  Face face = {stage->corners.count, count, glms_vec3_divs(area, size)};
  vec3s lift = glms_vec3_scale(face.normal, polyhedron->radius);
  for (int i = 0; i < count; i++) array_push(stage->memory, stage->corners, glms_vec3_add(points[indices[i]], lift));
  array_push(stage->memory, stage->faces, face);
}

// Two faces run along each edge, in opposite directions, so the rising one stands for both.
static void round_edges(Stage *stage, const Polyhedron *polyhedron, const int32_t *indices, int count) {
  for (int i = 0; i < count; i++) {
    int32_t from = indices[i], to = indices[(i + 1) % count];
    if (from > to) continue;
    Rod rod = rod_between(polyhedron->points[from], polyhedron->points[to], polyhedron->radius, (vec3s){{0, 1, 0}});
    array_push(stage->memory, stage->rods, rod);
  }
}

void stage_add_polyhedron(Stage *stage, const Polyhedron *polyhedron, const Material *material) {
  Prop prop = {.first_face = stage->faces.count, .first_rod = stage->rods.count, .material = *material};
  vec3s low = polyhedron->points[0], high = low;
  for (int i = 1; i < polyhedron->count; i++) {
    low = glms_vec3_minv(low, polyhedron->points[i]);
    high = glms_vec3_maxv(high, polyhedron->points[i]);
  }
  prop.center = glms_vec3_center(low, high);
  prop.reach = glms_vec3_distance(low, high) / 2 + polyhedron->radius;

  for (int32_t i = 0, start = 0; i < polyhedron->face_count; start = polyhedron->ends[i++]) {
    int count = polyhedron->ends[i] - start;
    add_face(stage, polyhedron, polyhedron->corners + start, count);
    if (polyhedron->radius > 0) round_edges(stage, polyhedron, polyhedron->corners + start, count);
  }
  prop.face_count = stage->faces.count - prop.first_face;
  prop.rod_count = stage->rods.count - prop.first_rod;
  array_push(stage->memory, stage->props, prop);
}
