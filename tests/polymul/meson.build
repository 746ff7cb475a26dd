c_tests += [['multipliers', files('cases.c', 'contract.c', 'faults.c', 'multipliers.c'), []]]

byte_products = []
foreach ring, by_isa : ntru_byte_sources
  foreach name, backend : backends
    token = name.underscorify()
    if backend['isa'] in by_isa and f'@ring@-@token@' in ring_units
      byte_products += 'ROW(@0@, @1@, @2@)'.format(ring, token, backend['features'])
    endif
  endforeach
endforeach
if byte_products.length() > 0
  c_tests += [['byte-products', files('byte_products.c'), ['-DROWS=' + ' '.join(byte_products)]]]
endif

foreach name : ['toom', 'schoolbook']
  if name in multipliers and 'kyber-ref' in ring_units
    sources = [files('reduce_test.c'), name == 'toom' ? toom_sources['kyber']['ref'][1] : []]
    flags = backend_args['ref'] + ring_args['kyber'] + ['-DTOOM=@0@'.format((name == 'toom').to_int())]
    c_tests += [['reduce-' + name, sources, flags + ['-UKR_BACKEND', '-DKR_BACKEND=mock']]]
  endif
endforeach
