# A project of its own. It takes an installed Topple, or else a copy in subprojects/topple.
project('embed', 'c', default_options: ['buildtype=release', 'warning_level=2'])

topple = dependency('topple', fallback: 'topple', default_options: ['runner=disabled'])
libraries = [dependency('sdl2', version: '>= 2.0.18'), meson.get_compiler('c').find_library('m')]

executable(
  'embed',
  'main.c',
  c_args: '-DTOPPLE_LUA_DIR="@0@"'.format(topple.get_variable('luadir')),
  dependencies: [topple, libraries],
)
executable('no_lua', 'no_lua.c', dependencies: [dependency('topple-engine', fallback: 'topple'), libraries])
