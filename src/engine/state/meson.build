engine_files += {
  'state': [
    'audit.c', 'codec.c', 'recall.c', 'recall_constraints.c', 'resume.c', 'slots.c', 'snapshot.c', 'state_fields.c',
    'warm_up.c',
  ],
}
