kyber_sizes = {
  '512': {'level': 1, 'k': 2, 'eta1': 3, 'du': 10, 'dv': 4},
  '768': {'level': 3, 'k': 3, 'eta1': 2, 'du': 10, 'dv': 4},
  '1024': {'level': 5, 'k': 4, 'eta1': 2, 'du': 11, 'dv': 5},
}
kyber_variants = {
  'kyber@0@': {'nineties': 0, 'fips203': 0},
  'kyber@0@-90s': {'nineties': 1, 'fips203': 0},
  'ml-kem-@0@': {'nineties': 0, 'fips203': 1},
}

kyber_sets = {}
foreach pattern, variant : kyber_variants
  foreach size, row : kyber_sizes
    parameters = row + variant
    args = []
    foreach field : ['k', 'eta1', 'du', 'dv', 'nineties', 'fips203']
      args += '-DKYBER_@0@=@1@'.format(field.to_upper(), parameters[field])
    endforeach
    kyber_sets += {
      pattern.format(size): {
        'ring': 'kyber',
        'level': row['level'],
        'hash': variant['nineties'] == 1 ? 'nineties' : 'keccak',
        'args': args,
        'fastest': {'ref': 'ntt', 'neon': 'ntt', 'x86': 'ntt', 'wasm': 'ntt'},
      },
    }
  endforeach
endforeach

kyber_logic = files('kem.c', 'pke.c')
kyber_shuffles = custom_target(output: 'shuffles.inc', command: [python, files('generate/shuffles.py')], capture: true)
family = {
  'submitted': 'ntt',
  'sources': {'ref': kyber_logic, 'neon': kyber_logic, 'x86': kyber_logic, 'wasm': kyber_logic},
  'shared': {
    'ref': files('ref/poly.c'),
    'neon': files('neon/encode.c', 'neon/noise.c', 'neon/uniform.c', 'neon_wasm/compress.c') + [kyber_shuffles],
    'wasm': files('wasm/encode.c', 'wasm/noise.c', 'wasm/uniform.c', 'neon_wasm/compress.c') + [kyber_shuffles],
    'x86': files('x86/encode.c', 'x86/noise.c', 'x86/uniform.c') + [kyber_shuffles],
  },
  'kernels': files('kernels.c'),
  'sets': kyber_sets,
}
