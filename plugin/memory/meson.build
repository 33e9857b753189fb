# A row for each kind of memory: NAME.c. The first that claims a buffer takes it, and the last takes any.
importers = have_cuda_memory ? ['cuda'] : []
if have_cuda_memory
  plugin_sources += files('cudacopy.c')
endif
if have_deepstream
  importers += 'nvmm'
  subdir('nvmm')
endif
importers += 'system'

plugin_sources += files(
  'caps.c',
  'frame.c',
  'geometry.c',
  'importers.c',
  'intake.c',
  'planes.c',
  'room.c',
  'unpack.c',
)
