engine_sources += files(
  'backend.c',
  'general.c',
  'packed.c',
  'pool.c',
  'tiles.c',
)
