rig_deps = [support_dep, gst_check_dep, plugin_deps]
rig_dep = declare_dependency(
  link_with: static_library('rig', 'rig.c', dependencies: rig_deps),
  include_directories: '.',
  dependencies: rig_deps,
)

names = ['formats', 'layout', 'lifecycle', 'monitoring', 'results', 'settings']
if have_cuda
  names += 'cuda_memory'
endif
foreach name : names
  program = executable('test_' + name, 'test_' + name + '.c', c_args: plugin_args, dependencies: rig_dep)
  test(name, program, suite: 'elements', protocol: 'tap', timeout: 600, env: gst_env, depends: plugin)
endforeach
