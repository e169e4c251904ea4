// Mass, centre and inertia against sums over a grid of points.
#include "engine/dynamics/bodies/body.h"
#include "engine/dynamics/bodies/mass.h"
#include "engine/dynamics/bodies/part.h"
#include "figure.h"

enum { GRID = 150, MAX_NODES = 7, MAX_CORNERS = 12 };

#define REACH 1.3 // of any shape here, along an axis

typedef enum { BOX, ROUNDED_BOX, CIRCLE, CAPSULE, STAR, ROUNDED_POLYGON, POINT_MASS, KINDS } Kind;

// A part, and its shape again as an outline that is grown by a radius.
typedef struct Node {
  const struct Node *parent;
  Id id;
  PartDef def;
  int count;
  Point core[MAX_CORNERS];
  double radius, density;
} Node;

typedef struct {
  double mass, x, y, about_origin;
} Moments;

static void shape_as_box(Node *node, Kind kind) {
  double width = random_in(0.8, 2), height = kind == CIRCLE ? width : random_in(0.8, 2);
  double thinnest = fmin(width, height) / 2;
  node->radius = kind == BOX ? 0 : kind == ROUNDED_BOX ? random_in(0.1, 0.9) * thinnest : thinnest;
  node->def.shape_def = (ShapeDef){.kind = kind == CIRCLE    ? TOPPLE_CIRCLE_SHAPE
                                           : kind == CAPSULE ? TOPPLE_CAPSULE_SHAPE
                                                             : TOPPLE_BOX_SHAPE,
                                   .size = vec_xy((float)width, (float)height)};
  if (kind == ROUNDED_BOX) node->def.options.round = (float)node->radius;
  double x = width / 2 - node->radius, y = height / 2 - node->radius;
  node->count = 4;
  memcpy(node->core, (Point[]){{-x, -y}, {x, -y}, {x, y}, {-x, y}}, 4 * sizeof(Point));
}

// A star is concave, and a rounded polygon is regular, so that its core is a smaller copy of it.
static void shape_as_polygon(World *world, Node *node, Kind kind) {
  node->count = random_int(5, MAX_CORNERS);
  node->radius = kind == STAR ? 0 : random_in(0.1, 0.5);
  Vec points[MAX_CORNERS], middle = random_vec(0.25);
  double turn = (random_int(0, 1) ? 2 : -2) * PI / node->count;
  for (int i = 0; i < node->count; i++) {
    double spoke = kind == STAR ? random_in(0.4, 1) : 1, inner = spoke - node->radius / cos(turn / 2);
    points[i] = vec_add(middle, vec_xy((float)(spoke * cos(turn * i)), (float)(spoke * sin(turn * i))));
    node->core[i] = (Point){middle.x + inner * cos(turn * i), middle.y + inner * sin(turn * i)};
  }
  node->def.shape_def = form_of_points(world, TOPPLE_POLYGON_SHAPE, points, node->count);
  node->def.options.round = (float)node->radius;
}

static void add_node(World *world, Id body, Node *node, const Node *parent, Kind kind, Vec scale) {
  *node = (Node){.parent = parent, .def = part_def_default(), .density = parent ? parent->density : 1};
  node->def.local.scale = scale;
  if (parent) {
    node->def.local.position = random_vec(2);
    node->def.local.angle = random_angle();
  }
  if (random_int(0, 1)) {
    node->density = node->def.traits.density = (float)random_in(0.5, 5);
    node->def.own_traits = 1U << TOPPLE_PART_DENSITY;
  }
  if (kind == POINT_MASS) node->def.mass = (float)random_in(0.5, 5);
  if (kind <= CAPSULE) shape_as_box(node, kind);
  if (kind == STAR || kind == ROUNDED_POLYGON) shape_as_polygon(world, node, kind);
  node->id = part_create(world, body, parent ? parent->id : 0, &node->def);
  mass_changed(world, body);
}

static bool covers(const Node *node, Point p) {
  bool inside = false;
  for (int i = 0; i < node->count; i++) {
    Point a = node->core[i], b = node->core[(i + 1) % node->count];
    if (node->radius > 0 && distance_to_edge(p, a, b) <= node->radius) return true;
    inside ^= (a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x);
  }
  return inside;
}

static Point in_body(const Node *node, Point p) {
  for (; node; node = node->parent) {
    Placement local = node->def.local;
    double x = p.x * local.scale.x, y = p.y * local.scale.y, angle = local.angle;
    p = (Point){local.position.x + x * cos(angle) - y * sin(angle), local.position.y + x * sin(angle) + y * cos(angle)};
  }
  return p;
}

