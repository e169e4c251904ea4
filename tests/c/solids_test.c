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
  Stage stage;
  Renderer renderer;
  Crew *crew;
  Viewpoint viewpoint;
  Thing things[MOST_THINGS];
  int count;
  uint32_t seed, pixels[HEIGHT][WIDTH];
} Studio;

static float between(Studio *studio, float low, float high) {
  studio->seed = studio->seed * 1664525 + 1013904223;
  return low + (high - low) * (float)(studio->seed >> 8) / (1 << 24);
}

static vec3s anywhere(Studio *studio, float low, float high) {
  vec3s point;
  for (int i = 0; i < 3; i++) point.raw[i] = between(studio, low, high);
  return point;
}

static vec3s thing_point(const Thing *thing, vec3s local) {
  return glms_vec3_add(thing->center, glms_mat3_mulv(thing->turn, local));
}

// Thing i has the channels that are the bits of i + 1, so a pixel tells which it shows under any light.
static void add_thing(Studio *studio, Thing thing, float opacity) {
  static const int32_t FACES[] = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6};
  static const int32_t ENDS[] = {4, 8, 12, 16, 20, 24};
  studio->things[studio->count++] = thing;
  Material material = {.opacity = opacity};
  for (int i = 0; i < 3; i++) material.color.raw[i] = (float)(studio->count >> i & 1);
  if (thing.kind <= ROUNDED_BOX) {
    vec3s corners[8];
    for (int i = 0; i < 8; i++)
      corners[i] =
          thing_point(&thing, glms_vec3_mul(thing.half, (vec3s){{i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1}}));
    stage_add_polyhedron(&studio->stage, &(Polyhedron){corners, 8, FACES, ENDS, 6, thing.radius}, &material);
    return;
  }
  Rod rod = rod_between(thing_point(&thing, (vec3s){{0, -thing.half.y, 0}}),
                        thing_point(&thing, (vec3s){{0, thing.half.y, 0}}), thing.radius, thing.turn.col[1]);
  rod.has_flat_ends = thing.kind == CYLINDER;
  stage_add_rod(&studio->stage, rod, thing.turn.col[0], &material);
}

static Thing upright_box(vec3s center, vec3s half) { return (Thing){BOX, center, half, glms_mat3_identity(), 0}; }

