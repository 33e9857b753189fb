programs = {
  'server': [files('test_server.c', 'visit.c')],
  'pictures': [files('test_pictures.c'), server_picture_sources],
}
foreach name, sources : programs
  program = executable('test_' + name, sources, dependencies: [rig_dep, server_deps])
  test(name, program, suite: 'server', protocol: 'tap', timeout: 600, env: gst_env + leak_env, depends: plugins)
endforeach