static void add_mass(Moments *sum, double mass, Point p) {
  sum->mass += mass;
  sum->x += mass * p.x;
  sum->y += mass * p.y;
  sum->about_origin += mass * (p.x * p.x + p.y * p.y);
}

static void integrate(Moments *sum, const Node *node) {
  if (node->count == 0) {
    add_mass(sum, node->def.mass, in_body(node, (Point){0, 0}));
    return;
  }
  double cell = 2 * REACH / GRID, mass = node->density * cell * cell;
  for (const Node *up = node; up; up = up->parent) mass *= fabsf(up->def.local.scale.x * up->def.local.scale.y);
  for (int column = 0; column < GRID; column++) {
    for (int row = 0; row < GRID; row++) {
      // Anywhere in its cell, or a box's edge would err the same way all along.
      Point p;
      p.x = (column + random_in(0, 1)) * cell - REACH;
      p.y = (row + random_in(0, 1)) * cell - REACH;
      if (covers(node, p)) add_mass(sum, mass, in_body(node, p));
    }
  }
}

static void check_body(World *world, Id id, const Node *nodes, int count) {
  Moments sum = {0};
  for (int i = 0; i < count; i++) integrate(&sum, &nodes[i]);
  body_state(world, id);
  const Body *body = body_at(world, id);
  double x = sum.x / sum.mass, y = sum.y / sum.mass, inertia = sum.about_origin - sum.mass * (x * x + y * y);
  assert_near(body->mass, sum.mass, 0.007 * sum.mass);
  assert_near(body->center_of_mass.x, x, 0.01);
  assert_near(body->center_of_mass.y, y, 0.01);
  assert_near(body->inertia, inertia, 0.015 * inertia);
}

static Id add_body(World *world) {
  BodyDef def = body_def_default();
  return body_create(world, &def, random_vec(10), 1, true);
}

static Vec random_mirroring_scale(void) {
  Vec scale = vec_all((float)random_in(0.7, 1.4));
  for (int axis = 0; axis < DIM; axis++) scale.raw[axis] *= random_int(0, 2) ? 1 : -1;
  return scale;
}

DEFINE_TEST(each_shape_weighs_what_its_points_do) {
  World *world = test_world(1);
  for (int trial = 0; trial < trials(5 * POINT_MASS); trial++) {
    Kind kind = (Kind)(trial % POINT_MASS);
    Vec scale = random_mirroring_scale();
    if (kind == BOX || kind == STAR) scale.x *= (float)random_in(0.5, 2);
    Node node;
    Id body = add_body(world);
    add_node(world, body, &node, NULL, kind, scale);
    check_body(world, body, &node, 1);
  }
}

static Id add_tree(World *world, Node nodes[MAX_NODES]) {
  Id body = add_body(world);
  for (int i = 0; i < MAX_NODES; i++) {
    const Node *parent = i ? &nodes[random_int((i - 1) / 2, i - 1)] : NULL;
    Kind kind = (Kind)random_int(0, KINDS - 1);
    add_node(world, body, &nodes[i], parent, kind, random_mirroring_scale());
  }
  return body;
}

DEFINE_TEST(nested_trees_weigh_what_their_points_do) {
  World *world = test_world(1);
  for (int trial = 0; trial < trials(10); trial++) {
    Node nodes[MAX_NODES];
    Id body = add_tree(world, nodes);
    check_body(world, body, nodes, MAX_NODES);
    // The last node is a leaf.
    part_remove(world, nodes[MAX_NODES - 1].id);
    if (trial % 3 == 0) check_body(world, body, nodes, MAX_NODES - 1);
  }
}

DEFINE_TEST(a_new_total_scales_the_inertia_and_keeps_the_centre) {
  World *world = test_world(1);
  for (int trial = 0; trial < trials(50); trial++) {
    Node nodes[MAX_NODES];
    Id id = add_tree(world, nodes);
    body_state(world, id);
    Body before = *body_at(world, id);
    float factor = (float)random_in(0.1, 10);
    mass_set_total(world, id, factor * before.mass);
    body_state(world, id);
    assert_near(body_at(world, id)->mass / before.mass, factor, 1e-5 * factor);
    assert_near(body_at(world, id)->inertia / before.inertia, factor, 1e-5 * factor);
    assert_near(vec_distance(body_at(world, id)->center_of_mass, before.center_of_mass), 0, 1e-5);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(each_shape_weighs_what_its_points_do),
      TEST(nested_trees_weigh_what_their_points_do),
      TEST(a_new_total_scales_the_inertia_and_keeps_the_centre),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
