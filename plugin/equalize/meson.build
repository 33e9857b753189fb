plugin_sources += files(
  'caps.c',
  'equalizers.c',
  'narrowing.c',
  'recipe.c',
)
