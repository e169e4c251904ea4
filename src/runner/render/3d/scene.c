#include "runner/render/3d/scene.h"

#include "base/scalar.h"

void scene_clear(RenderScene *scene) {
  scene->drawables.count = scene->faces.count = scene->corners.count = scene->rods.count = scene->mappings.count = 0;
  mip_textures_evict(&scene->textures);
}

Rod rod_between(vec3s start, vec3s end, float radius, vec3s axis) {
  vec3s span = glms_vec3_sub(end, start);
  float length = glms_vec3_norm(span);
  return (Rod){start, length > 0 ? glms_vec3_divs(span, length) : axis, length, radius};
}

void scene_add_rod(RenderScene *scene, Rod rod, vec3s across, const Material *material) {
  Drawable drawable = {.center = glms_vec3_add(rod.start, glms_vec3_scale(rod.axis, rod.length / 2)),
                       .reach = rod.length / 2 + rod.radius,
                       .across = across,
                       .first_rod = scene->rods.count,
                       .rod_count = 1,
                       .material = *material};
  array_push(scene->memory, scene->rods, rod);
  array_push(scene->memory, scene->drawables, drawable);
}

static void add_face(RenderScene *scene, const Polyhedron *polyhedron, const int32_t *indices, int count) {
  const vec3s *points = polyhedron->points;
  vec3s origin = points[indices[0]], area = {0};
  for (int i = 2; i < count; i++) {
    vec3s from = glms_vec3_sub(points[indices[i - 1]], origin), to = glms_vec3_sub(points[indices[i]], origin);
    area = glms_vec3_add(area, glms_vec3_cross(from, to));
  }
  float size = glms_vec3_norm(area);
  if (!(size > 0)) return;

  Face face = {scene->corners.count, count, glms_vec3_divs(area, size)};
  vec3s lift = glms_vec3_scale(face.normal, polyhedron->radius);
  for (int i = 0; i < count; i++) array_push(scene->memory, scene->corners, glms_vec3_add(points[indices[i]], lift));
  array_push(scene->memory, scene->faces, face);
}

// Two faces run along each edge, in opposite directions, so only the one with rising indices adds its rod.
static void round_edges(RenderScene *scene, const Polyhedron *polyhedron, const int32_t *indices, int count) {
  for (int i = 0; i < count; i++) {
    int32_t from = indices[i], to = indices[(i + 1) % count];
    if (from > to) continue;
    Rod rod = rod_between(polyhedron->points[from], polyhedron->points[to], polyhedron->radius, (vec3s){{0, 1, 0}});
    array_push(scene->memory, scene->rods, rod);
  }
}

void scene_add_polyhedron(RenderScene *scene, const Polyhedron *polyhedron, const Material *material) {
  Drawable drawable = {.first_face = scene->faces.count, .first_rod = scene->rods.count, .material = *material};
  vec3s low = polyhedron->points[0], high = low;
  for (int i = 1; i < polyhedron->count; i++) {
    low = glms_vec3_minv(low, polyhedron->points[i]);
    high = glms_vec3_maxv(high, polyhedron->points[i]);
  }
  drawable.center = glms_vec3_center(low, high);
  drawable.reach = glms_vec3_distance(low, high) / 2 + polyhedron->radius;

  for (int32_t i = 0, start = 0; i < polyhedron->face_count; start = polyhedron->ends[i++]) {
    int count = polyhedron->ends[i] - start;
    add_face(scene, polyhedron, polyhedron->corners + start, count);
    if (polyhedron->radius > 0) round_edges(scene, polyhedron, polyhedron->corners + start, count);
  }
  drawable.face_count = scene->faces.count - drawable.first_face;
  drawable.rod_count = scene->rods.count - drawable.first_rod;
  array_push(scene->memory, scene->drawables, drawable);
}
