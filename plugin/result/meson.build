plugin_deps += dependency('libpng', version: '>= 1.6', include_type: 'system')

plugin_sources += files(
  'admission.c',
  'bins.c',
  'channels.c',
  'columnlist.c',
  'columns.c',
  'fields.c',
  'footprint.c',
  'mask.c',
  'measures.c',
  'metering.c',
  'needs.c',
  'outline.c',
  'placement.c',
  'placements.c',
  'questions.c',
  'regions.c',
  'result.c',
  'schema.c',
  'shaping.c',
  'sums.c',
)
