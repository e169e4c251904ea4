// Rays, extents and distances on a mesh.
#include "engine/collision/mesh/walk.h"

static uint32_t children_of(const MeshNode *node) {
  QuadMask children;
  memcpy(&children, node->children, sizeof children);
  return quad_bits(children != 0);
}

// Branch and bound, for the facet with the least of some score.
typedef struct MeshSearch {
  const Convex *mesh;
  float best;
  // No facet in a box, which is unscaled, scores less than this.
  Quad (*bound)(const struct MeshSearch *self, const FourBoxes *boxes);
  // Lowers `best` if it can.
  void (*score)(struct MeshSearch *self, const Facet *facet, int32_t index);
} MeshSearch;

// A leaf may have many facets, whose own boxes are tried four at a time.
static void search_mesh_leaf(MeshSearch *search, int32_t leaf) {
  const Mesh *mesh = mesh_of(search->mesh);
  LeafWalk walk;
  leaf_begin(&walk, mesh, leaf, &mesh->bounds);
  for (int count = 4; count == 4;) {
    Facet facets[4];
    int32_t indices[4];
    FourBoxes boxes = {0};
    for (count = 0; count < 4 && (indices[count] = leaf_next(&walk, mesh, vec_all(1), &facets[count])) >= 0; count++) {
      Box box = facet_bounds(&facets[count]);
      for (int axis = 0; axis < DIM; axis++) {
        boxes.min[axis][count] = box.min.raw[axis];
        boxes.max[axis][count] = box.max.raw[axis];
        facets[count].corners[axis] = vec_mul(facets[count].corners[axis], mesh_scale(search->mesh->hull));
      }
    }
    Quad bounds = search->bound(search, &boxes);
    for (int i = 0; i < count; i++) {
      if (bounds[i] <= search->best) search->score(search, &facets[i], indices[i]);
    }
  }
}

static void search_mesh_node(MeshSearch *search, int32_t index) {
  const MeshNode *node = &mesh_nodes(mesh_of(search->mesh))[index];
  Quad bounds = search->bound(search, &node->boxes);
  for (uint32_t left = children_of(node); left;) {
    int least = __builtin_ctz(left);
    FOR_EACH_BIT(lane, left) least = bounds[lane] < bounds[least] ? (int)lane : least;
    if (bounds[least] > search->best) return;
    left &= ~(1U << least);
    int32_t child = node->children[least];
    (child > 0 ? search_mesh_node : search_mesh_leaf)(search, child > 0 ? child : ~child);
  }
}

typedef struct {
  MeshSearch base;
  MovingBox probe;
  Vec from, delta;
  RayHit *hit;
} RaySearch;

static Quad bound_ray(const MeshSearch *self, const FourBoxes *boxes) {
  return entry_times(&((const RaySearch *)self)->probe, boxes);
}

// Of two facets that a ray meets at once, the earlier in the mesh counts.
static void score_ray(MeshSearch *self, const Facet *facet, int32_t index) {
  const RaySearch *ray = (const RaySearch *)self;
  Hull hull;
  if (!mesh_hull_of(self->mesh->hull, facet, &hull)) return;
  Convex piece = convex_of_facet(&hull, self->mesh->frame);
  RayHit hit;
  if (convex_raycast(&piece, ray->from, ray->delta, self->best, &hit) != RAY_HITS ||
      (hit.fraction == self->best && ray->hit->facet && ray->hit->facet <= index))
    return;
  *ray->hit = hit;
  ray->hit->facet = index + 1;
  self->best = hit.fraction;
}

RayResult mesh_raycast(const Convex *mesh, Vec from, Vec delta, float limit, RayHit *hit) {
  Frame frame = core_frame(mesh);
  MovingBox probe =
      moving_box(box_within(frame, box_at(from)), rot_undo(frame.rotation, delta), mesh_scale(mesh->hull));
  RaySearch search = {{mesh, limit, bound_ray, score_ray}, probe, from, delta, hit};
  *hit = (RayHit){.fraction = limit};
  search_mesh_node(&search.base, 0);
  return hit->facet ? RAY_HITS : RAY_MISSES;
}

// The score is the extent, negated.
typedef struct {
  MeshSearch base;
  Vec direction;
} ExtentSearch;

// Ties are pruned, or a flat mesh would be searched whole.
static Quad bound_extent(const MeshSearch *self, const FourBoxes *boxes) {
  Vec direction = vec_mul(((const ExtentSearch *)self)->direction, mesh_scale(self->mesh->hull));
  Quad extent = {0};
  for (int axis = 0; axis < DIM; axis++)
    extent += (direction.raw[axis] > 0 ? boxes->max[axis] : boxes->min[axis]) * direction.raw[axis];
  return FLT_EPSILON * quad_abs(extent) + FLT_MIN - extent;
}

