executable('auto-exposure', 'auto-exposure.c', dependencies: [client_dep, math_dep])
executable('several-streams', 'several-streams.c', dependencies: client_dep)
if have_cuda
  executable('engine-alone', 'engine-alone.c', dependencies: [cuhist_dep, cuda_runtime_dep])
endif
if have_deepstream_libraries
  executable('deepstream', 'deepstream.c', dependencies: [client_dep, gst_video_dep, deepstream_dep])
endif
