// Solves a System that is a tree of pins, in floats and in linear time (after Featherstone's articulated-body method).
// Joints come leaves first. Each link has W, its inverse mass matrix with the rows so far satisfied:
//
//   at first      W = M^-1
//   for each row  g = W J^T,  pivot = J g + G,  W -= g g^T / pivot
//
// That is L D L^T, with the entries of L left implicit as J g / pivot.
#pragma once

#include "engine/solver/direct/system.h"

#define TREE_COMPLIANCE 1e-7F // of a row's response, so that no pivot is zero

#define FOR_DOFS(i) UNROLLED for (int i = 0; (i) < DOF; (i)++)

typedef struct {
  Lanes at[DOF * (DOF + 1) / 2];
} Response;

// A motion or an impulse, with its linear part first.
typedef struct {
  Lanes at[DOF];
} Spatial;

typedef union {
  Response response; // while factoring
  struct {
    Spatial velocity; // with the rows so far satisfied
    Spatial impulse;  // of the later rows
  };
} TreeLink;

typedef struct {
  Spatial gains[2]; // g / pivot at each end. That of the base is negated, as its Jacobian is
  Lanes pivot, inverse_pivot, unknown;
} TreeRow;

static size_t tree_size(const Pattern *pattern) {
  return sizeof(TreeLink) * (size_t)pattern->link_count + sizeof(TreeRow) * (size_t)pattern->row_count;
}

LANES_INLINE TreeLink *tree_links(const System *system) { return system->factors; }
LANES_INLINE TreeRow *tree_rows(const System *system) {
  return (TreeRow *)(tree_links(system) + system->pattern->link_count);
}

LANES_INLINE int symmetric_index(int i, int j) { return i < j ? j * (j + 1) / 2 + i : i * (i + 1) / 2 + j; }

// One end of a row's Jacobian, times a motion. Only a pin's rows have a linear part.
LANES_INLINE Lanes end_rate(RowView view, int end, const Spatial *motion) {
  const Lanes *angular = view.row->coordinate.jacobian.angular[end];
  Lanes rate = angular[0] * motion->at[DIM];
  UNROLLED for (int i = 1; i < SPIN_SIZE; i++) rate += angular[i] * motion->at[DIM + i];
  if (view.is_pin) rate += motion->at[view.axis];
  return rate;
}

LANES_INLINE Spatial end_response(RowView view, int end, const Response *response) {
  Spatial out;
  FOR_DOFS(i) {
    Spatial column;
    FOR_DOFS(j) column.at[j] = response->at[symmetric_index(i, j)];
    out.at[i] = end_rate(view, end, &column);
  }
  return out;
}

LANES_INLINE Response own_response(const Link *link) {
  Response response;
  FOR_AXES(i) FOR_DOFS(j) response.at[symmetric_index(i, j)] = splat(0);
  FOR_AXES(i) response.at[symmetric_index(i, i)] = link->inverse_mass;
  FOR_SPINS(i)
  FOR_SPINS(j) response.at[symmetric_index(DIM + i, DIM + j)] = link->inverse_inertia[i][j] * link->spin_scale;
  return response;
}

LANES_INLINE void add_spin(Link *link, const Lanes *moment) {
  FOR_SPINS(i) {
    Lanes sum = link->inverse_inertia[i][0] * moment[0];
    UNROLLED for (int j = 1; j < SPIN_SIZE; j++) sum += link->inverse_inertia[i][j] * moment[j];
    link->velocity.angular[i] += link->spin_scale * sum;
  }
}

// Only rows that can be switched need their inverse effective mass, and here those are purely angular.
static void tree_assemble(const System *system) {
  for (int32_t index = 0; index < system->pattern->joint_count; index++) {
    JointRows joint = rows_of_joint(system, index);
    for (Row *row = joint.rows + DIM; row < joint.rows + joint.layout.row_count; row++) {
      Lanes inverse_effective_mass = splat(0);
      FOR_ENDS(end) {
        const Link *link = end ? joint.tip : joint.base;
        const Lanes *axis = row->coordinate.jacobian.angular[end];
        FOR_SPINS(i)
        FOR_SPINS(j) inverse_effective_mass += axis[i] * link->inverse_inertia[i][j] * axis[j] * link->spin_scale;
      }
      row->inverse_effective_mass = inverse_effective_mass;
    }
  }
}

