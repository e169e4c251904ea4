#include "engine/collision/shapes/3d/polyhedron.h"

Wide polyhedron_face_area(const Polyhedron *shape, int face) {
  int start = face_start(shape, face);
  Wide area = {0};
  for (int i = start + 2; i < shape->ends.at[face]; i++) {
    Wide first = wide_of(polyhedron_corner(shape, start));
    area = wide_add(area, wide_cross(wide_sub(wide_of(polyhedron_corner(shape, i - 1)), first),
                                     wide_sub(wide_of(polyhedron_corner(shape, i)), first)));
  }
  return area;
}

// Integrals of x², y², z² and of xy, xz, yz.
typedef struct {
  Wide squares, products;
} Moments;

static void add_moments(Moments *moments, Wide p, double weight) {
  moments->squares = wide_along(moments->squares, (Wide){p.x * p.x, p.y * p.y, p.z * p.z}, weight);
  moments->products = wide_along(moments->products, (Wide){p.x * p.y, p.x * p.z, p.y * p.z}, weight);
}

// Sums tetrahedra from one of its points to every face.
MassData polyhedron_mass_data(const Polyhedron *shape) {
  if (shape->corners.count == 0) return (MassData){0};
  Wide apex = wide_of(polyhedron_corner(shape, 0)), center = {0};
  Moments moments = {0};
  double volume = 0;
  for (int face = 0; face < shape->ends.count; face++) {
    int start = face_start(shape, face);
    for (int i = start + 2; i < shape->ends.at[face]; i++) {
      Wide a = wide_sub(wide_of(polyhedron_corner(shape, start)), apex),
           b = wide_sub(wide_of(polyhedron_corner(shape, i - 1)), apex),
           c = wide_sub(wide_of(polyhedron_corner(shape, i)), apex), sum = wide_add(a, wide_add(b, c));
      double part = wide_dot(a, wide_cross(b, c)) / 6;
      volume += part;
      center = wide_along(center, sum, part / 4);
      const Wide terms[] = {a, b, c, sum};
      for (int k = 0; k < COUNT_OF(terms); k++) add_moments(&moments, terms[k], part / 20);
    }
  }
  if (volume <= 0) return (MassData){.center = wide_narrow(apex)};
  center = wide_scale(center, 1 / volume);
  add_moments(&moments, center, -volume);
  Vec squares = wide_narrow(wide_scale(moments.squares, 1 / volume)),
      products = wide_narrow(wide_scale(moments.products, -1 / volume));
  return (MassData){
      (float)volume,
      wide_narrow(wide_add(apex, center)),
      {squares.y + squares.z, squares.x + squares.z, squares.x + squares.y, products.x, products.y, products.z}};
}

void polyhedron_scale(Polyhedron *shape, Vec scale) {
  for (int i = 0; i < shape->points.count; i++) shape->points.at[i] = vec_mul(shape->points.at[i], scale);
  if (((scale.x < 0) ^ (scale.y < 0) ^ (scale.z < 0)) == 0) return;
  for (int face = 0; face < shape->ends.count; face++) {
    for (int low = face_start(shape, face), high = shape->ends.at[face] - 1; low < high; low++, high--) {
      Id corner = shape->corners.at[low];
      shape->corners.at[low] = shape->corners.at[high];
      shape->corners.at[high] = corner;
    }
  }
}
