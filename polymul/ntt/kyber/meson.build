ntt_kyber_sources = {}
foreach isa, folder : {'ref': 'ref', 'neon': 'neon', 'x86': 'x86_wasm', 'wasm': 'x86_wasm'}
  ntt_kyber_sources += {isa: files('multiplier.c', folder / 'base.c')}
endforeach
ntt_kyber_kernels = files('kernels.c')
