topple_includes = include_directories('.', 'include')

base_sources = [
  'base/cgroup.c',
  'base/cpu.c',
  'base/crew.c',
  'base/formula.c',
  'base/heap.c',
  'base/map.c',
  'base/memory.c',
  'base/sort.c',
]
mesh_sources = [
  'mesh/ahead.c',
  'mesh/build.c',
  'mesh/collide.c',
  'mesh/edges.c',
  'mesh/search.c',
  'mesh/touch.c',
  'mesh/walk.c',
  'mesh/witness.c',
]
sim_sources = [
  'sim/audit.c',
  'sim/body.c',
  'sim/broad.c',
  'sim/bump.c',
  'sim/codec.c',
  'sim/collide.c',
  'sim/compose.c',
  'sim/contact.c',
  'sim/coupling.c',
  'sim/crossing.c',
  'sim/crowd.c',
  'sim/depenetrate.c',
  'sim/effort.c',
  'sim/emerge.c',
  'sim/encounter.c',
  'sim/flight.c',
  'sim/force.c',
  'sim/ground.c',
  'sim/guard.c',
  'sim/enclosure.c',
  'sim/hit.c',
  'sim/hook.c',
  'sim/impact.c',
  'sim/impulse.c',
  'sim/island.c',
  'sim/joint.c',
  'sim/joint_rows.c',
  'sim/mass.c',
  'sim/mass_sums.c',
  'sim/mechanism.c',
  'sim/meeting.c',
  'sim/mesh_pair.c',
  'sim/mover.c',
  'sim/names.c',
  'sim/narrow.c',
  'sim/news.c',
  'sim/obstacle.c',
  'sim/order.c',
  'sim/part.c',
  'sim/pattern.c',
  'sim/pileup.c',
  'sim/query.c',
  'sim/recall.c',
  'sim/recall_constraints.c',
  'sim/region.c',
  'sim/resume.c',
  'sim/ride.c',
  'sim/shape.c',
  'sim/slide.c',
  'sim/slots.c',
  'sim/snapshot.c',
  'sim/solve.c',
  'sim/state_fields.c',
  'sim/step.c',
  'sim/strain.c',
  'sim/surface.c',
  'sim/sweep.c',
  'sim/tree.c',
  'sim/warm_up.c',
  'sim/watch.c',
  'sim/world.c',
]
subdir('engine/api')
subdir('binding')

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
  'd2/sweep_line.c',
  'mesh/d2/manifold.c',
  'mesh/d2/points.c',
]
kernel_sources_2d = [
  'd2/kernels/bodies.c',
  'd2/kernels/candidates.c',
  'd2/kernels/contacts.c',
  'd2/kernels/direct.c',
  'd2/kernels/lines.c',
  'd2/kernels/pins.c',
  'd2/kernels/table.c',
]
sources_3d = [
  'd3/axis.c',
  'd3/blank.c',
  'd3/boxes.c',
  'd3/core.c',
  'd3/cylinder.c',
  'd3/facing.c',
  'd3/flats.c',
  'd3/form.c',
  'd3/gap.c',
  'd3/gjk.c',
  'd3/hull.c',
  'd3/inertia.c',
  'd3/intersect.c',
  'd3/manifold.c',
  'd3/mesh.c',
  'd3/polyhedron.c',
  'd3/ray.c',
  'd3/rig.c',
  'd3/roll.c',
  'd3/seam.c',
  'd3/wrap.c',
  'mesh/d3/manifold.c',
  'mesh/d3/points.c',
  'mesh/d3/witness.c',
]
kernel_sources_3d = [
  'd3/kernels/bodies.c',
  'd3/kernels/candidates.c',
  'd3/kernels/contacts.c',
  'd3/kernels/direct.c',
  'd3/kernels/joints.c',
  'd3/kernels/survey.c',
  'd3/kernels/table.c',
  'd3/kernels/turning.c',
]
dimensions = {
  '2': {'core': sources_2d + mesh_sources + sim_sources + api_sources + api_sources_2d, 'binding': world_binding_sources + binding_sources_2d, 'kernels': kernel_sources_2d},
  '3': {'core': sources_3d + mesh_sources + sim_sources + api_sources + api_sources_3d, 'binding': world_binding_sources + binding_sources_3d, 'kernels': kernel_sources_3d},
}