static Thing any_thing(Studio *studio) {
  Thing thing = {.kind = (Kind)between(studio, 0, KINDS)};
  thing.center = anywhere(studio, -1.5F, 1.5F);
  thing.half = anywhere(studio, 0.2F, 1);
  float angle = between(studio, 0, 6);
  thing.turn = glms_mat4_pick3(glms_rotate_make(angle, anywhere(studio, -1, 1)));
  thing.radius = thing.kind == BOX ? 0 : between(studio, 0.2F, 0.7F);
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
static int march(const Studio *studio, vec3s *point, vec3s direction) {
  for (float gone = 0; gone < 60;) {
    float least = FLT_MAX;
    for (int i = 0; i < studio->count; i++) {
      least = fminf(least, distance_to(&studio->things[i], *point));
      if (least < 1e-3F) return i;
    }
    *point = glms_vec3_add(*point, glms_vec3_scale(direction, least));
    gone += least;
  }
  return NOTHING;
}

static int trace(const Studio *studio, float x, float y, vec3s *point) {
  const Viewpoint *view = &studio->viewpoint;
  vec3s ahead = view->forward;
  vec3s right = glms_vec3_normalize(glms_vec3_cross(ahead, view->up)), up = glms_vec3_cross(right, ahead);
  float per_pixel = 2 * tanf(view->fov / 2) / HEIGHT;
  vec3s aside = glms_vec3_add(glms_vec3_scale(right, x - WIDTH / 2.0F), glms_vec3_scale(up, HEIGHT / 2.0F - y));
  *point = view->eye;
  return march(studio, point, glms_vec3_normalize(glms_vec3_add(ahead, glms_vec3_scale(aside, per_pixel))));
}

static int channel(uint32_t pixel, int index) { return (int)(pixel >> (16 - 8 * index) & 255); }
static int opacity_of(uint32_t pixel) { return (int)(pixel >> 24); }

// A gleam adds less than the darkest shade has.
static int thing_shown(uint32_t pixel) {
  int bits = 0;
  for (int i = 0; i < 3; i++) bits |= (channel(pixel, i) > 75) << i;
  return bits - 1;
}

static void render(Studio *studio) {
  render_stage(&studio->renderer, &studio->stage, &studio->viewpoint, studio->crew, studio->pixels[0], WIDTH, HEIGHT);
}

static void look(Studio *studio, vec3s eye, vec3s target) {
  studio->viewpoint.eye = eye;
  studio->viewpoint.focus = glms_vec3_distance(eye, target);
  studio->viewpoint.forward = glms_vec3_normalize(glms_vec3_sub(target, eye));
}

static void start_over(Studio *studio) {
  stage_clear(&studio->stage);
  studio->count = 0;
}

// Of the pixels in which the tracer sees one thing all over, how many show another.
static int count_wrong(const Studio *studio, int *compared) {
  int wrong = 0;
  for (int y = 0; y < HEIGHT; y += 2) {
    for (int x = y % 4 / 2; x < WIDTH; x += 2) {
      vec3s point;
      int seen = trace(studio, (float)x + 0.5F, (float)y + 0.5F, &point);
      bool is_plain = seen != thing_shown(studio->pixels[y][x]);
      *compared += seen != NOTHING;
      for (int i = 0; is_plain && i < 4; i++)
        is_plain = trace(studio, (float)(x + i % 2), (float)(y + (i > 1)), &point) == seen;
      wrong += is_plain;
    }
  }
  return wrong;
}

static void shows_the_nearest_of_things_that_cut_through_each_other(void **state) {
  Studio *studio = *state;
  int compared = 0, wrong = 0;
  for (int round = 0; round < trials(40); round++) {
    start_over(studio);
    // Every other eye is among the things, so that some reach behind it.
    vec3s eye = glms_vec3_scale_as(anywhere(studio, -1, 1), round % 2 ? 7 : 2.2F);
    look(studio, eye, GLMS_VEC3_ZERO);
    studio->viewpoint.fov = between(studio, 0.5F, 1.8F);
    while (studio->count < MOST_THINGS) {
      Thing thing = any_thing(studio);
      if (distance_to(&thing, eye) > 0.05F) add_thing(studio, thing, 1);
    }
    render(studio);
    wrong += count_wrong(studio, &compared);
  }
  assert_in_range(compared, 20000, INT32_MAX);
  // A corner or a crack may come between the tracer's five rays.
  assert_in_range(wrong, 0, compared / 5000);
}

// Whether a shadow's edge may blur the ground at a pixel. Light is looked up two texels above the ground, and is the
// mean of the texels within two each way, which is three to a corner.
static bool is_near_edge(const Studio *studio, int x, int y, float texel, bool is_hidden) {
  enum { STEPS = 24 };
  vec3s ground, sun = render_sun(1), across = glms_vec3_normalize(glms_vec3_ortho(sun)),
                down = glms_vec3_cross(sun, across);
  trace(studio, (float)x + 0.5F, (float)y + 0.5F, &ground);
  ground.y += 2 * texel;
  for (int i = -STEPS; i <= STEPS; i++) {
    for (int j = -STEPS; j <= STEPS; j++) {
      if (i * i + j * j > STEPS * STEPS) continue;
      vec3s aside = glms_vec3_add(glms_vec3_scale(across, (float)i), glms_vec3_scale(down, (float)j));
      vec3s point = glms_vec3_add(ground, glms_vec3_scale(aside, 3 * texel / STEPS));
      if ((march(studio, &point, sun) != NOTHING) != is_hidden) return true;
    }
  }
  return false;
}

static void casts_shadows_where_the_sun_is_hidden(void **state) {
  Studio *studio = *state;
  int shaded = 0, lit = 0;
  for (int round = 0; round < trials(8); round++) {
    start_over(studio);
    add_thing(studio, upright_box((vec3s){{0, -4, 0}}, (vec3s){{9, 1, 9}}), 1);
    while (studio->count < 4) add_thing(studio, any_thing(studio), 1);
    look(studio, (vec3s){{between(studio, -6, 6), 5, -7}}, (vec3s){{0, -3, 0}});
    if (round % 2) studio->viewpoint.focus = round % 4 == 1 ? 0.01F : 1e4F;
    render(studio);
    const Shadows *shadows = &studio->renderer.shadows;
    float texel = shadows->maps[shadows->count - 1].texel;
    assert_true(texel < 0.15F); // wherever the focus is
    for (int i = 0; i < WIDTH * HEIGHT; i += 3) {
      int x = i % WIDTH, y = i / WIDTH, on_ground = 0, hidden = 0;
      for (int j = 0; j < 9; j++) {
        vec3s point;
        int across = j % 3 - 1, down = j / 3 - 1;
        if (trace(studio, (float)(x + 2 * across) + 0.5F, (float)(y + 2 * down) + 0.5F, &point) != 0 ||
            point.y < -3.001F)
          break;
        point.y += 0.01F;
        on_ground++;
        hidden += march(studio, &point, render_sun(1)) != NOTHING;
      }
      if (on_ground < 9 || hidden % 9 != 0) continue;
      int red = channel(studio->pixels[y][x], 0);
      if (red > 165 && red < 225 && is_near_edge(studio, x, y, texel, hidden)) continue;
      if (hidden) assert_in_range(red, 130, 165);
      else assert_in_range(red, 225, 255);
      ++*(hidden ? &shaded : &lit);
    }
  }
  assert_in_range(shaded, 100, INT32_MAX);
  assert_in_range(lit, 1000, INT32_MAX);
}

static void covers_the_area_of_a_ball_with_smooth_edges(void **state) {
  Studio *studio = *state;
  add_thing(studio, (Thing){BALL, .turn = glms_mat3_identity(), .radius = 2}, 1);
  render(studio);
  double area = 0, radius = HEIGHT / 2.0 / tan(0.5) * tan(asin(2.0 / 8));
  int partial = 0;
  for (int i = 0; i < WIDTH * HEIGHT; i++) {
    int opacity = opacity_of(studio->pixels[i / WIDTH][i % WIDTH]);
    area += opacity / 255.0;
    partial += opacity % 255 != 0;
  }
  assert_float_equal(area, M_PI * radius * radius, 4);
  assert_in_range(partial, (int)(4 * radius), (int)(8 * radius));
}

static void leaves_no_crack_in_a_vast_floor(void **state) {
  Studio *studio = *state;
  for (int i = 0; i < 4; i++)
    add_thing(studio, upright_box((vec3s){{i & 1 ? 5e4F : -5e4F, -1, i & 2 ? 5e4F : -5e4F}}, (vec3s){{5e4F, 1, 5e4F}}),
              1);
  look(studio, (vec3s){{0.7F, 1, 1.1F}}, GLMS_VEC3_ZERO);
  render(studio);
  for (int i = 0; i < WIDTH * HEIGHT; i++) assert_int_equal(opacity_of(studio->pixels[i / WIDTH][i % WIDTH]), 255);
}

static void shows_what_is_behind_a_translucent_thing_and_hides_it_behind_others(void **state) {
  Studio *studio = *state;
  add_thing(studio, upright_box((vec3s){{0, 0, 0}}, (vec3s){{3, 1, 0.1F}}), 0.5F);
  add_thing(studio, upright_box((vec3s){{-2, 0, -1}}, (vec3s){{1, 1, 0.1F}}), 1);
  studio->count++;
  add_thing(studio, upright_box((vec3s){{2, 0, 1}}, (vec3s){{1, 1, 0.1F}}), 1);
  render(studio);
  const uint32_t *row = studio->pixels[HEIGHT / 2];
  uint32_t through = row[WIDTH / 2 - 15], alone = row[WIDTH / 2], before = row[WIDTH / 2 + 18];
  assert_in_range(opacity_of(alone), 127, 128);
  assert_int_equal(channel(through, 0), channel(alone, 0));
  assert_in_range(channel(through, 1), 60, 128);
  assert_int_equal(channel(before, 0), 0);
}

static void shows_the_later_of_two_faces_in_one_plane(void **state) {
  Studio *studio = *state;
  add_thing(studio, upright_box((vec3s){{0, -1, 0}}, (vec3s){{40, 1, 40}}), 1);
  add_thing(studio, upright_box((vec3s){{0, -0.5F, 0}}, (vec3s){{9, 0.5F, 9}}), 1);
  look(studio, (vec3s){{1, 5, 2}}, GLMS_VEC3_ZERO);
  render(studio);
  for (int i = 0; i < WIDTH * HEIGHT; i++) assert_int_equal(thing_shown(studio->pixels[i / WIDTH][i % WIDTH]), 1);
}

static void shows_an_image_upright_on_each_side_and_evenly_from_afar(void **state) {
  static const uint32_t QUARTERS[] = {0xFFFF0000, 0xFF00FF00, 0xFFFFFF00, 0xFF0000FF}; // as things 0 to 3
  Studio *studio = *state;
  Stage *stage = &studio->stage;
  add_thing(studio, upright_box(GLMS_VEC3_ZERO, GLMS_VEC3_ONE), 1);
  int32_t skin = skins_find(&stage->skins, stage->memory, &(SkinSource){QUARTERS, 1, 2, 2, 2});
  array_push(stage->memory, stage->wrappings, (Wrapping){skin, .size = {{2, 2, 2}}, .axes = glms_mat3_identity()});
  stage->props.at[0].material.wrapping = 1;
  for (int side = 0; side < 4; side++) {
    look(studio, glms_vec3_rotate((vec3s){{0, 0, 4}}, (float)side * GLM_PI_2f, GLMS_YUP), GLMS_VEC3_ZERO);
    render(studio);
    for (int i = 0; i < 4; i++)
      assert_int_equal(thing_shown(studio->pixels[HEIGHT / 2 + (i < 2 ? -9 : 9)][WIDTH / 2 + (i % 2 ? 9 : -9)]), i);
  }
  stage->wrappings.at[0].repeat = (vec2s){{0.013F, 0.013F}};
  render(studio);
  const uint32_t *row = studio->pixels[HEIGHT / 2] + WIDTH / 2;
  for (int x = -9; x <= 9; x++) {
    assert_float_equal(channel(row[x], 0), channel(row[0], 0), 1.5);
    assert_in_range(channel(row[x], 2), 25, 64);
  }
}

static void gives_the_same_pixels_with_every_instruction_set(void **state) {
  Studio *studio = *state;
  static uint32_t expected[HEIGHT][WIDTH];
  if (cpu_simd() == SIMD_BASELINE) skip();
  for (int round = 0; round < trials(10); round++) {
    start_over(studio);
    while (studio->count < MOST_THINGS) add_thing(studio, any_thing(studio), studio->count == 3 ? 0.4F : 1);
    look(studio, anywhere(studio, -6, 6), GLMS_VEC3_ZERO);
    for (Simd simd = SIMD_BASELINE; simd <= cpu_simd(); simd++) {
      studio->renderer.simd = simd;
      render(studio);
      if (simd == SIMD_BASELINE) memcpy(expected, studio->pixels, sizeof expected);
      assert_memory_equal(studio->pixels, expected, sizeof expected);
    }
  }
}

static float any_size(Studio *studio, float least_power, float most_power) {
  return powf(10, between(studio, least_power, most_power));
}

// A colour that is brighter than its opacity would overflow when it is laid over the background.
static void keeps_colours_within_their_opacity_at_any_scale(void **state) {
  static const uint32_t TEXELS[] = {0xFFFF0000, 0, 0x80808080, 0xFF0000FF, 0xFFFFFFFF, 0};
  Studio *studio = *state;
  Stage *stage = &studio->stage;
  for (int round = 0; round < trials(150); round++) {
    start_over(studio);
    int32_t skin = skins_find(&stage->skins, stage->memory, &(SkinSource){TEXELS, 1, 3, 3, 2});
    for (int i = 0; i < MOST_THINGS; i++) {
      Thing thing = any_thing(studio);
      thing.center = glms_vec3_scale(thing.center, any_size(studio, -4, 6));
      for (int axis = 0; axis < 3; axis++) thing.half.raw[axis] *= any_size(studio, -4, 5);
      thing.radius *= any_size(studio, -4, 5);
      add_thing(studio, thing, i % 3 ? 1 : 0.5F);
      float repeat = i % 2 ? any_size(studio, -30, 30) : 0;
      array_push(stage->memory, stage->wrappings,
                 (Wrapping){skin, thing.center, thing.half, thing.turn, {{repeat, repeat}}});
      Material *material = &stage->props.at[i].material;
      material->wrapping = i < 4 ? i + 1 : 0;
      material->rim = material->stripes = 0.5F;
      material->is_tiled = true;
    }
    look(studio, anywhere(studio, -1, 1), GLMS_VEC3_ZERO);
    studio->viewpoint.eye = glms_vec3_scale(studio->viewpoint.eye, any_size(studio, -5, round % 4 ? 6 : 15));
    studio->viewpoint.focus = any_size(studio, -9, 15);
    studio->viewpoint.meter = any_size(studio, -3, 4);
    studio->viewpoint.fov = round % 2 ? between(studio, 0.01F, 0.1F) : 3;
    render(studio);
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i += 7) {
      uint32_t pixel = studio->pixels[i / 3 / WIDTH][i / 3 % WIDTH];
      if (channel(pixel, i % 3) > opacity_of(pixel)) fail_msg("round %d has the pixel %08x", round, pixel);
    }
  }
}

