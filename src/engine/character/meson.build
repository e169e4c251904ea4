engine_files += {
  'character': ['slide_hits.c', 'coupling.c', 'depenetrate.c', 'ground.c', 'mover.c', 'obstacle.c', 'ride.c', 'slide.c'],
}
