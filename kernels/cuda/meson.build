if not have_cuda
  engine_sources += files('absent.c')
  subdir_done()
endif

# Asking nvcc finds the toolkit behind links and wrappers too, and the folder of its target, which
# in conda is the only place that has the headers and libraries.
cuda_root = fs.parent(fs.parent(nvcc.full_path()))
cuda_target = ''
foreach line : run_command(nvcc, '--dryrun', '-E', '-x', 'cu', '/dev/null', check: true).stderr().split('\n')
  if line.startswith('#$ _HERE_=')
    cuda_root = fs.parent(line.split('=')[1].strip())
  elif line.startswith('#$ INCLUDES="-I')
    cuda_target = fs.parent(line.split('"')[1].substring(2))
  endif
endforeach
if not fs.exists(cuda_target / 'include/cuda.h')
  cuda_target = cuda_root
endif
cuda_headers_dep = declare_dependency(
  compile_args: fs.is_samepath(cuda_target, '/usr') ? [] : ['-isystem', cuda_target / 'include'])
# Only tests, benchmarks and examples use the runtime.
cuda_library_dirs = [cuda_target / 'lib', cuda_root / 'lib64', cuda_root / 'lib']
cuda_runtime_dep = declare_dependency(link_args: ['-lstdc++', '-lrt'], dependencies: [cuda_headers_dep,
  cc.find_library('cudart_static', dirs: cuda_library_dirs), engine_deps])
bin2c = find_program(cuda_root / 'bin/bin2c', 'bin2c')

known_to_nvcc = run_command(nvcc, '--list-gpu-code', check: true).stdout().split()
architectures = []
foreach architecture : get_option('gpu_architectures')
  if 'sm_' + architecture not in known_to_nvcc
    message('Leaving out sm_@0@, which this nvcc does not know'.format(architecture))
  elif architecture.to_int() < 70
    error('gpu_architectures has @0@, and the kernels need 70 or later'.format(architecture))
  else
    architectures += architecture
  endif
endforeach
if architectures.length() == 0
  error('gpu_architectures must name one of: ' + ' '.join(known_to_nvcc).replace('sm_', ''))
endif

# Meson's own CUDA language picks architectures that nvcc 13 refuses, and links the runtime.
nvcc_command = [nvcc, '-O3', '-std=c++17', '-I' + meson.project_source_root() / 'kernels',
  '-I' + meson.project_build_root() / 'kernels',
  get_option('werror') ? ['-Werror', 'all-warnings'] : [],
  '-MD', '-MF', '@DEPFILE@', '@INPUT@', '-o', '@OUTPUT@']
oldest_ptx = 'compute_' + architectures[0]

# Compute capability 9.0 has instructions that we use, so it and those after have PTX of their own.
code_for = {}
foreach architecture : architectures
  ptx = architecture.to_int() >= 90 ? 'compute_90' : oldest_ptx
  code_for += {ptx: code_for.get(ptx, [ptx]) + ['sm_' + architecture]}
endforeach
targets = []
foreach ptx, code : code_for
  targets += '-gencode=arch=@0@,code=[@1@]'.format(ptx, ','.join(code))
endforeach
fatbin = custom_target(input: 'kernels.cu', output: 'kernels.fatbin', depfile: 'kernels.d',
  command: [nvcc_command, '--fatbin', '--threads=0', '-Xfatbin=-compress-all', targets])
engine_sources += custom_target(input: fatbin, output: 'fatbin.c', capture: true,
  command: [bin2c, '--const', '--type', 'longlong', '--name', 'cuhist_fatbin', '@INPUT@'])

engine_deps += cuda_headers_dep
engine_sources += files(
  'arguments.c',
  'backend.c',
  'driver.c',
  'gpu.c',
  'inputs.c',
  'mailbox.c',
  'painting.c',
  'paths.c',
  'portions.c',
  'schedule.c',
  'scope/drawing.c',
  'scope/walks.c',
  'scratch.c',
  'sender.c',
  'stencils.c',
  'tuning.c',
  'vectors.c',
  'waiting.c',
)