static void run_out_of_memory(void *context) {
  (void)context;
  abort();
}

static int open_studio(void **state) {
  Studio *studio = *state = calloc(1, sizeof *studio);
  if (!studio) return -1;
  studio->memory.fail = run_out_of_memory;
  studio->stage.memory = &studio->memory;
  studio->viewpoint = (Viewpoint){.up = {{0, 1, 0}}, .fov = 1, .meter = 1, .sky = 1, .rim_width = 1};
  look(studio, (vec3s){{0, 0, 8}}, GLMS_VEC3_ZERO);
  studio->renderer.simd = cpu_simd();
  studio->crew = crew_create();
  return studio->crew ? 0 : -1;
}

static int close_studio(void **state) {
  Studio *studio = *state;
  crew_destroy(studio->crew);
  memory_free_all(&studio->memory);
  free(studio);
  return 0;
}

#define IN_STUDIO(test) cmocka_unit_test_setup_teardown(test, open_studio, close_studio)

int main(void) {
  const struct CMUnitTest tests[] = {
      IN_STUDIO(shows_the_nearest_of_things_that_cut_through_each_other),
      IN_STUDIO(casts_shadows_where_the_sun_is_hidden),
      IN_STUDIO(covers_the_area_of_a_ball_with_smooth_edges),
      IN_STUDIO(leaves_no_crack_in_a_vast_floor),
      IN_STUDIO(shows_what_is_behind_a_translucent_thing_and_hides_it_behind_others),
      IN_STUDIO(shows_the_later_of_two_faces_in_one_plane),
      IN_STUDIO(shows_an_image_upright_on_each_side_and_evenly_from_afar),
      IN_STUDIO(keeps_colours_within_their_opacity_at_any_scale),
      IN_STUDIO(gives_the_same_pixels_with_every_instruction_set),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
