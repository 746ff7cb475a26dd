# Sets `toeplitz`, {ring: keyword arguments of custom_target}, which writes the header that its
# output names: RING-KIND.h, or on NEON RING-KIND-CORE.h.
modules = []
foreach module : ['__init__', '__main__', 'arithmetic', 'bundles', 'chains', 'filters', 'formats', 'kernels', 'neon',
                  'passes', 'plans', 'ref', 'styles', 'transforms', 'x86_wasm']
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
      'command': [python, '-m', 'polymul.tmvp.generate', '@OUTPUT@', shape],
      'env': codegen_env,
      'depend_files': [codegen_sources, modules],
    },
  }
endforeach
