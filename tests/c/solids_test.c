// The 3D rasteriser, against a ray tracer that marches along distance fields.
#include <stdlib.h>

#include "runner/render/3d/render.h"
#include "trials.h"

// cmocka.h needs these before it.
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { WIDTH = 101, HEIGHT = 75, MOST_THINGS = 7, NOTHING = -1 };

typedef enum { BOX, ROUNDED_BOX, BALL, CAPSULE, CYLINDER, KINDS } Kind;

typedef struct {
  Kind kind;
  vec3s center, half;
  mat3s turn;
  float radius;
} Thing;

typedef struct {
  Memory memory;
  RenderScene scene;
  Renderer renderer;
  ThreadPool *thread_pool;
  Viewpoint viewpoint;
  Thing things[MOST_THINGS];
  int count;
  uint32_t seed, pixels[HEIGHT][WIDTH];
} Fixture;

static float between(Fixture *fixture, float low, float high) {
  fixture->seed = fixture->seed * 1664525 + 1013904223;
  return low + (high - low) * (float)(fixture->seed >> 8) / (1 << 24);
}

static vec3s anywhere(Fixture *fixture, float low, float high) {
  vec3s point;
  for (int i = 0; i < 3; i++) point.raw[i] = between(fixture, low, high);
  return point;
}

static vec3s thing_point(const Thing *thing, vec3s local) {
  return glms_vec3_add(thing->center, glms_mat3_mulv(thing->turn, local));
}

