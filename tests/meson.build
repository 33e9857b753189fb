glib_dep = dependency('glib-2.0', include_type: 'system')
test_args = have_cuda ? ['-DHAVE_CUDA'] : []

support_dep = declare_dependency(
  link_with: static_library('support', 'support/device.c', 'support/targets.c',
    c_args: test_args, dependencies: [glib_dep, engine_internal_dep]),
  include_directories: 'support',
  dependencies: [glib_dep, engine_internal_dep],
)

if have_cuda
  # Programs in CUDA C++ use the runtime.
  cuda_library_dirs = [cuda_root / 'lib64', cuda_root / 'lib']
  cuda_program_deps = [cc.find_library('cudart_static', dirs: cuda_library_dirs),
    declare_dependency(link_args: ['-lstdc++', '-lrt']), engine_internal_dep]
  cuda_object_command = [nvcc_command, '-c',
    '-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers,-fPIC',
    '-I' + meson.current_source_dir() / 'support', '-I' + meson.current_source_dir() / 'gpu',
    '-isystem', glib_dep.get_variable('includedir') / 'glib-2.0',
    '-isystem', glib_dep.get_variable('libdir') / 'glib-2.0/include']
endif

gst_env = {
  'GST_PLUGIN_PATH': meson.project_build_root() / 'plugin',
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'G_SLICE': 'always-malloc',
}

gst_check_dep = dependency('gstreamer-check-1.0', required: get_option('tests'), include_type: 'system')
if gst_check_dep.found()
  subdir('engine')
  subdir('elements')
  if have_cuda
    subdir('gpu')
  endif
endif
if get_option('benchmarks').enabled()
  subdir('bench')
endif
