kyber_logic = files('kem.c', 'pke.c')
kyber_shuffles = custom_target(output: 'shuffles.inc', command: [python, files('generate/shuffles.py')], capture: true)
family = {
  'sources': {'ref': kyber_logic, 'neon': kyber_logic, 'x86': kyber_logic, 'wasm': kyber_logic},
  'shared': {
    'ref': files('ref/poly.c'),
    'neon': files('neon/encode.c', 'neon/noise.c', 'neon/uniform.c', 'neon_wasm/compress.c') + [kyber_shuffles],
    'wasm': files('wasm/encode.c', 'wasm/noise.c', 'wasm/uniform.c', 'neon_wasm/compress.c') + [kyber_shuffles],
    'x86': files('x86/encode.c', 'x86/noise.c', 'x86/uniform.c') + [kyber_shuffles],
  },
  'kernels': files('kernels.c'),
}
