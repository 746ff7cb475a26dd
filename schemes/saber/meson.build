saber_sets = {}
# Name, level, l, mu, log2(T), and the multiplier that is fastest in the model of the M1.
foreach row : [
  ['lightsaber', 1, 2, 10, 3, 'tmvp'],
  ['saber', 3, 3, 8, 4, 'ntt'],
  ['firesaber', 5, 4, 6, 6, 'ntt'],
]
  saber_sets += {
    row[0]: {
      'ring': 'saber',
      'level': row[1],
      'hash': 'keccak',
      'args': ['-DSABER_L=@0@'.format(row[2]), '-DSABER_MU=@0@'.format(row[3]), '-DSABER_LOG_T=@0@'.format(row[4])],
      'fastest': {'ref': 'ntt', 'neon': 'ntt', 'neon-sha3': row[5], 'x86': 'ntt', 'wasm': 'ntt'},
    },
  }
endforeach

family = {
  'submitted': 'toom',
  'sources': {
    'ref': files('kem.c', 'ref/poly.c'),
    'neon': files('kem.c', 'neon_wasm/poly.c'),
    'wasm': files('kem.c', 'neon_wasm/poly.c'),
    'x86': files('kem.c', 'x86/poly.c'),
  },
  'kernels': files('kernels.c'),
  'sets': saber_sets,
}
