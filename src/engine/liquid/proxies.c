// Couples liquids to bodies. Drops take their substeps before the bodies' own, against a proxy of each body near them,
// which they move. The body is then given the force that has the same effect over the step.
//
// A proxy feels the body's contacts with what cannot move. For joints and other contacts, it feels the force that they
// had in the last step. So it ends a little apart from the body. Putting it back at once would do work on the drops,
// and make them ring, so that offset is kept and fades.
//
// A light body is thrown if its contacts and joints fail to answer a force as the proxy's did. So they are relied on
// only for a little more than they last bore, and the rest of a sudden load stays with the proxy's supports.
#include "engine/dynamics/bodies/body.h"
#include "engine/dynamics/islands/island.h"
#include "engine/liquid/proxy.h"

#define MAX_OFFSET 0.7F    // of its clearance
#define OFFSET_FADING 0.2F // in a second
// A proxy has at least this many times the mass of the drops beside it.
#define MASS_MARGIN 1.5F
#define HELD_MASS_MARGIN 3.0F
#define MAX_REACTION 2.0F  // of the forces that it answers; more was an impact, and is over
#define RELIED_GROWTH 1.5F // of the load of the last step
#define RELIED_SPEED 1.0F  // metres a second: and more, by the impulse that gives the body this
// A sleeper wakes when its load changes by these shares of that load and of its weight on Earth.
#define WAKING_LOAD 0.03F
#define WAKING_WEIGHT 0.002F

static Motion motion_scaled(Motion motion, float factor) { return motion_along((Motion){0}, motion, factor); }

// Of a force and a torque.
static float load_size(const World *world, const Proxy *proxy, Motion load) {
  return max_of(vec_length(load.linear),
                spin_size(load.angular) * inverse_or_zero(state_at(world, proxy->body)->extent));
}

static Motion load_limited(const World *world, const Proxy *proxy, Motion load, float most) {
  float size = load_size(world, proxy, load);
  return size > most ? motion_scaled(load, most / size) : load;
}

static float relied_impulse(const World *world, const Proxy *proxy, float last_impulse) {
  return RELIED_GROWTH * last_impulse + body_acting_mass(body_at(world, proxy->body)) * metres(world, RELIED_SPEED);
}

static Motion finite_load(Motion load) {
  return vec_length(load.linear) + spin_size(load.angular) < MAX_DROP_LOAD ? load : (Motion){0};
}

static Motion weight_and_forces(const World *world, Id body) {
  const BodyState *state = state_at(world, body);
  Motion sum = motion_along(state->force, state->standing, 1);
  float mass = body_acting_mass(body_at(world, body));
  sum.linear = vec_along(sum.linear, world->state.settings.gravity, mass * state->force.gravity);
  return finite_load(sum);
}

static void move_proxy(const World *world, Proxy *proxy, Motion move) {
  proxy->move = motion_along(proxy->move, move, 1);
  proxy->center = vec_add(proxy->center, move.linear);
  proxy->angle = angle_turned(proxy->angle, move.angular);
  proxy->frame = pose_frame((Pose){proxy->center, rot_of(proxy->angle)}, state_at(world, proxy->body)->local_center);
}

void proxy_preview(const World *world, Id id, Proxy *proxy) {
  const LiquidScratch *scratch = &world->scratch.liquids;
  if (scratch->proxy_of.at[id]) {
    *proxy = scratch->proxies.at[scratch->proxy_of.at[id]];
    return;
  }
  const BodyState *state = state_at(world, id);
  *proxy = (Proxy){id, .center = state->center, .angle = state->angle, .frame = body_frame(world, id),
                   .radius = state->extent};
  proxy->velocity =
      (Motion){.linear = body_velocity_with_ground(world, id, state->center), .angular = state->velocity.angular};
  proxy->wet.root = part_ref(world, body_at(world, id)->root);
  if (scratch->wet_of.at[id]) proxy->wet = world->state.liquids.wet_bodies.at[scratch->wet_of.at[id] - 1];
  move_proxy(world, proxy, motion_along(proxy->wet.offset, proxy->velocity, scratch->elapsed));
}

