plugin_sources += files(
  'elements.c',
  'errorwatch.c',
  'gstcudahistogram.c',
  'gsthistogramalarm.c',
  'gsthistogramlog.c',
  'gsthistogramscope.c',
  'pixelfilter.c',
  'properties.c',
  'resultfilter.c',
  'runner.c',
  'signalling.c',
  'stream.c',
)
