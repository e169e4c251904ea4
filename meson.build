project(
  'topple',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'buildtype=release', 'optimization=2', 'warning_level=2'],
)

cc = meson.get_compiler('c')

# The same bits everywhere: no fused multiply-add, and no x87.
add_project_arguments('-D_GNU_SOURCE', '-ffp-contract=off', '-fno-math-errno', language: 'c')
if host_machine.cpu_family() == 'x86'
  add_project_arguments('-msse2', '-mfpmath=sse', language: 'c')
endif
add_project_arguments(
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wno-missing-field-initializers'),
  language: 'c',
)

lua = dependency('lua5.4', 'lua-5.4', 'lua54', fallback: ['lua', 'lua_dep'])
# The module takes Lua's headers alone: the interpreter that loads it has Lua linked in.
lua_headers = lua.partial_dependency(compile_args: true, includes: true)
cglm = dependency('cglm', fallback: ['cglm', 'cglm_dep'], include_type: 'system')
cglm_headers = cglm.partial_dependency(compile_args: true, includes: true)
system = [dependency('threads'), cc.find_library('m', required: false)]

subdir('src')

# Here, and not under src/, so that it lands in the top of the build directory.
topple_module = shared_module(
  'topple',
  name_prefix: '',
  name_suffix: host_machine.system() == 'windows' ? 'dll' : 'so',
  link_whole: topple_library,
  dependencies: system,
  # Worker threads may still be leaving its code when Lua closes the module.
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete'),
)

sdl = [
  dependency('sdl2', version: '>= 2.0.18', required: get_option('runner'), include_type: 'system'),
  dependency('SDL2_image', required: get_option('runner'), include_type: 'system'),
]
has_runner = sdl[0].found() and sdl[1].found()
if has_runner
  subdir('src/app')
  executable(
    'topple',
    app_sources,
    include_directories: topple_includes,
    link_with: topple_library,
    dependencies: [lua, sdl, system],
    # For the C modules that a scene requires, where Lua is linked in.
    export_dynamic: true,
  )
endif

cmocka = dependency('cmocka', required: false)
if cmocka.found()
  subdir('tests/c')
endif

summary({'runner': has_runner, 'C tests': cmocka.found()}, bool_yn: true)
