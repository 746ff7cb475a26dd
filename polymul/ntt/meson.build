# Sets `ntt_kyber_sources`, per ISA, and `ntt_kyber_kernels`.
subdir('kyber')

ntt_tables = custom_target(input: 'generate/tables.py', output: 'root_tables.h', command: [python, '@INPUT@', '@OUTPUT@'])
ntt_residue_tables = custom_target(
  input: 'generate/residue_tables.py',
  output: 'residue_tables.h',
  command: [python, '-B', '@INPUT@', '@OUTPUT@'],
  depend_files: 'generate/tables.py',
)
ntt_saber_neon = [ntt_tables, files('negacyclic.c', 'forward_256_neon.c', 'base_toeplitz_neon.c', 'inverse_neon.c')]
foreach kernel : ['forward_256', 'dot_256']
  ntt_saber_neon += custom_target(
    input: 'generate' / kernel + '.py',
    output: kernel + '.h',
    command: [python, '-B', '@INPUT@'],
    env: codegen_env,
    depend_files: [codegen_sources, 'generate/tables.py', 'generate/forward_256.py'],
    capture: true,
  )
endforeach
ntt_ref = [ntt_tables, files('transform_ref.c')]
ntt_neon = [ntt_tables, files('forward_neon.c', 'inverse_neon.c')]
ntt_residues = [ntt_residue_tables, files('residues.c', 'negacyclic.c')]
ntt_cyclic_lanes = [ntt_tables, files('transform_lanes.c', 'cyclic.c')]
ntt_kernels = [ntt_tables, ntt_residue_tables, files('kernels.c')]

# The NTRU rings whose blocks have an odd degree. Each base product asserts that it fits its ring.
ntt_odd_rings = {}
foreach ring : ['ntru677', 'ntru701', 'ntru821', 'ntru1373']
  ntt_odd_rings += {
    ring: {
      'ref': ntt_ref + files('cyclic.c'),
      'neon': ntt_neon + files('cyclic.c', 'base_cyclic_neon.c'),
      'x86': ntt_cyclic_lanes,
      'wasm': ntt_cyclic_lanes,
    },
  }
endforeach

strategy = {
  'sources': ntt_odd_rings + {
    'kyber': ntt_kyber_sources,
    'saber': {
      'ref': ntt_ref + files('negacyclic.c'),
      'neon': ntt_saber_neon,
      'x86': ntt_residues,
      'wasm': ntt_residues,
    },
    'ntru': {
      'ref': ntt_ref + files('cyclic.c'),
      'neon': ntt_neon + files('cyclic.c', 'base_schoolbook_neon.c'),
      'x86': ntt_cyclic_lanes,
      'wasm': ntt_cyclic_lanes,
    },
  },
  'kernels': {'kyber': ntt_kyber_kernels, 'saber': ntt_kernels, 'ntru': ntt_kernels},
}
