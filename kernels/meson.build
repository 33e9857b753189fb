engine_include = include_directories('.')
engine_deps = [math_dep, dependency('threads'), dependency('dl')]
engine_sources = files(
  'apply/encoding.c',
  'apply/equalize/equalizer.c',
  'apply/equalize/mapping.c',
  'apply/paint.c',
  'apply/scope.c',
  'backend/flight.c',
  'base/common.c',
  'cpu/equalize/count.c',
  'cpu/equalize/equalize.c',
  'cpu/equalize/map.c',
  'cpu/equalize/rows.c',
  'cpu/equalize/tables.c',
  'engine/engine.c',
  'engine/equalizers.c',
  'engine/histories.c',
  'engine/jobs.c',
  'engine/scopes.c',
  'engine/sums.c',
  'plan/edges.c',
  'plan/format.c',
  'plan/hlg.c',
  'plan/joints.c',
  'plan/passes.c',
  'plan/plan.c',
  'plan/reductions.c',
  'plan/sources.c',
  'reduce/compare.c',
  'reduce/host.c',
  'reduce/logarithm.c',
  'reduce/result.c',
  'reduce/saved.c',
  'reduce/statistics.c',
  'reduce/tallies.c',
  'request/frame.c',
  'request/polygon.c',
  'request/sampler.c',
  'request/shape.c',
  'request/spans.c',
  'request/work.c',
)
subdir('plan')
subdir('cpu')
subdir('cuda')
if have_cuda
  engine_sources += files('cuda/equalize/blocks.c', 'cuda/equalize/equalize.c', 'cuda/equalize/staging.c')
endif

# Tests and benchmarks link this one, to reach past the public header.
engine_static = static_library('cuhist-internal', engine_sources,
  include_directories: engine_include,
  dependencies: engine_deps,
  gnu_symbol_visibility: 'hidden',
  override_options: own_options,
  pic: true,
)
engine_internal_dep = declare_dependency(link_with: engine_static,
  include_directories: engine_include, dependencies: engine_deps)

engine_library = shared_library('cuhist',
  link_whole: engine_static,
  version: meson.project_version(),
  install: true,
)
cuhist_dep = declare_dependency(link_with: engine_library, include_directories: engine_include)
meson.override_dependency('cuhist', cuhist_dep)
install_headers('cuhist.h')
pkgconfig.generate(engine_library, description: 'Exact histograms on CUDA GPUs and on the CPU')