// Thing i has the channels that are the bits of i + 1, so a pixel tells which it shows under any light.
static void add_thing(Fixture *fixture, Thing thing, float opacity) {
  static const int32_t FACES[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
  static const int32_t ENDS[] = {4, 8, 12, 16, 20, 24};
  fixture->things[fixture->count++] = thing;
  Material material = {.opacity = opacity};
  for (int i = 0; i < 3; i++) material.color.raw[i] = (float)(fixture->count >> i & 1);
  if (thing.kind <= ROUNDED_BOX) {
    vec3s corners[8];
    for (int i = 0; i < 8; i++)
      corners[i] =
          thing_point(&thing, glms_vec3_mul(thing.half, (vec3s){{i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1}}));
    scene_add_polyhedron(&fixture->scene, &(Polyhedron){corners, 8, FACES, ENDS, 6, thing.radius}, &material);
    return;
  }
  Rod rod = rod_between(thing_point(&thing, (vec3s){{0, -thing.half.y, 0}}),
                        thing_point(&thing, (vec3s){{0, thing.half.y, 0}}), thing.radius, thing.turn.col[1]);
  rod.has_flat_ends = thing.kind == CYLINDER;
  scene_add_rod(&fixture->scene, rod, thing.turn.col[0], &material);
}

static Thing upright_box(vec3s center, vec3s half) { return (Thing){BOX, center, half, glms_mat3_identity(), 0}; }

static Thing any_thing(Fixture *fixture) {
  Thing thing = {.kind = (Kind)between(fixture, 0, KINDS)};
  thing.center = anywhere(fixture, -1.5F, 1.5F);
  thing.half = anywhere(fixture, 0.2F, 1);
  float angle = between(fixture, 0, 6);
  thing.turn = glms_mat4_pick3(glms_rotate_make(angle, anywhere(fixture, -1, 1)));
  thing.radius = thing.kind == BOX ? 0 : between(fixture, 0.2F, 0.7F);
  if (thing.kind >= BALL) thing.half = (vec3s){{0, thing.kind == BALL ? 0 : thing.half.y, 0}};
  return thing;
}

static float distance_to(const Thing *thing, vec3s point) {
  vec3s local = glms_mat3_mulv(glms_mat3_transpose(thing->turn), glms_vec3_sub(point, thing->center));
  vec3s beyond = glms_vec3_maxv(glms_vec3_sub(glms_vec3_abs(local), thing->half), GLMS_VEC3_ZERO);
  if (thing->kind != CYLINDER) return glms_vec3_norm(beyond) - thing->radius;
  return hypotf(fmaxf(hypotf(local.x, local.z) - thing->radius, 0), beyond.y);
}

// Moves `point` to the first thing on its way.
static int march(const Fixture *fixture, vec3s *point, vec3s direction) {
  for (float gone = 0; gone < 60;) {
    float least = FLT_MAX;
    for (int i = 0; i < fixture->count; i++) {
      least = fminf(least, distance_to(&fixture->things[i], *point));
      if (least < 1e-3F) return i;
    }
    *point = glms_vec3_add(*point, glms_vec3_scale(direction, least));
    gone += least;
  }
  return NOTHING;
}

static int trace(const Fixture *fixture, float x, float y, vec3s *point) {
  const Viewpoint *view = &fixture->viewpoint;
  vec3s ahead = view->forward;
  vec3s right = glms_vec3_normalize(glms_vec3_cross(ahead, view->up)), up = glms_vec3_cross(right, ahead);
  float per_pixel = 2 * tanf(view->fov / 2) / HEIGHT;
  vec3s aside = glms_vec3_add(glms_vec3_scale(right, x - WIDTH / 2.0F), glms_vec3_scale(up, HEIGHT / 2.0F - y));
  *point = view->eye;
  return march(fixture, point, glms_vec3_normalize(glms_vec3_add(ahead, glms_vec3_scale(aside, per_pixel))));
}

static int channel(uint32_t pixel, int index) { return (int)(pixel >> (16 - 8 * index) & 255); }
static int opacity_of(uint32_t pixel) { return (int)(pixel >> 24); }

// A specular highlight adds less than the value of the darkest shade.
static int thing_shown(uint32_t pixel) {
  int bits = 0;
  for (int i = 0; i < 3; i++) bits |= (channel(pixel, i) > 75) << i;
  return bits - 1;
}

static void render(Fixture *fixture) {
  render_scene(&fixture->renderer, &fixture->scene, &fixture->viewpoint, fixture->thread_pool, fixture->pixels[0],
               WIDTH, HEIGHT);
}

static void look(Fixture *fixture, vec3s eye, vec3s target) {
  fixture->viewpoint.eye = eye;
  fixture->viewpoint.focus = glms_vec3_distance(eye, target);
  fixture->viewpoint.forward = glms_vec3_normalize(glms_vec3_sub(target, eye));
}

static void start_over(Fixture *fixture) {
  scene_clear(&fixture->scene);
  fixture->count = 0;
}

// Of the pixels in which the tracer sees one thing all over, how many show another.
static int count_wrong(const Fixture *fixture, int *compared) {
  int wrong = 0;
  for (int y = 0; y < HEIGHT; y += 2) {
    for (int x = y % 4 / 2; x < WIDTH; x += 2) {
      vec3s point;
      int seen = trace(fixture, (float)x + 0.5F, (float)y + 0.5F, &point);
      bool is_plain = seen != thing_shown(fixture->pixels[y][x]);
      *compared += seen != NOTHING;
      for (int i = 0; is_plain && i < 4; i++)
        is_plain = trace(fixture, (float)(x + i % 2), (float)(y + (i > 1)), &point) == seen;
      wrong += is_plain;
    }
  }
  return wrong;
}

static void shows_the_nearest_of_things_that_cut_through_each_other(void **state) {
  Fixture *fixture = *state;
  int compared = 0, wrong = 0;
  for (int round = 0; round < trials(40); round++) {
    start_over(fixture);
    // Every other eye is among the things, so that some reach behind it.
    vec3s eye = glms_vec3_scale_as(anywhere(fixture, -1, 1), round % 2 ? 7 : 2.2F);
    look(fixture, eye, GLMS_VEC3_ZERO);
    fixture->viewpoint.fov = between(fixture, 0.5F, 1.8F);
    while (fixture->count < MOST_THINGS) {
      Thing thing = any_thing(fixture);
      if (distance_to(&thing, eye) > 0.05F) add_thing(fixture, thing, 1);
    }
    render(fixture);
    wrong += count_wrong(fixture, &compared);
  }
  assert_in_range(compared, 20000, INT32_MAX);
  // A corner or a crack may come between the tracer's five rays.
  assert_in_range(wrong, 0, compared / 5000);
}

// Whether a shadow's edge may blur the ground at a pixel. Light is looked up two texels above the ground, and is the
// mean of the texels within two each way, which is three to a corner.
static bool is_near_edge(const Fixture *fixture, int x, int y, float texel, bool is_hidden) {
  enum { STEPS = 24 };
  vec3s ground, sun = render_sun(1), across = glms_vec3_normalize(glms_vec3_ortho(sun)),
                down = glms_vec3_cross(sun, across);
  trace(fixture, (float)x + 0.5F, (float)y + 0.5F, &ground);
  ground.y += 2 * texel;
  for (int i = -STEPS; i <= STEPS; i++) {
    for (int j = -STEPS; j <= STEPS; j++) {
      if (i * i + j * j > STEPS * STEPS) continue;
      vec3s aside = glms_vec3_add(glms_vec3_scale(across, (float)i), glms_vec3_scale(down, (float)j));
      vec3s point = glms_vec3_add(ground, glms_vec3_scale(aside, 3 * texel / STEPS));
      if ((march(fixture, &point, sun) != NOTHING) != is_hidden) return true;
    }
  }
  return false;
}

static void casts_shadows_where_the_sun_is_hidden(void **state) {
  Fixture *fixture = *state;
  int shaded = 0, lit = 0;
  for (int round = 0; round < trials(8); round++) {
    start_over(fixture);
    add_thing(fixture, upright_box((vec3s){{0, -4, 0}}, (vec3s){{9, 1, 9}}), 1);
    while (fixture->count < 4) add_thing(fixture, any_thing(fixture), 1);
    look(fixture, (vec3s){{between(fixture, -6, 6), 5, -7}}, (vec3s){{0, -3, 0}});
    if (round % 2) fixture->viewpoint.focus = round % 4 == 1 ? 0.01F : 1e4F;
    render(fixture);
    const Shadows *shadows = &fixture->renderer.shadows;
    float texel = shadows->maps[shadows->count - 1].texel;
    assert_true(texel < 0.15F); // wherever the focus is
    for (int i = 0; i < WIDTH * HEIGHT; i += 3) {
      int x = i % WIDTH, y = i / WIDTH, on_ground = 0, hidden = 0;
      for (int j = 0; j < 9; j++) {
        vec3s point;
        int across = j % 3 - 1, down = j / 3 - 1;
        if (trace(fixture, (float)(x + 2 * across) + 0.5F, (float)(y + 2 * down) + 0.5F, &point) != 0 ||
            point.y < -3.001F)
          break;
        point.y += 0.01F;
        on_ground++;
        hidden += march(fixture, &point, render_sun(1)) != NOTHING;
      }
      if (on_ground < 9 || hidden % 9 != 0) continue;
      int red = channel(fixture->pixels[y][x], 0);
      if (red > 165 && red < 225 && is_near_edge(fixture, x, y, texel, hidden)) continue;
      if (hidden) assert_in_range(red, 130, 165);
      else assert_in_range(red, 225, 255);
      ++*(hidden ? &shaded : &lit);
    }
  }
  assert_in_range(shaded, 100, INT32_MAX);
  assert_in_range(lit, 1000, INT32_MAX);
}

static void covers_the_area_of_a_ball_with_smooth_edges(void **state) {
  Fixture *fixture = *state;
  add_thing(fixture, (Thing){BALL, .turn = glms_mat3_identity(), .radius = 2}, 1);
  render(fixture);
  double area = 0, radius = HEIGHT / 2.0 / tan(0.5) * tan(asin(2.0 / 8));
  int partial = 0;
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    int opacity = opacity_of(fixture->pixels[i / WIDTH][i % WIDTH]);
    area += opacity / 255.0;
    partial += opacity % 255 != 0;
  }
  assert_float_equal(area, M_PI * radius * radius, 4);
  assert_in_range(partial, (int)(4 * radius), (int)(8 * radius));
}

