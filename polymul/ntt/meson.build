# Sets `ntt_kyber_sources`, per ISA, and `ntt_kyber_kernels`.
subdir('kyber')

ntt_tables = custom_target(input: 'generate/tables.py', output: 'root_tables.h', command: [python, '@INPUT@', '@OUTPUT@'])
ntt_tables_16 = custom_target(
  input: 'generate/tables_16.py',
  output: 'tables_16.h',
  command: [python, '-B', '@INPUT@', '@OUTPUT@'],
  depend_files: 'generate/tables.py',
)
ntt_tables_x86 = custom_target(
  input: 'generate/tables_x86.py',
  output: 'tables_x86.h',
  command: [python, '-B', '@INPUT@', '@OUTPUT@'],
  depend_files: 'generate/tables.py',
)
ntt_saber_neon = [ntt_tables, files('negacyclic.c', 'neon/forward_256.c', 'neon/base_toeplitz.c', 'neon/inverse.c')]
foreach kernel : ['forward_256', 'dot_256']
  ntt_saber_neon += custom_target(
    input: 'generate' / kernel + '.py',
    output: kernel + '.h',
    command: [python, '@INPUT@'],
    env: codegen_env,
    depend_files: [codegen_sources, 'generate/tables.py', 'generate/forward_256.py'],
    capture: true,
  )
endforeach
ntt_ref = [ntt_tables, files('ref/transform.c')]
ntt_neon = [ntt_tables, files('neon/forward.c', 'neon/inverse.c')]
ntt_16 = [ntt_tables_16, files('x86_wasm/transform_16.c', 'negacyclic.c')]
ntt_wasm = [ntt_tables, files('wasm/transform.c', 'cyclic.c')]
ntt_x86 = [ntt_tables_x86, files('x86/transform.c', 'cyclic.c')]
ntt_kernels = [ntt_tables, ntt_tables_16, ntt_tables_x86, files('kernels.c')]

# The NTRU rings whose blocks have an odd degree. Each base product asserts that it fits its ring.
ntt_odd_rings = {}
foreach ring : ['ntru677', 'ntru701', 'ntru821', 'ntru1373']
  ntt_odd_rings += {
    ring: {
      'ref': ntt_ref + files('cyclic.c'),
      'neon': ntt_neon + files('cyclic.c', 'neon/base_cyclic.c'),
      'x86': ntt_x86,
      'wasm': ntt_wasm,
    },
  }
endforeach

strategy = {
  'sources': ntt_odd_rings + {
    'kyber': ntt_kyber_sources,
    'saber': {
      'ref': ntt_ref + files('negacyclic.c'),
      'neon': ntt_saber_neon,
      'x86': ntt_16,
      'wasm': ntt_16,
    },
    'ntru': {
      'ref': ntt_ref + files('cyclic.c'),
      'neon': ntt_neon + files('cyclic.c', 'neon/base_schoolbook.c'),
      'x86': ntt_x86,
      'wasm': ntt_wasm,
    },
  },
  'kernels': {'kyber': ntt_kyber_kernels, 'saber': ntt_kernels, 'ntru': ntt_kernels},
}
