#include "base/formula_ops.h"

double formula_apply(ToppleOp op, double a, double b, double c) {
  return op == TOPPLE_OP_POW ? fixed_power(a, b) : operate(op, a, b, c);
}
