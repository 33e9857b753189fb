plugin_sources += files(
  'csv.c',
  'form.c',
  'json.c',
  'logfile.c',
  'logformat.c',
  'meta.c',
  'packedcolumn.c',
  'publisher.c',
  'resultobject.c',
  'shortest.cpp',
  'text.c',
)
