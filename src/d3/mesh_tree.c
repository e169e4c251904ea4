#include "d3/mesh_tree.h"

#define ROUNDING (8 * FLT_EPSILON)

static uint32_t children_of(const MeshNode *node) {
  QuadMask children;
  memcpy(&children, node->children, sizeof children);
  return quad_bits(children != 0);
}

static Box box_within(Frame frame, Box box) {
  Vec half = vec_scale(box_size(box), 0.5F), middle = frame_undo(frame, box_middle(box));
  float rounding = ROUNDING * vec_largest(vec_add(vec_abs(box_middle(box)), vec_abs(frame.origin)));
  Basis basis = basis_of(frame.rotation);
  Vec reach = vec_xyz(vec_dot(vec_abs(basis.axes[0]), half), vec_dot(vec_abs(basis.axes[1]), half),
                      vec_dot(vec_abs(basis.axes[2]), half));
  return box_grown((Box){vec_sub(middle, reach), vec_add(middle, reach)}, rounding);
}

static MovingBox moving_box(Box box, Vec delta, Vec scale) {
  box = box_grown(box, ROUNDING * vec_largest(vec_add(vec_max(vec_abs(box.min), vec_abs(box.max)), vec_abs(delta))));
  MovingBox probe = {.is_long = vec_largest(vec_abs(delta)) > vec_smallest(box_size(box))};
  probe.box = box_union(box_at(vec_div(box.min, scale)), box_at(vec_div(box.max, scale)));
  delta = vec_div(delta, scale);
  probe.swept = box_swept(probe.box, delta);
  for (int axis = 0; axis < 3 && probe.is_long; axis++)
    probe.inverse_delta.raw[axis] = fabsf(delta.raw[axis]) > 1e-18F ? 1 / delta.raw[axis] : 1e18F;
  return probe;
}

// When it reaches each box, or FLT_MAX.
static inline Quad entry_times(const MovingBox *probe, const FourBoxes *boxes) {
  QuadMask meets = {-1, -1, -1, -1};
  Quad enters = {0}, leaves = {1, 1, 1, 1}, never = {FLT_MAX, FLT_MAX, FLT_MAX, FLT_MAX};
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; axis++)
    meets &= (boxes->min[axis] <= probe->swept.max.raw[axis]) & (boxes->max[axis] >= probe->swept.min.raw[axis]);
  for (int axis = 0; axis < 3 && probe->is_long; axis++) {
    Quad first = (boxes->min[axis] - probe->box.max.raw[axis]) * probe->inverse_delta.raw[axis];
    Quad second = (boxes->max[axis] - probe->box.min.raw[axis]) * probe->inverse_delta.raw[axis];
    enters = quad_max(enters, quad_min(first, second));
    leaves = quad_min(leaves, quad_max(first, second));
  }
  meets &= enters <= leaves;
  return (Quad)(((QuadMask)enters & meets) | ((QuadMask)never & ~meets));
}

void mesh_walk_begin_within(MeshWalk *walk, const Convex *mesh, Box box, Vec delta) {
  walk->hull = mesh->hull;
  walk->mesh = mesh->many;
  walk->probe = moving_box(box, delta, mesh->hull->half);
  walk->stack[0] = 0;
  walk->depth = 1;
  walk->leaf_count = walk->row = walk->cells.to[1] = 0;
}

void mesh_walk_begin(MeshWalk *walk, const Convex *mesh, Box box, Vec delta) {
  Frame frame = core_frame(mesh);
  mesh_walk_begin_within(walk, mesh, box_within(frame, box), rot_undo(frame.rotation, delta));
}

static void enter_block(MeshWalk *walk, int32_t block) {
  const Mesh *mesh = walk->mesh;
  Cells *cells = &walk->cells;
  *cells = block_cells(mesh, block);
  for (int i = 0; i < 2; i++) {
    float count = (float)((i ? heightfield_rows(mesh) : mesh->columns) - 1), size = i ? mesh->depth : mesh->width;
    float first = (float)cells->from[i], last = (float)cells->to[i] - 1;
    float low = (walk->probe.swept.min.raw[(ptrdiff_t)2 * i] / size + 0.5F - ROUNDING) * count;
    float high = (walk->probe.swept.max.raw[(ptrdiff_t)2 * i] / size + 0.5F + ROUNDING) * count;
    cells->from[i] = (int32_t)clamp_to(low, first, last);
    cells->to[i] = (int32_t)clamp_to(high, first, last) + 1;
  }
  walk->column = cells->from[0];
  walk->row = cells->from[1];
  walk->half = 0;
}

