kyber_guard = files('../support/needs_features.c')
foreach name : ['ref', 'neon', 'avx2', 'avx512', 'wasm-simd']
  if 'kyber-' + name.underscorify() not in ring_units
    continue
  endif
  isa = backends[name]['isa']
  form = isa in ['neon', 'wasm'] ? 'neon_wasm' : isa
  flags = backend_args[name] + ring_args['kyber'] + ['-DFEATURES=(@0@)'.format(backends[name]['features'])]
  c_tests += [
    [f'kyber-field-@name@', files(f'field_@form@_test.c') + kyber_guard, flags],
    [f'kyber-poly-@name@', files('poly_test.c') + kyber_guard, flags],
    [f'kyber-reads-@name@', files('reads_test.c') + kyber_guard, flags],
  ]
  if 'ntt' in multipliers
    c_tests += [[f'kyber-transform-@name@', files('transform_test.c') + kyber_guard, flags]]
  endif
  if name == 'ref'
    c_tests += [['kyber-refill', files('refill_test.c'), []], ['kyber-keys', files('keys_test.c'), []]]
  endif
endforeach
