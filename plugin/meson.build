gst_video_dep = dependency('gstreamer-video-1.0', version: gstreamer_version, include_type: 'system')
gst_analytics_dep = dependency('gstreamer-analytics-1.0', version: same_series, required: false, include_type: 'system')
cairo_dep = dependency('cairo', include_type: 'system')
plugin_deps = [gst_dep, gst_video_dep, gst_analytics_dep, cuhist_dep, math_dep]
plugin_args = ['-DGST_USE_UNSTABLE_API', '-DPACKAGE="@0@"'.format(meson.project_name()),
  '-DVERSION="@0@"'.format(meson.project_version())]
if gst_analytics_dep.found()
  plugin_args += '-DHAVE_ANALYTICS'
endif

plugin_sources = files('plugin.c')
tables = configuration_data()
foreach layer : ['base', 'signal', 'gpu', 'batch', 'memory', 'result', 'detect', 'export', 'scope', 'equalize', 'elements']
  subdir(layer)
endforeach

foreach table : [['DETECTORS', 'detect', detectors], ['IMPORTERS', 'memory', importers]]
  rows = []
  foreach name : table[2]
    rows += 'ROW (@0@)'.format(name)
    plugin_sources += files(table[1] / name + '.c')
  endforeach
  tables.set(table[0] + '(ROW)', ' '.join(rows))
endforeach
tables.set('PROFILES(ROW)', ' '.join(profile_rows))
configure_file(output: 'tables.h', configuration: tables)

plugin_directory = get_option('libdir') / 'gstreamer-1.0'
plugin = shared_module('gstcudahistogram', plugin_sources,
  c_args: plugin_args,
  c_pch: 'pch/gstreamer.h',
  dependencies: [plugin_deps, cairo_dep],
  gnu_symbol_visibility: 'hidden',
  link_args: get_option('b_sanitize') == 'none' ? ['-Wl,--no-undefined'] : [],
  install: true,
  install_dir: plugin_directory,
  # The system finds its own libraries.
  install_rpath: get_option('prefix') == '/usr' ? '' : '$ORIGIN/..',
)
# What tests need to have been built.
plugins = [plugin]
if have_server
  plugins += shared_module('gsthistogramserver', server_sources, base_sources,
    c_args: plugin_args,
    c_pch: 'pch/gstreamer.h',
    include_directories: engine_include,
    dependencies: [gst_dep, gst_video_dep, math_dep, server_deps],
    gnu_symbol_visibility: 'hidden',
    link_args: get_option('b_sanitize') == 'none' ? ['-Wl,--no-undefined'] : [],
    install: true,
    install_dir: plugin_directory,
  )
endif
meson.add_devenv({'GST_PLUGIN_PATH': meson.current_build_dir()}, method: 'prepend')
