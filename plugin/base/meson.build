plugin_sources += files(
  'errors.c',
  'keyfile.c',
  'parse.c',
  'property.c',
  'ranges.c',
  'settings.c',
  'settingsfile.c',
)
