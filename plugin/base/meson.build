plugin_sources += files(
  'errors.c',
  'parse.c',
  'settings.c',
)
