// The build names this table after the instruction set, as KERNELS.
#include "base/formula_kernel.h"
#include "engine/collision/tree/tree_kernels.h"
#include "engine/solver/kernels/3d/rows.h"

const Kernels KERNELS = {
    .bodies = {bodies_begin, bodies_accelerate, bodies_move, bodies_end},
    .contacts = {{contacts_prepare, contacts_warm_start, contacts_solve_biased, contacts_relax},
                 sizeof(ContactRow) / LANES},
    .joints = {{{joints_prepare, joints_warm_start, joints_solve_biased, joints_relax}, sizeof(JointRow) / LANES}},
    .mechanisms = {{mechanisms_prepare, mechanisms_warm_start, mechanisms_solve_biased, mechanisms_relax},
                   mechanisms_size,
                   LANES},
    .tree = {tree_collect_lanes, tree_raycast_lanes, tree_choose_lanes},
    .filter_candidates = candidates_filter,
    .separate = candidates_separate,
    .formula = formula_run_lanes,
};
