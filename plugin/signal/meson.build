plugin_sources += files(
  'bars.c',
  'clock.c',
  'colorimetry.c',
  'formats.c',
  'levels.c',
  'signal.c',
  'times.c',
)
