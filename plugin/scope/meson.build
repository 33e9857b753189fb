plugin_sources += files(
  'falsecolor.c',
  'graticule.c',
  'trace.c',
  'view.c',
)