static int32_t next_in_block(MeshWalk *walk, Triangle *triangle) {
  const Mesh *mesh = walk->mesh;
  while (walk->row < walk->cells.to[1]) {
    int32_t column = walk->column, row = walk->row, half = walk->half;
    walk->half = !half;
    walk->column += half;
    if (walk->column == walk->cells.to[0]) {
      walk->column = walk->cells.from[0];
      walk->row++;
    }
    const float *first = mesh_heights(mesh) + (ptrdiff_t)row * mesh->columns + column;
    float opposite = first[mesh->columns + 1], third = first[half ? 1 : mesh->columns];
    if (min_of(min_of(*first, opposite), third) > walk->probe.swept.max.y ||
        max_of(max_of(*first, opposite), third) < walk->probe.swept.min.y)
      continue;
    Vec scale = walk->hull->half, low = vec_mul(heightfield_point(mesh, column, row), scale);
    Vec high = vec_mul(heightfield_point(mesh, column + 1, row + 1), scale);
    *triangle = half ? (Triangle){{low, high, vec_xyz(high.x, third * scale.y, low.z)}}
                     : (Triangle){{low, vec_xyz(low.x, third * scale.y, high.z), high}};
    return 2 * (row * (mesh->columns - 1) + column) + half;
  }
  return -1;
}

// Finds a batch of leaves, with no branch on a node's children to guess wrong.
static void find_leaves(MeshWalk *walk) {
  const MeshNode *nodes = mesh_nodes(walk->mesh);
  const MovingBox probe = walk->probe;
  int depth = walk->depth, count = 0;
  while (depth > 0 && count <= MESH_BATCH - 4) {
    const MeshNode *node = &nodes[walk->stack[--depth]];
    uint32_t met = quad_bits(entry_times(&probe, &node->boxes) <= 1);
#pragma GCC unroll 4
    for (int lane = 0; lane < 4; lane++) {
      int32_t child = node->children[lane], is_met = (int32_t)(met >> lane & 1);
      walk->stack[depth] = child;
      walk->leaves[count] = ~child;
      prefetch(&nodes[is_met && child > 0 ? child : 0], sizeof *nodes);
      depth += is_met & (child > 0);
      count += is_met & (child < 0);
    }
  }
  walk->depth = depth;
  walk->leaf_count = count;
  for (int i = 0; i < 3 * count && !walk->mesh->columns; i++)
    prefetch(&mesh_points(walk->mesh)[mesh_indices(walk->mesh)[3 * walk->leaves[i / 3] + i % 3]], 1);
}

int32_t mesh_walk_next(MeshWalk *walk, Triangle *triangle) {
  const Mesh *mesh = walk->mesh;
  for (;;) {
    int32_t index = mesh->columns ? next_in_block(walk, triangle) : -1;
    if (index >= 0) return index;
    if (walk->leaf_count == 0 && walk->depth > 0) find_leaves(walk);
    if (walk->leaf_count == 0) return -1;
    index = walk->leaves[--walk->leaf_count];
    if (mesh->columns) {
      enter_block(walk, index);
      continue;
    }
    const int32_t *corners = mesh_indices(mesh) + (ptrdiff_t)3 * index;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) triangle->corners[i] = vec_mul(mesh_points(mesh)[corners[i]], walk->hull->half);
    return index;
  }
}

static Hull mesh_hull_of(const Hull *mesh, const Triangle *triangle) {
  Vec corners[3];
  for (int i = 0; i < 3; i++) corners[i] = vec_add(mesh->center, hull_outwards(mesh, triangle->corners[i]));
  return hull_of_triangle(corners);
}

int32_t mesh_walk_next_hull(MeshWalk *walk, Hull *triangle) {
  Triangle own;
  int32_t index = mesh_walk_next(walk, &own);
  if (index >= 0) *triangle = mesh_hull_of(walk->hull, &own);
  return index + 1;
}