static void leaves_no_crack_in_a_vast_floor(void **state) {
  Fixture *fixture = *state;
  for (int i = 0; i < 4; i++)
    add_thing(fixture, upright_box((vec3s){{i & 1 ? 5e4F : -5e4F, -1, i & 2 ? 5e4F : -5e4F}}, (vec3s){{5e4F, 1, 5e4F}}),
              1);
  look(fixture, (vec3s){{0.7F, 1, 1.1F}}, GLMS_VEC3_ZERO);
  render(fixture);
  for (int i = 0; i < WIDTH * HEIGHT; i++) assert_int_equal(opacity_of(fixture->pixels[i / WIDTH][i % WIDTH]), 255);
}

static void shows_what_is_behind_a_translucent_thing_and_hides_it_behind_others(void **state) {
  Fixture *fixture = *state;
  add_thing(fixture, upright_box((vec3s){{0, 0, 0}}, (vec3s){{3, 1, 0.1F}}), 0.5F);
  add_thing(fixture, upright_box((vec3s){{-2, 0, -1}}, (vec3s){{1, 1, 0.1F}}), 1);
  fixture->count++;
  add_thing(fixture, upright_box((vec3s){{2, 0, 1}}, (vec3s){{1, 1, 0.1F}}), 1);
  render(fixture);
  const uint32_t *row = fixture->pixels[HEIGHT / 2];
  uint32_t through = row[WIDTH / 2 - 15], alone = row[WIDTH / 2], before = row[WIDTH / 2 + 18];
  assert_in_range(opacity_of(alone), 127, 128);
  assert_int_equal(channel(through, 0), channel(alone, 0));
  assert_in_range(channel(through, 1), 60, 128);
  assert_int_equal(channel(before, 0), 0);
}

