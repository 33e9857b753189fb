rows = []
foreach line : fs.read(deepstream_include / 'nvbufsurface.h').split('\n')
  if line.strip().startswith('NVBUF_COLOR_FORMAT_')
    rows += 'ROW (@0@)'.format(line.replace(',', ' ').split()[0].replace('NVBUF_COLOR_FORMAT_', ''))
  endif
endforeach
tables.set('SURFACE_FORMATS(ROW)', ' '.join(rows))

plugin_sources += files('copy.c', 'formats.c', 'jetson.c', 'library.c', 'surfaces.c')
if have_cuda and cc.check_header('cudaEGL.h', dependencies: cuda_headers_dep)
  plugin_args += '-DHAVE_CUDA_EGL'
  plugin_deps += cuda_headers_dep
endif
