engine_files += {
  'step': ['step.c'],
}
