engine_files += {
  'character': ['bump.c', 'coupling.c', 'depenetrate.c', 'ground.c', 'mover.c', 'obstacle.c', 'ride.c', 'slide.c'],
}
