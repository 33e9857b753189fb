frames_dep = declare_dependency(
  link_with: static_library('frames', 'equalizing.c', 'frames.c', 'summary.c', 'workloads.c', dependencies: support_dep.partial_dependency(includes: true, compile_args: true)),
  dependencies: [glib_dep, math_dep],
)

executable('bench_pipeline', 'bench_pipeline.c', 'reader.c', c_args: [plugin_args, test_args], dependencies: rig_dep)

executable('bench_equalize_cpu', 'bench_equalize_cpu.c', dependencies: [frames_dep, support_dep])

if not have_cuda
  subdir_done()
endif

executable('bench_element', 'bench_element.c', c_args: [plugin_args, test_args], dependencies: [frames_dep, rig_dep])

if have_deepstream_libraries
  executable('bench_batch', 'bench_batch.c', dependencies: [frames_dep, batches_dep])
endif

# It uses the shared library and binds lazily, so that it also runs on a release's.
executable('bench_library', 'bench_library.c', '../support/device.c', include_directories: '../support',
  link_args: '-Wl,-z,lazy', dependencies: [frames_dep, cuhist_dep, dependency('dl')])

npp_deps = [cc.find_library('nppist', dirs: cuda_library_dirs, required: false),
  cc.find_library('nppc', dirs: cuda_library_dirs, required: false)]
have_npp = npp_deps[0].found() and cc.has_header('nppi_statistics_functions.h', dependencies: cuda_headers_dep)
# CUB picks its tuning by the architecture that it is compiled for.
targets = []
foreach architecture : architectures
  targets += '-gencode=arch=compute_@0@,code=[sm_@0@,compute_@0@]'.format(architecture)
endforeach
foreach name, with_npp : {'bench_gpu': have_npp, 'bench_cub': false, 'bench_equalize': false}
  object = custom_target(input: name + '.cu', output: name + '.o', depfile: name + '.d',
    command: [cuda_object_command, targets, with_npp ? ['-DHAVE_NPP'] : []])
  executable(name, object, dependencies: [frames_dep, support_dep, cuda_program_deps, with_npp ? npp_deps : []])
endforeach
