kyber_transforms = {
  'ref': files('ref/transform.c'),
  'neon': files('neon_wasm/forward.c', 'neon_wasm/inverse.c'),
  'wasm': files('neon_wasm/forward.c', 'neon_wasm/inverse.c'),
  'x86': files('x86/forward.c', 'x86/inverse.c'),
}

kyber_domain_sources = {}
foreach isa, transforms : kyber_transforms
  twiddles = custom_target(
    output: f'twiddles_@isa@.c',
    command: [python, files('generate/twiddles.py'), isa],
    capture: true,
  )
  kyber_domain_sources += {isa: [files('adapter.c'), transforms, twiddles]}
endforeach
