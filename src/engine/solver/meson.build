engine_files += {
  'solver': ['effort.c', 'news.c', 'order.c', 'region.c', 'solve.c', 'strain.c'],
  'solver/continuous': ['crossing.c', 'enclosure.c', 'guard.c'],
  'solver/direct': ['mechanism.c', 'pattern.c'],
  'solver/impact': ['encounter.c', 'flight.c', 'impact.c', 'impulse.c'],
}

kernel_files += {
  'solver/contacts/2d': ['contacts.c'],
  'solver/contacts/3d': ['contacts.c', 'survey.c', 'turning.c'],
  'solver/direct': ['passes.c'],
  'solver/joints/2d': ['lines.c', 'pins.c'],
  'solver/joints/3d': ['joints.c'],
  'solver/kernels': ['candidate_kernels.c'],
  'solver/kernels/2d': ['bodies.c', 'table.c'],
  'solver/kernels/3d': ['bodies.c', 'table.c'],
}
