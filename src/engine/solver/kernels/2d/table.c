// The build names this table after the instruction set, as KERNELS.
#include "base/formula_kernel.h"
#include "engine/collision/tree/tree_kernels.h"
#include "engine/solver/kernels/2d/rows.h"

const Kernels KERNELS = {
    .bodies = {bodies_begin, bodies_accelerate, bodies_move, bodies_end},
    .contacts = {{contacts_prepare, contacts_warm, contacts_push, contacts_relax}, sizeof(ContactRow) / LANES},
    .joints = {[RIG_PIN] = {{pins_prepare, pins_warm, pins_push, pins_relax}, sizeof(PinRow) / LANES},
               [RIG_LINE] = {{lines_prepare, lines_warm, lines_push, lines_relax}, sizeof(LineRow) / LANES}},
    .mechanisms = {{mechanisms_prepare, mechanisms_warm, mechanisms_push, mechanisms_relax}, mechanisms_size, LANES},
    .tree = {tree_collect_lanes, tree_pierce_lanes, tree_choose_lanes},
    .sift = candidates_sift,
    .part = candidates_part,
    .formula = formula_run_lanes,
};
