# A row for each kind of memory: NAME.c. The first that claims a buffer takes it.
importers = have_cuda ? ['cuda'] : []
importers += 'system'

plugin_sources += files(
  'geometry.c',
  'importers.c',
  'planes.c',
  'unpack.c',
)

if have_cuda
  plugin_deps += [gst_cuda_dep, cuda_headers_dep, dependency('dl')]
  plugin_sources += files('cudalink.c', 'pinnedpool.c')
else
  plugin_sources += files('cudalink-absent.c')
endif
