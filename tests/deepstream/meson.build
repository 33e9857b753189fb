if not have_deepstream_libraries
  test('deepstream', executable('absent', 'absent.c', dependencies: glib_dep), suite: 'deepstream', protocol: 'tap')
  subdir_done()
endif

# The surface library needs CUDA's runtime even where there is no GPU.
cuda_libraries = '/usr/local/cuda/lib64'
deepstream_path = [deepstream_lib, cuda_libraries]
batches_dep = declare_dependency(
  link_with: static_library('batches', 'batches.c', dependencies: [rig_dep, deepstream_headers_dep],
    c_args: '-DCUDA_STUB="@0@"'.format(cuda_libraries / 'stubs/libcuda.so')),
  include_directories: '.',
  dependencies: [rig_dep, deepstream_dep],
)

foreach name : ['sources', 'surfaces']
  program = executable('test_' + name, 'test_' + name + '.c', dependencies: [batches_dep, client_dep])
  test_programs += {name: program}
  test(name, program, suite: 'deepstream', protocol: 'tap', timeout: 600, depends: plugin,
    env: gst_env + {'LD_LIBRARY_PATH': ':'.join(deepstream_path)})
endforeach
