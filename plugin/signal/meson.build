plugin_sources += files(
  'clock.c',
  'formats.c',
  'levels.c',
  'signal.c',
  'times.c',
)
