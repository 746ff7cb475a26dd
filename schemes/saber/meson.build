family = {
  'sources': {
    'ref': files('kem.c', 'ref/poly.c'),
    'neon': files('kem.c', 'neon_wasm/poly.c'),
    'wasm': files('kem.c', 'neon_wasm/poly.c'),
    'x86': files('kem.c', 'x86/poly.c'),
  },
  'kernels': files('kernels.c'),
}