// Branch and bound, for the triangle with the least of some score.
typedef struct MeshSearch {
  const Convex *mesh;
  float best;
  // No triangle in a box, which is unscaled, scores less than this.
  Quad (*bound)(const struct MeshSearch *self, const FourBoxes *boxes);
  // Lowers `best` if it can.
  void (*score)(struct MeshSearch *self, const Triangle *triangle, int32_t index);
} MeshSearch;

static void search_mesh_leaf(MeshSearch *search, int32_t leaf) {
  const Mesh *mesh = search->mesh->many;
  Vec scale = search->mesh->hull->half;
  if (!mesh->columns) {
    Triangle triangle = mesh_triangle(mesh, leaf, scale);
    search->score(search, &triangle, leaf);
    return;
  }
  Cells cells = block_cells(mesh, leaf);
  for (int32_t row = cells.from[1]; row < cells.to[1]; row++) {
    FourBoxes boxes = {0};
    for (int32_t column = cells.from[0]; column < cells.to[0]; column++) {
      Box box = box_at(heightfield_point(mesh, column, row));
      for (int i = 1; i < 4; i++) box = box_union(box, box_at(heightfield_point(mesh, column + i % 2, row + i / 2)));
      for (int axis = 0; axis < 3; axis++) {
        boxes.min[axis][column - cells.from[0]] = box.min.raw[axis];
        boxes.max[axis][column - cells.from[0]] = box.max.raw[axis];
      }
    }
    Quad bounds = search->bound(search, &boxes);
    for (int32_t i = 0; i < 2 * (cells.to[0] - cells.from[0]); i++) {
      if (bounds[i / 2] > search->best) continue;
      int32_t index = 2 * (row * (mesh->columns - 1) + cells.from[0]) + i;
      Triangle triangle = mesh_triangle(mesh, index, scale);
      search->score(search, &triangle, index);
    }
  }
}

