// A proxy's contacts with what cannot move, solved in each of the drops' substeps.
#include "engine/dynamics/contacts/contact.h"
#include "engine/dynamics/islands/island.h"
#include "engine/liquid/proxy.h"

enum { SUPPORT_ROUNDS = 4 };

static void add_supports(World *world, Proxy *proxy, const Contact *contact, Id other) {
  const Manifold *manifold = &contact->manifold;
  const BodyState *ground = state_at(world, other);
  Pose own = body_pose_at(state_at(world, proxy->body), 1), theirs = body_pose_at(ground, 1);
  bool is_first = manifold->body_a == proxy->body;
  WorldManifold touch = manifold_read(manifold, is_first ? own : theirs, is_first ? theirs : own);
  for (int i = 0; i < touch.count; i++) {
    Support support = {is_first ? vec_neg(touch.normal) : touch.normal,
                       is_first ? touch.points[i].arm_a : touch.points[i].arm_b,
                       motion_at(&ground->velocity, is_first ? touch.points[i].arm_b : touch.points[i].arm_a),
                       max_of(touch.points[i].gap, 0), manifold->friction};
    array_push(&world->memory, world->scratch.liquids.supports, support);
  }
}

float supports_find(World *world, Proxy *proxy) {
  LiquidScratch *scratch = &world->scratch.liquids;
  proxy->first_support = scratch->supports.count;
  Ranking *order = &world->scratch.ranking;
  order->count = 0;
  FOR_SHAPES_OF_BODY(shape, world, proxy->body) {
    FOR_CONTACTS_OF_SHAPE(edge, world, shape) {
      const Contact *contact = contact_at(world, edge_owner(edge));
      if (contact_is(contact, CONTACT_OVERLAP_ONLY | MANIFOLD_INERT)) continue;
      Id other = contact_other_body(contact, proxy->body);
      if (body_is_link(body_at(world, other))) proxy->is_held = true;
      else array_push(&world->memory, *order, (Ranked){(uint64_t)edge_owner(edge), other});
    }
  }
  ranking_sort(&world->memory, order); // so that no result depends on the order of the lists
  float last_borne = 0;
  FOR_ITEMS(item, *order) {
    add_supports(world, proxy, contact_at(world, (Id)item->key), item->id);
    last_borne += contact_at(world, (Id)item->key)->manifold.total_impulse;
  }
  proxy->support_count = scratch->supports.count - proxy->first_support;
  return last_borne;
}

// The impulse along a direction that changes the support's speed along it by 1.
static float support_mass(const World *world, const Proxy *proxy, const Support *support, Vec direction) {
  Spin lever = vec_cross(support->arm, direction);
  return inverse_or_zero(proxy->inverse_mass * proxy->linear_scale +
                         proxy->angular_scale * spin_dot(lever, turning_by(world, proxy, lever)));
}

static void push_at_support(const World *world, Proxy *proxy, const Support *support, Vec impulse) {
  Motion push = {.linear = impulse, .angular = vec_cross(support->arm, impulse)};
  push_proxy(world, proxy, push);
  proxy->borne = motion_along(proxy->borne, push, 1);
}

static void solve_support(const World *world, Proxy *proxy, Support *support) {
  const LiquidScratch *scratch = &world->scratch.liquids;
  Vec normal = support->normal;
  Vec shift = vec_along(motion_at(&proxy->move, support->arm), support->velocity, -scratch->elapsed);
  float gap = max_of(support->gap + vec_dot(shift, normal), 0);
  Vec slip = vec_sub(motion_at(&proxy->velocity, support->arm), support->velocity);
  float lacking = -gap / scratch->fluid.substep - vec_dot(slip, normal);
  float impulse = max_of(support->impulse + lacking * support_mass(world, proxy, support, normal), 0);
  push_at_support(world, proxy, support, vec_scale(normal, impulse - support->impulse));
  support->impulse = impulse;

  slip = vec_flatten(vec_sub(motion_at(&proxy->velocity, support->arm), support->velocity), normal);
  Vec grip = vec_along(support->grip, slip, -support_mass(world, proxy, support, vec_unit(slip)));
  grip = vec_limit(grip, support->friction * impulse);
  push_at_support(world, proxy, support, vec_sub(grip, support->grip));
  support->grip = grip;
}

void supports_solve(const World *world, Proxy *proxy) {
  if (proxy->support_count == 0) return;
  Support *supports = world->scratch.liquids.supports.at + proxy->first_support;
  for (int32_t i = 0; i < proxy->support_count; i++)
    push_at_support(world, proxy, &supports[i], vec_along(supports[i].grip, supports[i].normal, supports[i].impulse));
  for (int round = 0; round < SUPPORT_ROUNDS; round++) {
    for (int32_t i = 0; i < proxy->support_count; i++) solve_support(world, proxy, &supports[i]);
  }
}
