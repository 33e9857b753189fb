glib_dep = dependency('glib-2.0', include_type: 'system')
test_args = have_cuda ? ['-DHAVE_CUDA'] : []
if have_cuda_memory
  test_args += '-DHAVE_CUDA_MEMORY'
endif

support_dep = declare_dependency(
  link_with: static_library('support', 'support/device.c', 'support/targets.c',
    c_args: test_args, dependencies: [glib_dep, engine_internal_dep]),
  include_directories: 'support',
  dependencies: [glib_dep, engine_internal_dep],
)

shared_module('late-main-loop', 'support/late_main_loop.c', dependencies: [glib_dep, dependency('dl')])
shared_module('stuck-source', 'support/stuck_source.c', dependencies: [gst_dep, dependency('dl')])

if have_cuda
  cuda_program_deps = [cuda_runtime_dep, engine_internal_dep]
  cuda_object_command = [nvcc_command, '-c',
    '-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers,-fPIC',
    '-I' + meson.current_source_dir() / 'support', '-I' + meson.current_source_dir() / 'gpu',
    '-isystem', glib_dep.get_variable('includedir') / 'glib-2.0',
    '-isystem', glib_dep.get_variable('libdir') / 'glib-2.0/include']
endif

gst_env = {
  'GST_PLUGIN_PATH': meson.project_build_root() / 'plugin',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'GST_REGISTRY_FORK': 'no',
  'G_SLICE': 'always-malloc',
  # To see past GLib in the report of a leak, set ASAN_OPTIONS=fast_unwind_on_malloc=0.
  'LSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'support/lsan.supp',
  # Some of the plugins that GStreamer scans misuse their own mutexes.
  'TSAN_OPTIONS': 'report_mutex_bugs=0:suppressions=' + meson.current_source_dir() / 'support/tsan.supp',
}
# 1.20's tracer guesses each object's kind from its first word, and at some addresses guesses wrong.
leak_env = gst_dep.version().version_compare('>= 1.22') ? {'GST_TRACERS': 'leaks'} : {}

gst_check_dep = dependency('gstreamer-check-1.0', required: get_option('tests'), include_type: 'system')
if gst_check_dep.found()
  test_programs = {}
  subdir('engine')
  subdir('elements')
  subdir('deepstream')
  if have_server
    subdir('server')
  endif
  if have_cuda
    subdir('gpu')
    subdir('standin')
  endif
  if '-fsanitize=fuzzer-no-link' in get_option('c_args')
    subdir('fuzz')
  endif
endif
if get_option('benchmarks').require(gst_check_dep.found(), error_message: 'they share code with the tests').enabled()
  subdir('bench')
endif
