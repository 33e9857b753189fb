# A row for each formula: formulas/NAME.h, and how many channels it derives.
formulas = [
  ['rgb', 4],
  ['yuv', 3],
  ['chroma', 3],
  ['difference', 1],
  ['detail', 1],
  ['gamut', 2],
  ['unclipped', 4],
  ['hlg', 1],
  ['hsv', 3],
]

includes = []
rows = []
foreach formula : formulas
  includes += '#include "plan/formulas/@0@.h"'.format(formula[0])
  rows += 'ROW (PASS_@0@, @1@, @2@)'.format(formula[0].to_upper(), formula[0], formula[1])
endforeach
configure_file(input: 'formulas.h.in', output: 'formulas.h',
  configuration: {'includes': '\n'.join(includes), 'rows': ' '.join(rows)})
