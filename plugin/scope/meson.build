plugin_sources += files(
  'falsecolor.c',
  'graticule.c',
  'scope.c',
  'trace.c',
  'view.c',
)