static void shows_the_later_of_two_faces_in_one_plane(void **state) {
  Fixture *fixture = *state;
  add_thing(fixture, upright_box((vec3s){{0, -1, 0}}, (vec3s){{40, 1, 40}}), 1);
  add_thing(fixture, upright_box((vec3s){{0, -0.5F, 0}}, (vec3s){{9, 0.5F, 9}}), 1);
  look(fixture, (vec3s){{1, 5, 2}}, GLMS_VEC3_ZERO);
  render(fixture);
  for (int i = 0; i < WIDTH * HEIGHT; i++) assert_int_equal(thing_shown(fixture->pixels[i / WIDTH][i % WIDTH]), 1);
}

static void shows_an_image_upright_on_each_side_and_evenly_from_afar(void **state) {
  static const uint32_t QUARTERS[] = {0xFFFF0000, 0xFF00FF00, 0xFFFFFF00, 0xFF0000FF}; // as things 0 to 3
  Fixture *fixture = *state;
  RenderScene *scene = &fixture->scene;
  add_thing(fixture, upright_box(GLMS_VEC3_ZERO, GLMS_VEC3_ONE), 1);
  int32_t texture = mip_textures_find(&scene->textures, scene->memory, &(TextureSource){QUARTERS, 1, 2, 2, 2});
  array_push(scene->memory, scene->mappings,
             (TextureMapping){texture, .size = {{2, 2, 2}}, .axes = glms_mat3_identity()});
  scene->drawables.at[0].material.mapping = 1;
  for (int side = 0; side < 4; side++) {
    look(fixture, glms_vec3_rotate((vec3s){{0, 0, 4}}, (float)side * GLM_PI_2f, GLMS_YUP), GLMS_VEC3_ZERO);
    render(fixture);
    for (int i = 0; i < 4; i++)
      assert_int_equal(thing_shown(fixture->pixels[HEIGHT / 2 + (i < 2 ? -9 : 9)][WIDTH / 2 + (i % 2 ? 9 : -9)]), i);
  }
  scene->mappings.at[0].repeat = (vec2s){{0.013F, 0.013F}};
  render(fixture);
  const uint32_t *row = fixture->pixels[HEIGHT / 2] + WIDTH / 2;
  for (int x = -9; x <= 9; x++) {
    assert_float_equal(channel(row[x], 0), channel(row[0], 0), 1.5);
    assert_in_range(channel(row[x], 2), 25, 64);
  }
}

static void gives_the_same_pixels_with_every_instruction_set(void **state) {
  Fixture *fixture = *state;
  static uint32_t expected[HEIGHT][WIDTH];
  if (cpu_simd() == SIMD_BASELINE) skip();
  for (int round = 0; round < trials(10); round++) {
    start_over(fixture);
    while (fixture->count < MOST_THINGS) add_thing(fixture, any_thing(fixture), fixture->count == 3 ? 0.4F : 1);
    look(fixture, anywhere(fixture, -6, 6), GLMS_VEC3_ZERO);
    for (Simd simd = SIMD_BASELINE; simd <= cpu_simd(); simd++) {
      fixture->renderer.simd = simd;
      render(fixture);
      if (simd == SIMD_BASELINE) memcpy(expected, fixture->pixels, sizeof expected);
      assert_memory_equal(fixture->pixels, expected, sizeof expected);
    }
  }
}

