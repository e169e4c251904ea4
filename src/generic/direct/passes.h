// The direct joint solver: all the joints of a mechanism at once, for mechanisms of one pattern side by side. It takes
// the same passes as the iterative kernels, and solves afresh in each substep. Its warm start
// is only for the contacts, which are solved first and must find their bodies held.
#pragma once

#include "generic/direct/passivity.h"
#include "generic/direct/tension.h"

// A curvature that changes by less than a share of itself, plus LEAST_CURVATURE, is settled.
#define SETTLED_SHARE 1e-3F       // it needs no new solve
#define NEARLY_SETTLED_SHARE 0.1F // it needs just one
#define LEAST_CURVATURE 2e-5F     // metres or radians a second

enum { MAX_CORRECTIONS = 3 };

LANES_INLINE void *take_memory(char **memory, size_t size, int32_t count) {
  void *taken = *memory;
  *memory += (size * (size_t)count + 63) / 64 * 64;
  return taken;
}

LANES_INLINE Mechanisms lay_out(const Solver *solver, const Pattern *pattern, char *memory) {
  Mechanisms all = {.system.pattern = pattern, .solver = solver};
  all.summary = take_memory(&memory, sizeof(Summary), 1);
  all.joints = take_memory(&memory, sizeof(DirectJoint), pattern->joint_count);
  all.system.links = take_memory(&memory, sizeof(Link), pattern->link_count);
  all.system.rows = take_memory(&memory, sizeof(Row), pattern->row_count);
  all.system.entries = (Entry *)memory;
  return all;
}

size_t mechanisms_size(const Pattern *pattern) {
  return sizeof(Summary) + sizeof(DirectJoint) * (size_t)pattern->joint_count +
         sizeof(Link) * (size_t)pattern->link_count + sizeof(Row) * (size_t)pattern->row_count +
         sizeof(Entry) * (size_t)pattern->entry_count + (size_t)4 * 64;
}

// Spare lanes repeat the first mechanism, and are never stored.
LANES_INLINE Places joint_places(const Solver *solver, const MechanismBatch *batch, int32_t index) {
  Places places;
  for (int lane = 0; lane < LANES; lane++)
    places.at[lane] = (uint32_t)batch->joints[lane < batch->count ? lane : 0][index] * solver->joint_size;
  return places;
}

static void gather_floats(const char *base, const Places *places, Lanes *floats, int count) {
  for (int i = 0; i < count; i += 4) {
    Quads line = gather(base + sizeof(float) * (size_t)i, places);
    Lanes four[4] = {line.x, line.y, line.z, line.w};
    for (int j = 0; j < min_int(4, count - i); j++) floats[i + j] = four[j];
  }
}

// A length that is changing reaches its new value at the end of the step.
LANES_INLINE void wind(DirectJoint *joint, float time) {
  joint->rest += joint->winch_rate * time;
  joint->high += joint->winch_rate * time;
}

static void load_tuning(const Solver *solver, const Places *rigs, uint32_t flags, DirectJoint *joint) {
  Quads range = gather(solver->joints + RIG_RANGE, rigs), spring = gather(solver->joints + RIG_SOFTNESS, rigs);
  joint->low = range.x;
  joint->high = range.y;
  joint->motor_speed = range.z;
  joint->motor_bound = range.w * solver->substep;
  joint->rest = spring.x;
  joint->omega = 2 * PI_F * spring.y;
  joint->damping = spring.z;
  joint->winch_rate = spring.w;
  if (flags & RIG_RADIAL) wind(joint, -solver->dt);
  load_ball_tuning(solver, rigs, &joint->cone, &joint->friction_bound);
  if (!rig_is_sprung(flags)) return;
  gather_floats(solver->joints + offsetof(Rig, spring_mass.diagonal), rigs, joint->spring_yields, DOF);
  gather_floats(solver->joints + offsetof(Rig, spring_mass.lower), rigs, joint->spring_lower,
                COUNT_OF(joint->spring_lower));
}

static void load_rows(const Mechanisms *all, int32_t index, const Places *rigs) {
  const PatternJoint *shape = &all->system.pattern->joints[index];
  const DirectJoint *joint = &all->joints[index];
  Lanes impulses[MAX_ROWS];
  gather_floats(all->solver->joints + offsetof(Rig, row_impulses), rigs, impulses, shape->row_count);
  FOR_ROWS_OF(k, shape) {
    RowDef def = all->system.pattern->rows[k].def;
    Row *row = &all->system.rows[k];
    row->impulse = impulses[k - shape->first_row] * all->solver->warmth;
    row->side = sign_of(row->impulse);
    row->bound = splat(0);
    if (def.kind == ROW_CONE) row->side = splat(-1);
    if (row_is_bounded(def)) row->bound = *(def.kind == ROW_FRICTION ? &joint->friction_bound : &joint->motor_bound);
    row->curvature = splat(0);
    row->unknown = wides_zero();
    row->is_active = row_is_one_sided(def) ? positive(lanes_abs(row->impulse))
                     : row_is_bounded(def) ? less(lanes_abs(row->impulse), 0.999F * row->bound)
                                           : every_lane();
  }
}

