client_sources = files('channel.c', 'compare.c', 'number.c', 'region.c', 'report.c')
client_library = shared_library('gsthistogram-1.0', client_sources,
  c_args: '-DG_LOG_DOMAIN="GstHistogram"',
  dependencies: [gst_dep, cuhist_dep],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  # The system finds its own libraries.
  install_rpath: get_option('prefix') == '/usr' ? '' : '$ORIGIN',
)

client_header = files('gst/histogram/histogram.h')
install_headers(client_header, subdir: 'gstreamer-1.0/gst/histogram')
client_dep = declare_dependency(link_with: client_library, include_directories: '.', dependencies: gst_dep)
meson.override_dependency('gstreamer-histogram-1.0', client_dep)
pkgconfig.generate(client_library,
  name: 'gstreamer-histogram-1.0',
  description: 'Typed access to the results of the cudahistogram element',
  requires: 'gstreamer-1.0',
  subdirs: 'gstreamer-1.0',
)

introspection = get_option('introspection').disable_auto_if(get_option('b_sanitize') != 'none')
if dependency('gobject-introspection-1.0', required: introspection).found()
  import('gnome').generate_gir(client_library,
    sources: [client_sources, client_header],
    namespace: 'GstHistogram',
    nsversion: '1.0',
    identifier_prefix: 'GstHistogram',
    symbol_prefix: 'gst_histogram',
    includes: 'Gst-1.0',
    header: 'gst/histogram/histogram.h',
    export_packages: 'gstreamer-histogram-1.0',
    fatal_warnings: get_option('werror'),
    install: true,
  )
endif
