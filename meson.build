project('gst-cuda-histogram', 'c', 'cpp',
  version: '0.2.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=2', 'buildtype=debugoptimized', 'optimization=3'],
)

cc = meson.get_compiler('c')
fs = import('fs')
pkgconfig = import('pkgconfig')

# Callbacks have fixed signatures, and structures are meant to be partly initialised.
add_project_arguments('-D_GNU_SOURCE', '-Wno-unused-parameter', '-Wno-missing-field-initializers',
  '-Wshadow', '-Wmissing-prototypes', '-fno-math-errno', language: 'c')

# A subproject is given its parent's optimisation, and counting is ten times slower with none.
# From Meson 1.8 it can be given its parent's language standards too.
own_options = []
if meson.is_subproject()
  own_options = ['optimization=3', 'c_std=c11', 'cpp_std=c++17']
  add_project_arguments('-O3', language: ['c', 'cpp'])
endif

math_dep = cc.find_library('m')
gstreamer_version = '>= 1.22'
gst_dep = dependency('gstreamer-1.0', version: gstreamer_version, include_type: 'system')

nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', required: get_option('cuda'))
gst_cuda_dep = dependency('gstreamer-cuda-1.0', required: get_option('cuda'), include_type: 'system')
have_cuda = nvcc.found() and gst_cuda_dep.found()
if get_option('cuda').disabled()
  no_cuda_reason = 'it is disabled'
elif not nvcc.found()
  no_cuda_reason = 'the CUDA Toolkit (nvcc) was not found'
else
  no_cuda_reason = 'gstreamer-cuda-1.0, of gst-plugins-bad, was not found'
endif

subdir('kernels')
subdir('plugin')
subdir('client')
if not get_option('examples').disabled()
  subdir('examples')
endif
if not get_option('tests').disabled() or get_option('benchmarks').enabled()
  subdir('tests')
endif

summary({
  'CPU': true,
  'CUDA': have_cuda ? 'YES, for sm_' + ', sm_'.join(architectures) : 'NO: ' + no_cuda_reason,
}, section: 'Back ends', bool_yn: true)
