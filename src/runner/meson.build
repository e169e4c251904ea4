app_sources = [
  files('main.c'),
  custom_target(
    'embedded',
    output: 'embedded.c',
    depfile: 'embedded.d',
    command: [find_program('embed.sh'), meson.project_source_root(), '@OUTPUT@', '@DEPFILE@'],
  ),
]

app_sources += files(
  'album.c',
  'atlas.c',
  'bodies.c',
  'canvas.c',
  'display.c',
  'gif.c',
  'image.c',
  'module.c',
  'overlays.c',
  'paint.c',
  'pen.c',
  'pen_pictures.c',
  'quantize.c',
  'raster.c',
  'sound.c',
  'stamp.c',
  'style.c',
  'text.c',
  'texture.c',
  'tga.c',
  'trace.c',
  'triangulate.c',
  'view_scratch.c',
  'world_view.c',
)
app_dependencies += [
  dependency('SDL2_ttf', version: '>= 2.0.18', required: get_option('runner'), include_type: 'system'),
  dependency('SDL2_mixer', required: get_option('runner'), include_type: 'system'),
  cc.find_library('gif', has_headers: 'gif_lib.h', required: get_option('runner')),
]
if host_machine.system() == 'linux'
  app_dependencies += dependency('dl')
endif
subdir('fonts')

# Each adds to app_sources.
foreach part : ['shell', 'solids']
  if fs.exists(part / 'meson.build')
    subdir(part)
  endif
endforeach
