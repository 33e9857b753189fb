if have_deepstream
  plugin_deps += deepstream_headers_dep
  plugin_sources += files('batchmeta.c', 'events.c')
else
  plugin_sources += files('absent.c')
endif
