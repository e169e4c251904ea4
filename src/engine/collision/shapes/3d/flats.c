#include "engine/collision/shapes/3d/flats.h"

enum { CONES = 6, MAX_FLAT_CORNERS = 32 };

#define WIDEST_CONE 0.2F  // radians between a flat's normal and its faces'; each narrower cone is half the last
#define SAG_SHARE 0.008F  // of a flat's width: how far its corners may be from its plane
#define NOISE_SHARE 5e-4F // of the polytope's diagonal: and how far they may be in any case
#define BEVEL 0.5F        // the least cosine to the flat's normal of a face that joins it by being that near

typedef struct {
  const Polyhedron *shape;
  Vec normals[MAX_FACES];
  float areas[MAX_FACES];
  float leans[MAX_FACES]; // the cosine between a face and its flat; 0 until it has one, or is known to have none
  float noise;
  int near[MAX_FACES], near_count; // the faces that any cone round the present seed could include
} Faces;

typedef struct {
  Vec normal;
  float depths[MAX_HULL_POINTS]; // of each point, under the polytope's supporting plane
  float thickness;               // the depth to which points belong to it
} Band;

static void measure_faces(const Polyhedron *shape, Faces *faces) {
  Box bounds = box_at(shape->points.at[0]);
  for (int i = 1; i < shape->points.count; i++) bounds = box_union(bounds, box_at(shape->points.at[i]));
  faces->shape = shape;
  faces->noise = NOISE_SHARE * vec_length(box_size(bounds));
  for (int face = 0; face < shape->ends.count; face++) {
    Wide area = polyhedron_face_area(shape, face);
    faces->normals[face] = wide_narrow(wide_unit(area));
    faces->areas[face] = (float)wide_length(area) / 2;
    faces->leans[face] = 0;
  }
}

static void measure_depths(const Polyhedron *shape, Band *band) {
  float top = -FLT_MAX;
  for (int i = 0; i < shape->points.count; i++) {
    band->depths[i] = vec_dot(band->normal, vec_sub(shape->points.at[i], shape->points.at[0]));
    top = max_of(top, band->depths[i]);
  }
  for (int i = 0; i < shape->points.count; i++) band->depths[i] = top - band->depths[i];
}

static float face_depth(const Polyhedron *shape, const Band *band, int face) {
  float deepest = 0;
  for (int i = face_start(shape, face); i < shape->ends.at[face]; i++)
    deepest = max_of(deepest, band->depths[shape->corners.at[i]]);
  return deepest;
}

static bool is_within(Vec a, Vec b, float angle) { return vec_dot(a, b) >= 1 - angle * angle / 2; }

static void list_near(Faces *faces, int seed) {
  faces->near_count = 0;
  for (int face = 0; face < faces->shape->ends.count; face++) {
    if (is_within(faces->normals[face], faces->normals[seed], 2 * WIDEST_CONE)) faces->near[faces->near_count++] = face;
  }
}

static int list_cone(const Faces *faces, Vec normal, float angle, int listed[MAX_FACES]) {
  int count = 0;
  for (int i = 0; i < faces->near_count; i++) {
    if (is_within(faces->normals[faces->near[i]], normal, angle)) listed[count++] = faces->near[i];
  }
  return count;
}

static Vec total_area(const Faces *faces, const int *listed, int count) {
  Vec sum = vec_all(0);
  for (int i = 0; i < count; i++) sum = vec_along(sum, faces->normals[listed[i]], faces->areas[listed[i]]);
  return sum;
}

static Vec farthest_corner(const Polyhedron *shape, const int *listed, int count, Vec from) {
  Vec farthest = from;
  float most = 0;
  for (int k = 0; k < count; k++) {
    for (int i = face_start(shape, listed[k]); i < shape->ends.at[listed[k]]; i++) {
      Vec spoke = vec_sub(polyhedron_corner(shape, i), from);
      if (vec_dot(spoke, spoke) <= most) continue;
      most = vec_dot(spoke, spoke);
      farthest = polyhedron_corner(shape, i);
    }
  }
  return farthest;
}

// Whether the faces in a cone round the seed are flat enough together.
static bool fit_band(const Faces *faces, int seed, float angle, Band *band) {
  const Polyhedron *shape = faces->shape;
  int listed[MAX_FACES], count = list_cone(faces, faces->normals[seed], angle, listed);
  if (count > 1) count = list_cone(faces, vec_unit(total_area(faces, listed, count)), angle, listed);
  Vec area = total_area(faces, listed, count);
  band->normal = vec_unit(area);
  measure_depths(shape, band);
  float sag = 0;
  for (int i = 0; i < count; i++) sag = max_of(sag, face_depth(shape, band, listed[i]));
  Vec end = farthest_corner(shape, listed, count, polyhedron_corner(shape, face_start(shape, seed)));
  float length = vec_distance(end, farthest_corner(shape, listed, count, end));
  float allowed = max_of(SAG_SHARE * vec_length(area) * inverse_or_zero(length), faces->noise);
  // The outermost corners of an uneven face are not those of its most level parts, and may be some way deeper.
  band->thickness = clamp_to(3 * sag, faces->noise, allowed);
  return count > 0 && sag <= allowed && face_depth(shape, band, seed) <= band->thickness;
}

