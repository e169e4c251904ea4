// The direct joint solver: all the joints of a mechanism at once, for mechanisms of one pattern side by side. It takes
// the same passes as the iterative kernels, and solves afresh in each substep. Its warm start
// is only for the contacts, which are solved first and must find their bodies held.
#pragma once

#include "generic/direct/batch.h"
#include "generic/direct/passivity.h"
#include "generic/direct/tension.h"

// A curvature that changes by less than a share of itself, plus LEAST_CURVATURE, is settled.
#define SETTLED_SHARE 1e-3F       // it needs no new solve
#define NEARLY_SETTLED_SHARE 0.1F // it needs just one
#define LEAST_CURVATURE 2e-5F     // metres or radians a second

enum { MAX_CORRECTIONS = 3 };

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
  all->summary->mass = mass;
  all->summary->inertia = mass * size * size;
  Lanes linear = (pattern->is_tree ? TREE_GIVE : LOOP_GIVE) * least * least / (h * (h + HOLD_DAMPING * least)) / mass,
        angular = linear / (size * size);
  for (int32_t k = 0; k < pattern->row_count; k++) {
    RowDef def = pattern->rows[k].def;
    Row *row = &system->rows[k];
    row->compliance = def.coordinate < DIM ? linear : angular;
    if (row_is_bounded(def))
      row->compliance +=
          MOTOR_GIVE * (def.coordinate < DIM ? all->solver->meter : 1) / lanes_max(row->bound, splat(1e-20F));
  }
}

static void warm_start_links(const Mechanisms *all, int count) {
  const System *system = &all->system;
  system_warm_start(system);
  store_velocities(all, count);
  for (int32_t i = 0; i < system->pattern->dynamic_count; i++) system->links[i].velocity = system->links[i].given;
}

void mechanisms_prepare(const Solver *solver, const MechanismBatch *batch, void *memory) {
  const Pattern *pattern = &batch->pattern;
  Mechanisms all = lay_out(solver, pattern, memory);
  load_batch(&all, batch);
  follow_links(&all);
  set_compliances(&all);
  assemble_for_pose(&all);
  system_factor(&all.system);
  find_curvatures(&all, every_lane());
  warm_start_links(&all, batch->count);
}

void mechanisms_warm(const Solver *solver, const MechanismBatch *batch, void *memory) {
  Link *links = lay_out(solver, &batch->pattern, memory).system.links;
  for (const Link *link = links; link < links + batch->pattern.dynamic_count; link++) {
    Velocities unforced = gather_velocities(solver->velocities, &link->slots);
    Velocities started = velocities_add(&unforced, &link->warm_start);
    scatter_velocities(solver->velocities, &link->slots, &started, batch->count);
  }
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
    Velocities started = gather_velocities(solver->velocities, &link->slots);
    link->given = velocities_sub(&started, &link->warm_start);
    link->warm_start = (Velocities){0};
    link->velocity = link->given;
    FOR_SPINS(axis) link->velocity.angular[axis] *= link->spin_scale;
  }
  note_start_rates(&all);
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
      system_factor(system);
    }
    Lanes change = find_curvatures(&all, unsettled);
    Mask changed = overloaded | less(splat(SETTLED_SHARE), change);
    if (any(changed)) solve_active_set(system, changed, solver);
    unsettled = overloaded | less(splat(NEARLY_SETTLED_SHARE), change);
  }
  split_excess_work(&all, unsettled);
  store_velocities(&all, batch->count);
}

void mechanisms_relax(const Solver *solver, const MechanismBatch *batch, void *memory) {
  const Pattern *pattern = &batch->pattern;
  Mechanisms all = lay_out(solver, pattern, memory);
  for (int32_t index = 0; index < pattern->joint_count; index++) {
    if (pattern->joints[index].flags & RIG_RADIAL) wind(&all.joints[index], solver->substep);
  }
  follow_links(&all);
  drop_pseudo_velocities(&all);
  assemble_for_pose(&all);
  for (int32_t index = 0; index < pattern->joint_count; index++) set_targets(&all, index, false);
  // This pass asks for rates in the present pose, so the curvature is set aside in the targets.
  for (int32_t k = 0; k < pattern->row_count; k++) {
    all.system.rows[k].low += all.system.rows[k].curvature;
    all.system.rows[k].high += all.system.rows[k].curvature;
  }
  note_start_rates(&all);
  apply_inactive_rows(&all.system, switch_rows(&all.system, every_lane(), 0, (const float[]){0, 0}));
  system_factor(&all.system);
  // The next biased pass switches a limit that is wrong here. But the links keep these velocities, so no limit may be
  // left doing work, and no motor over its bound.
  if (pattern->is_well_conditioned && !pattern->has_bounds && !solver->is_last_substep) {
    system_solve(&all.system, every_lane());
    Mask working = find_working_limits(&all);
    if (any(working)) solve_active_set(&all.system, working, solver);
  } else {
    solve_active_set(&all.system, every_lane(), solver);
  }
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