static void score_extent(MeshSearch *self, const Facet *facet, int32_t index) {
  (void)index;
  self->best = min_of(self->best, -facet_extent(facet, ((const ExtentSearch *)self)->direction));
}

float mesh_extent(const Convex *mesh, Vec from, Vec direction) {
  Frame frame = core_frame(mesh);
  ExtentSearch search = {{mesh, FLT_MAX, bound_extent, score_extent}, rot_undo(frame.rotation, direction)};
  search_mesh_node(&search.base, 0);
  return vec_dot(vec_sub(frame.origin, from), direction) - search.base.best;
}

static Box scaled_bounds(const Convex *mesh) {
  Box bounds = mesh_of(mesh)->bounds;
  return box_union(box_at(vec_mul(bounds.min, mesh_scale(mesh->hull))),
                   box_at(vec_mul(bounds.max, mesh_scale(mesh->hull))));
}

Box mesh_bounds(const Convex *mesh) {
  Frame frame = core_frame(mesh);
  if (rot_is_identity(frame.rotation)) return box_moved(scaled_bounds(mesh), frame.origin);
  Box bounds;
  for (int axis = 0; axis < DIM; axis++) {
    Vec direction = vec_axis(axis);
    bounds.min.raw[axis] = -mesh_extent(mesh, vec_all(0), vec_neg(direction));
    bounds.max.raw[axis] = mesh_extent(mesh, vec_all(0), direction);
  }
  return bounds;
}

float mesh_reach(const Convex *mesh, Vec from) {
  Box bounds = box_moved(scaled_bounds(mesh), hull_inwards(mesh->hull, vec_sub(mesh->hull->center, from)));
  return vec_length(vec_max(vec_abs(bounds.min), vec_abs(bounds.max)));
}

typedef struct {
  MeshSearch base;
  const Convex *other;
  Box box; // of the other, in the mesh's own axes
  Gap gap; // from the mesh
} GapSearch;

// Overlapping boxes give no bound on the depth of their shapes.
static Quad bound_distance(const MeshSearch *self, const FourBoxes *boxes) {
  const Box *box = &((const GapSearch *)self)->box;
  Quad squares = {0};
  for (int axis = 0; axis < DIM; axis++) {
    float scale = mesh_scale(self->mesh->hull).raw[axis];
    Quad first = boxes->min[axis] * scale, second = boxes->max[axis] * scale;
    Quad apart = quad_max(quad_min(first, second) - box->max.raw[axis], box->min.raw[axis] - quad_max(first, second));
    apart = quad_max(apart, (Quad){0});
    squares += apart * apart;
  }
  for (int i = 0; i < 4; i++) squares[i] = squares[i] > 0 ? sqrtf(squares[i]) : -FLT_MAX;
  return squares;
}

// A bound from the line to the facet's nearest point, which is far quicker than the gap itself.
static float least_gap_to(const GapSearch *search, const Facet *facet) {
  Frame frame = core_frame(search->base.mesh);
  Vec center = hull_center_in(search->other);
  Vec offset = facet_offset(facet, facet_normal(facet), frame_undo(frame, center));
  float distance = vec_length(offset);
  if (distance < 1e-9F) return -FLT_MAX;
  return distance - convex_extent(search->other, center, rot_apply(frame.rotation, vec_scale(offset, -1 / distance)));
}

static void score_distance(MeshSearch *self, const Facet *facet, int32_t index) {
  GapSearch *search = (GapSearch *)self;
  bool are_both_meshes = hull_is_mesh(search->other->hull);
  if (!are_both_meshes && least_gap_to(search, facet) > self->best) return;
  Hull hull;
  if (!mesh_hull_of(self->mesh->hull, facet, &hull)) return;
  Convex piece = convex_of_facet(&hull, self->mesh->frame);
  Gap gap = are_both_meshes ? mesh_gap(&piece, search->other, self->best) : convex_gap(&piece, search->other);
  if (gap.distance >= self->best) return;
  self->best = gap.distance;
  search->gap = gap;
  search->gap.facet = index + 1;
}

Gap mesh_gap(const Convex *a, const Convex *b, float enough) {
  // Of two meshes, each facet of the smaller is looked for in the larger.
  bool is_second = !hull_is_mesh(a->hull) || (hull_is_mesh(b->hull) && b->hull->many.size < a->hull->many.size);
  const Convex *mesh = is_second ? b : a, *other = is_second ? a : b;
  Convex within = *other;
  within.frame = frame_relative(core_frame(mesh), other->frame);
  GapSearch search = {
      {mesh, enough, bound_distance, score_distance}, other, convex_bounds(&within), {enough, vec_axis(1)}};
  search_mesh_node(&search.base, 0);
  if (is_second) search.gap.normal = vec_sub(vec_all(0), search.gap.normal);
  return search.gap;
}