static float any_size(Fixture *fixture, float least_power, float most_power) {
  return powf(10, between(fixture, least_power, most_power));
}

// A colour that is brighter than its opacity would overflow when it is laid over the background.
static void keeps_colours_within_their_opacity_at_any_scale(void **state) {
  static const uint32_t TEXELS[] = {0xFFFF0000, 0, 0x80808080, 0xFF0000FF, 0xFFFFFFFF, 0};
  Fixture *fixture = *state;
  RenderScene *scene = &fixture->scene;
  for (int round = 0; round < trials(150); round++) {
    start_over(fixture);
    int32_t texture = mip_textures_find(&scene->textures, scene->memory, &(TextureSource){TEXELS, 1, 3, 3, 2});
    for (int i = 0; i < MOST_THINGS; i++) {
      Thing thing = any_thing(fixture);
      thing.center = glms_vec3_scale(thing.center, any_size(fixture, -4, 6));
      for (int axis = 0; axis < 3; axis++) thing.half.raw[axis] *= any_size(fixture, -4, 5);
      thing.radius *= any_size(fixture, -4, 5);
      add_thing(fixture, thing, i % 3 ? 1 : 0.5F);
      float repeat = i % 2 ? any_size(fixture, -30, 30) : 0;
      array_push(scene->memory, scene->mappings,
                 (TextureMapping){texture, thing.center, thing.half, thing.turn, {{repeat, repeat}}});
      Material *material = &scene->drawables.at[i].material;
      material->mapping = i < 4 ? i + 1 : 0;
      material->rim = material->stripes = 0.5F;
      material->is_tiled = true;
    }
    look(fixture, anywhere(fixture, -1, 1), GLMS_VEC3_ZERO);
    fixture->viewpoint.eye = glms_vec3_scale(fixture->viewpoint.eye, any_size(fixture, -5, round % 4 ? 6 : 15));
    fixture->viewpoint.focus = any_size(fixture, -9, 15);
    fixture->viewpoint.meter = any_size(fixture, -3, 4);
    fixture->viewpoint.fov = round % 2 ? between(fixture, 0.01F, 0.1F) : 3;
    render(fixture);
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i += 7) {
      uint32_t pixel = fixture->pixels[i / 3 / WIDTH][i / 3 % WIDTH];
      if (channel(pixel, i % 3) > opacity_of(pixel)) fail_msg("round %d has the pixel %08x", round, pixel);
    }
  }
}

static void run_out_of_memory(void *context) {
  (void)context;
  abort();
}

static int open_fixture(void **state) {
  Fixture *fixture = *state = calloc(1, sizeof *fixture);
  if (!fixture) return -1;
  fixture->memory.fail = run_out_of_memory;
  fixture->scene.memory = &fixture->memory;
  fixture->viewpoint = (Viewpoint){.up = {{0, 1, 0}}, .fov = 1, .meter = 1, .sky = 1, .rim_width = 1};
  look(fixture, (vec3s){{0, 0, 8}}, GLMS_VEC3_ZERO);
  fixture->renderer.simd = cpu_simd();
  fixture->thread_pool = thread_pool_create();
  return fixture->thread_pool ? 0 : -1;
}

static int close_fixture(void **state) {
  Fixture *fixture = *state;
  thread_pool_destroy(fixture->thread_pool);
  memory_free_all(&fixture->memory);
  free(fixture);
  return 0;
}

#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, open_fixture, close_fixture)

int main(void) {
  const struct CMUnitTest tests[] = {
      WITH_FIXTURE(shows_the_nearest_of_things_that_cut_through_each_other),
      WITH_FIXTURE(casts_shadows_where_the_sun_is_hidden),
      WITH_FIXTURE(covers_the_area_of_a_ball_with_smooth_edges),
      WITH_FIXTURE(leaves_no_crack_in_a_vast_floor),
      WITH_FIXTURE(shows_what_is_behind_a_translucent_thing_and_hides_it_behind_others),
      WITH_FIXTURE(shows_the_later_of_two_faces_in_one_plane),
      WITH_FIXTURE(shows_an_image_upright_on_each_side_and_evenly_from_afar),
      WITH_FIXTURE(keeps_colours_within_their_opacity_at_any_scale),
      WITH_FIXTURE(gives_the_same_pixels_with_every_instruction_set),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