# The kernels are built once for each of these, and picked when a world is made.
instruction_sets = {'single': ['-DLANES=1'], 'baseline': ['-DLANES=4']}
if host_machine.cpu_family() == 'x86_64'
  instruction_sets += {
    'avx2': ['-DLANES=8', '-mavx2', '-mbmi'],
    'avx512': ['-DLANES=16', '-mavx512f', '-mavx512dq', '-mavx512vl', '-mbmi', '-mpopcnt'],
  }
  # GCC before 14 misaligns 64-byte vectors on the stack that ASan keeps for use after return (GCC bug 110027).
  if cc.get_id() == 'gcc' and 'address' in get_option('b_sanitize')
    instruction_sets += {'avx512': instruction_sets['avx512'] + ['--param=asan-use-after-return=0']}
  endif
endif

shared_settings = {
  'include_directories': topple_includes,
  'dependencies': [cglm_headers, system],
  'gnu_symbol_visibility': 'hidden',
  'pic': true,
}

lua_settings = shared_settings + {'dependencies': [lua_headers, system]}

base_library = static_library('base', base_sources, kwargs: shared_settings)
# Small vector functions are cheap only once they are inlined, since a call passes their structs through memory.
engine_arguments = cc.get_supported_arguments('-fno-plt', '-fno-tree-slp-vectorize', '-fno-semantic-interposition')
if cc.get_id() == 'gcc' and get_option('optimization') in ['2', '3']
  engine_arguments += ['-fpeel-loops', '--param=max-inline-insns-auto=60', '--param=max-inline-insns-single=200', '--param=early-inlining-insns=30']
endif
# Nothing is read after a longjmp but the world's own error.
api_arguments = cc.get_id() == 'gcc' ? ['-Wno-clobbered'] : []
engine_libraries = []
binding_libraries = []
testable = {}

foreach count, sources : dimensions
  dimension = count + 'd'
  arguments = ['-DDIM_HEADER="d@0@/dim.h"'.format(count), '-DTOPPLE_DIMENSIONS=' + count] + api_arguments
  units = {}
  foreach name, files : {'engine': sources['core'], 'binding': sources['binding'], 'kernels': sources['kernels']}
    lines = []
    foreach file : files
      lines += '#include "@0@"'.format(file)
    endforeach
    output = '@0@_@1@_unit.c'.format(name, dimension)
    units += {name: configure_file(input: 'unit.c.in', output: output, configuration: {'INCLUDES': '\n'.join(lines)})}
  endforeach

  kernel_libraries = []
  foreach set, flags : instruction_sets
    name = 'kernels_@0@_@1@'.format(dimension, set)
    kernel_libraries += static_library(name, units['kernels'], c_args: flags + arguments + ['-DKERNELS=topple_' + name], kwargs: shared_settings)
  endforeach
  engine_libraries += kernel_libraries
  engine_libraries += static_library('engine_' + dimension, units['engine'], c_args: arguments + engine_arguments, kwargs: shared_settings)
  binding_libraries += static_library('binding_' + dimension, units['binding'], c_args: arguments + engine_arguments, kwargs: lua_settings)

  # The same files compiled one by one, with their names in the open: for C tests, and for linters.
  on_demand = shared_settings + {'build_by_default': false}
  testable += {
    dimension: declare_dependency(
      link_with: static_library(
        'testable_' + dimension,
        sources['core'],
        c_args: arguments,
        link_with: kernel_libraries + base_library,
        kwargs: on_demand,
      ),
      compile_args: arguments,
      include_directories: topple_includes,
      dependencies: [cglm_headers, system],
    ),
  }
  static_library('lintable_' + dimension, sources['binding'], c_args: arguments, build_by_default: false, kwargs: lua_settings)
  static_library(
    'lintable_kernels_' + dimension,
    sources['kernels'],
    c_args: arguments + ['-DLANES=4', '-DKERNELS=topple_kernels_@0@_baseline'.format(dimension)],
    kwargs: on_demand,
  )
endforeach

engine_libraries += base_library
topple_library = static_library(
  'topple_module',
  common_binding_sources + 'module/open.c',
  c_args: engine_arguments,
  link_whole: binding_libraries + engine_libraries,
  kwargs: lua_settings,
)
topple_testable = testable['2d']
topple_testable_3d = testable['3d']