static void load_link(const Mechanisms *all, Link *link, const Places *bodies) {
  link_load(all->solver, bodies, &link->frames, &link->slots, &link->inverse_mass);
  link->spin_scale = splat(1);
  link->lever = splat(0);
  link->warm_start = (Velocities){0};
  UNROLLED for (int i = 0; i < DOF; i++) link->impulse[i] = wides_zero();
}

static void follow_links(const Mechanisms *all) {
  const System *system = &all->system;
  for (int32_t i = 0; i < system->pattern->link_count; i++) {
    Link *link = &system->links[i];
    link_follow(all->solver, &link->frames, &link->slots, &link->pose, link->inverse_inertia[0]);
    link->velocity = link->given = gather_velocities(all->solver->velocities, &link->slots);
  }
  for (int32_t index = 0; index < system->pattern->joint_count; index++) place_rows(all, index);
}

static void assemble_for_pose(const Mechanisms *all) {
  const Pattern *pattern = all->system.pattern;
  measure_tension(all, false);
  absorb_tension(all, every_lane());
  for (int32_t index = 0; index < pattern->joint_count; index++) {
    if (rig_is_sprung(pattern->joints[index].flags)) soften_springs(all, index);
  }
}

// Returns how much they changed, as a share of their size.
static Lanes find_curvatures(const Mechanisms *all, Mask lanes) {
  const System *system = &all->system;
  for (int32_t i = 0; i < system->pattern->link_count; i++) {
    Link *link = &system->links[i];
    link_go_midway(all->solver, &link->frames, &link->pose, &link->velocity, &link->midway, &link->midway_velocity);
  }
  Lanes change = splat(0), size = splat(0);
  for (int32_t index = 0; index < system->pattern->joint_count; index++)
    update_curvatures(all, index, lanes, &change, &size);
  return only(lanes, (change - LEAST_CURVATURE) / (size + LEAST_CURVATURE));
}

// The scale of a row's compliance is the mass of the whole mechanism, or that times its size squared.
static void set_compliances(const Mechanisms *all) {
  const System *system = &all->system;
  const Pattern *pattern = system->pattern;
  float h = all->solver->substep, least = all->solver->least_substep;
  Lanes mass = splat(0), size = splat(0);
  for (int32_t index = 0; index < pattern->joint_count; index++) {
    FOR_ENDS(end) {
      Link *link = &system->links[pattern->joints[index].ends[end]];
      link->lever = lanes_max(link->lever, length_of(all->joints[index].arms[end], DIM));
    }
  }
  for (int32_t i = 0; i < pattern->dynamic_count; i++) {
    mass += 1.0F / system->links[i].inverse_mass;
    size += system->links[i].lever + system->links[i].frames.extent;
  }
  size = lanes_max(size, splat(NEAR * all->solver->meter));
  Lanes linear = HOLD_GIVE * least * least / (h * (h + HOLD_DAMPING * least)) / mass, angular = linear / (size * size);
  for (int32_t k = 0; k < pattern->row_count; k++)
    system->rows[k].compliance = pattern->rows[k].def.coordinate < DIM ? linear : angular;
}

static void store_velocities(const Mechanisms *all, int count) {
  const System *system = &all->system;
  Lanes bulk = splat(0);
  for (int32_t i = 0; i < system->pattern->dynamic_count; i++) {
    FOR_AXES(axis) bulk += lanes_abs(system->links[i].velocity.linear[axis]);
    FOR_SPINS(axis) bulk += lanes_abs(system->links[i].velocity.angular[axis]);
  }
  Mask sane = less(bulk, splat(FLT_MAX));
  for (int32_t i = 0; i < system->pattern->dynamic_count; i++) {
    Link *link = &system->links[i];
    Velocities now;
    FOR_AXES(axis) {
      now.linear[axis] = choose(sane, link->velocity.linear[axis], link->given.linear[axis]);
      link->warm_start.linear[axis] += now.linear[axis] - link->given.linear[axis];
    }
    FOR_SPINS(axis) {
      now.angular[axis] = choose(sane, link->velocity.angular[axis], link->given.angular[axis]);
      link->warm_start.angular[axis] += now.angular[axis] - link->given.angular[axis];
    }
    scatter_velocities(all->solver->velocities, &link->slots, &now, count);
  }
}

