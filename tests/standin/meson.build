stand_in = shared_library('cuda', 'driver.c', 'kernels.c', 'unsupported.c',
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

test_programs += {'faults': executable('test_faults', 'test_faults.c', link_with: stand_in, dependencies: rig_dep)}
foreach name : ['columns', 'cuda_memory', 'derived', 'faults', 'layout', 'lifecycle', 'needs', 'properties', 'request_limits',
    'requests', 'results', 'streams']
  test(name, test_programs[name], args: ['-r', '/stand-in'], suite: 'stand-in', protocol: 'tap', timeout: 600,
    env: stand_in_env, depends: [plugin, stand_in, video_stand_in])
endforeach
