frames_dep = declare_dependency(
  link_with: static_library('frames', 'frames.c', dependencies: support_dep),
  dependencies: support_dep,
)

executable('bench_element', 'bench_element.c', c_args: [plugin_args, test_args],
  dependencies: [frames_dep, rig_dep])

if have_cuda
  npp_deps = [cc.find_library('nppist', dirs: cuda_library_dirs, required: false),
    cc.find_library('nppc', dirs: cuda_library_dirs, required: false)]
  have_npp = npp_deps[0].found() and cc.has_header('nppi_statistics_functions.h', dependencies: cuda_headers_dep)
  # CUB picks its tuning by the architecture that it is compiled for.
  targets = []
  foreach architecture : architectures
    targets += '-gencode=arch=compute_@0@,code=[sm_@0@,compute_@0@]'.format(architecture)
  endforeach
  object = custom_target(input: 'bench_gpu.cu', output: 'bench_gpu.o', depfile: 'bench_gpu.d',
    command: [cuda_object_command, targets, have_npp ? ['-DHAVE_NPP'] : []])
  executable('bench_gpu', object, dependencies: [frames_dep, cuda_program_deps, have_npp ? npp_deps : []])
endif
