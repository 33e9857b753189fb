engine_include = include_directories('.')
engine_deps = [math_dep, dependency('threads'), dependency('dl')]
engine_sources = files(
  'common.c',
  'cpu/backend.c',
  'cpu/general.c',
  'cpu/packed.c',
  'cpu/pool.c',
  'cpu/tiles.c',
  'edges.c',
  'engine.c',
  'format.c',
  'frame.c',
  'paint.c',
  'passes.c',
  'plan.c',
  'statistics.c',
  'work.c',
)
subdir('cuda')

# Tests and benchmarks link this one, to reach past the public header.
engine_static = static_library('cuhist-internal', engine_sources,
  dependencies: engine_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)
engine_internal_dep = declare_dependency(link_with: engine_static,
  include_directories: engine_include, dependencies: engine_deps)

engine_library = shared_library('cuhist',
  link_whole: engine_static,
  version: '0.1.0',
  install: true,
)
cuhist_dep = declare_dependency(link_with: engine_library, include_directories: engine_include)
meson.override_dependency('cuhist', cuhist_dep)
install_headers('cuhist.h')
pkgconfig.generate(engine_library, description: 'Exact histograms on CUDA GPUs and on the CPU')
