reference = static_library('reference', 'picture.c', 'reference.c', dependencies: support_dep)

foreach name : ['calls', 'cpu_paths', 'derived', 'pitfalls', 'properties', 'statistics']
  program = executable('test_' + name, 'test_' + name + '.c', link_with: reference, dependencies: support_dep)
  test_programs += {name: program}
  test(name, program, suite: 'engine', protocol: 'tap', timeout: 600)
endforeach