static void activate_proxy(World *world, Proxy *proxy) {
  const Body *body = body_at(world, proxy->body);
  proxy->is_asleep = false;
  proxy->is_held = body->joints || body->def.type == TOPPLE_MOVER_BODY;
  proxy->inverse_mass = 1 / body_acting_mass(body);
  float last_borne = supports_find(world, proxy);
  if (!proxy->is_held) proxy->wet.reaction = (Motion){0};
  proxy->force = motion_along(weight_and_forces(world, proxy->body), proxy->wet.reaction, 1);
  float speed =
      vec_length(proxy->velocity.linear) + spin_size(proxy->velocity.angular) * state_at(world, proxy->body)->extent;
  proxy->most_borne = relied_impulse(world, proxy, last_borne) + speed / proxy->inverse_mass +
                      world->dt * load_size(world, proxy, proxy->force);
}

static int32_t add_proxy(World *world, Id id) {
  LiquidScratch *scratch = &world->scratch.liquids;
  Proxy proxy;
  proxy_preview(world, id, &proxy);
  proxy.linear_scale = proxy.angular_scale = 1;
  if (body_is_link(body_at(world, id))) {
    proxy.is_asleep = !body_is_active(world, id);
    if (!proxy.is_asleep) activate_proxy(world, &proxy);
    proxy.velocity.linear = vec_along(proxy.velocity.linear, proxy.force.linear, proxy.inverse_mass * scratch->elapsed);
  }
  array_push(&world->memory, scratch->proxies, proxy);
  return scratch->proxy_of.at[id] = scratch->proxies.count - 1;
}

// 0 if it has been removed, or has become a part of another.
static Id body_of_wet(const World *world, const WetBody *wet) {
  return part_is_live(world, wet->root) && !part_at(world, wet->root.slot)->parent
             ? part_at(world, wet->root.slot)->body
             : 0;
}

void proxies_begin(World *world) {
  LiquidScratch *scratch = &world->scratch.liquids;
  const Liquids *liquids = &world->state.liquids;
  ids_grow_zeroed(&world->memory, &scratch->proxy_of, world->state.bodies.count);
  ids_grow_zeroed(&world->memory, &scratch->wet_of, world->state.bodies.count);
  scratch->proxies.count = scratch->supports.count = 0;
  array_push(&world->memory, scratch->proxies, (Proxy){.frame = FRAME_IDENTITY});
  for (int32_t i = 0; i < liquids->wet_bodies.count; i++)
    scratch->wet_of.at[body_of_wet(world, &liquids->wet_bodies.at[i])] = i + 1;
}

// The pressure on a body acts as one spring for each drop beside it, and the substep is as long as a drop's mass can
// bear. So a proxy is given at least the mass and inertia of those drops.
void proxies_link(World *world) {
  LiquidScratch *scratch = &world->scratch.liquids;
  const Fluid *fluid = &scratch->fluid;
  FOR_ITEMS(proxy, scratch->proxies) proxy->wet_mass = vec_all(0), proxy->wet_inertia = 0;
  FOR_ITEMS(chunk, scratch->chunks) {
    if (!chunk->has_bodies) continue;
    FOR_WALL_CONTACTS(contact, scratch, chunk) {
      if (!contact->body) continue;
      contact->proxy =
          scratch->proxy_of.at[contact->body] ? scratch->proxy_of.at[contact->body] : add_proxy(world, contact->body);
      Proxy *proxy = &scratch->proxies.at[contact->proxy];
      const Particle *particle = &fluid->particles[contact->particle];
      const Material *material = &fluid->materials[fluid->kinds[contact->particle]];
      Vec arm = vec_sub(particle->position, proxy->center);
      float closing = vec_dot(vec_sub(motion_at(&proxy->velocity, arm), particle->velocity), contact->normal);
      if (contact->distance - max_of(closing, 0) * scratch->fluid.horizon > material->spacing) continue;
      Spin lever = vec_cross(arm, contact->normal);
      proxy->wet_mass = vec_along(proxy->wet_mass, vec_abs(contact->normal), material->mass);
      proxy->wet_inertia += material->mass * spin_dot(lever, turning_by(world, proxy, lever));
    }
  }
  FOR_ITEMS(proxy, scratch->proxies) {
    float ratio = vec_largest(proxy->wet_mass) / body_acting_mass(body_at(world, proxy->body));
    float margin = proxy->is_held ? HELD_MASS_MARGIN : MASS_MARGIN;
    proxy->linear_scale = 1 / max_of(margin * ratio, 1);
    proxy->angular_scale = 1 / max_of(margin * proxy->wet_inertia, 1);
  }
}