// Takes from a row's responses what an earlier row of its joint would undo.
LANES_INLINE void eliminate(RowView earlier, const TreeRow *factors, Spatial responses[2]) {
  Lanes coupling = end_rate(earlier, 0, &responses[0]) + end_rate(earlier, 1, &responses[1]);
  FOR_ENDS(end) FOR_DOFS(i) responses[end].at[i] -= coupling * factors->gains[end].at[i];
}

// An inactive row gets an inverse pivot of zero, which takes it out of the system.
LANES_INLINE void factor_row(const JointRows *joint, RowView view, const TreeLink *links, TreeRow *factors) {
  int own = view.is_pin ? view.axis : (int)(view.row - joint->rows);
  Spatial responses[2];
  FOR_ENDS(end) responses[end] = end_response(view, end, &links[joint->layout.ends[end]].response);
  Lanes whole = end_rate(view, 0, &responses[0]) + end_rate(view, 1, &responses[1]);
  FOR_AXES(axis) {
    if (!view.is_pin || axis < own) eliminate(pin_row(joint, axis), &factors[axis], responses);
  }
  for (int i = DIM; i < own; i++) eliminate(any_row(joint, i), &factors[i], responses);
  Lanes pivot = end_rate(view, 0, &responses[0]) + end_rate(view, 1, &responses[1]) +
                (view.row->compliance + (TREE_COMPLIANCE * whole + FLT_MIN));
  Lanes inverse = (view.is_pin ? splat(1) : only(view.row->is_active, splat(1))) / pivot;
  factors[own].pivot = pivot;
  factors[own].inverse_pivot = inverse;
  FOR_ENDS(end) FOR_DOFS(i) factors[own].gains[end].at[i] = responses[end].at[i] * inverse;
}

static void tree_factor(const System *shared) {
  const Pattern pattern = *shared->pattern;
  const System system = {&pattern, shared->links, shared->rows, shared->factors};
  TreeLink *links = tree_links(&system);
  for (int32_t i = 0; i < pattern.link_count; i++) links[i].response = own_response(&system.links[i]);
  for (int32_t index = 0; index < pattern.joint_count; index++) {
    JointRows joint = rows_of_joint(&system, index);
    TreeRow *factors = tree_rows(&system) + joint.layout.first_row;
    FOR_AXES(axis) factor_row(&joint, pin_row(&joint, axis), links, factors);
    for (int i = DIM; i < joint.layout.row_count; i++) factor_row(&joint, any_row(&joint, i), links, factors);
    int end = joint.layout.parent_end;
    Response *parent = &links[pattern.joints[index].ends[end]].response;
    for (const TreeRow *row = factors; row < factors + joint.layout.row_count; row++) {
      const Spatial gain = row->gains[end];
      Lanes pivot = row->pivot;
      FOR_DOFS(i) FOR_DOFS(j) {
        if (j <= i) parent->at[symmetric_index(i, j)] -= gain.at[i] * pivot * gain.at[j];
      }
    }
  }
}

LANES_INLINE void substitute_forward(RowView view, TreeRow *factors, Mask lanes, Spatial ends[2]) {
  Lanes excess = row_excess(view, end_rate(view, 1, &ends[1]) - end_rate(view, 0, &ends[0]));
  if (!view.is_pin) lanes &= view.row->is_active;
  excess = only(lanes, excess);
  FOR_DOFS(i) {
    ends[0].at[i] += factors->gains[0].at[i] * excess;
    ends[1].at[i] -= factors->gains[1].at[i] * excess;
  }
  factors->unknown = excess * factors->inverse_pivot;
}

