kyber_transforms = {
  'ref': files('ref/transform.c'),
  'neon': files('v128/forward.c', 'v128/inverse.c'),
  'wasm': files('v128/forward.c', 'v128/inverse.c'),
  'x86': files('x86/forward.c', 'x86/inverse.c'),
}

kyber_domain_sources = {}
foreach isa, transforms : kyber_transforms
  twiddles = custom_target(
    output: f'twiddles_@isa@.c',
    command: [python, files('twiddles.py'), isa],
    capture: true,
  )
  kyber_domain_sources += {isa: [files('adapter.c'), transforms, twiddles]}
endforeach
