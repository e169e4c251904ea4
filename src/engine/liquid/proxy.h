// What proxies.c and supports.c share.
#pragma once

#include "engine/dynamics/bodies/body.h"
#include "engine/liquid/fluid.h"

static inline Motion motion_along(Motion from, Motion direction, float factor) {
  return (Motion){.linear = vec_along(from.linear, direction.linear, factor),
                  .angular = spin_add(from.angular, spin_scale(direction.angular, factor))};
}

static inline Spin turning_by(const World *world, const Proxy *proxy, Spin impulse) {
  if (body_at(world, proxy->body)->def.type != TOPPLE_DYNAMIC_BODY) return SPIN_ZERO;
  return inertia_apply(state_at(world, proxy->body)->inverse_inertia, proxy->frame.rotation, impulse);
}

// What the proxy's extra mass takes up is not passed on to the body.
static inline void push_proxy(const World *world, Proxy *proxy, Motion impulse) {
  Motion felt = {.linear = vec_scale(impulse.linear, proxy->linear_scale),
                 .angular = spin_scale(impulse.angular, proxy->angular_scale)};
  proxy->velocity.linear = vec_along(proxy->velocity.linear, felt.linear, proxy->inverse_mass);
  proxy->velocity.angular = spin_add(proxy->velocity.angular, turning_by(world, proxy, felt.angular));
  proxy->total = motion_along(proxy->total, motion_along(felt, impulse, -1), 1);
}

// supports.c

// Also marks the proxy as held if it touches a body that can move. Returns what the supports bore in the last step.
INTERNAL float supports_find(World *world, Proxy *proxy);
INTERNAL void supports_solve(const World *world, Proxy *proxy);
