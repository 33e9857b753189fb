reference = static_library('reference', 'drawn.c', 'equalized.c', 'figure.c', 'oracle.c', 'picture.c', 'reference.c', 'selection.c', 'survey.c', 'trial.c',
  'video.c', dependencies: support_dep)

foreach name : ['calls', 'cpu_paths', 'derived', 'equalizers', 'joints', 'neighbors', 'pitfalls', 'properties', 'request_limits', 'requests',
    'scopes', 'shapes', 'statistics']
  program = executable('test_' + name, 'test_' + name + '.c', link_with: reference, dependencies: support_dep)
  test_programs += {name: program}
  test(name, program, suite: 'engine', protocol: 'tap', timeout: 600)
endforeach