LANES_INLINE void substitute_back(RowView view, const TreeRow *factors, Spatial ends[2]) {
  Lanes sums[2];
  FOR_ENDS(end) {
    sums[end] = factors->gains[end].at[0] * ends[end].at[0];
    UNROLLED for (int i = 1; i < DOF; i++) sums[end] += factors->gains[end].at[i] * ends[end].at[i];
  }
  Lanes change = (sums[0] - factors->unknown) - sums[1];
  if (view.is_pin) {
    ends[0].at[view.axis] -= change;
    ends[1].at[view.axis] += change;
  }
  FOR_SPINS(i) {
    ends[0].at[DIM + i] -= change * view.row->coordinate.jacobian.angular[0][i];
    ends[1].at[DIM + i] += change * view.row->coordinate.jacobian.angular[1][i];
  }
  view.row->impulse += change;
}

LANES_INLINE void spatial_copy(Spatial *to, const Spatial *from) { FOR_DOFS(i) to->at[i] = from->at[i]; }

static void tree_solve(const System *shared, Mask lanes) {
  const Pattern pattern = *shared->pattern;
  const System system = {&pattern, shared->links, shared->rows, shared->factors};
  TreeLink *links = tree_links(&system);
  for (int32_t link = 0; link < pattern.link_count; link++) {
    FOR_AXES(i) links[link].velocity.at[i] = system.links[link].velocity.linear[i];
    FOR_SPINS(i) links[link].velocity.at[DIM + i] = system.links[link].velocity.angular[i];
    FOR_DOFS(i) links[link].impulse.at[i] = splat(0);
  }
  Spatial ends[2];
  for (int32_t index = 0; index < pattern.joint_count; index++) {
    JointRows joint = rows_of_joint(&system, index);
    TreeRow *factors = tree_rows(&system) + joint.layout.first_row;
    FOR_ENDS(end) spatial_copy(&ends[end], &links[joint.layout.ends[end]].velocity);
    FOR_AXES(axis) substitute_forward(pin_row(&joint, axis), &factors[axis], lanes, ends);
    for (int i = DIM; i < joint.layout.row_count; i++) substitute_forward(any_row(&joint, i), &factors[i], lanes, ends);
    FOR_ENDS(end) spatial_copy(&links[joint.layout.ends[end]].velocity, &ends[end]);
  }
  for (int32_t index = pattern.joint_count - 1; index >= 0; index--) {
    JointRows joint = rows_of_joint(&system, index);
    const TreeRow *factors = tree_rows(&system) + joint.layout.first_row;
    FOR_ENDS(end) spatial_copy(&ends[end], &links[joint.layout.ends[end]].impulse);
    for (int i = joint.layout.row_count - 1; i >= DIM; i--) substitute_back(any_row(&joint, i), &factors[i], ends);
    FOR_AXES(i) substitute_back(pin_row(&joint, DIM - 1 - i), &factors[DIM - 1 - i], ends);
    FOR_ENDS(end) spatial_copy(&links[joint.layout.ends[end]].impulse, &ends[end]);
  }
  for (int32_t link = 0; link < pattern.dynamic_count; link++) {
    Link *own = &system.links[link];
    FOR_AXES(i) own->velocity.linear[i] += own->inverse_mass * links[link].impulse.at[i];
    add_spin(own, &links[link].impulse.at[DIM]);
  }
}

LANES_INLINE void tree_apply(const JointRows *joint, RowView view, Lanes impulse) {
  FOR_ENDS(end) {
    Link *link = end ? joint->tip : joint->base;
    Lanes own = impulse * (end ? 1.0F : -1.0F), moment[SPIN_SIZE];
    if (view.is_pin) link->velocity.linear[view.axis] += link->inverse_mass * own;
    FOR_SPINS(i) moment[i] = view.row->coordinate.jacobian.angular[end][i] * own;
    add_spin(link, moment);
  }
}

static void tree_set_impulse(const JointRows *joint, RowView view, Lanes impulse) {
  tree_apply(joint, view, impulse - view.row->impulse);
  view.row->impulse = impulse;
}

static void tree_warm_start(const System *system) {
  for (int32_t index = 0; index < system->pattern->joint_count; index++) {
    JointRows joint = rows_of_joint(system, index);
    FOR_AXES(axis) tree_apply(&joint, pin_row(&joint, axis), joint.rows[axis].impulse);
    for (int i = DIM; i < joint.layout.row_count; i++) tree_apply(&joint, any_row(&joint, i), joint.rows[i].impulse);
  }
}
