support = static_library('test_support', 'support.c', 'figure.c', dependencies: [topple_testable, cmocka])

foreach name : ['broad', 'containers', 'crew', 'elementary', 'manifold', 'mass', 'sat', 'sweep', 'tree']
  program = executable(name + '_test', name + '_test.c', link_with: support, dependencies: [topple_testable, cmocka])
  test(name, program)
endforeach

if is_variable('solids_library')
  program = executable(
    'solids_test',
    'solids_test.c',
    include_directories: topple_includes,
    link_with: [solids_library, base_library],
    dependencies: [cglm_headers, system, cmocka],
  )
  test('solids', program)
endif
