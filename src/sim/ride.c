// A mover's velocity is relative to its ground, which carries it by how it really moved.
#include "sim/slide.h"

static Id ground_body(World *world, Id mover) {
  const Footing *footing = mover_footing(world, mover);
  return part_is_live(world, footing->ground) ? part_at(world, footing->ground.id)->body : 0;
}

Vec ride_velocity_at(const World *world, Id body, Vec point) {
  const BodyState *state = state_at(world, body);
  Vec velocity = motion_at(&state->velocity, vec_sub(point, state->center));
  bool is_mover = body_at(world, body)->def.type == BODY_MOVER && body_is_active(world, body);
  return is_mover ? vec_add(velocity, world->state.footings.at[body].ground_velocity) : velocity;
}

// The part of a turn that is about the vertical. In the plane there is none.
static Spin yaw_of(Spin turn, Vec up) {
  Vec level[DIM - 1];
  vec_tangents(up, level);
  return vec_cross(level[0], vec_flatten(spin_cross(turn, level[0]), up));
}

Vec ride_ground_velocity(const World *world, Id body, const Footing *footing) {
  Id ground = part_at(world, footing->ground.id)->body;
  Spin yaw = yaw_of(state_at(world, ground)->velocity.angular, mover_up(world, body));
  Vec velocity = vec_add(ride_velocity_at(world, ground, footing->pivot),
                         spin_cross(yaw, vec_sub(state_at(world, body)->origin, footing->pivot)));
  return vec_add(velocity, belt_velocity(part_belt(world, footing->ground.id), footing->normal));
}

void ride_list_movers(World *world) {
  Ids *stack = &world->scratch.batch;
  uint32_t mark = ++world->state.visit;
  world->scratch.strides.count = 0;
  FOR_ITEMS(top, world->state.movers) {
    stack->count = 0;
    for (Id id = *top; body_at(world, id)->def.type == BODY_MOVER && id && body_is_active(world, id) &&
                       body_at(world, id)->visit != mark;
         id = ground_body(world, id)) {
      body_at(world, id)->visit = mark;
      array_push(&world->memory, *stack, id);
    }
    while (stack->count > 0) array_push(&world->memory, world->scratch.strides, (Stride){stack->at[--stack->count]});
  }
}

// The mover's pivot goes with the ground as if fixed to it. The rest of the mover stays upright, and goes round the
// pivot only as the ground turns about the vertical.
static Vec shift_with_ground(const BodyState *ground, Vec pivot, Vec origin, Spin yaw) {
  if (spin_size(ground->move.angular) == 0) return ground->move.linear;
  Vec arm = vec_sub(pivot, vec_sub(ground->center, ground->move.linear)), offset = vec_sub(origin, pivot);
  Vec swing = vec_sub(rot_apply(rot_of(angle_turned(ANGLE_ZERO, ground->move.angular)), arm), arm);
  Vec circling = vec_sub(rot_apply(rot_of(angle_turned(ANGLE_ZERO, yaw)), offset), offset);
  return vec_add(ground->move.linear, vec_add(swing, circling));
}

void ride_ground(World *world, Stride *stride) {
  Id id = stride->body, ground_id = ground_body(world, id);
  BodyState *state = state_at(world, id);
  const BodyState *ground = state_at(world, ground_id);
  if (!stride->stood || (vec_is_zero(ground->move.linear) && spin_size(ground->move.angular) == 0)) return;
  broad_settle(world);
  Slide slide = slide_begin(world, id);
  Spin yaw = yaw_of(ground->move.angular, slide.up);
  slide.meets = MEETS_FIXED;
  slide_along(&slide, shift_with_ground(ground, mover_footing(world, id)->pivot, state->origin, yaw), false);
  bumps_report(&slide, mover_footing(world, id)->ground_velocity);
  stride->ground_shift = ground->move.linear;
  stride->ridden = vec_sub(slide.origin, state->origin);

  bool turns = body_at(world, id)->def.mover.turns_with_ground && spin_size(yaw) != 0;
  Vec center = state->center;
  body_place(world, id, slide.origin, turns ? angle_turned(state->angle, yaw) : state->angle);
  state->move.linear = turns ? vec_sub(state->center, center) : stride->ridden;
  if (turns) {
    state->move.angular = yaw;
    state->move.sweep = spin_size(yaw) * state->reach;
    state->leash_turn = spin_add(state->leash_turn, yaw);
  }
  broad_check_leash(world, id);
}

void ride_on(Slide *slide, const Stride *stride) {
  World *world = slide->world;
  slide->unseen = part_at(world, slide->ground)->body;
  slide_along(slide, vec_sub(state_at(world, slide->unseen)->move.linear, stride->ground_shift), false);
  slide->unseen = 0;
  Vec belt = belt_velocity(part_belt(world, slide->ground), mover_footing(world, slide->body)->normal);
  slide_along(slide, vec_scale(belt, world->dt), true);
  slide->progress = 0;
}
