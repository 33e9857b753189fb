foreach name : ['against_cub', 'block_primitives', 'graphs']
  object = custom_target(input: 'test_' + name + '.cu', output: '@BASENAME@.o', depfile: '@BASENAME@.d', command: [cuda_object_command, '-arch=' + oldest_ptx])
  program = executable('test_' + name, object, dependencies: [support_dep, cuda_program_deps])
  test(name, program, suite: 'gpu', protocol: 'tap', timeout: 600)
endforeach
