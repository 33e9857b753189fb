plugin_deps += dependency('dl')
plugin_sources += files(
  'context.c',
  'cudalink.c',
  'driver.c',
  'pinnedpool.c',
  have_cuda_memory ? 'sharing.c' : 'sharing-absent.c',
)
if have_cuda_memory
  plugin_deps += [gst_cuda_dep, cuda_headers_dep]
endif