static bool load_has_changed(const World *world, const Proxy *proxy, Motion impulse, float seconds) {
  float weight = body_acting_mass(body_at(world, proxy->body)) * metres(world, 9.81F);
  return load_size(world, proxy, motion_along(impulse, proxy->wet.load, -seconds)) >
         (WAKING_LOAD * load_size(world, proxy, proxy->wet.load) + WAKING_WEIGHT * weight) * world->dt;
}

static void advance_proxy(World *world, Proxy *proxy) {
  const LiquidScratch *scratch = &world->scratch.liquids;
  float h = scratch->fluid.substep;
  Motion impulse = finite_load(motion_along(proxy->impulse, proxy->unseen, h));
  proxy->impulse = (Motion){0};
  proxy->total = motion_along(proxy->total, impulse, 1);
  if (proxy->is_asleep && load_has_changed(world, proxy, proxy->total, scratch->elapsed + h))
    body_wake(world, proxy->body);
  if (proxy->is_asleep && body_is_active(world, proxy->body)) activate_proxy(world, proxy);
  if (proxy->is_asleep) return;
  if (proxy->inverse_mass > 0) {
    const BodyState *state = state_at(world, proxy->body);
    push_proxy(world, proxy, motion_along(impulse, proxy->force, h));
    proxy->velocity.linear = vec_scale(proxy->velocity.linear, 1 / (1 + h * state->drag));
    proxy->velocity.angular = spin_scale(proxy->velocity.angular, 1 / (1 + h * state->angular_drag));
    supports_solve(world, proxy);
    proxy->velocity.linear = vec_limit(proxy->velocity.linear, state->max_speed);
    float spin = spin_size(proxy->velocity.angular);
    if (spin > MAX_ROUND_SPIN) proxy->velocity.angular = spin_scale(proxy->velocity.angular, MAX_ROUND_SPIN / spin);
  }
  move_proxy(world, proxy, motion_scaled(proxy->velocity, h));
}

void proxies_advance(World *world) {
  LiquidScratch *scratch = &world->scratch.liquids;
  FOR_ITEMS(chunk, scratch->chunks) {
    if (!chunk->has_bodies) continue;
    FOR_WALL_CONTACTS(contact, scratch, chunk) {
      Proxy *proxy = &scratch->proxies.at[contact->proxy];
      Vec arm = vec_sub(scratch->fluid.points[contact->particle].position, proxy->center);
      proxy->impulse.linear = vec_sub(proxy->impulse.linear, contact->impulse);
      proxy->impulse.angular = spin_add(proxy->impulse.angular, vec_cross(contact->impulse, arm));
    }
  }
  for (int32_t i = 1; i < scratch->proxies.count; i++) advance_proxy(world, &scratch->proxies.at[i]);
}

void proxies_apply(World *world) {
  LiquidScratch *scratch = &world->scratch.liquids;
  FOR_ITEMS(wet, world->state.liquids.wet_bodies) {
    Id body = body_of_wet(world, wet);
    scratch->wet_of.at[body] = 0;
    bool was_borne = !vec_is_zero(wet->load.linear);
    if (body && !scratch->proxy_of.at[body] && was_borne) body_wake(world, body); // the liquid has left it
  }
  FOR_ITEMS(proxy, scratch->proxies) {
    if (!body_is_link(body_at(world, proxy->body)) || !body_is_active(world, proxy->body)) continue;
    BodyState *state = state_at(world, proxy->body);
    Motion unrelied = motion_along(proxy->borne, load_limited(world, proxy, proxy->borne, proxy->most_borne), -1);
    proxy->wet.load = finite_load(motion_scaled(motion_along(proxy->total, unrelied, 1), 1 / world->dt));
    state->force.linear = vec_add(state->force.linear, proxy->wet.load.linear);
    state->force.angular = spin_add(state->force.angular, proxy->wet.load.angular);
  }
}