static void warm_start_links(const Mechanisms *all, int count) {
  const System *system = &all->system;
  for (int32_t k = 0; k < system->pattern->row_count; k++) {
    Row *row = &system->rows[k];
    row->unknown = widen(row->impulse);
    row->impulse = splat(0);
    row_give_impulse(system, k);
  }
  for (int32_t i = 0; i < system->pattern->dynamic_count; i++) link_take_impulse(&system->links[i]);
  store_velocities(all, count);
  for (int32_t i = 0; i < system->pattern->dynamic_count; i++) system->links[i].velocity = system->links[i].given;
}

void mechanisms_prepare(const Solver *solver, const MechanismBatch *batch, void *memory) {
  const Pattern *pattern = &batch->pattern;
  Mechanisms all = lay_out(solver, pattern, memory);
  all.summary->needed_rate = splat(0);
  int32_t loaded[2] = {0, pattern->dynamic_count}; // each kind of link is numbered in the order of first use
  for (int32_t index = 0; index < pattern->joint_count; index++) {
    const PatternJoint *shape = &pattern->joints[index];
    DirectJoint *joint = &all.joints[index];
    Places rigs = joint_places(solver, batch, index), bodies[2];
    joint_frames_load(solver->states, solver->joints, &rigs, &joint->frames, bodies);
    load_tuning(solver, &rigs, shape->flags, joint);
    load_rows(&all, index, &rigs);
    if (index == 0)
      all.summary->projected_energy =
          gather(solver->joints + offsetof(Rig, projected_energy), &rigs).x * square(solver->warmth);
    joint->sum_of_forces = joint->sum_of_torques = splat(0);
    FOR_AXES(i) joint->total_force[i] = splat(0);
    FOR_SPINS(i) joint->total_torque[i] = splat(0);
    FOR_ENDS(end) {
      int32_t *next = &loaded[shape->ends[end] >= pattern->dynamic_count];
      if (shape->ends[end] == *next) load_link(&all, &all.system.links[(*next)++], &bodies[end]);
    }
  }
  follow_links(&all);
  set_compliances(&all);
  assemble_for_pose(&all);
  system_factor(&all.system, 0);
  find_curvatures(&all, every_lane());
  warm_start_links(&all, batch->count);
}

void mechanisms_push(const Solver *solver, const MechanismBatch *batch, void *memory) {
  const Pattern *pattern = &batch->pattern;
  Mechanisms all = lay_out(solver, pattern, memory);
  const System *system = &all.system;
  // The links still hold the velocities of the last pass, which show which way a capped joint is slipping.
  for (int32_t index = 0; index < pattern->joint_count; index++) {
    const PatternJoint *shape = &pattern->joints[index];
    RowDef last = pattern->rows[shape->first_row + shape->row_count - 1].def;
    set_targets(&all, index, true);
    if (last.is_capped && last.kind == ROW_FRICTION)
      share_cap(&all, shape, all.joints[index].friction_bound, SPIN_SIZE);
    if (last.is_capped && last.kind != ROW_FRICTION) share_cap(&all, shape, all.joints[index].motor_bound, DIM);
  }
  for (int32_t i = 0; i < pattern->link_count; i++) {
    Link *link = &system->links[i];
    link->given = gather_velocities(solver->velocities, &link->slots);
    FOR_AXES(axis) link->given.linear[axis] -= link->warm_start.linear[axis];
    FOR_SPINS(axis) link->given.angular[axis] -= link->warm_start.angular[axis];
    link->warm_start = (Velocities){0};
    link->velocity = link->given;
    FOR_SPINS(axis) link->velocity.angular[axis] *= link->spin_scale;
  }
  note_start_rates(system);
  for (int32_t k = 0; k < pattern->row_count; k++) {
    Row *row = &system->rows[k];
    row->impulse = splat(0);
    if (row_is_bounded(pattern->rows[k].def) && any(~row->is_active))
      row_set_impulse(system, k, only(~row->is_active, row->side * row->bound));
  }
  Mask unsettled = every_lane();
  solve_active_set(system, unsettled, solver);
  for (int correction = 0; correction < MAX_CORRECTIONS && any(unsettled); correction++) {
    measure_tension(&all, false);
    Mask overloaded = unsettled & find_overloads(&all);
    if (any(overloaded)) {
      absorb_tension(&all, overloaded);
      system_factor(system, 0);
    }
    Lanes change = find_curvatures(&all, unsettled);
    Mask changed = overloaded | less(splat(SETTLED_SHARE), change);
    if (any(changed)) solve_active_set(system, changed, solver);
    unsettled = overloaded | less(splat(NEARLY_SETTLED_SHARE), change);
  }
  Mask limited = limit_curvatures(&all);
  if (any(limited)) solve_active_set(system, limited, solver);
  store_velocities(&all, batch->count);
}

