// Ground is a slope of up to max_slope, the edge of a step, or steeper faces that a mover is wedged between.
#include "engine/character/slide.h"
#include "engine/dynamics/bodies/body.h"

#define PAST_EDGE SLOP       // metres in from an edge at which its top is looked for
#define WEDGE_GAP (3 * SKIN) // metres within which a face holds a body

enum { MAX_WEDGE_FACES = 8 };

float ground_height(const Slide *slide, Vec point) {
  return vec_dot(vec_sub(point, slide->origin), slide->up) +
         mover_extent(slide->world, slide->body, vec_neg(slide->up));
}

static Vec inwards_from(const Slide *slide, const SlideHit *hit) {
  return vec_unit(vec_flatten(vec_neg(hit->normal), slide->up));
}

// Casts a ray down onto the surface, from `distance` past a hit and `height` above it.
static ObstacleRayHit raycast_past(const Slide *slide, const SlideHit *hit, float distance, float height) {
  Vec from = vec_along(vec_along(hit->point, inwards_from(slide, hit), distance), slide->up, height);
  return obstacles_raycast(slide, hit, from, vec_scale(slide->up, -height - metres(slide->world, 2 * PAST_EDGE)));
}

static bool is_top(const Slide *slide, ObstacleRayHit ray) {
  return ray.result == RAY_HITS && slide_is_walkable(slide, ray.normal);
}

static ObstacleRayHit raycast_past_edge(const Slide *slide, const SlideHit *hit) {
  return raycast_past(slide, hit, metres(slide->world, PAST_EDGE), metres(slide->world, 2 * PAST_EDGE));
}

// A face that stayed too steep would rise by `room` within a certain distance. A step levels out or ends before that.
static bool levels_out(const Slide *slide, const SlideHit *hit, float room) {
  float margin = metres(slide->world, PAST_EDGE), cosine = clamp_to(slide->min_rise, 0, 0.99F);
  float distance = room * cosine / sqrtf(1 - square(cosine)) + margin;
  Vec inwards = inwards_from(slide, hit), from = vec_along(vec_along(hit->point, slide->up, room), inwards, -margin);
  if (obstacles_raycast(slide, hit, from, vec_scale(inwards, distance + margin)).result != RAY_MISSES) return false;
  ObstacleRayHit top = raycast_past(slide, hit, distance, room);
  return is_top(slide, top) || (top.result == RAY_MISSES && hit->peak <= room);
}

// A rounded shape hits a step's edge with a slanted normal, so test the step's top instead.
bool ground_is_at(const Slide *slide, const SlideHit *hit) {
  if (slide_is_walkable(slide, hit->normal)) return true;
  if (slide->step_height == 0 || vec_dot(hit->normal, slide->up) < LEAST_RISE) return false;
  float room =
      max_of(slide->step_height, slide->contact_height) + metres(slide->world, SKIN) - ground_height(slide, hit->point);
  return room > 0 && (is_top(slide, raycast_past_edge(slide, hit)) || levels_out(slide, hit, room));
}

// At an edge, the normal of the ground is not the hit's own.
static Vec ground_normal(const Slide *slide, const SlideHit *hit) {
  if (vec_dot(hit->normal, slide->up) >= 0.999999F) return hit->normal;
  ObstacleRayHit top = raycast_past_edge(slide, hit);
  if (is_top(slide, top)) return vec_dot(top.normal, hit->normal) < 0.9999F ? top.normal : hit->normal;
  return slide_is_walkable(slide, hit->normal) ? hit->normal : slide->up;
}

static void stand_on(const Slide *slide, const SlideHit *hit, Vec normal, GroundState *ground_state) {
  const World *world = slide->world;
  const Shape *shape = shape_at(world, hit->shape);
  ground_state->ground = part_ref(world, shape_at(world, hit->other)->part);
  ground_state->normal = normal;
  ground_state->point = hit->point;
  ground_state->contact_height = clamp_to(ground_height(slide, hit->point), 0, shape->hull.radius);
}