// Adds what the proxy's motion does not explain of the body's.
static void update_reaction(const World *world, Proxy *proxy) {
  const Body *body = body_at(world, proxy->body);
  const BodyState *state = state_at(world, proxy->body);
  Motion velocity = {.linear = body_velocity_with_ground(world, proxy->body, state->center),
                     .angular = state->velocity.angular};
  Motion change = motion_along(velocity, proxy->velocity, -1);
  Motion impulse = {.linear = vec_scale(change.linear, body_acting_mass(body)),
                    .angular = inertia_apply(body->inertia, state->rotation, change.angular)};
  Motion applied = motion_along(proxy->force, proxy->wet.reaction, -1);
  Motion reaction = finite_load(motion_along(proxy->wet.reaction, impulse, 1 / world->dt));
  float most = MAX_REACTION * (load_size(world, proxy, applied) + load_size(world, proxy, proxy->wet.load));
  float relied = relied_impulse(world, proxy, load_size(world, proxy, proxy->wet.reaction) * world->dt) / world->dt;
  proxy->wet.reaction = load_limited(world, proxy, reaction, min_of(most, relied + load_size(world, proxy, applied)));
}

static Motion offset_of(const World *world, const Proxy *proxy) {
  const BodyState *state = state_at(world, proxy->body);
  return (Motion){.linear = vec_sub(proxy->center, state->center),
                  .angular = angle_between(state->angle, proxy->angle)};
}

float proxies_compare(World *world) {
  LiquidScratch *scratch = &world->scratch.liquids;
  float farthest = 0;
  for (int32_t i = 1; i < scratch->proxies.count; i++) {
    Proxy *proxy = &scratch->proxies.at[i];
    Motion offset = offset_of(world, proxy);
    proxy->margin = vec_length(offset.linear) + spin_size(offset.angular) * state_at(world, proxy->body)->reach;
    farthest = max_of(farthest, proxy->margin);
    if (proxy->is_held) update_reaction(world, proxy);
  }
  return farthest;
}

void proxies_catch_up(World *world) {
  LiquidScratch *scratch = &world->scratch.liquids;
  for (int32_t i = 1; i < scratch->proxies.count; i++) {
    Proxy *proxy = &scratch->proxies.at[i];
    proxy->frame = body_frame(world, proxy->body);
    proxy->radius += vec_distance(proxy->center, state_at(world, proxy->body)->center);
    scratch->proxy_of.at[proxy->body] = 0;
  }
}

// An offset must stop short of the nearest drop, or the next step would find that drop in the wall, or beyond it.
void proxies_remember(World *world) {
  LiquidScratch *scratch = &world->scratch.liquids;
  Liquids *liquids = &world->state.liquids;
  FOR_ITEMS(proxy, scratch->proxies) proxy->clearance = WALL_GAP * scratch->fluid.least_spacing;
  FOR_ITEMS(chunk, scratch->chunks) {
    if (!chunk->has_bodies) continue;
    FOR_WALL_CONTACTS(contact, scratch, chunk) {
      Proxy *proxy = &scratch->proxies.at[contact->proxy];
      if (contact->least > 0) proxy->clearance = clamp_to(contact->distance, 0, proxy->clearance);
    }
  }
  liquids->wet_bodies.count = 0;
  for (int32_t i = 1; i < scratch->proxies.count; i++) {
    Proxy *proxy = &scratch->proxies.at[i];
    float kept =
        min_of(1 / (1 + OFFSET_FADING * world->dt), MAX_OFFSET * proxy->clearance / max_of(proxy->margin, FLT_MIN));
    if (!proxy->is_asleep) proxy->wet.offset = finite_load(motion_scaled(offset_of(world, proxy), kept));
    if (body_is_link(body_at(world, proxy->body))) array_push(&world->memory, liquids->wet_bodies, proxy->wet);
  }
}
