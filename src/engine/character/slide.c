#include "engine/character/slide.h"
#include "engine/dynamics/bodies/body.h"

enum { MAX_SLIDES = 6 };

Slide slide_begin(World *world, Id body) {
  const BodyDef *def = &body_at(world, body)->def;
  const BodyState *state = body_state(world, body);
  Slide slide = {.world = world, .body = body, .origin = state->origin, .step_height = def->mover.step_height};
  slide.min_rise = (float)formula_apply(TOPPLE_OP_COS, def->mover.max_slope, 0, 0) - 1e-5F;
  if (def->type != TOPPLE_MOVER_BODY) return slide;
  slide.up = mover_up(world, body);
  const GroundState *ground_state = mover_ground_state(world, body);
  if (vec_is_zero(slide.up) || !part_is_live(world, ground_state->ground)) return slide;
  slide.ground = ground_state->ground.slot;
  slide.contact_height = ground_state->contact_height;
  return slide;
}

const SlideHit *slide_add_hit(Slide *slide, SlideHit hit) {
  hit.is_ground = ground_is_at(slide, &hit);
  slide->count = min_int(slide->count + 1, TOPPLE_MAX_MOVE_HITS);
  slide->hits[slide->count - 1] = hit;
  return &slide->hits[slide->count - 1];
}

typedef struct {
  SlideHit hit;
  float stop; // the fraction of the cast that leaves the skin's gap
} FirstHit;

static void keep_first_hit(const PiecePair *pair, void *context) {
  FirstHit *first = context;
  const World *world = pair->slide->world;
  const Path *paths = pair->paths;
  Sweep sweep = sweep_for_overlap(world, &paths[0], &paths[1]);
  if (!sweep_paths(&world->state.heap, &paths[0], &paths[1], &sweep)) return;
  Gap gap = sweep.gap;
  float least = 1e-4F * vec_length(paths[0].shift);
  if (vec_dot(paths[0].shift, gap.normal) <= least || (first->hit.other && sweep.time >= first->hit.time) ||
      !obstacle_is_solid(pair, sweep.time, &gap))
    return;
  float closing = vec_dot(paths[0].shift, gap.normal);
  if (closing <= least || gap.distance > metres(world, SLOP)) return;
  first->hit = obstacle_hit(pair, gap);
  first->hit.time = sweep.time;
  first->stop = clamp_to(sweep.time - (metres(world, SKIN) - gap.distance) / closing, 0, sweep.time);
}

const SlideHit *slide_cast(Slide *slide, Vec delta) {
  FirstHit first = {.stop = 1};
  if (!vec_is_zero(delta)) obstacles_visit(slide, delta, keep_first_hit, &first);
  slide->origin = vec_along(slide->origin, delta, first.stop);
  slide->travelled = first.stop;
  if (!first.hit.other) return NULL;
  first.hit.time = slide->progress += (1 - slide->progress) * first.hit.time;
  return slide_add_hit(slide, first.hit);
}

Vec slide_deflect(const Slide *slide, const SlideHit *hit, Vec v, bool is_grounded) {
  float into = vec_dot(v, hit->normal), rise = vec_dot(hit->normal, slide->up);
  if (into >= 0) return v;
  // Ground changes only the vertical component, so a body does not creep down a walkable slope.
  if (hit->is_ground) return vec_along(v, slide->up, -into / max_of(rise, LEAST_RISE));
  if (rise <= 0 && !is_grounded) return vec_flatten(v, hit->normal);
  // A steep slope acts as a vertical wall, so that pressing on it neither climbs it nor slows a fall.
  Vec wall = vec_unit(vec_flatten(hit->normal, slide->up));
  if (vec_dot(v, wall) < 0) v = vec_flatten(v, wall);
  return vec_dot(v, hit->normal) < 0 ? vec_flatten(v, hit->normal) : v;
}

// Casts up, forward and down. The result is kept only if it ends on ground no higher than a step.
static bool climb_step(Slide *slide, const SlideHit *wall, Vec delta) {
  Slide trial = *slide;
  float skin = metres(slide->world, SKIN), highest = slide->step_height + slide->contact_height + skin;
  Vec across = vec_flatten(delta, slide->up), inwards = vec_unit(vec_flatten(vec_neg(wall->normal), slide->up));
  // However slowly it goes, it must get over a sheer step by more than its skin, or it would come down in front.
  float rise = vec_dot(wall->normal, slide->up), least = 2 * skin + max_of(rise, 0) * highest;
  if (rise < LEAST_RISE) across = vec_along(across, inwards, max_of(least - vec_dot(across, inwards), 0));
  trial.count--;
  trial.contact_height += slide->step_height;
  bool is_hill = rise >= LEAST_RISE && !ground_is_at(&trial, wall);
  slide_cast(&trial, vec_scale(slide->up, highest));
  float lift = vec_dot(vec_sub(trial.origin, slide->origin), slide->up);
  if (slide_cast(&trial, across) && trial.travelled * vec_dot(across, inwards) <= skin / 10) return false;
  const SlideHit *landing = slide_cast(&trial, vec_scale(slide->up, -lift - 2 * skin));
  if (!landing || !landing->is_ground || ground_height(slide, landing->point) > highest) return false;
  // Do not climb in stages a steep slope that is too high when measured from its base.
  if (is_hill && !slide_is_walkable(slide, landing->normal)) return false;
  trial.contact_height = ground_height(&trial, landing->point);
  *slide = trial;
  return true;
}

bool slide_is_cornered(const Slide *slide, const SlideHit *earlier, const SlideHit *last, Vec desired) {
  bool are_fixed =
      shape_at(slide->world, earlier->other)->flags & shape_at(slide->world, last->other)->flags & SHAPE_STATIC;
  return are_fixed && !earlier->is_ground && !last->is_ground && vec_dot(desired, last->normal) < 0 &&
         vec_dot(vec_flatten(desired, last->normal), earlier->normal) < -1e-4F * vec_length(desired);
}

void slide_along(Slide *slide, Vec delta, bool is_grounded) {
  int first = slide->count;
  Vec desired = delta;
  for (int slides = 0; slides < MAX_SLIDES; slides++) {
    const SlideHit *found = slide_cast(slide, delta);
    if (!found) return;
    SlideHit hit = *found;
    delta = vec_scale(delta, 1 - slide->travelled);
    if (!slide_is_walkable(slide, hit.normal)) {
      if (is_grounded && slide->step_height > 0 && climb_step(slide, &hit, delta)) return;
      // A falling body lands on the edge of a step, and climbs it once grounded.
      if (hit.is_ground && !is_grounded && vec_dot(delta, slide->up) <= 0) return;
      hit.is_ground = slide->hits[slide->count - 1].is_ground = false;
    }
    delta = slide_deflect(slide, &hit, delta, is_grounded);
    // Between two planes, keep only the motion along their crease.
    for (int i = first; i < slide->count - 1; i++) {
      bool leads_back = vec_dot(delta, slide->hits[i].normal) < -1e-4F * vec_length(delta);
      if (!leads_back && !slide_is_cornered(slide, &slide->hits[i], &hit, desired)) continue;
      if (vec_dot(slide->hits[i].normal, hit.normal) > 0.9999F) continue;
      delta = vec_flatten(vec_flatten(delta, hit.normal), vec_unit(vec_flatten(slide->hits[i].normal, hit.normal)));
    }
    if (vec_length(delta) < 1e-3F * metres(slide->world, SKIN)) return;
  }
}