// A rounded shape may first have to slip off an edge.
bool ground_find(Slide *slide, float distance, GroundState *ground_state) {
  Slide trial = *slide;
  const SlideHit *hit = slide_cast(&trial, vec_scale(slide->up, -distance));
  if (hit && !hit->is_ground && vec_dot(hit->normal, slide->up) > 0) {
    Vec outward = vec_flatten(hit->normal, slide->up);
    float left = distance * (1 - trial.travelled), radius = shape_at(slide->world, hit->shape)->hull.radius;
    slide_cast(&trial, vec_scale(vec_unit(outward), radius * (1 - vec_length(outward)) + metres(slide->world, SKIN)));
    trial.count = slide->count;
    hit = slide_cast(&trial, vec_scale(slide->up, -left));
  }
  if (!hit || !hit->is_ground) return false;
  stand_on(&trial, hit, ground_normal(&trial, hit), ground_state);
  *slide = trial;
  return true;
}

// The faces that a body touches.
typedef struct {
  int count;
  SlideHit faces[MAX_WEDGE_FACES];
} Wedge;

static void add_face(const PiecePair *pair, void *context) {
  Wedge *wedge = context;
  const World *world = pair->slide->world;
  Gap gap = sweep_for_overlap(world, &pair->paths[0], &pair->paths[1]).gap;
  if (gap.distance > metres(world, WEDGE_GAP) || gap.distance < -metres(world, NEAR) ||
      !obstacle_is_solid(pair, 0, &gap))
    return;
  // Of faces that are nearly alike, the one that gives the most support is kept.
  int i = 0;
  while (i < wedge->count && vec_dot(wedge->faces[i].normal, gap.normal) >= -0.9999F) i++;
  if (i == MAX_WEDGE_FACES ||
      (i < wedge->count && vec_dot(vec_add(wedge->faces[i].normal, gap.normal), pair->slide->up) >= 0))
    return;
  wedge->faces[i] = obstacle_hit(pair, gap);
  wedge->count = max_int(wedge->count, i + 1);
}

// Keeps `way` if it is the longest so far that leads into none of the faces.
static void keep_longest_free_move(const Wedge *wedge, Vec way, Vec *longest) {
  for (int i = 0; i < wedge->count; i++) {
    if (vec_dot(way, wedge->faces[i].normal) < -1e-4F) return;
  }
  if (vec_dot(way, way) > vec_dot(*longest, *longest)) *longest = way;
}

// Clips a unit move downwards against the faces. It is free, follows one face or the crease of two, or is blocked.
static Vec clip_fall(const Wedge *wedge, Vec down) {
  Vec longest = vec_all(0);
  keep_longest_free_move(wedge, down, &longest);
  for (int i = 0; i < wedge->count; i++) {
    Vec normal = wedge->faces[i].normal, along = vec_flatten(down, normal);
    keep_longest_free_move(wedge, along, &longest);
    for (int j = 0; j < i; j++)
      keep_longest_free_move(wedge, vec_flatten(along, vec_unit(vec_flatten(wedge->faces[j].normal, normal))),
                             &longest);
  }
  return longest;
}

// It is wedged if the way down that is left falls by under half of max_slope.
static bool stand_in_wedge(const Slide *slide, GroundState *ground_state) {
  Wedge wedge = {0};
  obstacles_visit(slide, vec_all(0), add_face, &wedge);
  Vec down = vec_neg(slide->up), fall = clip_fall(&wedge, down);
  if (wedge.count < 2 || vec_dot(fall, fall) > (1 - slide->min_rise) / 2) return false;
  const SlideHit *flattest = wedge.faces;
  for (const SlideHit *face = wedge.faces; face < wedge.faces + wedge.count; face++) {
    if (vec_dot(face->normal, down) < vec_dot(flattest->normal, down)) flattest = face;
  }
  stand_on(slide, flattest, vec_unit(vec_sub(fall, down)), ground_state);
  return true;
}

bool ground_find_wedge(Slide *slide, float distance, GroundState *ground_state) {
  if (stand_in_wedge(slide, ground_state)) return true;
  Slide trial = *slide;
  slide_along(&trial, vec_scale(slide->up, -distance), false);
  if (trial.count == slide->count || !stand_in_wedge(&trial, ground_state)) return false;
  for (int i = slide->count; i < trial.count; i++) trial.hits[i].is_ground = true;
  *slide = trial;
  return true;
}
