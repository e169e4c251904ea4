app_sources = [
  files('bodies.c', 'canvas.c', 'display.c', 'host.c', 'main.c', 'paint.c'),
  custom_target(
    'embedded',
    output: 'embedded.c',
    depfile: 'embedded.d',
    command: [find_program('embed.sh'), meson.project_source_root(), '@OUTPUT@', '@DEPFILE@'],
  ),
]

# Each adds to app_sources.
foreach part : ['shell', 'solids']
  if fs.exists(part / 'meson.build')
    subdir(part)
  endif
endforeach
