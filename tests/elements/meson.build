rig_deps = [support_dep, gst_check_dep, plugin_deps]
rig_dep = declare_dependency(
  link_with: static_library('rig', 'logs.c', 'rig.c', c_args: [plugin_args, test_args], dependencies: rig_deps),
  sources: [get_option('b_sanitize') == 'thread' ? files('../support/tsan_glib.c') : [],
    get_option('b_sanitize').contains('address') ? files('../support/lsan_start.c') : []],
  include_directories: '.',
  dependencies: rig_deps,
)

names = ['client', 'columns', 'config', 'equalize', 'fields', 'formats', 'layout', 'lifecycle', 'log_files', 'log_pairs', 'log_pipes',
  'metas', 'monitoring', 'needs', 'other_memory', 'outages', 'results', 'settings', 'soak', 'streams', 'time']
if have_cuda_memory
  names += 'cuda_memory'
endif
foreach name : names
  program = executable('test_' + name, 'test_' + name + '.c', c_args: [plugin_args, test_args],
    dependencies: [rig_dep, client_dep, dependency('gstreamer-allocators-1.0', include_type: 'system')])
  test_programs += {name: program}
  test(name, program, suite: 'elements', protocol: 'tap', timeout: 600, env: gst_env + leak_env, depends: plugin)
endforeach
