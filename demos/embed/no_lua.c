// A host with no Lua. It builds a pyramid through the C API, throws a ball at it on each click, counts the hard
// knocks, and draws every shape with SDL2.
#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>
#include <topple/2d.h>

enum { WIDTH = 640, HEIGHT = 480, PIXELS_PER_METRE = 32, ROWS = 8, CIRCLE_SIDES = 24 };

typedef struct {
  SDL_Window *window;
  SDL_Renderer *renderer;
  ToppleTransform transform; // of the shape that is being drawn
  int knocks;
} Game;

static void check(ToppleError error) {
  if (!error.code) return;
  (void)fprintf(stderr, "topple: %s\n", error.message);
  exit(1);
}

// The engine keeps a part's tags for its host. This one has the colour in the first.
static void add_body(ToppleWorld *world, const ToppleBodyDef *body, ToppleShapeDef shape, ToppleVec position,
                     SDL_Color color) {
  TopplePartDef part = topple_part_def();
  part.shape = shape;
  part.position = position;
  part.tags[0] = (ToppleBytes){&color, sizeof color};
  check(topple_body_create(world, body, &part, 1, NULL));
}

static void build_pyramid(ToppleWorld *world) {
  ToppleBodyDef fixed = topple_body_def();
  fixed.type = TOPPLE_STATIC_BODY;
  add_body(world, &fixed, (ToppleShapeDef){.type = TOPPLE_BOX_SHAPE, .size = {19, 1}}, (ToppleVec){0, -0.5F},
           (SDL_Color){136, 153, 170, 255});
  for (int row = 0; row < ROWS; row++) {
    for (int column = 0; column < ROWS - row; column++) {
      ToppleVec position = {(float)column + (float)row / 2, (float)row + 0.5F};
      add_body(world, NULL, (ToppleShapeDef){.type = TOPPLE_BOX_SHAPE, .size = {0.95F, 1}}, position,
               (SDL_Color){255, 204, 0, 255});
    }
  }
}

static void throw_ball(ToppleWorld *world, int x, int y) {
  ToppleBodyDef ball = topple_body_def();
  ball.velocity = (ToppleVec){15, 0};
  ball.mass = 10;
  ToppleVec position = {((float)x - WIDTH / 2.0F) / PIXELS_PER_METRE, (float)(HEIGHT - y) / PIXELS_PER_METRE - 2};
  add_body(world, &ball, (ToppleShapeDef){.type = TOPPLE_CIRCLE_SHAPE, .radius = 0.6F}, position,
           (SDL_Color){255, 85, 68, 255});
}

static void count_knock(void *context, ToppleWorld *world, const ToppleEvent *event) {
  (void)world;
  Game *game = context;
  char title[32];
  if (event->hit.speed < 5) return;
  (void)snprintf(title, sizeof title, "Knocks: %d", ++game->knocks);
  SDL_SetWindowTitle(game->window, title);
}

static SDL_FPoint to_screen(const ToppleTransform *transform, ToppleVec point) {
  float x = transform->origin.x + point.x * transform->axes[0].x + point.y * transform->axes[1].x;
  float y = transform->origin.y + point.x * transform->axes[0].y + point.y * transform->axes[1].y;
  return (SDL_FPoint){WIDTH / 2.0F + x * PIXELS_PER_METRE, HEIGHT - (y + 2) * PIXELS_PER_METRE};
}

// A polygon's corner, or a point on a circle.
static ToppleVec outline_point(const ToppleGeometry *geometry, int index) {
  if (geometry->points.count > 1) return geometry->points.at[index % geometry->points.count];
  float angle = 2 * (float)M_PI * (float)index / CIRCLE_SIDES;
  ToppleVec center = geometry->points.at[0];
  return (ToppleVec){center.x + geometry->radius * cosf(angle), center.y + geometry->radius * sinf(angle)};
}

static void draw_geometry(void *context, const ToppleGeometry *geometry) {
  const Game *game = context;
  for (int i = 0; i < (geometry->points.count > 1 ? geometry->points.count : CIRCLE_SIDES); i++) {
    SDL_FPoint from = to_screen(&game->transform, outline_point(geometry, i));
    SDL_FPoint to = to_screen(&game->transform, outline_point(geometry, i + 1));
    SDL_RenderDrawLineF(game->renderer, from.x, from.y, to.x, to.y);
  }
}

static void draw(Game *game, ToppleWorld *world) {
  ToppleValue blend;
  ToppleShapes shapes;
  check(topple_get(world, TOPPLE_NO_ID, TOPPLE_WORLD_BLEND, &blend));
  check(topple_world_shapes(world, NULL, (float)blend.real, &shapes));
  SDL_SetRenderDrawColor(game->renderer, 32, 36, 48, SDL_ALPHA_OPAQUE);
  SDL_RenderClear(game->renderer);
  for (int32_t i = 0; i < shapes.count; i++) {
    const SDL_Color *color = shapes.at[i].tags[0];
    SDL_SetRenderDrawColor(game->renderer, color->r, color->g, color->b, color->a);
    game->transform = shapes.at[i].transform;
    check(topple_shape_geometry(world, &shapes.at[i], NULL, draw_geometry, game));
  }
  SDL_RenderPresent(game->renderer);
}

// Returns whether to go on.
static bool handle_input(ToppleWorld *world) {
  for (SDL_Event event; SDL_PollEvent(&event);) {
    if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) return false;
    if (event.type == SDL_MOUSEBUTTONDOWN) throw_ball(world, event.button.x, event.button.y);
  }
  return true;
}

int main(void) {
  Game game = {0};
  if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
      SDL_CreateWindowAndRenderer(WIDTH, HEIGHT, 0, &game.window, &game.renderer) != 0) {
    (void)fprintf(stderr, "cannot open a window: %s\n", SDL_GetError());
    return 1;
  }
  SDL_SetWindowTitle(game.window, "Click to throw a ball");

  ToppleWorldDef def = topple_world_def();
  ToppleHookDef impacts = topple_hook_def(TOPPLE_IMPACT_EVENT);
  ToppleWorld *world;
  check(topple_world_create(&def, &world));
  check(topple_hook_create(world, &impacts, NULL));
  build_pyramid(world);

  for (Uint64 before = SDL_GetTicks64(), now; handle_input(world); before = now) {
    now = SDL_GetTicks64();
    check(topple_world_add_time(world, (double)(now - before) / 1000));
    while (topple_world_spend_step(world)) check(topple_world_step(world, def.dt, count_knock, &game));
    draw(&game, world);
    SDL_Delay(10);
  }
  topple_world_destroy(world);
  SDL_DestroyRenderer(game.renderer);
  SDL_DestroyWindow(game.window);
  SDL_Quit();
  return 0;
}