static void search_mesh_node(MeshSearch *search, int32_t index) {
  const MeshNode *node = &mesh_nodes(search->mesh->many)[index];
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

// Of two triangles that a ray meets at once, the earlier in the mesh counts.
static void score_ray(MeshSearch *self, const Triangle *triangle, int32_t index) {
  const RaySearch *ray = (const RaySearch *)self;
  Hull hull = mesh_hull_of(self->mesh->hull, triangle);
  RayHit hit;
  if (convex_raycast(&(Convex){&hull, NULL, self->mesh->frame}, ray->from, ray->delta, self->best, &hit) != RAY_HITS ||
      (hit.fraction == self->best && ray->hit->triangle && ray->hit->triangle <= index))
    return;
  *ray->hit = hit;
  ray->hit->triangle = index + 1;
  self->best = hit.fraction;
}

RayResult mesh_raycast(const Convex *mesh, Vec from, Vec delta, float limit, RayHit *hit) {
  Frame frame = core_frame(mesh);
  MovingBox probe = moving_box(box_within(frame, box_at(from)), rot_undo(frame.rotation, delta), mesh->hull->half);
  RaySearch search = {{mesh, limit, bound_ray, score_ray}, probe, from, delta, hit};
  *hit = (RayHit){.fraction = limit};
  search_mesh_node(&search.base, 0);
  return hit->triangle ? RAY_HITS : RAY_MISSES;
}

// The score is the extent, negated.
typedef struct {
  MeshSearch base;
  Vec direction;
} ExtentSearch;

// Ties are passed over, or a flat mesh would be searched whole.
static Quad bound_extent(const MeshSearch *self, const FourBoxes *boxes) {
  Vec direction = vec_mul(((const ExtentSearch *)self)->direction, self->mesh->hull->half);
  Quad extent = {0};
  for (int axis = 0; axis < 3; axis++)
    extent += (direction.raw[axis] > 0 ? boxes->max[axis] : boxes->min[axis]) * direction.raw[axis];
  return FLT_EPSILON * quad_abs(extent) + FLT_MIN - extent;
}

static void score_extent(MeshSearch *self, const Triangle *triangle, int32_t index) {
  (void)index;
  self->best = min_of(self->best, -triangle_extent(triangle, ((const ExtentSearch *)self)->direction));
}

float mesh_extent(const Convex *mesh, Vec from, Vec direction) {
  Frame frame = core_frame(mesh);
  ExtentSearch search = {{mesh, FLT_MAX, bound_extent, score_extent}, rot_undo(frame.rotation, direction)};
  search_mesh_node(&search.base, 0);
  return vec_dot(vec_sub(frame.origin, from), direction) - search.base.best;
}

static Box scaled_bounds(const Convex *mesh) {
  Box bounds = ((const Mesh *)mesh->many)->bounds;
  return box_union(box_at(vec_mul(bounds.min, mesh->hull->half)), box_at(vec_mul(bounds.max, mesh->hull->half)));
}

Box mesh_bounds(const Convex *mesh) {
  Frame frame = core_frame(mesh);
  if (angle_is_zero(frame.rotation)) return box_moved(scaled_bounds(mesh), frame.origin);
  Box bounds;
  for (int axis = 0; axis < 3; axis++) {
    Vec direction = vec_xyz(axis == 0, axis == 1, axis == 2);
    bounds.min.raw[axis] = -mesh_extent(mesh, vec_all(0), vec_neg(direction));
    bounds.max.raw[axis] = mesh_extent(mesh, vec_all(0), direction);
  }
  return bounds;
}

float mesh_reach(const Convex *mesh, Vec from) {
  Box bounds = box_moved(scaled_bounds(mesh), rot_undo(mesh->hull->rotation, vec_sub(mesh->hull->center, from)));
  return vec_length(vec_max(vec_abs(bounds.min), vec_abs(bounds.max)));
}

typedef struct {
  MeshSearch base;
  const Convex *other;
  Box box; // of the other, in the mesh's own axes
  Gap gap; // from the mesh
} GapSearch;

// Boxes that overlap say nothing of how deep their shapes do.
static Quad bound_gap(const MeshSearch *self, const FourBoxes *boxes) {
  const Box *box = &((const GapSearch *)self)->box;
  Quad squares = {0};
  for (int axis = 0; axis < 3; axis++) {
    float scale = self->mesh->hull->half.raw[axis];
    Quad first = boxes->min[axis] * scale, second = boxes->max[axis] * scale;
    Quad apart = quad_max(quad_min(first, second) - box->max.raw[axis], box->min.raw[axis] - quad_max(first, second));
    apart = quad_max(apart, (Quad){0});
    squares += apart * apart;
  }
  for (int i = 0; i < 4; i++) squares[i] = squares[i] > 0 ? sqrtf(squares[i]) : -FLT_MAX;
  return squares;
}

// A bound from the line to the triangle's nearest point, which is far quicker than the gap itself.
static float least_gap_to(const GapSearch *search, const Triangle *triangle) {
  Frame frame = core_frame(search->base.mesh);
  Vec center = hull_center_in(search->other);
  Vec offset = triangle_offset(triangle, triangle_normal(triangle), frame_undo(frame, center));
  float distance = vec_length(offset);
  if (distance < 1e-9F) return -FLT_MAX;
  return distance - convex_extent(search->other, center, rot_apply(frame.rotation, vec_scale(offset, -1 / distance)));
}

static void score_gap(MeshSearch *self, const Triangle *triangle, int32_t index) {
  GapSearch *search = (GapSearch *)self;
  bool are_both_meshes = hull_is_mesh(search->other->hull);
  if (!are_both_meshes && least_gap_to(search, triangle) > self->best) return;
  Hull hull = mesh_hull_of(self->mesh->hull, triangle);
  Convex piece = {&hull, NULL, self->mesh->frame};
  Gap gap = are_both_meshes ? mesh_gap(&piece, search->other, self->best) : convex_gap(&piece, search->other);
  if (gap.distance >= self->best) return;
  self->best = gap.distance;
  search->gap = gap;
  search->gap.triangle = index + 1;
}

Gap mesh_gap(const Convex *a, const Convex *b, float enough) {
  // Of two meshes, each triangle of the smaller is looked for in the larger.
  bool is_second = !hull_is_mesh(a->hull) || (hull_is_mesh(b->hull) && b->hull->many.size < a->hull->many.size);
  const Convex *mesh = is_second ? b : a, *other = is_second ? a : b;
  Convex within = {other->hull, other->many, frame_relative(core_frame(mesh), other->frame)};
  GapSearch search = {{mesh, enough, bound_gap, score_gap}, other, convex_bounds(&within), {enough, vec_xyz(0, 1, 0)}};
  search_mesh_node(&search.base, 0);
  if (is_second) search.gap.normal = vec_sub(vec_all(0), search.gap.normal);
  return search.gap;
}