static void store_joint_rows(const Mechanisms *all, const MechanismBatch *batch, int32_t index) {
  const Solver *solver = all->solver;
  const PatternJoint *shape = &batch->pattern.joints[index];
  const DirectJoint *joint = &all->joints[index];
  Places rigs = joint_places(solver, batch, index);
  Velocities load;
  Lanes bulk = splat(0), impulses[MAX_ROWS] = {0};
  FOR_AXES(i) bulk += lanes_abs(joint->total_force[i]);
  FOR_SPINS(i) bulk += lanes_abs(joint->total_torque[i]);
  Mask sane = less(bulk, splat(1e25F));
  FOR_AXES(i) load.linear[i] = only(sane, joint->total_force[i] * (1 / solver->dt));
  FOR_SPINS(i) load.angular[i] = only(sane, joint->total_torque[i] * (1 / solver->dt));
  scatter_velocities(solver->joints + RIG_LOAD, &rigs, &load, batch->count);
  FOR_ROWS_OF(k, shape) impulses[k - shape->first_row] = kept_impulse(solver, sane, all->system.rows[k].impulse);
  for (int i = 0; i < shape->row_count; i += 4) {
    scatter_first(solver->joints + offsetof(Rig, row_impulses) + sizeof(float) * (size_t)i, &rigs,
                  (Quads){impulses[i], impulses[i + 1], impulses[i + 2], impulses[i + 3]}, batch->count);
  }
  store_angle(solver, &rigs, &joint->frames, &all->system.links[shape->ends[0]].pose,
              &all->system.links[shape->ends[1]].pose, batch->count);
  for (int lane = 0; lane < batch->count && shape->flags & RIG_RADIAL; lane++)
    ((Rig *)(solver->joints + rigs.at[lane]))->winch_rate = 0;
  if (index > 0) return;
  Lanes energy = all->summary->projected_energy * square(solver->effort);
  scatter_first(solver->joints + offsetof(Rig, projected_energy), &rigs,
                (Quads){only(less(energy, splat(FLT_MAX)), energy)}, batch->count);
  float rates[LANES];
  memcpy(rates, &all->summary->needed_rate, sizeof rates);
  for (int lane = 0; lane < batch->count; lane++)
    ((Rig *)(solver->joints + rigs.at[lane]))->load.needed_rate = rates[lane];
}

void mechanisms_relax(const Solver *solver, const MechanismBatch *batch, void *memory) {
  const Pattern *pattern = &batch->pattern;
  Mechanisms all = lay_out(solver, pattern, memory);
  for (int32_t index = 0; index < pattern->joint_count; index++) {
    if (pattern->joints[index].flags & RIG_RADIAL) wind(&all.joints[index], solver->substep);
  }
  follow_links(&all);
  assemble_for_pose(&all);
  for (int32_t index = 0; index < pattern->joint_count; index++) set_targets(&all, index, false);
  // This pass asks for rates in the present pose, so the curvature is set aside in the targets.
  for (int32_t k = 0; k < pattern->row_count; k++) {
    all.system.rows[k].low += all.system.rows[k].curvature;
    all.system.rows[k].high += all.system.rows[k].curvature;
  }
  note_start_rates(&all.system);
  int32_t first;
  switch_rows(&all.system, every_lane(), true, (const float[]){0, 0}, &first);
  system_factor(&all.system, 0);
  solve_active_set(&all.system, every_lane(), solver);
  note_projected_energy(&all);
  store_velocities(&all, batch->count);
  for (int32_t index = 0; index < pattern->joint_count; index++) {
    DirectJoint *joint = &all.joints[index];
    sum_wrench(&all, index);
    joint->sum_of_forces += length_of(joint->force, DIM);
    joint->sum_of_torques += length_of(joint->torque, SPIN_SIZE);
    FOR_AXES(i) joint->total_force[i] += joint->force[i];
    FOR_SPINS(i) joint->total_torque[i] += joint->torque[i];
  }
  if (!solver->is_last_substep) return;
  note_needed_rate(&all);
  for (int32_t index = 0; index < pattern->joint_count; index++) store_joint_rows(&all, batch, index);
}
