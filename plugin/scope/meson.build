plugin_sources += files(
  'axis.c',
  'canvas.c',
  'falsecolor.c',
  'layout.c',
  'levelgraticule.c',
  'panels.c',
  'scope.c',
  'style.c',
  'ticks.c',
  'vectorgraticule.c',
  'view.c',
)
