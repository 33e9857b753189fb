stand_in = shared_library('cuda', 'driver.c', 'equalizers.c', 'kernels.c', 'scopes.c', 'unsupported.c',
  c_args: plugin_args,
  include_directories: engine_include,
  dependencies: [glib_dep, math_dep, cuda_headers_dep],
  soversion: '1',
)
video_stand_in = shared_library('nvcuvid', 'unsupported.c', soversion: '1')

stand_in_env = gst_env + {
  'LD_LIBRARY_PATH': meson.current_build_dir(),
  'GST_REGISTRY': meson.current_build_dir() / 'registry.bin',
  'STAND_IN_DRIVER': '1',
  'TEST_EFFORT': '10',
}

test_programs += {'faults': executable('test_faults', 'test_faults.c', c_args: test_args, link_with: stand_in, dependencies: rig_dep)}
names = ['columns', 'derived', 'equalize', 'equalizers', 'faults', 'joints', 'layout', 'lifecycle', 'needs', 'neighbors', 'other_memory', 'properties',
  'request_limits', 'requests', 'results', 'scopes', 'shapes', 'streams']
if have_cuda_memory
  names += 'cuda_memory'
endif
if have_deepstream_libraries
  names += ['batch_faults', 'sources', 'surfaces']
  stand_in_env += {'LD_LIBRARY_PATH': ':'.join([meson.current_build_dir()] + deepstream_path)}
  test_programs += {'batch_faults': executable('test_batch_faults', 'test_batch_faults.c', c_args: plugin_args,
    link_with: stand_in, dependencies: batches_dep)}
endif
foreach name : names
  test(name, test_programs[name], args: ['-r', '/stand-in'], suite: 'stand-in', protocol: 'tap', timeout: 600,
    env: stand_in_env, depends: [plugin, stand_in, video_stand_in])
endforeach