static bool is_in_band(const Faces *faces, const Band *band, int face) {
  const Polyhedron *shape = faces->shape;
  return band->depths[shape->corners.at[face_start(shape, face)]] <= band->thickness &&
         vec_dot(faces->normals[face], band->normal) > BEVEL && face_depth(shape, band, face) <= band->thickness;
}

// The band's point that is farthest along a direction, if that is by more than `least`; or -1.
static int farthest_in_band(const Polyhedron *shape, const Band *band, Vec from, Vec direction, float *least) {
  int best = -1;
  for (int i = 0; i < shape->points.count; i++) {
    float reach = vec_dot(vec_sub(shape->points.at[i], from), direction);
    if (band->depths[i] > band->thickness || reach <= *least) continue;
    *least = reach;
    best = i;
  }
  return best;
}

// The convex outline of the band's points. The outermost corner is added first, so close ones are left out.
static int trace_outline(const Faces *faces, const Band *band, int outline[MAX_FLAT_CORNERS]) {
  const Polyhedron *shape = faces->shape;
  const Vec *points = shape->points.at;
  Vec across = vec_across(band->normal);
  int count = 2;
  for (int end = 0; end < 2; end++)
    outline[end] = farthest_in_band(shape, band, points[0], end ? vec_neg(across) : across, &(float){-FLT_MAX});
  for (; count < MAX_FLAT_CORNERS; count++) {
    float least = count < 4 ? faces->noise / 16 : faces->noise;
    int corner = -1, place = 0;
    for (int i = 0, before = count - 1; i < count; before = i++) {
      Vec from = points[outline[before]];
      Vec outwards = vec_unit(vec_cross(vec_sub(points[outline[i]], from), band->normal));
      int found = farthest_in_band(shape, band, from, outwards, &least);
      if (found < 0) continue;
      corner = found;
      place = i;
    }
    if (corner < 0) break;
    memmove(outline + place + 1, outline + place, (size_t)(count - place) * sizeof *outline);
    outline[place] = corner;
  }
  return count;
}

static void add_flat(ShapeScratch *scratch, Faces *faces, const Band *band, Flats *flats) {
  int face_count = faces->shape->ends.count, members = 0, outline[MAX_FLAT_CORNERS];
  for (int face = 0; face < face_count; face++) members += is_in_band(faces, band, face);
  int count = members > 1 ? trace_outline(faces, band, outline) : 0;
  if (count < 3) return;
  for (int i = 0; i < count; i++) array_push(scratch->memory, scratch->spare.corners, outline[i]);
  polyhedron_end_face(scratch->memory, &scratch->spare);
  for (int face = 0; face < face_count; face++) {
    float lean = vec_dot(faces->normals[face], band->normal);
    if (lean <= faces->leans[face] || !is_in_band(faces, band, face)) continue;
    faces->leans[face] = lean;
    flats->of_faces[face] = (uint16_t)(face_count + flats->count);
  }
  flats->normals[flats->count++] = band->normal;
}

static int largest_left(const Faces *faces) {
  int best = NO_FACE;
  for (int face = 0; face < faces->shape->ends.count; face++) {
    if (faces->leans[face] == 0 && (best == NO_FACE || faces->areas[face] > faces->areas[best])) best = face;
  }
  return best;
}

void flats_find(ShapeScratch *scratch, Flats *flats) {
  Faces faces;
  measure_faces(&scratch->surface, &faces);
  polyhedron_clear(&scratch->spare);
  flats->count = 0;
  for (int face = 0; face < scratch->surface.ends.count; face++) flats->of_faces[face] = (uint16_t)face;
  for (int seed = largest_left(&faces); seed != NO_FACE; seed = largest_left(&faces)) {
    Band band;
    list_near(&faces, seed);
    for (int cone = 0; cone < CONES; cone++) {
      if (!fit_band(&faces, seed, WIDEST_CONE / (float)(1 << cone), &band)) continue;
      add_flat(scratch, &faces, &band, flats);
      break;
    }
    if (faces.leans[seed] == 0) faces.leans[seed] = FLT_MAX;
  }
}
