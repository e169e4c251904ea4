test(
  'states',
  executable('states_test', 'states_test.c', dependencies: [topple_dep, cmocka, system], export_dynamic: true),
  depends: topple_module,
  env: {'LUA_CPATH_5_4': fs.parent(topple_module.full_path()) / '?.so'},
  timeout: 120,
)

# Only compiled, and only on request: that is for the linters. tests/install builds it as a user would.
if has_runner
  static_library(
    'lintable_embed',
    '../../demos/embed/main.c',
    c_args: '-DTOPPLE_LUA_DIR="lua"',
    dependencies: [topple_dep, sdl],
    build_by_default: false,
  )
endif
