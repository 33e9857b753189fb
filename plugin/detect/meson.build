# A row for each kind of alarm: NAME.c. With no rules, the usual ones run in this order.
detectors = [
  'black',
  'freeze',
  'cut',
  'underexposed',
  'overexposed',
  'color_cast',
  'illegal_levels',
]

plugin_sources += files(
  'alarm.c',
  'detector.c',
  'observation.c',
  'rules.c',
  'watch.c',
)
