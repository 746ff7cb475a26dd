ntt_kyber_sources = {}
foreach isa, base : {'ref': 'ref', 'neon': 'neon', 'x86': 'pairs', 'wasm': 'pairs'}
  ntt_kyber_sources += {isa: files('multiplier.c', f'base_@base@.c')}
endforeach
ntt_kyber_kernels = files('kernels.c')
