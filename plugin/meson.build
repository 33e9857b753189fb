gst_video_dep = dependency('gstreamer-video-1.0', version: gstreamer_version, include_type: 'system')
gst_analytics_dep = dependency('gstreamer-analytics-1.0', required: false, include_type: 'system')
plugin_deps = [gst_dep, gst_video_dep, gst_analytics_dep, cuhist_dep, math_dep]
plugin_args = ['-DGST_USE_UNSTABLE_API', '-DPACKAGE="@0@"'.format(meson.project_name()),
  '-DVERSION="@0@"'.format(meson.project_version())]
if gst_analytics_dep.found()
  plugin_args += '-DHAVE_ANALYTICS'
endif

plugin_sources = files(
  'alarm/detectors.c',
  'alarm/gsthistogramalarm.c',
  'alarm/rules.c',
  'errors.c',
  'fields.c',
  'log/gsthistogramlog.c',
  'log/logcsv.c',
  'log/logfile.c',
  'log/logformat.c',
  'log/logjson.c',
  'measure/channels.c',
  'measure/gstcudahistogram.c',
  'measure/regions.c',
  'measure/setup.c',
  'plugin.c',
  'result/measures.c',
  'result/meta.c',
  'result/record.c',
  'result/recordstructure.c',
  'result/result.c',
  'result/resultreader.c',
  'result/signalling.c',
  'result/sums.c',
  'scope/falsecolor.c',
  'scope/graticule.c',
  'scope/gsthistogramscope.c',
  'scope/trace.c',
  'scope/view.c',
  'settings.c',
  'video/counter.c',
  'video/countingfilter.c',
  'video/formats.c',
  'video/frame.c',
  'video/video.c',
)

if have_cuda
  plugin_deps += [gst_cuda_dep, cuda_headers_dep, dependency('dl')]
  plugin_sources += files('video/cudalink.c', 'video/pinnedpool.c')
else
  plugin_sources += files('video/cudalink-absent.c')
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
