// What one frame shows, in world space, as flat faces and round rods.
#pragma once

#include <cglm/struct.h>

#include "runner/render/3d/mip_textures.h"

// How a texture is mapped onto a part.
typedef struct {
  int32_t texture;
  vec3s center, size; // of the part's bounding box
  mat3s axes;
  vec2s repeat; // the size of each copy, or 0 for one that is stretched over the part
} TextureMapping;

// How a drawable is shaded. Colours are in 0..1.
typedef struct {
  vec3s color;
  float opacity;
  vec3s rim_color;
  float rim;     // how strongly its edges are drawn
  float stripes; // how strongly a round one is marked, so that its spin shows
  bool is_tiled; // chequered where it faces up, to give a sense of size and speed
  Id mapping;    // one more than its index, or 0
} Material;

// Convex.
typedef struct {
  int32_t first_corner, corner_count;
  vec3s normal;
} Face;

// A capsule or a cylinder. With no length, a sphere.
typedef struct {
  vec3s start, axis;
  float length, radius;
  bool has_flat_ends;
} Rod;

// One convex solid, or one triangle of a mesh.
typedef struct {
  vec3s center;
  float reach;
  vec3s across; // a direction that turns with it, square to its rod
  int32_t first_face, face_count, first_rod, rod_count;
  Material material;
} Drawable;

typedef struct {
  Memory *memory;
  ARRAY(Drawable) drawables;
  ARRAY(Face) faces;
  ARRAY(vec3s) corners;
  ARRAY(Rod) rods;
  ARRAY(TextureMapping) mappings;
  MipTextures textures; // kept from frame to frame
} RenderScene;

// Points grown by a radius.
typedef struct {
  const vec3s *points;
  int count;
  const int32_t *corners; // indices of points, face after face, anticlockwise from outside
  const int32_t *ends;    // for each face, where its corners end
  int face_count;
  float radius;
} Polyhedron;

static inline bool drawable_is_opaque(const Drawable *drawable) { return drawable->material.opacity >= 1; }

void scene_clear(RenderScene *scene);
// Where surfaces coincide, the drawable that was added last shows.
void scene_add_rod(RenderScene *scene, Rod rod, vec3s across, const Material *material);
// With a single face, it is seen from both sides.
void scene_add_polyhedron(RenderScene *scene, const Polyhedron *polyhedron, const Material *material);

// `axis` is for ends that coincide.
Rod rod_between(vec3s start, vec3s end, float radius, vec3s axis);
