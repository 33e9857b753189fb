gst_video_dep = dependency('gstreamer-video-1.0', version: gstreamer_version, include_type: 'system')
gst_analytics_dep = dependency('gstreamer-analytics-1.0', required: false, include_type: 'system')
plugin_deps = [gst_dep, gst_video_dep, gst_analytics_dep, cuhist_dep, math_dep]
plugin_args = ['-DGST_USE_UNSTABLE_API', '-DPACKAGE="@0@"'.format(meson.project_name()),
  '-DVERSION="@0@"'.format(meson.project_version())]
if gst_analytics_dep.found()
  plugin_args += '-DHAVE_ANALYTICS'
endif

# A row for each kind of alarm: detect/NAME.c. With no rules, the usual ones run in this order.
detectors = [
  'black',
  'freeze',
  'cut',
  'underexposed',
  'overexposed',
  'color_cast',
  'illegal_levels',
]

# A row for each kind of memory: memory/NAME.c. The first that claims a buffer takes it.
importers = have_cuda ? ['cuda'] : []
importers += 'system'

plugin_sources = files(
  'base/errors.c',
  'base/parse.c',
  'base/settings.c',
  'detect/detector.c',
  'detect/observation.c',
  'detect/rules.c',
  'detect/watch.c',
  'elements/elements.c',
  'elements/gstcudahistogram.c',
  'elements/gsthistogramalarm.c',
  'elements/gsthistogramlog.c',
  'elements/gsthistogramscope.c',
  'elements/pixelfilter.c',
  'elements/properties.c',
  'elements/resultfilter.c',
  'elements/runner.c',
  'elements/signalling.c',
  'elements/stream.c',
  'export/csv.c',
  'export/form.c',
  'export/json.c',
  'export/logfile.c',
  'export/logformat.c',
  'export/meta.c',
  'export/packedcolumn.c',
  'export/publisher.c',
  'export/resultobject.c',
  'export/shortest.cpp',
  'export/text.c',
  'memory/geometry.c',
  'memory/importers.c',
  'memory/planes.c',
  'memory/unpack.c',
  'plugin.c',
  'result/channels.c',
  'result/columnlist.c',
  'result/columns.c',
  'result/measures.c',
  'result/needs.c',
  'result/questions.c',
  'result/regions.c',
  'result/result.c',
  'result/schema.c',
  'result/sums.c',
  'scope/falsecolor.c',
  'scope/graticule.c',
  'scope/trace.c',
  'scope/view.c',
  'signal/clock.c',
  'signal/formats.c',
  'signal/levels.c',
  'signal/signal.c',
)

tables = configuration_data()
foreach table : [['DETECTORS', 'detect', detectors], ['IMPORTERS', 'memory', importers]]
  rows = []
  foreach name : table[2]
    rows += 'ROW (@0@)'.format(name)
    plugin_sources += files(table[1] / name + '.c')
  endforeach
  tables.set(table[0] + '(ROW)', ' '.join(rows))
endforeach
configure_file(output: 'tables.h', configuration: tables)

if have_cuda
  plugin_deps += [gst_cuda_dep, cuda_headers_dep, dependency('dl')]
  plugin_sources += files('memory/cudalink.c', 'memory/pinnedpool.c')
else
  plugin_sources += files('memory/cudalink-absent.c')
endif

plugin_directory = get_option('libdir') / 'gstreamer-1.0'
plugin = shared_module('gstcudahistogram', plugin_sources,
  c_args: plugin_args,
  dependencies: [plugin_deps, dependency('cairo', include_type: 'system')],
  gnu_symbol_visibility: 'hidden',
  link_args: get_option('b_sanitize') == 'none' ? ['-Wl,--no-undefined'] : [],
  install: true,
  install_dir: plugin_directory,
  install_rpath: '$ORIGIN/..',
)
meson.add_devenv({'GST_PLUGIN_PATH': meson.current_build_dir()}, method: 'prepend')
