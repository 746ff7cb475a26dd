# Sets `toeplitz`, {ring: keyword arguments of custom_target}, which writes the header that its
# output names: RING-KIND.h.
modules = []
foreach module : ['__init__', '__main__', 'arithmetic', 'assembly', 'chains', 'cores', 'formats', 'graph',
                  'headers', 'kernels', 'pairs', 'pairs_chains', 'plans', 'schedule', 'splits', 'tables', 'transforms']
  modules += files(module + '.py')
endforeach

toeplitz = {}
foreach ring_name, ring : rings
  shape = []
  foreach field : ['n', 'log_q', 'wrap', 'max_terms']
    shape += ring[field].to_string()
  endforeach
  toeplitz += {
    ring_name: {
      'command': [python, '-B', '-m', 'toeplitz', '@OUTPUT@', shape],
      'env': {'PYTHONPATH': meson.current_source_dir() / '..'},
      'depend_files': modules,
    },
  }
endforeach
