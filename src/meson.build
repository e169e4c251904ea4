topple_includes = include_directories('.', 'include')

base_sources = [
  'base/cpu.c',
  'base/crew.c',
  'base/formula.c',
  'base/heap.c',
  'base/map.c',
  'base/memory.c',
  'base/sort.c',
]
sim_sources = [
  'sim/audit.c',
  'sim/body.c',
  'sim/bounce.c',
  'sim/broad.c',
  'sim/collide.c',
  'sim/compose.c',
  'sim/contact.c',
  'sim/force.c',
  'sim/guard.c',
  'sim/hit.c',
  'sim/hook.c',
  'sim/island.c',
  'sim/joint.c',
  'sim/mass.c',
  'sim/meeting.c',
  'sim/mover.c',
  'sim/narrow.c',
  'sim/news.c',
  'sim/order.c',
  'sim/part.c',
  'sim/query.c',
  'sim/region.c',
  'sim/shape.c',
  'sim/slide.c',
  'sim/snapshot.c',
  'sim/solve.c',
  'sim/step.c',
  'sim/sweep.c',
  'sim/tree.c',
  'sim/watch.c',
  'sim/world.c',
]
subdir('bind')

sources_2d = [
  'd2/decompose.c',
  'd2/form.c',
  'd2/hull.c',
  'd2/intersect.c',
  'd2/manifold.c',
  'd2/polygon.c',
  'd2/rig.c',
  'd2/sat.c',
  'd2/seam.c',
]
kernel_sources_2d = [
  'd2/kernels/bodies.c',
  'd2/kernels/contacts.c',
  'd2/kernels/lines.c',
  'd2/kernels/pins.c',
  'd2/kernels/table.c',
]
arguments_2d = ['-DDIM_HEADER="d2/dim.h"', '-DBIND_DIM_HEADER="bind/d2/dim.h"']

# The kernels are built once for each of these, and picked when a world is made.
instruction_sets = {'single': ['-DLANES=1'], 'baseline': ['-DLANES=4']}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-DLANES=8', '-mavx2', '-mbmi'],
    'avx512': ['-DLANES=16', '-mavx512f', '-mavx512dq', '-mavx512vl', '-mbmi', '-mpopcnt'],
  }
endif

units = {}
foreach name, sources : {'engine_2d': sources_2d + sim_sources + world_bind_sources + bind_sources_2d, 'kernels_2d': kernel_sources_2d}
  lines = []
  foreach source : sources
    lines += '#include "@0@"'.format(source)
  endforeach
  units += {name: configure_file(input: 'unit.c.in', output: name + '_unit.c', configuration: {'INCLUDES': '\n'.join(lines)})}
endforeach

shared_settings = {
  'include_directories': topple_includes,
  'dependencies': [lua_headers, cglm_headers, system],
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
}

kernel_libraries = []
foreach name, flags : instruction_sets
  kernel_libraries += static_library(
    'kernels_2d_' + name,
    units['kernels_2d'],
    c_args: flags + ['-DKERNELS=topple_kernels_2d_' + name],
    kwargs: shared_settings,
  )
endforeach

base_library = static_library('base', base_sources, kwargs: shared_settings)

topple_library = static_library(
  'topple',
  common_bind_sources,
  units['engine_2d'],
  c_args: arguments_2d + cc.get_supported_arguments('-fno-plt', '-fno-tree-slp-vectorize'),
  link_whole: kernel_libraries + base_library,
  kwargs: shared_settings,
)

# The same files compiled one by one, with their names in the open: for C tests, and for linters.
topple_testable = declare_dependency(
  link_with: static_library(
    'testable_2d',
    sources_2d + sim_sources,
    c_args: arguments_2d,
    link_with: kernel_libraries + base_library,
    build_by_default: false,
    kwargs: shared_settings,
  ),
  compile_args: arguments_2d,
  include_directories: topple_includes,
  dependencies: [cglm_headers, system],
)
static_library(
  'lintable_2d',
  world_bind_sources + bind_sources_2d,
  c_args: arguments_2d,
  build_by_default: false,
  kwargs: shared_settings,
)
static_library(
  'lintable_kernels_2d',
  kernel_sources_2d,
  c_args: ['-DLANES=4', '-DKERNELS=topple_kernels_2d_baseline'],
  build_by_default: false,
  kwargs: shared_settings,
)
